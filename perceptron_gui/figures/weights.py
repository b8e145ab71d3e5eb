"""The plots of the Weights and Results panels as matplotlib figures."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import number, shorten
from perceptron_gui.figures.painter import paint_chart
from perceptron_gui.figures.picture import Picture
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import report, styles
from perceptron_gui.views.layers import Axis, Chart
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.forces import force_layers, forces
from perceptron_gui.views.weights.surface import surface

_PIXELS_HIGH = 400  # arrows get the heads that they would have in a plot this high on screen


def draw_paths(space: Axes, history: Axes, frame: Frame, picture: Picture, progress: Progress) -> None:
    """Draw the run's path over the loss surface in `space`, and each weight against time in `history`."""
    pair, names = picture.pair or paths.default_pair(frame), paths.learned_weights(frame)
    if len(names) > 1:
        _draw_space(space, frame, pair, picture, progress)
    else:
        space.set_axis_off()
        space.text(0.5, 0.5, paths.ONE_WEIGHT, horizontalalignment="center", wrap=True)
    shown, updates, values = paths.against_time(frame, pair)
    past = updates <= frame.state.updates
    paint_chart(history, paths.history_chart(updates[past], values[past], [names[weight] for weight in shown]))


def _draw_space(space: Axes, frame: Frame, pair: paths.Pair, picture: Picture, progress: Progress) -> None:
    names = paths.learned_weights(frame)
    found = paths.Paths.of(frame, pair, picture.extras)
    rect = found.view_rect(1.2)
    loss_surface = surface(frame.problem, paths.fixed_weights(frame), pair, rect, progress)
    pixel = np.full(2, (rect.top - rect.bottom) / _PIXELS_HIGH)
    arrows = force_layers(forces(frame, pair, rect, pixel, loss_surface))
    layers = [*loss_surface.layers, *replace(found, later=found.later[:0]).layers(rect), *arrows]
    space.set_aspect("equal")
    paint_chart(space, Chart(rect, Axis(shorten(names[pair[0]])), Axis(shorten(names[pair[1]])), layers))
    title = "Loss"
    if frame.problem.objective is Objective.ERRORS:
        title = "Errors" if loss_surface.heights.all() else "Errors (green is none)"
    space.set_title(f"{title}, in {frame.settings.units} units" if frame.settings.scale else title)
    space.grid(False)


def draw_bars(plot: Axes, frame: Frame, output: int) -> None:
    names, weights, effects = zip(*report.bars(frame, output)[0], strict=True)
    colours = [styles.POSITIVE_WEIGHT if effect > 0 else styles.NEGATIVE_WEIGHT for effect in effects]
    plot.barh(range(len(names)), effects, color=colours)
    plot.set_yticks(range(len(names)), [shorten(name, 28) for name in names])
    values = plot.secondary_yaxis("right")
    values.set_yticks(range(len(names)), [f"w = {number(weight, 3)}" for weight in weights])
    plot.invert_yaxis()
    plot.set(xlabel="weight × the feature's deviation")
    plot.set_title(shorten(frame.data.output_names[output]) if frame.problem.outputs > 1 else "")

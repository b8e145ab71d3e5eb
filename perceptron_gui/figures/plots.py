"""A run's data plot, error plot and plots of the weights, in matplotlib."""

import textwrap
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from perceptron_gui.core.models.family import Objective, View
from perceptron_gui.core.support import Progress, number, shorten, silent
from perceptron_gui.explain.equation import equation_lines, summary
from perceptron_gui.figures.painter import paint_chart, set_axes
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import characters_across
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import annotations, data_plot, report, series, styles
from perceptron_gui.views.data_plot import MOST_MARKERS, density
from perceptron_gui.views.layers import Axis, Chart, Layer
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.forces import force_layers, forces
from perceptron_gui.views.weights.surface import surface

_MOST_POINTS = 1000  # of a curve
_PIXELS_HIGH = 400  # arrows get the heads that they would have in a plot this high on screen


def set_data_axes(plot: Axes, picture: Picture) -> None:
    scene, rect = picture.scene, picture.rect
    set_axes(plot, data_plot.axes(scene, rect))
    equal = annotations.suits_equal_axes(scene, rect) if picture.equal_axes is None else picture.equal_axes
    plot.set_aspect("equal" if equal else "auto")


def points(picture: Picture) -> list[Layer]:
    """Too many become a density image."""
    scene, layers = picture.scene, list[Layer]()
    at = np.arange(len(scene.xy[0]))
    if len(at) > MOST_MARKERS:
        found = density(scene, picture.rect, (360, 320), str, silent)
        at = found.rows if found.image is None else at[:0]
        layers += data_plot.crowd(found)
    layers += data_plot.points(scene, at, scene.held_out)
    layers += data_plot.class_keys(scene.data.names, set(scene.codes(at)[scene.hollow(scene.held_out, at)].tolist()))
    return layers if scene.importance is None else [*layers, data_plot.ALPHA_KEY]


def data_layers(plot: Axes, picture: Picture, heading: str = "") -> list[Layer]:
    """The layers that depend on the weights. It also sets the title, where `heading` goes above the equation."""
    scene, rect, extras = picture.scene, picture.rect, replace(picture.extras, asked=None, unit=None)
    pixels = 130 * np.array(plot.get_position().size) * plot.figure.bbox.size / plot.figure.dpi  # as if on a screen
    pixel = np.diff(np.reshape(rect, (2, 2)))[:, 0] / pixels
    title = [heading, _equation(plot, picture), *textwrap.wrap(scene.caption, characters_across(plot))]
    plot.set_title("\n".join(filter(None, title)))
    return data_plot.run(scene, extras, rect, pixel, in_print=True, moving=bool(heading))


def _equation(plot: Axes, picture: Picture) -> str:
    """The model's equation on up to three lines, or a summary if it does not fit."""
    model = picture.scene.model
    if model is None:
        return ""
    if View.NETWORK in model.family.views:
        return textwrap.fill(summary(model), characters_across(plot))
    if words := annotations.in_place_of_equation(model):
        return words
    for lines in (1, 2, 3):
        parts = equation_lines(model, lines)
        if max(map(len, parts)) <= characters_across(plot):
            return "\n".join(parts)
    return summary(model)


def _so_far(picture: Picture) -> dict[str, series.Line]:
    lines = series.run_lines(picture.scene.frame, picture.curve, _MOST_POINTS)
    return {name: line for name, line in lines.items() if name != "later"}


def pinned_curves(plot: Axes, picture: Picture) -> Chart:
    """Set the axes, and return them with the pinned runs."""
    chart = series.pinned_chart(_so_far(picture), list(picture.extras.pins.items()), picture.curve, _MOST_POINTS)
    set_time_axes(plot, chart)
    return chart


def set_time_axes(plot: Axes, chart: Chart) -> None:
    """A figure has a line for each axis, so time starts right at it, and zero lies close above the other."""
    rect = chart.rect
    set_axes(plot, chart._replace(rect=rect._replace(left=0, bottom=rect.bottom / (1 if chart.y.floor else 3))))


def curve_layers(picture: Picture, chart: Chart) -> list[Layer]:
    """The run up to the update that is shown."""
    frame, edits = picture.scene.frame, []
    if frame:
        edits = [picture.curve.x_of(frame.curve, at) for at, _ in frame.marks[-100:] if at <= frame.state.updates]
    return series.run_layers(_so_far(picture), edits, chart)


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

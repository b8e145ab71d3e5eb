"""The plots of the Weights and Results panels as matplotlib figures."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import number, shorten
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import Entries, legend, line_options, marker_options
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import report, styles
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.forces import forces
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
    _draw_history(history, frame, pair)


def _draw_space(space: Axes, frame: Frame, pair: paths.Pair, picture: Picture, progress: Progress) -> None:
    names = paths.learned_weights(frame)
    found = paths.Paths.of(frame, pair, picture.extras)
    rect = found.view_rect(1.2)
    loss_surface = surface(frame.problem, paths.fixed_weights(frame), pair, rect, progress)
    space.imshow(loss_surface.image, extent=rect, origin="lower", aspect="equal", interpolation="bilinear")
    for line in loss_surface.contours:
        space.plot(*line.T, **line_options(styles.CONTOUR))
    entries: Entries = [(space.plot(*found.past.T, **line_options(styles.WEIGHT_PATH), zorder=3)[0], "this run")]
    space.plot(*found.past[-1:].T, **marker_options(styles.CURRENT_WEIGHTS), zorder=4)
    for name, path, style in zip(picture.extras.pins, found.pins, styles.PINNED_RUNS, strict=False):
        if len(path):
            entries.append((space.plot(*path.clip(-1e12, 1e12).T, **line_options(style))[0], name))
    if len(found.optimum):
        entries.append((space.plot(*found.optimum.T, **marker_options(styles.OPTIMUM))[0], "optimum"))
    pixel = np.full(2, (rect.top - rect.bottom) / _PIXELS_HIGH)
    for key, (name, lines) in forces(frame, pair, rect, pixel, loss_surface).items():
        drawn = LineCollection(
            lines, **line_options(styles.FORCES[key]), zorder=3 + list(styles.FORCES).index(key) / 10
        )
        space.add_collection(drawn, autolim=False)
        if name:
            entries.append((drawn, name))
    title = "Loss"
    if frame.problem.is_perceptron:
        title = "Errors" if loss_surface.heights.all() else "Errors (green is none)"
    space.set(xlim=rect[:2], ylim=rect[2:], xlabel=shorten(names[pair[0]]), ylabel=shorten(names[pair[1]]))
    space.set_title(f"{title}, in standardised units" if frame.settings.scale else title)
    space.grid(False)
    legend(space, entries)


def _draw_history(history: Axes, frame: Frame, pair: paths.Pair) -> None:
    names = paths.learned_weights(frame)
    shown, updates, values = paths.against_time(frame, pair)
    past = updates <= frame.state.updates
    lines = [
        history.plot(updates[past], values[past, at], **line_options(styles.weight_line(at)))[0]
        for at in range(len(shown))
    ]
    history.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    history.set(xlabel="update", ylabel="weight")
    legend(history, [(line, names[weight]) for line, weight in zip(lines, shown, strict=True)])


def draw_bars(plot: Axes, frame: Frame, output: int) -> None:
    names, weights, effects = zip(*report.bars(frame, output)[0], strict=True)
    colours = [styles.POSITIVE_WEIGHT if effect > 0 else styles.NEGATIVE_WEIGHT for effect in effects]
    plot.barh(range(len(names)), effects, color=colours)
    plot.set_yticks(range(len(names)), [shorten(name, 28) for name in names])
    values = plot.secondary_yaxis("right")
    values.set_yticks(range(len(names)), [f"w = {number(weight, 3)}" for weight in weights])
    plot.invert_yaxis()
    plot.set(xlabel="weight × the feature's deviation")
    plot.set_title(shorten(frame.data.names[output]) if frame.problem.outputs > 1 else "")


def draw_residuals(plot: Axes, frame: Frame) -> None:
    places, held = report.residuals(frame)
    groups = ((~held, styles.TRAIN_RESIDUAL, "train"), (held, styles.TEST_RESIDUAL, "test"))
    dots = [
        (plot.plot(*places[rows].T, **marker_options(style))[0], name) for rows, style, name in groups if rows.any()
    ]
    plot.axhline(0, **line_options(styles.ZERO_LINE))
    plot.set(xlabel=shorten(f"predicted {frame.data.target}"), ylabel="residual")
    legend(plot, list(dots))

"""The error plot as a matplotlib figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from perceptron_gui.core.timeline import curve
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import Entries, line_options
from perceptron_gui.views.series import CurveView, Extent, Line
from perceptron_gui.views.styles import CURVES, EDIT, PINNED_RUNS
from perceptron_gui.views.ticks import log_ticks

_MOST_POINTS = 1000


def _current_run(picture: Picture) -> dict[str, Line]:
    """The curves of the run, up to the update that is shown."""
    frame = picture.scene.frame
    if frame is None:
        return {}
    return picture.curve.series(frame.curve[frame.curve[:, curve.UPDATE] <= frame.state.updates], _MOST_POINTS)


def draw_axes(plot: Axes, picture: Picture) -> tuple[Entries, float]:
    """Draw the axes and the pinned runs. Returns their legend entries, and the height at which zero is drawn."""
    view, pins = picture.curve, picture.extras.pins
    pinned = {name: view.series(pin.curve, _MOST_POINTS).get("train") for name, pin in pins.items()}
    diverged = any(pin.model is None for pin in pins.values())
    extent = view.extent(list(_current_run(picture).values()), [line for line in pinned.values() if line], diverged)
    floor = scale_axes(plot, view, extent)
    entries: Entries = [
        (plot.plot(line[0], line[1].clip(floor, 100 * extent.top), **line_options(style), zorder=1)[0], name)
        for (name, line), style in zip(pinned.items(), PINNED_RUNS, strict=False)
        if line
    ]
    return entries, floor


def scale_axes(plot: Axes, view: CurveView, extent: Extent) -> float:
    """Set the range, the ticks and the labels. Returns the height at which zero is drawn."""
    floor = extent.floor if view.log else 0
    heights = (-0.02 * extent.top, 1.05 * extent.top)
    if view.log:
        low, high = np.log10([extent.bottom, extent.top])
        low, high = max(low - 0.06 * (high - low), -307), min(high + 0.06 * (high - low), 307)
        heights = 10**low, 10**high
        ticks = log_ticks(low, high, 7, np.log10(floor) if extent.has_zero else None)
        plot.set_yscale("log")
        plot.set_yticks([10**exponent for exponent, _ in ticks], [text for _, text in ticks])
        plot.minorticks_off()
    plot.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    plot.set(xlabel=view.labels[0], ylabel=view.labels[1], xlim=(0, 1.02 * extent.right), ylim=heights)
    return floor


def draw_run(plot: Axes, picture: Picture, floor: float) -> Entries:
    """Draw the current run's curves. Values below `floor` are raised to it, since a log axis has no zero."""
    entries: Entries = []
    for name, (x, y) in _current_run(picture).items():
        marker = "o" if len(x) == 1 else ""  # a line through one point would be invisible
        z = 4 - list(CURVES).index(name)
        (line,) = plot.plot(x, np.maximum(y, floor), **line_options(CURVES[name]), marker=marker, zorder=z)
        entries.append((line, name))
    if frame := picture.scene.frame:
        updates = [update for update, _ in frame.marks[-100:] if update <= frame.state.updates]
        edits = [plot.axvline(picture.curve.x_of(frame.curve, update), **line_options(EDIT)) for update in updates]
        entries += [(line, "edit") for line in edits[:1]]
    return entries

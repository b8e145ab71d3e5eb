"""The error plot."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from perceptron_gui.core.support.text import number
from perceptron_gui.core.timeline import curve
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import ACCENT, TEST, Entries
from perceptron_gui.views.scene import PIN_COLOURS
from perceptron_gui.views.series import Line

_STYLES = {"train": (ACCENT, "-", 4), "test": (TEST, "--", 3), "current": ("#b9bdc9", "-", 2)}
_DRAWN = 1000


def _own(picture: Picture) -> dict[str, Line]:
    frame = picture.scene.frame
    return (
        picture.curve.series(frame.curve[frame.curve[:, curve.UPDATE] <= frame.state.updates], _DRAWN) if frame else {}
    )


def draw_axes(plot: Axes, picture: Picture) -> tuple[Entries, float]:
    """With the pinned runs. Also returns the height at which zero is drawn."""
    view, pins = picture.curve, picture.extras.pins
    pinned = {name: view.series(pin.curve, _DRAWN).get("train") for name, pin in pins.items()}
    diverged = any(pin.model is None for pin in pins.values())
    extent = view.extent(list(_own(picture).values()), [line for line in pinned.values() if line], diverged)
    floor = extent.floor if view.log else 0
    entries: Entries = [
        (plot.plot(line[0], line[1].clip(floor, 100 * extent.top), color=ink, lw=1.2, zorder=1)[0], name)
        for (name, line), ink in zip(pinned.items(), PIN_COLOURS, strict=False)
        if line
    ]
    if view.log:
        plot.set_yscale("log")
        plot.yaxis.set_major_formatter(
            FuncFormatter(lambda y, _: "0" if extent.has_zero and y < 1.01 * floor else number(y))
        )
        plot.yaxis.set_minor_formatter(NullFormatter())
    plot.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    heights = (extent.bottom / 1.3, 1.3 * extent.top) if view.log else (-0.02 * extent.top, 1.05 * extent.top)
    plot.set(xlabel=view.labels[0], ylabel=view.labels[1], xlim=(0, 1.02 * extent.right), ylim=heights)
    return entries, floor


def draw_run(plot: Axes, picture: Picture, floor: float) -> Entries:
    entries: Entries = []
    for name, (x, y) in _own(picture).items():
        ink, style, z = _STYLES[name]
        entries.append(
            (plot.plot(x, np.maximum(y, floor), style, color=ink, marker="o" * (len(x) == 1), zorder=z)[0], name)
        )
    return entries

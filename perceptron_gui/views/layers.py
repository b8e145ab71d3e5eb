"""What a plot is made of. Layers are plain data, and each painter knows only these kinds.

Places are in the plot's units. A list of layers is in the order of its legend; `z` gives the order of painting.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.views.styles import MUTED, REGION_OPACITY, LineStyle, MarkerStyle
from perceptron_gui.views.ticks import Scale

Pixels = NDArray[np.uint8]  # (height, width, RGBA), bottom row first
NOWHERE = np.empty((0, 2))


@dataclass(frozen=True, eq=False, kw_only=True)
class _Named:
    name: str = ""  # what the layer stands for, in a legend's words
    listed: bool = True  # False if another entry, or another part of the page, gives the name
    z: float = 0  # higher is on top; the grid is at −5


@dataclass(frozen=True, eq=False)
class Marks(_Named):
    places: Floats  # (n, 2)
    style: MarkerStyle


class Form(Enum):
    PLAIN = auto()
    TRACE = auto()  # the course of a run, which may be drawn thin if it is very jagged
    ARROW = auto()  # a shaft and its head
    HAIRS = auto()  # many single segments, as thin as can be
    OPAQUE = auto()  # pale by being mixed with the paper, so that crossings are no darker


@dataclass(frozen=True, eq=False)
class Lines(_Named):
    lines: Sequence[Floats] | Floats  # each (points, 2)
    style: LineStyle
    form: Form = Form.PLAIN
    marker: MarkerStyle | None = None  # at every point


@dataclass(frozen=True, eq=False)
class Area(_Named):
    rings: Sequence[Floats]  # each (points, 2); a ring inside another is a hole
    colour: str
    opacity: float = REGION_OPACITY
    outlined: bool = True  # lines hide its edge, which then needs no smoothing
    is_ground: bool = False  # nothing lies under it


@dataclass(frozen=True, eq=False)
class Bars(_Named):
    edges: Floats  # (bars + 1,)
    heights: Ints  # (bars,)
    colour: str
    opacity: float


@dataclass(frozen=True, eq=False)
class Image(_Named):
    rect: Rect
    pixels: Pixels
    smooth: bool = True
    border: LineStyle | None = None  # makes it an opaque square with round corners
    colour: str = MUTED  # of its key in a legend


@dataclass(frozen=True, eq=False)
class Text(_Named):
    """Sizes are in pixels."""

    text: str
    place: tuple[float, float]
    colour: str
    size: int = 12
    lift: float | None = None  # the gap above the place, or below if there is no room; None is level with it
    align: Literal["left", "center", "right"] = "center"
    room: float = 10_000  # the most that it may take across


Layer = Marks | Lines | Area | Bars | Image | Text


class Axis(NamedTuple):
    title: str
    counts: bool = False  # its ticks are whole numbers
    scale: Scale | None = None  # for ticks that are words
    floor: float | None = None  # makes a vertical axis logarithmic; no value is below it
    has_zero: bool = False  # the floor stands for zero


class Chart(NamedTuple):
    """A whole plot."""

    rect: Rect
    x: Axis
    y: Axis
    layers: Sequence[Layer] = ()

    def plus(self, layers: Iterable[Layer]) -> "Chart":
        return self._replace(layers=[*self.layers, *layers])


def drawn(layers: Iterable[Layer]) -> list[Layer]:
    """Without the empty ones, which would be in the legend all the same."""
    marked = (each for each in layers if not isinstance(each, Marks) or len(each.places))
    return [each for each in marked if not isinstance(each, Lines) or len(each.lines)]


def legend(layers: Iterable[Layer]) -> list[Layer]:
    return [each for each in layers if each.name and each.listed]


def keys(layers: Iterable[Layer]) -> dict[str, Layer]:
    """For the window's legends: a layer for each name that the plot itself does not show, the listed ones first."""
    every = sorted(layers, key=lambda each: not each.listed)
    written = {each.text for each in every if isinstance(each, Text)}
    found: dict[str, Layer] = {}
    for each in every:
        if each.name and each.name not in written:
            found.setdefault(each.name, each)
    return found


def upright(xs: Iterable[float], rect: Rect) -> list[Floats]:
    """A line from the bottom of the plot to the top at each x."""
    return [np.array([[x, rect.bottom], [x, rect.top]]) for x in xs]


def near(path: Floats, rect: Rect) -> list[Floats]:
    """A path as lines that stop some way outside the plot, because huge coordinates are drawn wrongly."""
    across, up = 20 * (rect.right - rect.left), 20 * (rect.top - rect.bottom)
    low, high = (rect.left - across, rect.bottom - up), (rect.right + across, rect.top + up)
    return [np.minimum(np.maximum(path, low), high)] if len(path) else []

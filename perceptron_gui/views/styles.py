"""The colours, lines and markers of the plots, declared once for the screen and for exported figures.

Widths and sizes are in screen pixels; `figures/style.py` converts them to points. Colours are those of the light
theme; `DARK` has the dark counterpart of each.
"""

import math
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from perceptron_gui.core.support import Floats

T = TypeVar("T")
Shade = Callable[[str], str]  # from a colour of the light theme to the one to draw

INK, MUTED, FAINT, PAPER = "#1b1f2e", "#596175", "#a3a9b8", "#ffffff"  # from text to background
ACCENT, ACCENT_PALE = "#5847db", "#c5bff2"
WRONG, GOOD, WARNING, TEST, PROOF = "#c62836", "#0f7a44", "#9a5b00", "#0b8a6f", "#ffd43b"

# Okabe and Ito's colours, which colour-blind viewers can tell apart. With eight shapes, they give 56 distinct markers.
CLASS_COLOURS = ("#0072b2", "#e08600", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b6b6b")
# For pins and contenders. They differ from each other, and from INK and ACCENT, under each kind of colour blindness.
PIN_COLOURS = ("#b93800", "#4290ff", "#006c57", "#a66aac", "#e59102", "#64120d", "#1ebb73", "#540073")
_DARK_PINS = ("#ce2a3a", "#62bfe0", "#57986e", "#bc338e", "#ffda1a", "#c38a00", "#3effa3", "#8c3af2")
DARK = {INK: "#e9ebf2", MUTED: "#a5acbd", FAINT: "#6c7386", PAPER: "#20232e", ACCENT: "#a397ff", ACCENT_PALE: "#574f94"}
DARK |= {WRONG: "#ff7b86", GOOD: "#4fd08f", WARNING: "#f0b458", TEST: "#3fcfb0", PROOF: "#806a14"}
DARK |= {CLASS_COLOURS[0]: "#3f9ee6", CLASS_COLOURS[4]: "#a5dcf7", CLASS_COLOURS[6]: "#a8a8a8"}
DARK |= dict(zip(PIN_COLOURS, _DARK_PINS, strict=True))


class Dash(Enum):
    SOLID = auto()
    DASHED = auto()
    DOTTED = auto()


class Shape(Enum):
    """The markers' shapes, in the order in which classes take them."""

    CIRCLE = auto()
    TRIANGLE = auto()
    SQUARE = auto()
    DIAMOND = auto()
    TRIANGLE_DOWN = auto()
    PLUS = auto()
    STAR = auto()
    PENTAGON = auto()


class LineStyle(NamedTuple):
    colour: str
    width: float = 1.0
    dash: Dash = Dash.SOLID
    alpha: int = 255
    dash_in_print: Dash | None = None  # for a line that greyscale printing would confuse with another


class MarkerStyle(NamedTuple):
    size: float
    fill: str | None = None
    edge: str | None = None
    edge_width: float = 1.0
    shape: Shape = Shape.CIRCLE
    opacity: float = 1.0
    size_in_print: float | None = None  # for a dot on a line, which would otherwise be lost in it


# The data plot. The keys are the names in the legend, which `annotations.lines` also uses.
BOUNDARY = LineStyle(INK, 2.4)
ANNOTATION_LINES = {
    "current": LineStyle(ACCENT, 1.3),
    "before it": LineStyle(MUTED, 1.3, Dash.DASHED),
    "optimum": LineStyle(GOOD, 2, Dash.DOTTED, alpha=170),
    "widest margin": LineStyle(GOOD, 1.3, Dash.DASHED),
    "threshold": LineStyle(WARNING, 1.8, Dash.DASHED),
    "first-layer unit": LineStyle(ACCENT, 1.2, alpha=170),
    "its line": LineStyle(ACCENT, 2.4),
    "target": LineStyle(TEST, 1.8, Dash.DASHED),
    "other runs": LineStyle(ACCENT, 1, alpha=70),
    "w": LineStyle(ACCENT, 2),
}
TRUE_CURVE = LineStyle(TEST, 2.2, Dash.DASHED)
FRESH_FIT = LineStyle(MUTED, 1, alpha=70)
MEAN_FIT = LineStyle(WARNING, 3)
BAND_EDGE = LineStyle(MUTED, 1.1)
REGION_OPACITY = 0.1  # of a class's region, and of a band
PINNED_BOUNDARIES = tuple(LineStyle(ink, 1.6) for ink in PIN_COLOURS)
RESIDUAL = LineStyle(WRONG, alpha=120)
PROOF_MARKER = MarkerStyle(30, fill=PROOF)
UPDATED_POINT = MarkerStyle(29, edge=ACCENT, edge_width=2.4)
UPDATED_BATCH = UPDATED_POINT._replace(size=17)
STUDENTS_BOUNDARY = BOUNDARY._replace(colour=WRONG, dash=Dash.DASHED)

# The error plot. The keys are those of `CurveView.series`, from the front to the back.
CURVES = {
    "train": LineStyle(ACCENT, 1.8),
    "test": LineStyle(TEST, 1.6, dash_in_print=Dash.DASHED),
    "current": LineStyle(FAINT),
}
LATER = LineStyle(ACCENT_PALE, 1.6)  # after a rewind, the curve beyond the update that is shown
CURSOR = LineStyle(INK, alpha=150)  # at that update
EDIT = LineStyle(WARNING, 1.2, Dash.DASHED)  # where the data or a setting changed during the run
PINNED_RUNS = tuple(LineStyle(ink, 1.4) for ink in PIN_COLOURS)  # both their error curves and their weights' paths

# A race. Each contender has a shape as well as a colour.
CONTENDER_MARKERS = [MarkerStyle(12, ink, PAPER, 0.7, shape) for ink, shape in zip(PIN_COLOURS, Shape, strict=True)]

# The Weights and Results panels.
WEIGHT_PATH = LineStyle(ACCENT, 1.8)
CONTOUR = LineStyle(MUTED, 0.8, alpha=110)
# The keys are those of `forces.forces`, from the back to the front.
FORCES = {
    "zero": LineStyle(MUTED, 0.8),
    "fit": LineStyle(INK, 1.3, Dash.DOTTED),
    "penalty": LineStyle(WARNING, 1.6, Dash.DASHED),
    "gradient": LineStyle(TEST, 5),  # the three may lie along one line, so each is thinner than the one under it
    "velocity": LineStyle(CLASS_COLOURS[4], 3.4),
    "step": LineStyle(INK, 1.7),
}
CURRENT_WEIGHTS = MarkerStyle(8, fill=INK, edge=PAPER)
OPTIMUM = MarkerStyle(15.2, fill=GOOD, edge=PAPER, shape=Shape.STAR)
CHANCE = LineStyle(FAINT, 1, Dash.DASHED)  # the diagonal of the ROC plot
THRESHOLD_DOT = MarkerStyle(12, fill=WARNING, edge=PAPER)
ZERO_LINE = LineStyle(INK)
TRAIN_RESIDUAL = MarkerStyle(5, fill=CLASS_COLOURS[0], edge=CLASS_COLOURS[0])
TEST_RESIDUAL = TRAIN_RESIDUAL._replace(fill=PAPER)
POSITIVE_WEIGHT, NEGATIVE_WEIGHT = ACCENT, WRONG
UNUSED_EDGE = LineStyle(MUTED, alpha=60)  # of a network, for a weight that is 0

# Markers shrink as the plot fills. Each key is the largest number of points for which its value is used.
_POINT_SIZES = {300: 11, 1500: 8, math.inf: 5}
_RINGS = {
    300: MarkerStyle(21, edge=WRONG, edge_width=1.3),
    1500: MarkerStyle(14, edge=WRONG, edge_width=1.2),
    6000: MarkerStyle(8, edge=WRONG, edge_width=1),
    math.inf: MarkerStyle(5, edge=WRONG, edge_width=0.8),
}


@lru_cache(maxsize=len(PIN_COLOURS))
def contender_lines(contenders: int) -> list[LineStyle]:
    """Each is thinner than those under it, so that lines which coincide all show."""
    widths = np.linspace(min(1.2 + 1.4 * (contenders - 1), 5.2), 1.2, contenders) + (contenders < 3)
    return [LineStyle(ink, width) for ink, width in zip(PIN_COLOURS, widths.tolist(), strict=False)]


def class_colour(code: int) -> str:
    return CLASS_COLOURS[code % len(CLASS_COLOURS)]


def class_rgb(code: int, shade: Shade = str) -> list[int]:
    return list(bytes.fromhex(shade(class_colour(code))[1:]))


@lru_cache(maxsize=512)
def class_marker(code: int, size: float, hollow: bool = False) -> MarkerStyle:
    """The marker of a point of this class. Test points are hollow."""
    shape = list(Shape)[code % len(Shape)]
    if hollow:
        return MarkerStyle(size - 2, PAPER, class_colour(code), min(1.6, size / 5), shape)
    return MarkerStyle(size, class_colour(code), PAPER, 0.7, shape)


def point_sizes(points: int, importance: Floats | None = None) -> Floats:
    """The size of each marker, in whole pixels. A kernel's (points,) `importance`, from 0 to 1, scales them."""
    sizes = np.full(points, float(_for_count(_POINT_SIZES, points)))
    if importance is None:
        return sizes
    return np.asarray(np.round(sizes * (0.6 + 1.6 * np.sqrt(importance))))


def misclassified_ring(points: int) -> MarkerStyle:
    """The ring around a misclassified point, in a plot of this many points."""
    return _for_count(_RINGS, points)


def margin_ring(points: int) -> MarkerStyle:
    """The ring around a point within the margin. It fits inside the ring of a misclassified one."""
    ring = misclassified_ring(points)
    return ring._replace(size=0.8 * ring.size, edge=INK, edge_width=0.8 * ring.edge_width)


def weight_line(index: int) -> LineStyle:
    """The line of one of the weights that are plotted against time."""
    return LineStyle(class_colour(index), 1.4)


def _for_count(table: dict[float, T], points: int) -> T:
    return next(value for most, value in table.items() if points <= most)

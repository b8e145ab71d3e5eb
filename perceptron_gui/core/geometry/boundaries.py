"""Boundaries and regions inside a rectangle, for the screen and for figures alike."""

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import Kernel, Scaling
from perceptron_gui.core.geometry.contours import Contours
from perceptron_gui.core.models.family import NETWORK
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats

_JUST_BELOW_0 = -1e-300  # where the score is 0, neither class has its colour
_ON_ONE_THREAD = 250_000  # multiplications


class Rect(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def corners(self) -> Floats:
        left, right, bottom, top = self
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])

    def grid(self, side: int) -> tuple[Floats, Floats]:
        """Evenly spaced x and y, from edge to edge."""
        return np.linspace(self.left, self.right, side), np.linspace(self.bottom, self.top, side)

    @staticmethod
    def around(x: Floats, y: Floats, padding: float = 0.08) -> "Rect":
        sides: list[float] = []
        for values in (x, y):
            low, high = (float(values.min()), float(values.max())) if len(values) else (-4.3, 4.3)
            pad = padding * (high - low) if high - low > 1e-12 * abs(high) else max(1.0, 0.1 * abs(high))
            sides += [low - pad, high + pad]
        return Rect(*sides)


@dataclass(frozen=True, eq=False)
class Plane:
    """Two columns on screen, with every other feature held at its mean."""

    axes: tuple[int, int]
    anchor: Floats

    @staticmethod
    def through(data: Dataset, axes: tuple[int, int]) -> "Plane":
        hidden = len(data) and set(range(len(data.features))) - set(axes)
        some = data.X[:: 1 + data.X.size // 2_000_000]
        return Plane(axes, some.mean(axis=0) if hidden else np.zeros(len(data.features)))

    @property
    def hidden(self) -> int:
        return len(self.anchor) - sum(axis < len(self.anchor) for axis in set(self.axes))

    def lift(self, x: Floats, y: Floats) -> Floats:
        """Places on screen as rows of features."""
        X = np.tile(self.anchor, (len(x), 1))
        for axis, values in zip(self.axes, (x, y), strict=True):
            if axis < len(self.anchor):
                X[:, axis] = values
        return X

    def lines(self, model: Model) -> Floats:
        """(outputs, 3): a straight model's scores as c + a x + b y."""
        line = model.line
        assert line is not None
        return line @ self._from_screen

    @cached_property
    def _from_screen(self) -> Floats:
        """(1 + features, 3): it takes (1, x, y) on screen to 1 and the features."""
        features = np.arange(len(self.anchor))[:, None]
        origin = self.lift(np.zeros(1), np.zeros(1))[0]
        return np.vstack([[1.0, 0, 0], np.column_stack([origin, features == self.axes])])


@dataclass(frozen=True, eq=False)
class Shapes:
    lines: list[Floats] = field(default_factory=list)  # each (points, 2)
    regions: dict[int, list[Floats]] = field(default_factory=dict)  # class -> rings; a ring inside another is a hole


@lru_cache(maxsize=8)
def shapes(model: Model, plane: Plane, rect: Rect, *, filled: bool = True) -> Shapes:
    """Regions are slow to trace, and may be left out unless `filled`. Most redraws find their answer cached."""
    if model.classes is None:
        return Shapes(_fitted(model, plane, rect))
    return (_straight if model.straight else _curved)(model, plane, rect, filled)


_OUTLINES: WeakKeyDictionary[Model, tuple[Plane, Rect, list[Floats]]] = WeakKeyDictionary()


def outline(model: Model, plane: Plane, rect: Rect) -> list[Floats]:
    """Where its prediction changes. It is kept while the model lives, since pins stay from one frame to the next."""
    known = _OUTLINES.get(model)
    if known is None or known[:2] != (plane, rect):
        cut = model.cut
        lines = level_lines(model, plane, rect, cut) if cut else shapes(model, plane, rect, filled=False).lines
        known = _OUTLINES[model] = plane, rect, lines
    return known[2]


def level_lines(model: Model, plane: Plane, rect: Rect, level: float) -> list[Floats]:
    """Where an output of the model has this score."""
    if model.straight:
        return [ends for line in plane.lines(model) for ends in segment(line - (level, 0, 0), rect.corners)]
    x, y, scores = grid_scores(model, plane, rect)
    return [line for heights in scores.transpose(2, 0, 1) for line in Contours(x, y, heights).lines(level)]


def segment(line: Floats, ring: Floats) -> list[Floats]:
    """Where c + a x + b y = 0 crosses a convex ring, if it does. Far-off ends would be drawn at a wrong angle."""
    _, ends = _clip(ring, line)
    return [np.array([ends[0], ends[-1]])] if len(ends) >= 2 and (line[1] or line[2]) else []


def _clip(ring: Floats, line: Floats) -> tuple[list[list[float]], list[list[float]]]:
    """The part of a convex ring where c + a x + b y >= 0, and the points of its outline on that line.

    For so few points, plain numbers are much faster than NumPy.
    """
    (c, a, b), points = line.tolist(), ring.tolist()
    inside, crossings = [], []
    for (x, y), (next_x, next_y) in zip(points, points[1:] + points[:1], strict=True):
        here, ahead = c + (a * x + b * y), c + (a * next_x + b * next_y)
        if here >= 0:
            inside.append([x, y])
        if here == 0:
            crossings.append([x, y])
        elif ahead and (here > 0) != (ahead > 0):
            share = here / (here - ahead)
            crossings.append([x + (next_x - x) * share, y + (next_y - y) * share])
            inside.append(crossings[-1])
    return inside, crossings


def _straight(model: Model, plane: Plane, rect: Rect, filled: bool) -> Shapes:
    scores = plane.lines(model)
    if len(scores) == 1 and not filled:
        return Shapes(segment(-scores[0], rect.corners))
    if len(scores) == 1:
        scores = np.array([np.zeros(3), scores[0]])
    found = Shapes()
    for own in range(len(scores)):
        ring = rect.corners
        for other in range(len(scores)):
            lead = scores[own] - scores[other]
            if other != own and len(ring):
                ring = np.array(_clip(ring, lead)[0]) if lead.any() or (own > other) == model.later_wins else ring[:0]
        if len(ring) >= 3:
            found.regions[own] = [ring]
    for own, other in combinations(range(len(scores)), 2):
        if len(scores) == 2 or (own in found.regions and other in found.regions):
            ends = segment(scores[own] - scores[other], rect.corners)
            for third in set(found.regions) - {own, other}:
                ends = [_shorten(end, scores[own] - scores[third]) for end in ends if len(end)]
            found.lines.extend(end for end in ends if len(end))
    return found


def _shorten(ends: Floats, line: Floats) -> Floats:
    """The part of a segment where c + a x + b y >= 0."""
    inside = np.array(_clip(ends, line)[0])
    return inside[:2] if len(inside) < 3 or (inside[0] != inside[1]).any() else inside[1:]


@lru_cache(maxsize=3)
def grid_scores(model: Model, plane: Plane, rect: Rect, detail: int = 120) -> tuple[Floats, Floats, Floats]:
    """x, y and (len(y), len(x), outputs) scores, on a grid that is coarser for a costlier model.

    Where a term has no value, the scores are NaN.
    """
    if model.family is NETWORK:
        x, y, layers = unit_responses(model, plane, rect)
        return x, y, layers[-1].transpose(1, 2, 0)
    if model.kernel and model.kernel.name == "rbf" and model.settings.degree == 1 and not model.pipeline.terms:
        x, y = rect.grid(detail)
        return x, y, _rbf_grid(model, model.kernel, plane, x, y)
    cost = model.W.shape[1] * (3 if model.kernel else 1) + len(plane.anchor)
    side = min(detail, max(40, int(np.sqrt(2_500_000 / cost))))
    x, y = rect.grid(side)
    scores = model.scores(plane.lift(np.tile(x, side), np.repeat(y, side)))
    return x, y, scores.clip(-1e150, 1e150).reshape(side, side, -1)


class Responses(NamedTuple):
    """What every unit of a network puts out, over a grid on the plot."""

    x: Floats
    y: Floats
    layers: list[Floats]  # each (units, len(y), len(x)): the terms, each hidden layer's outputs, and then the scores


@lru_cache(maxsize=3)
def unit_responses(model: Model, plane: Plane, rect: Rect) -> Responses:
    """A network over a grid. It is cached, since the boundary, the shading and the units' pictures all need it."""
    cost = len(plane.anchor) + sum(6 * len(W) + W.size // 16 for W in model.layers)
    side = int(np.clip(np.sqrt(2_500_000 / cost), 40, 96))
    x, y, terms = _terms_on_grid(model.pipeline, plane, rect, side)
    return Responses(x, y, _respond(model, terms))


@lru_cache(maxsize=2)
def _terms_on_grid(pipeline: Pipeline, plane: Plane, rect: Rect, side: int) -> tuple[Floats, Floats, Floats]:
    """x, y and the (terms, side, side) inputs of a network, which stay as they are while it trains."""
    x, y = rect.grid(side)
    terms = pipeline.apply(plane.lift(np.tile(x, side), np.repeat(y, side)))
    return x, y, np.ascontiguousarray(terms.T).reshape(-1, side, side)


def _rbf_grid(model: Model, kernel: Kernel, plane: Plane, x: Floats, y: Floats) -> Floats:
    """The kernel is a product of one factor for each feature, so a whole grid costs only its two edges."""
    scaling = model.pipeline.scaling or Scaling(np.zeros(len(plane.anchor)), np.ones(len(plane.anchor)))

    def factor(feature: int, values: Floats) -> Floats:
        if feature == len(plane.anchor):  # the class is on this axis
            return np.ones((len(values), len(kernel.rows)))
        scaled = (values[:, None] - scaling.mean[feature]) / scaling.deviation[feature]
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(-kernel.gamma * (scaled - kernel.rows[:, feature]) ** 2))

    shown = [at for at in plane.axes if at < len(plane.anchor)]
    hidden = np.delete(scaling.apply(plane.anchor[None]) - kernel.rows, shown, axis=1)
    weights = model.W[:, 1:] * np.exp(-kernel.gamma * (hidden**2).sum(axis=1))
    across, up = np.ascontiguousarray(factor(plane.axes[0], x).T), factor(plane.axes[1], y)
    # One small product for every few rows of the grid. BLAS would share a large one among threads, and wait for them.
    blocks = math.gcd(len(y), 15)
    scores = (up[:, None] * weights).reshape(blocks, len(y) // blocks * len(weights), len(across)) @ across
    return np.asarray(scores.reshape(len(y), -1, len(x)).transpose(0, 2, 1) + model.W[:, 0])


def _curved(model: Model, plane: Plane, rect: Rect, filled: bool) -> Shapes:
    x, y, scores = grid_scores(model, plane, rect)
    if scores.shape[2] == 1:
        score = Contours(x, y, scores[:, :, 0])
        regions = {0: score.rings(-np.inf, _JUST_BELOW_0), 1: score.rings(0, np.inf)} if filled else {}
        return Shapes(score.lines(0), regions)
    found, ranked = Shapes(), np.sort(scores, axis=2)
    top, second = ranked[:, :, -1], ranked[:, :, -2]
    for own in np.unique(scores.argmax(axis=2)).tolist():
        lead = Contours(x, y, scores[:, :, own] - np.where(scores[:, :, own] == top, second, top))
        if filled:
            found.regions[own] = lead.rings(0, np.inf)
        if own:  # every border of the first class is some other class's too
            found.lines.extend(lead.lines(0))
    return found


def _fitted(model: Model, plane: Plane, rect: Rect) -> list[Floats]:
    if model.straight:
        return segment(plane.lines(model)[0] - (0, 0, 1), rect.corners)
    x, height = np.linspace(rect.left, rect.right, 400), rect.top - rect.bottom
    y = model.scores(plane.lift(x, x))[:, 0].clip(rect.bottom - 10 * height, rect.top + 10 * height)
    parts = np.split(np.column_stack([x, y]), 1 + np.flatnonzero(np.diff(np.isnan(y))))  # where a term has no value
    return [part for part in parts if len(part) > 1 and not np.isnan(part[0, 1])]


def _respond(model: Model, terms: Floats) -> list[Floats]:
    """For drawing only: hidden units are in single precision, which is much faster."""
    layers = [terms]
    with np.errstate(all="ignore"):
        for at, W in enumerate(model.hidden):
            weights = W.astype(np.float32) if at else W  # the first are in the data's units, and need every digit
            layers.append(model.activation.output(_scores(weights, layers[-1]).astype(np.float32, copy=False)))
        scores = _scores(model.W, layers[-1])
        scores = model.squash.output(scores) if model.squash else scores
    return [*layers, scores if np.abs(scores).max() <= 1e150 else np.nan_to_num(scores).clip(-1e150, 1e150)]


def _scores(W: NDArray[np.floating], inputs: Floats) -> Floats:
    """A small product for each row of the grid and every few units.

    BLAS would share a large one among threads and wait for them, which on a busy machine takes seconds.
    """
    scores = np.empty((len(W), *inputs.shape[1:]), W.dtype)
    units = max(1, _ON_ONE_THREAD // max(1, inputs.shape[0] * inputs.shape[2]))
    for part in (slice(first, first + units) for first in range(0, len(W), units)):
        np.matmul(W[part, 1:], inputs.swapaxes(0, 1), out=scores[part].swapaxes(0, 1))
    scores += W[:, :1, None]
    return scores

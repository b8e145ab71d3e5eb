"""Boundaries and regions inside a rectangle, for the screen and for figures alike."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.features.transforms import Kernel, Scaling
from perceptron_gui.core.geometry.responses import Responses, respond
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats


class Rect(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def corners(self) -> Floats:
        left, right, bottom, top = self
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])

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
        return Plane(
            axes, data.X[:: 1 + data.X.size // 2_000_000].mean(axis=0) if hidden else np.zeros(len(data.features))
        )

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
        slopes = np.column_stack([line[:, 1:], np.zeros(len(line))])[:, self.axes]
        origin = self.lift(np.zeros(1), np.zeros(1))[0]
        return np.column_stack([line[:, 0] + line[:, 1:] @ origin, slopes])


@dataclass(frozen=True, eq=False)
class Shapes:
    lines: list[Floats] = field(default_factory=list)  # each (points, 2)
    regions: dict[int, list[Floats]] = field(default_factory=dict)  # class -> rings; a ring inside another is a hole


@lru_cache(maxsize=8)
def shapes(model: Model, plane: Plane, rect: Rect, *, filled: bool = True) -> Shapes:
    """Curved regions are slow to trace, and are left out unless `filled`. Most redraws find their answer cached."""
    if model.classes is None:
        return Shapes(_fitted(model, plane, rect))
    return _straight(model, plane, rect) if model.straight else _curved(model, plane, rect, filled)


_OUTLINES: WeakKeyDictionary[Model, tuple[Plane, Rect, list[Floats]]] = WeakKeyDictionary()


def outline(model: Model, plane: Plane, rect: Rect) -> list[Floats]:
    """The boundary alone. It is kept while the model lives, since pins stay as they are from one frame to the next."""
    known = _OUTLINES.get(model)
    if known is None or known[:2] != (plane, rect):
        known = _OUTLINES[model] = plane, rect, shapes(model, plane, rect, filled=False).lines
    return known[2]


def level_lines(model: Model, plane: Plane, rect: Rect, level: float) -> list[Floats]:
    """Where an output of the model has this score."""
    if model.straight:
        return [ends for line in plane.lines(model) for ends in segment(line - (level, 0, 0), rect.corners)]
    x, y, scores = grid_scores(model, plane, rect)
    return [line for heights in scores.transpose(2, 0, 1) for line in contour_lines(x, y, heights, level)]


def segment(line: Floats, ring: Floats) -> list[Floats]:
    """Where c + a x + b y = 0 crosses a convex ring, if it does. Far-off ends would be drawn at a wrong angle."""
    _, ends = _clip(ring, line)
    return [ends[[0, -1]]] if len(ends) >= 2 and line[1:].any() else []


def _clip(ring: Floats, line: Floats) -> tuple[Floats, Floats]:
    """The part of a convex ring where c + a x + b y >= 0, and the points of its outline on that line."""
    sides = (line[0] + ring @ line[1:]).tolist()
    inside, crossings = [], []
    for at, here in enumerate(sides):
        ahead = (at + 1) % len(ring)
        if here >= 0:
            inside.append(ring[at])
        if here == 0:
            crossings.append(ring[at])
        elif sides[ahead] and (here > 0) != (sides[ahead] > 0):
            crossings.append(ring[at] + (ring[ahead] - ring[at]) * (here / (here - sides[ahead])))
            inside.append(crossings[-1])
    return np.array(inside).reshape(-1, 2), np.array(crossings).reshape(-1, 2)


def _straight(model: Model, plane: Plane, rect: Rect) -> Shapes:
    scores = plane.lines(model)
    if len(scores) == 1:
        scores = np.vstack([np.zeros(3), scores])
    found = Shapes()
    later_wins = model.settings.tie == "positive"
    for own in range(len(scores)):
        ring = rect.corners
        for other in range(len(scores)):
            lead = scores[own] - scores[other]
            if other != own and len(ring):
                ring = _clip(ring, lead)[0] if lead.any() or (own > other) == later_wins else ring[:0]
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
    inside = _clip(ends, line)[0]
    return inside[:2] if len(inside) < 3 or (inside[0] != inside[1]).any() else inside[1:]


@lru_cache(maxsize=3)
def grid_scores(model: Model, plane: Plane, rect: Rect, detail: int = 120) -> tuple[Floats, Floats, Floats]:
    """x, y and (len(y), len(x), outputs) scores, on a grid that is coarser for a costlier model.

    Where a term has no value, the scores are NaN.
    """
    if model.hidden:
        x, y, layers = unit_responses(model, plane, rect)
        return x, y, layers[-1].transpose(1, 2, 0)
    if model.kernel and model.kernel.name == "rbf" and model.settings.degree == 1 and not model.pipeline.terms:
        x, y = np.linspace(rect.left, rect.right, detail), np.linspace(rect.bottom, rect.top, detail)
        return x, y, _rbf_grid(model, model.kernel, plane, x, y)
    cost = model.W.shape[1] * (3 if model.kernel else 1) + len(plane.anchor)
    side = min(detail, max(40, int(np.sqrt(2_500_000 / cost))))
    x, y = np.linspace(rect.left, rect.right, side), np.linspace(rect.bottom, rect.top, side)
    scores = model.scores(plane.lift(np.tile(x, side), np.repeat(y, side)))
    return x, y, scores.clip(-1e150, 1e150).reshape(side, side, -1)


@lru_cache(maxsize=3)
def unit_responses(model: Model, plane: Plane, rect: Rect) -> Responses:
    """A network over a grid. It is cached, since the boundary, the shading and the units' pictures all need it."""
    cost = len(plane.anchor) + sum(6 * len(W) + W.size // 16 for W in model.layers)
    side = int(np.clip(np.sqrt(2_500_000 / cost), 40, 96))
    x, y = np.linspace(rect.left, rect.right, side), np.linspace(rect.bottom, rect.top, side)
    layers = respond(model, plane.lift(np.tile(x, side), np.repeat(y, side)))
    return Responses(x, y, [layer.reshape(-1, side, side) for layer in layers])


def _rbf_grid(model: Model, kernel: Kernel, plane: Plane, x: Floats, y: Floats) -> Floats:
    """The kernel is a product of one factor for each feature, so a whole grid costs only its two edges."""
    scaling = model.pipeline.scaling or Scaling(np.zeros(len(plane.anchor)), np.ones(len(plane.anchor)))

    def factor(feature: int, values: Floats) -> Floats:
        if feature == len(plane.anchor):  # the class is on this axis
            return np.ones((len(values), len(kernel.rows)))
        scaled = (values[:, None] - scaling.mean[feature]) / scaling.deviation[feature]
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(-kernel.gamma * (scaled - kernel.rows[:, feature]) ** 2))

    hidden = np.delete(
        scaling.apply(plane.anchor[None]) - kernel.rows, [at for at in plane.axes if at < len(plane.anchor)], axis=1
    )
    weights = model.W[:, 1:] * np.exp(-kernel.gamma * (hidden**2).sum(axis=1))
    across, up = factor(plane.axes[0], x), factor(plane.axes[1], y)
    return np.asarray(np.stack([(up * each) @ across.T for each in weights], axis=2) + model.W[:, 0])


def contour_lines(x: Floats, y: Floats, heights: Floats, level: float) -> list[Floats]:
    """The (points, 2) lines along which a (len(y), len(x)) grid has this height. They stop where it is NaN."""
    import contourpy

    return [np.asarray(line) for line in contourpy.contour_generator(x, y, heights, line_type="Separate").lines(level)]


def contour_rings(x: Floats, y: Floats, heights: Floats, low: float, high: float) -> list[Floats]:
    """The outlines of where such a grid is between two heights. A ring inside another is a hole."""
    import contourpy

    points, offsets = contourpy.contour_generator(x, y, heights, fill_type="OuterOffset").filled(low, high)  # type: ignore[misc]
    return [ring for p, o in zip(points, offsets, strict=True) for ring in np.split(p, o[1:-1])]  # type: ignore[arg-type,index]


def _curved(model: Model, plane: Plane, rect: Rect, filled: bool) -> Shapes:
    x, y, scores = grid_scores(model, plane, rect)
    found = Shapes()
    if scores.shape[2] == 1:
        leads = {0: -scores[:, :, 0], 1: scores[:, :, 0]}
    else:
        ranked, winners = np.sort(scores, axis=2), np.unique(scores.argmax(axis=2)).tolist()
        top, second = ranked[:, :, -1], ranked[:, :, -2]
        leads = {own: scores[:, :, own] - np.where(scores[:, :, own] == top, second, top) for own in winners}
    for own, lead in leads.items():
        if filled:
            found.regions[own] = contour_rings(x, y, lead, 0, np.inf)
        if own:  # every border of the first class is some other class's too
            found.lines.extend(contour_lines(x, y, lead, 0))
    return found


def _fitted(model: Model, plane: Plane, rect: Rect) -> list[Floats]:
    if model.straight:
        return segment(plane.lines(model)[0] - (0, 0, 1), rect.corners)
    x, height = np.linspace(rect.left, rect.right, 400), rect.top - rect.bottom
    y = model.scores(plane.lift(x, x))[:, 0].clip(rect.bottom - 10 * height, rect.top + 10 * height)
    parts = np.split(np.column_stack([x, y]), 1 + np.flatnonzero(np.diff(np.isnan(y))))  # where a term has no value
    return [part for part in parts if len(part) > 1 and not np.isnan(part[0, 1])]

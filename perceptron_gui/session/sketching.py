"""What placing, moving and picking points on the plot do to the data."""

import math

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import FIRST_DAY, LAST_DAY
from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints


def tidy(values: Floats, resolution: float) -> Floats:
    """Rounded to the power of ten just below `resolution`, so that a click gives 1.25 and not 1.24983."""
    return values.round(-math.floor(math.log10(resolution))) + 0.0


def without_float_dust(values: Floats) -> Floats:
    """0.1 + 0.2 as 0.3."""
    return tidy(values, 1e-13 * max(float(np.abs(values).max()), 1e-100))


def placed(data: Dataset, plane: Plane, places: Floats, code: int) -> Dataset:
    """With new points at these (n, 2) places. Columns not on screen get their mean, or their commonest category."""
    values = places[:, 1] if data.classes is None else np.full(len(places), float(code))
    return data.added(_snapped(data, plane.lift(places[:, 0], places[:, 1]), plane.axes), values)


def moved(data: Dataset, plane: Plane, ids: Ints, places: Floats) -> Dataset:
    """A class is not a place, so where it is on an axis the points move along the other only."""
    rows = data.locate(ids)
    if len(rows) < len(ids):  # deleted in mid-drag
        return data
    fixed = len(data.features) if data.classes is not None else -1
    cells: dict[int, Floats | float] = {axis: places[:, at] for at, axis in enumerate(plane.axes) if axis != fixed}
    if encoding := data.encoding:
        X, axes = data.X[rows], [axis for axis in cells if axis < len(data.features)]
        for axis in axes:
            X[:, axis] = cells[axis]
        X, moving = _snapped(data, X, plane.axes), {encoding.owners[axis] for axis in axes}
        cells |= {feature: X[:, feature] for feature, owner in enumerate(encoding.owners) if owner in moving}
    return data.assigned(rows, cells)


def _snapped(data: Dataset, X: Floats, axes: tuple[int, int]) -> Floats:
    """Changes X to rows that the table could hold: one category each, and whole days unless the dates have times."""
    encoding = data.encoding
    if encoding is None:
        return X
    for at, (each, place) in enumerate(zip(encoding.inputs, encoding.places, strict=True)):
        if each.kind == "category":
            for axis in (axis for axis in axes if place.start <= axis < place.stop):
                X[:, axis] = np.where(X[:, axis] >= 0.5, 2, 0)  # 2 outweighs the category that the row had
            X[:, place] = each.encoded(encoding.decode(X, at))
        elif each.kind == "date":
            known = data.X[:1000, place.start][slice(None) if data.gaps is None else ~data.gaps[:1000, at]]
            steps = 86_400 if (known % 1).any() else 1
            X[:, place] = (X[:, place].clip(FIRST_DAY, LAST_DAY) * steps).round() / steps
    return X


def inside(x: Floats, y: Floats, rect: Rect) -> Ints:
    return np.flatnonzero((x >= rect.left) & (x <= rect.right) & (y >= rect.bottom) & (y <= rect.top))


def near(x: Floats, y: Floats, place: Floats, reach: Floats) -> Ints:
    """The rows within an ellipse with these half-axes, nearest first."""
    rows = inside(x, y, Rect(place[0] - reach[0], place[0] + reach[0], place[1] - reach[1], place[1] + reach[1]))
    distances = np.hypot((x[rows] - place[0]) / reach[0], (y[rows] - place[1]) / reach[1])
    order = np.argsort(distances, kind="stable")
    return np.asarray(rows[order[distances[order] <= 1]])


def erased(data: Dataset, plane: Plane, centres: Floats, reach: Floats) -> Dataset:
    """Without the rows in any of these ellipses, to a sixteenth of their half-axes. It takes one pass over the rows."""
    x, y = map(data.column, plane.axes)
    cell, stops = reach / 16, centres - centres.min(axis=0)
    stops = np.round(stops / cell).astype(np.int64)
    offsets = np.arange(-16, 17)
    disc, covered = np.hypot(offsets[:, None], offsets) <= 16, np.zeros(stops.max(axis=0) + 33, bool)
    for across, up in stops:
        covered[across : across + 33, up : up + 33] |= disc
    left, bottom = centres.min(axis=0) - 16.5 * cell
    right, top = (left, bottom) + (np.array(covered.shape) - 0.01) * cell
    rows = inside(x, y, Rect(left, right, bottom, top))
    cells = ((x[rows] - left) / cell[0]).astype(np.int64), ((y[rows] - bottom) / cell[1]).astype(np.int64)
    rows = rows[covered.take(cells[0] * covered.shape[1] + cells[1], mode="clip")]
    return data.without(rows) if len(rows) else data


def through(model: Model, plane: Plane, ends: Floats) -> Floats | None:
    """The model's weights, changed so that its line passes through these two places. Each class keeps its side."""
    old = plane.lines(model)[0]
    normal = np.array([ends[0, 1] - ends[1, 1], ends[1, 0] - ends[0, 0]])
    weights = _weights_of_axes(model, plane)
    if len(weights) < (2 if model.classes else 1):  # an axis has no weight, so the line cannot turn
        normal, ends = _normal(model, plane), ends.mean(axis=0, keepdims=True)
    elif model.classes is None:
        normal = normal / -normal[1] if normal[1] else np.zeros(2)
    elif normal.any():
        normal *= math.copysign(np.hypot(*old[1:]) / np.hypot(*normal), normal @ old[1:])
    if not normal.any():
        return None
    W: Floats = model.W[0].copy()
    W[0] += -normal @ ends[0] - old[0]
    W[list(weights.values())] = normal[list(weights)]
    return W


def turned(model: Model, plane: Plane, place: Floats) -> Floats | None:
    """The model's weights, with the same bias, changed as little as makes its line pass through this place."""
    offset, old, weights = plane.lines(model)[0, 0], _normal(model, plane), _weights_of_axes(model, plane)
    along = np.where([0 in weights, 1 in weights], place, 0.0)
    if not along @ along:
        return None
    normal = old - (offset + old @ place) * along / (along @ along)
    if model.classes and not offset:  # through the origin, where the weights' length is free: keep it
        if len(weights) < 2 or not normal.any():
            return None
        normal *= np.hypot(*old) / np.hypot(*normal)
    W: Floats = model.W[0].copy()
    W[list(weights.values())] = normal[list(weights)]
    return W


def _normal(model: Model, plane: Plane) -> Floats:
    """(a, b) of the line c + a x + b y = 0 on screen. In regression y is the prediction, so b is −1."""
    return np.asarray(plane.lines(model)[0, 1:] - (0, model.classes is None))


def _weights_of_axes(model: Model, plane: Plane) -> dict[int, int]:
    """For the horizontal (0) and vertical (1) axis, the index of its weight. Chosen terms may leave one out."""
    features = [term[0].feature for term in model.pipeline.factors(len(model.features))]
    return {at: 1 + features.index(axis) for at, axis in enumerate(plane.axes) if axis in features}

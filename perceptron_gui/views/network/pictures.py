"""Each unit's output over the plane, as an image, and the first layer's lines."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.geometry import boundaries
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.family import View
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.layers import Layer, Pixels
from perceptron_gui.views.network.diagram import MOST_UNITS, Diagram, Unit, as_trained
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import NEGATIVE_WEIGHT, PAPER, POSITIVE_WEIGHT, Shade, class_colour

_STEPS = 127  # shades on each side of zero


def whole_diagram(scene: Scene, rect: Rect, size: tuple[float, float], zoom: float = 1) -> list[Layer]:
    """For a figure or a web page. The window keeps the parts apart, to redraw only those that change."""
    assert scene.frame
    assert scene.frame.model
    diagram = Diagram.of(scene.frame.model, scene.plane.axes, *size, 0, zoom)
    units = diagram.units(tile_pictures(scene, rect, diagram.tiles))
    return [*diagram.strokes(scene.frame), *units, *diagram.labels, *diagram.numbers(as_trained(scene.frame))]


def tile_pictures(scene: Scene, rect: Rect, units: Iterable[Unit], shade: Shade = str) -> dict[Unit, Pixels]:
    """An opaque picture of each unit, over what the data plot shows. For a quantity it is a graph along the x axis."""
    frame = scene.frame
    assert frame
    assert frame.model
    model, rect = frame.model, _slice_rect(scene, frame, rect)
    grids = boundaries.unit_responses(model, scene.plane, rect).layers
    step = 1 + grids[0].shape[1] // 64
    units, pictures = list(units), {}
    for layer, grid in enumerate(grids):
        places = [unit.place for unit in units if unit.layer == layer]
        inks = [(NEGATIVE_WEIGHT, POSITIVE_WEIGHT)] * len(places)
        if layer < len(grids) - 1:
            levels = _levels(frame, layer, places, grid[places, ::step, ::step])
            levels = levels if model.classes else _graphs(0.9 * levels[:, 0], 0)
        elif model.more_targets:
            levels = _target_levels(frame, grid)[places]
            inks = [(class_colour(0), class_colour(0))] * len(places)
        else:
            levels = _output_levels(model, grid, rect)[places]
            inks = [(class_colour(0), class_colour(1 if model.classes and model.outputs == 1 else k)) for k in places]
        for place, shades, (low, high) in zip(places, _shades(levels), inks, strict=True):
            pictures[Unit(layer, place)] = _palette(shade(low), shade(PAPER), shade(high)).take(shades, axis=0)
    return pictures


def response(scene: Scene, rect: Rect, unit: Unit | None, shade: Shade = str) -> Pixels | None:
    """A see-through picture of an input or a hidden unit, to lay under the points. None if the plot cannot show it."""
    frame, model = scene.frame, scene.model
    if not (unit and frame and model and View.NETWORK in model.family.views) or scene.by_score:
        return None
    if unit.layer > len(model.hidden):
        return None
    grid = boundaries.unit_responses(model, scene.plane, rect).layers[unit.layer]
    levels = _levels(frame, unit.layer, [unit.place], grid[[unit.place]])[0]
    image = np.empty((*levels.shape, 4), np.uint8)
    image[:, :, :3] = np.where(levels[:, :, None] > 0, _rgb(shade(POSITIVE_WEIGHT)), _rgb(shade(NEGATIVE_WEIGHT)))
    image[:, :, 3] = np.abs(_shades(levels) - _STEPS) * 0.8
    return image


def first_layer_lines(scene: Scene, rect: Rect, only: Unit | None = None) -> list[Floats]:
    """Where the score of each of the first few first-layer units is 0, as if it were a perceptron by itself."""
    model = scene.model
    if not (model and View.NETWORK in model.family.views) or scene.by_score or (only and only.layer != 1):
        return []
    return _zero_lines(model, scene.plane, rect, only.place if only else None)


@lru_cache(maxsize=2)
def _zero_lines(model: Model, plane: boundaries.Plane, rect: Rect, place: int | None) -> list[Floats]:
    units = model.hidden[0][: 2 * MOST_UNITS] if place is None else model.hidden[0][[place]]
    return boundaries.level_lines(replace(model, W=units, hidden=()), plane, rect, 0)


def _slice_rect(scene: Scene, frame: Frame, rect: Rect) -> Rect:
    """The score view's axes are not features, so there the pictures cover the points in the slice."""
    if not scene.by_score:
        return rect
    x, y = (frame.data.column(axis)[frame.sample] for axis in scene.plane.axes)
    return Rect.around(x, y)


def _levels(frame: Frame, layer: int, places: list[int], grids: Floats) -> Floats:
    """Outputs from −1 to 1. An input, or a unit with no bound, is divided by its largest size in view."""
    if layer and frame.settings.activation in ("tanh", "sigmoid", "step"):
        return grids
    scaling = frame.problem.pipeline.scaling if layer == 0 else None
    floor = 1.0 if scaling else 1e-30  # keeps an input pale if the slice holds it at about its mean
    with np.errstate(all="ignore"):  # far from the points, a steep term overflows
        if scaling:
            grids = (grids - scaling.mean[places, None, None]) / scaling.deviation[places, None, None]
        return np.asarray(grids / np.maximum(np.abs(grids).max(axis=(1, 2), keepdims=True), floor))


def _output_levels(model: Model, scores: Floats, rect: Rect) -> Floats:
    if model.classes is None:
        return _graphs(2 * (scores[:, 0] - rect.bottom) / (rect.top - rect.bottom) - 1, -1)
    if model.outputs == 1:
        return np.tanh(scores / 2) if model.has_probabilities else scores.clip(-1, 1)  # tanh(a / 2) is 2p − 1
    if model.has_probabilities:
        return model.probabilities(scores.reshape(len(scores), -1).T).T.reshape(scores.shape)
    return np.asarray(scores == scores.max(axis=0), np.float64)


def _target_levels(frame: Frame, scores: Floats) -> Floats:
    """The plot's range suits the first of several targets only, so each is graphed over its own values."""
    heights = np.nan_to_num(scores[:, 0]).clip(-1e30, 1e30)
    seen = np.hstack([heights, frame.data.all_values[frame.sample].T])
    middle, spread = (seen.max(axis=1) + seen.min(axis=1)) / 2, np.ptp(seen, axis=1)
    return _graphs(1.6 * (heights - middle[:, None]) / np.where(spread > 0, spread, 1.0)[:, None], -1)


def _graphs(heights: Floats, base: float) -> Floats:
    """(units, y, x) levels that fill the area between `base` and each of the (units, x) heights, with a soft edge."""
    rows = heights.shape[1]
    y = np.linspace(-1, 1, rows)[:, None]
    return np.asarray(((heights[:, None] - y) * rows / 2 + 0.5).clip(0, 1) - (y < base))


def _shades(levels: Floats) -> NDArray[np.int16]:
    """Places in a palette. `fmin` also replaces a NaN, which a diverging run can give."""
    return np.asarray(np.fmax(np.fmin(levels, 1), -1) * _STEPS + (_STEPS + 0.5), np.int16)


@lru_cache(maxsize=64)
def _palette(low: str, paper: str, high: str) -> Pixels:
    levels = np.linspace(-1, 1, 2 * _STEPS + 1)[:, None]
    colours = _rgb(paper) + 0.8 * np.abs(levels) * (np.where(levels > 0, _rgb(high), _rgb(low)) - _rgb(paper))
    return np.column_stack([colours.round(), np.full(len(levels), 255)]).astype(np.uint8)


def _rgb(colour: str) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:])), np.float64)

"""Where a network's units, edges and labels go, in pixels from the top left. The screen and figures both use it."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints, count, number
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.layers import Form, Image, Layer, Lines, Pixels, Text
from perceptron_gui.views.styles import INK, MUTED, NEGATIVE_WEIGHT, POSITIVE_WEIGHT, UNUSED_EDGE, LineStyle

MOST_UNITS = 8  # drawn in one layer
LINE_HEIGHT, CHARACTER_WIDTH = 15, 6.8  # of a label
_SMALLEST_ROW, _LARGEST_ROW, _LARGEST_SIDE = 23, 116, 76
_ALONG = np.array([0, 5, 10, 16, 23, 30, 40, 60, 70, 77, 84, 90, 95, 100]) / 100  # closest where an edge bends
_NUMBER_AT = 5  # the point at which its weight is written
_DUST = 1e-14  # what is left of a 0 that has been in the data's units and back

_SIGNS = {"positive": POSITIVE_WEIGHT, "negative": NEGATIVE_WEIGHT}
KEYS = [Lines([], LineStyle(ink, 3.75), name=name) for name, ink in _SIGNS.items()]
_label = partial(Text, size=11, z=3)


class Unit(NamedTuple):
    layer: int  # 0 for the inputs
    place: int


class Tile(NamedTuple):
    """The square in which a unit's picture goes."""

    x: float  # of its centre
    y: float
    side: float


def layer_sizes(model: Model) -> list[int]:
    return [model.layers[0].shape[1] - 1, *map(len, model.layers)]


def flat_weights(model: Model) -> Floats:
    """In the order of the flat parameters."""
    return np.concatenate([W.ravel() for W in model.layers])


def as_trained(frame: Frame) -> Model:
    """For its numbers only: the frame's network in the units trained in, which are those of the working."""
    assert frame.model
    *hidden, last = frame.problem.layers(np.where(np.abs(frame.kept) < _DUST, 0.0, frame.kept))
    return replace(frame.model, hidden=tuple(hidden), W=last)


def bias_index(sizes: list[int], unit: Unit) -> int:
    """Where a unit's bias is among the flat parameters. Its weights follow."""
    earlier = sum((1 + inputs) * units for inputs, units in pairwise(sizes[: unit.layer]))
    return earlier + unit.place * (1 + sizes[unit.layer - 1])


def unit_name(model: Model, unit: Unit) -> str:
    if unit.layer == 0:
        return model.terms[unit.place]
    if unit.layer <= len(model.hidden):
        return f"unit {unit.place + 1} of layer {unit.layer}"
    return model.output_names[unit.place] if model.outputs > 1 else "output"


@dataclass(frozen=True, eq=False)
class Diagram:
    """It depends on the network's shape, and not on its weights. Of a large layer, only the first units are drawn."""

    sizes: list[int]
    columns: Floats  # the x of each layer
    tiles: dict[Unit, Tile]
    edges: Ints  # each one's index among the flat parameters
    curves: Floats  # (edges, points, 2)
    labels: list[Text]
    has_numbers: bool  # whether there is room to write every weight
    zoom: float

    @staticmethod
    def of(model: Model, axes: tuple[int, int], width: float, height: float, top: float, zoom: float = 1) -> "Diagram":
        """`top` is kept clear. `axes` are the features on the data plot, which are always among the inputs drawn."""
        sizes, line = layer_sizes(model), LINE_HEIGHT * zoom
        tall = max(height - top - line, 1)
        most = int(np.clip(tall / (_SMALLEST_ROW * zoom), 2, MOST_UNITS))
        shown = [list(range(min(size, most))) for size in sizes]
        if not model.pipeline.terms:
            shown[0] = sorted(sorted(range(sizes[0]), key=lambda at: at not in axes)[:most])
        inputs = [Unit(0, at) for at in shown[0]]
        outputs = [Unit(len(sizes) - 1, at) for at in shown[-1]]

        def room_for(units: list[Unit]) -> float:
            longest = max(len(unit_name(model, unit)) for unit in units)
            return min((longest * CHARACTER_WIDTH + 10) * zoom, 0.2 * width)

        left, right = room_for(inputs), room_for(outputs) if model.outputs > 1 else 4 * zoom
        wide = max(width - left - right, 1)
        is_numbered = max(sizes) <= 3 and tall - line >= 70 * zoom * max(sizes)
        if is_numbered:
            tall -= line  # the lowest unit's bias is written above its column's title
        row = min(tall / max(map(len, shown)), _LARGEST_ROW * zoom)
        highest, widest = row - 1.25 * line if is_numbered else 0.84 * row, (0.48 if len(sizes) < 6 else 0.6) * wide
        side = min(highest, _LARGEST_SIDE * zoom, widest / len(sizes))
        last_side = side if model.outputs > 1 else min(1.6 * side, _LARGEST_SIDE * 1.3 * zoom)
        columns = np.linspace(left + side / 2, left + wide - last_side / 2, len(sizes))
        tiles = {}
        for layer, places in enumerate(shown):
            size = last_side if layer == len(sizes) - 1 else side
            for at, place in enumerate(places):
                y = top + tall / 2 + row * (at - (len(places) - 1) / 2)
                tiles[Unit(layer, place)] = Tile(float(columns[layer]), y, size)
        gap = float(columns[1] - columns[0])
        x = left - 5 * zoom
        labels = [_label(unit_name(model, unit), (x, tiles[unit].y), MUTED, room=x, align="right") for unit in inputs]
        if model.outputs > 1:
            x, room = width - right + 5 * zoom, right - 5 * zoom
            labels += [_label(unit_name(model, at), (x, tiles[at].y), MUTED, room=room, align="left") for at in outputs]
        for layer, places in enumerate(shown):
            x = float(columns[layer])
            room = min(gap, 2 * x, 2 * (width - x))
            text = _column_title(layer, sizes, len(places), room / zoom)
            labels.append(_label(text, (x, height - line / 2), MUTED, room=room))
        pairs = [(start, end) for end in tiles for start in tiles if start.layer == end.layer - 1]
        edges = np.array([bias_index(sizes, end) + 1 + start.place for start, end in pairs])
        curves = np.array([_curve(tiles[start], tiles[end]) for start, end in pairs])
        has_numbers = is_numbered and gap - side >= 60 * zoom
        return Diagram(sizes, columns, tiles, edges, curves, labels, has_numbers, zoom)

    def strokes(self, frame: Frame) -> list[Layer]:
        """The edges, the heaviest last. Widths are of the weights as trained, which compare."""
        network = frame.problem.network
        assert network
        weights = frame.kept[self.edges]
        weights[self.edges >= bias_index(self.sizes, Unit(len(self.sizes) - 1, 0))] /= network.target_size
        strengths = np.tanh(np.abs(weights) / 3)
        widest = float(np.clip(self.tiles[Unit(1, 0)].side / 9, 2.5, 6 * self.zoom))
        layers: list[Layer] = [Lines(self.curves[weights == 0], UNUSED_EDGE, Form.OPAQUE, name="zero", listed=False)]
        for at in np.argsort(strengths, kind="stable")[np.count_nonzero(weights == 0) :].tolist():
            name, ink = ("positive", POSITIVE_WEIGHT) if weights[at] > 0 else ("negative", NEGATIVE_WEIGHT)
            style = LineStyle(ink, 0.8 + widest * float(strengths[at]), alpha=int(60 + 160 * strengths[at] ** 0.7))
            layers.append(Lines([self.curves[at]], style, Form.OPAQUE, name=name, listed=False))
        return layers

    def units(self, pictures: dict[Unit, Pixels], marked: Container[Unit | None] = ()) -> list[Layer]:
        """Each unit's picture in its tile."""
        layers: list[Layer] = []
        for unit, pixels in pictures.items():
            x, y, side = self.tiles[unit]
            border = LineStyle(INK, 2.4 * self.zoom) if unit in marked else LineStyle(MUTED)
            square = Rect(x - side / 2, x + side / 2, y + side / 2, y - side / 2)
            layers.append(Image(square, pixels, border=border, z=2))
        return layers

    def numbers(self, model: Model) -> list[Text]:
        """Each weight on its edge and each bias under its unit, in a network that is small enough."""
        if not self.has_numbers:
            return []
        weights, room = flat_weights(model), 80 * self.zoom
        labels = [
            _label(number(weights[index], 3), (x, y), INK, room=room)
            for index, (x, y) in zip(self.edges, self.curves[:, _NUMBER_AT].tolist(), strict=True)
        ]
        for unit, (x, y, side) in self.tiles.items():
            if unit.layer and model.settings.bias:
                bias = number(weights[bias_index(self.sizes, unit)], 3)
                labels.append(_label(f"b {bias}", (x, y + side / 2 + 10 * self.zoom), INK, room=room))
        return labels

    def unit_at(self, x: float, y: float) -> Unit | None:
        inside = (unit for unit, tile in self.tiles.items() if 2 * max(abs(x - tile.x), abs(y - tile.y)) <= tile.side)
        return next(inside, None)

    def edge_at(self, x: float, y: float) -> int | None:
        """The index of the weight whose edge is nearest, if that is within a few pixels."""
        steps, offsets = np.diff(self.curves, axis=1), (x, y) - self.curves[:, :-1]
        shares = ((offsets * steps).sum(axis=2) / np.maximum((steps**2).sum(axis=2), 1e-9)).clip(0, 1)
        distances = np.linalg.norm(offsets - shares[:, :, None] * steps, axis=2).min(axis=1)
        return int(self.edges[distances.argmin()]) if distances.min() <= 6 * self.zoom else None


def _column_title(layer: int, sizes: list[int], drawn: int, room: float) -> str:
    size = sizes[layer]
    if drawn < size:
        text, brief = f"{drawn} of {size:,}", f"{drawn}/{size}"
    elif layer in (0, len(sizes) - 1):
        text, brief = ("output" if layer else "input") + "s" * (size > 1), "out" if layer else "in"
    else:
        text, brief = count(size, "unit"), str(size)
    return text if len(text) * CHARACTER_WIDTH <= room else brief


def _curve(start: Tile, end: Tile) -> Floats:
    """A Bézier curve that leaves one tile and enters the other level."""
    t, left, right = _ALONG, start.x + start.side / 2, end.x - end.side / 2
    across, down = 1.2 * t - 0.6 * t**2 + 0.4 * t**3, 3 * t**2 - 2 * t**3
    return np.column_stack([left + (right - left) * across, start.y + (end.y - start.y) * down])

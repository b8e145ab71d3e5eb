"""One phase of an update on the network's diagram, in pixels with y downwards."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from perceptron_gui.core.support import Floats, number
from perceptron_gui.core.support.text import superscript
from perceptron_gui.core.training.network import Place
from perceptron_gui.explain.phases import Kind, Unfolded, output_symbol
from perceptron_gui.views.annotations import arrow
from perceptron_gui.views.layers import Area, Form, Layer, Lines, Text
from perceptron_gui.views.network.diagram import Diagram, Tile, Unit, bias_index
from perceptron_gui.views.styles import ACCENT, FAINT, INK, MUTED, PAPER, TEST, WARNING, LineStyle

# Pixels, before the zoom.
_LINE, _SMALLEST, _LARGEST, _TARGETS, _NUMBER = 18, 50, 84, 76, 86
_MOST_UNITS, _MOST_NUMBERED = 5, 3
_CIRCLE = np.column_stack([np.cos(angles := np.linspace(0, 2 * np.pi, 49)), np.sin(angles)])
_FACTOR_COLOURS = WARNING, TEST, ACCENT  # from the loss back to the weight
_text = partial(Text, z=5)


def layout(sizes: list[int], place: Place, width: float, height: float, zoom: float) -> Diagram:
    """Of a large layer it draws the first few units, and always those that the followed weight joins."""
    rows = [(_SMALLEST + 6) * zoom, *[(_SMALLEST + 2 * _LINE) * zoom] * (len(sizes) - 1)]  # an input has no δ or bias
    if any(size > min(max(2, height // row), _MOST_UNITS) for size, row in zip(sizes, rows, strict=True)):
        height -= _LINE * zoom  # for the counts under the columns
    joined, shown = {place.layer + 1: place.unit, place.layer: max(place.source - 1, 0)}, []
    for layer, (size, row) in enumerate(zip(sizes, rows, strict=True)):
        most = int(np.clip(height / row, 2, _MOST_UNITS))
        shown.append(sorted(list(dict.fromkeys([joined.get(layer, 0), *range(size)[:most]]))[:most]))
    wide, tallest = width - _TARGETS * zoom, height / max(map(len, shown[1:]))
    leaves_numbers = max(_SMALLEST * zoom, (wide - 10 * zoom - (len(sizes) - 1) * _NUMBER * zoom) / len(sizes))
    spare = (height / len(units) - row + _SMALLEST * zoom for units, row in zip(shown, rows, strict=True))
    side = max(8.0, min(*spare, _LARGEST * zoom, 0.62 * wide / len(sizes), leaves_numbers))
    steps = [min(tallest, height / len(units)) for units in shown]
    margin = max(side / 2 + 4 * zoom, (wide - 330 * zoom * (len(sizes) - 1)) / 2)
    columns = np.linspace(margin, wide - margin, len(sizes))
    tiles = {
        Unit(layer, unit): Tile(float(columns[layer]), height / 2 + steps[layer] * (at - (len(units) - 1) / 2), side)
        for layer, units in enumerate(shown)
        for at, unit in enumerate(units)
    }
    pairs = [(start, end) for end in tiles for start in tiles if start.layer == end.layer - 1]
    edges = np.array([bias_index(sizes, end) + 1 + start.place for start, end in pairs])
    curves = np.array([_between(tiles[start], tiles[end]) for start, end in pairs])
    labels = [
        _text(f"{len(units)} of {size:,}", (float(x), height + _LINE * zoom / 2), MUTED, 11)
        for x, units, size in zip(columns, shown, sizes, strict=True)
        if len(units) < size
    ]
    has_numbers = columns[1] - columns[0] - side >= _NUMBER * zoom
    return Diagram(sizes, columns, tiles, edges, curves, labels, bool(has_numbers), zoom)


def _between(start: Tile, end: Tile) -> Floats:
    """From the edge of one circle to that of the other."""
    ends = np.array([start[:2], end[:2]])
    along = (ends[1] - ends[0]) / max(float(np.hypot(*(ends[1] - ends[0]))), 1)
    return np.asarray(ends + np.outer([1, -1], along) * (start.side / 2 + 2))


@dataclass(frozen=True, eq=False)
class Drawing:
    unfolded: Unfolded
    at: int  # the phase
    diagram: Diagram
    hides_results: bool = False  # while they are being asked for

    @staticmethod
    def of(unfolded: Unfolded, at: int, size: tuple[float, float], zoom: float, hides: bool = False) -> "Drawing":
        return Drawing(unfolded, at, layout(unfolded.passes.network.sizes.tolist(), unfolded.place, *size, zoom), hides)

    @property
    def layers(self) -> list[Layer]:
        return [*self._edges(), *self._units(), *self.diagram.labels]

    @property
    def _is_small(self) -> bool:
        """Whether there is room for every weight's number."""
        return max(self.diagram.sizes) <= _MOST_NUMBERED and not self.diagram.labels

    def _has(self, kind: Kind, layer: int | None = None) -> bool:
        """Whether such a phase has been shown, with its results."""
        done = self.unfolded.phases[: self.at + (not self.hides_results)]
        return any(each.kind is kind and layer in (None, each.layer) for each in done)

    def _weight_text(self, place: Place) -> str:
        """The weight before the update, its gradient while those are the subject, and at last its new value."""
        passes, kind, (layer, unit, source) = self.unfolded.passes, self.unfolded.phases[self.at].kind, place
        index = passes.network.index(place)
        if kind is Kind.GRADIENTS:
            x = passes.terms.inputs[layer][0, source - 1] if source else 1.0
            return "?" if self.hides_results else number(passes.terms.deltas[layer][0, unit] * x)
        return number((passes.step.after if self._has(Kind.NEW_WEIGHTS) else passes.step.before)[index])

    def _light(self, place: Place) -> tuple[str, str] | None:
        """The colour and the name of an edge that this phase uses."""
        phase, followed = self.unfolded.phases[self.at], self.unfolded.place
        unit = self.unfolded.unit_in(phase.layer)
        feeds_on = place.layer == phase.layer + 1 and place.source == unit + 1
        if phase.kind is Kind.SUMS:
            return (ACCENT, "used in this formula") if place[:2] == (phase.layer, unit) else None
        if phase.kind is Kind.DELTAS:
            return (ACCENT, "used in this formula") if feeds_on else None
        if phase.kind is Kind.CHAIN and place != followed:
            return (_FACTOR_COLOURS[0], phase.factors[0]) if feeds_on or place.layer > phase.layer + 1 else None
        if phase.kind.value < Kind.GRADIENTS.value or place != followed:
            return None
        return ACCENT, phase.factors[-1] if phase.factors else "used in this formula"

    def _edges(self) -> Iterator[Layer]:
        diagram, kind = self.diagram, self.unfolded.phases[self.at].kind
        is_small = self._is_small
        meaning = "gradient" if kind is Kind.GRADIENTS else "new weight" if self._has(Kind.NEW_WEIGHTS) else "weight"
        for index, (start, end) in zip(diagram.edges.tolist(), diagram.curves, strict=True):
            place = self.unfolded.passes.network.place(index)
            colour, name = self._light(place) or (FAINT, meaning)
            if colour == FAINT:
                yield Lines([np.array([start, end])], LineStyle(FAINT, 1.4, alpha=200 if is_small else 90), name=name)
            else:
                tail, tip = (end, start) if kind in (Kind.DELTAS, Kind.CHAIN) else (start, end)
                shaft = arrow(tail, tip - tail, np.full(2, 1.2 * diagram.zoom))
                yield Lines(shaft, LineStyle(colour, 3.2), Form.ARROW, name=name, z=1)
            is_spread = place.layer <= self.unfolded.phases[self.at].layer + 1
            if diagram.has_numbers and (is_small or (colour != FAINT and is_spread)):
                # Edges cross from a third of the way. Lit ones are furthest apart at the end that they do not share.
                least = 0.2 if diagram.sizes[place.layer + 1] == 3 else 0.27
                share = max(least, 0.36 * _NUMBER * diagram.zoom / (end[0] - start[0]))
                is_from_end = not is_small and kind in (Kind.DELTAS, Kind.CHAIN)
                x, y = start + (end - start) * (1 - share if is_from_end else share)
                yield _text(self._weight_text(place), (x, y), MUTED if colour == FAINT else colour, 13)

    def _units(self) -> Iterator[Layer]:
        phase, zoom = self.unfolded.phases[self.at], self.diagram.zoom
        for unit, (x, y, side) in self.diagram.tiles.items():
            layer, ring = unit.layer - 1, [_CIRCLE * side / 2 + (x, y)]
            is_followed = unit.place == self.unfolded.unit_in(layer)
            style, name = LineStyle(FAINT, 1.4), ""
            if phase.kind is Kind.CHAIN and is_followed and layer == phase.layer:
                style, name = LineStyle(_FACTOR_COLOURS[len(phase.factors) - 2], 3.2), phase.factors[-2]
            elif self._is_lit(layer, is_followed):
                style, name = LineStyle(ACCENT, 3.2), "used in this formula"
            # The error comes from its target.
            if name and layer == self.unfolded.passes.last and len(phase.factors) == 3:
                start = np.array([x + side / 2 + _TARGETS * zoom * 0.8, y + _LINE * zoom])
                shaft = arrow(start, np.array([-0.7 * _TARGETS * zoom, 0]), np.full(2, 1.2 * zoom))
                yield Lines(shaft, LineStyle(_FACTOR_COLOURS[0], 3.2), Form.ARROW, name=phase.factors[0])
            yield Area(ring, PAPER, 1, outlined=False, z=2)
            yield Lines(ring, style, name=name, z=6)
            is_roomy = side >= (_SMALLEST - 4) * zoom
            if is_roomy or name:
                yield from self._words(unit, is_roomy)

    def _is_lit(self, layer: int, is_followed: bool) -> bool:
        phase = self.unfolded.phases[self.at]
        if phase.kind in (Kind.INPUTS, Kind.LOSS):
            return layer == (-1 if phase.kind is Kind.INPUTS else phase.layer)
        return is_followed and layer == phase.layer and phase.kind.value <= Kind.GRADIENTS.value

    def _words(self, unit: Unit, is_roomy: bool) -> Iterator[Text]:
        """Its name and output inside it, its sum or δ above it, its bias below it, and any target beside it."""
        passes, zoom, (x, y, side) = self.unfolded.passes, self.diagram.zoom, self.diagram.tiles[unit]
        terms, layer, at, gap = passes.terms, unit.layer - 1, unit.place, (side + _LINE * zoom) / 2 + 1
        inner = "x" if layer < 0 else "h" + superscript(layer + 1)
        symbol = inner if layer < passes.last else output_symbol(self.unfolded)
        is_known = layer < 0 or self._has(Kind.SUMS if symbol[0] == "a" else Kind.OUTPUTS, layer)
        value = (terms.loss.output if layer == passes.last else terms.inputs[unit.layer])[0, at]
        if is_roomy:
            is_alone = layer == passes.last and self.diagram.sizes[-1] == 1 and symbol[0] != "a"
            yield _text(symbol if is_alone else f"{symbol}[{at + 1}]", (x, y - 9 * zoom), MUTED, 11)
            yield from [_text(number(value), (x, y + 8 * zoom), INK, 12 if side < 70 * zoom else 15)] * is_known
        if layer < 0:
            return
        is_told = self._is_small or at == self.unfolded.unit_in(layer)
        phase = self.unfolded.phases[self.at]
        is_in_use = phase.kind is Kind.DELTAS and layer == phase.layer + 1
        if (is_told or is_in_use) and self._has(Kind.DELTAS, layer):
            yield _text(f"δ = {number(terms.deltas[layer][0, at])}", (x, y - gap), ACCENT, 13)
        elif is_told and self._has(Kind.SUMS, layer) and symbol[0] != "a":
            yield _text(f"a = {number(terms.scores[layer][0, at])}", (x, y - gap), INK, 13)
        settings, is_gradient = passes.problem.settings, phase.kind is Kind.GRADIENTS
        if is_told and settings.bias and (settings.learns_bias or not is_gradient):
            name = "∂L/∂b" if is_gradient else "b"
            yield _text(f"{name} = {self._weight_text(Place(layer, at, 0))}", (x, y + gap), MUTED, 12)
        if layer == passes.last:
            target = f"{passes.loss.symbols.target} = {number(passes.targets[at])}"
            yield _text(target, (x + side / 2 + 4 * zoom, y), MUTED, 13, align="left")


def heading(unfolded: Unfolded, at: int) -> str:
    return f"Update {unfolded.passes.step.update:,}, part {at + 1} of {len(unfolded.phases)}"


def row_names(unfolded: Unfolded, most: int = 100) -> list[str]:
    """The first points of the batch."""
    step = unfolded.passes.step
    ids = step.problem.data.ids[step.problem.train.index[step.rows[:most]]]
    return [f"Point {each}" for each in ids.tolist()]

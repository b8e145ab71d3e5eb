"""In place of the data plot: the weights as pictures, the update, and the worst mistakes."""

import textwrap
from collections.abc import Sequence

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints, count, listing, number, quoted, shorten
from perceptron_gui.explain.explanation import Explanation
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.images import tiles
from perceptron_gui.views.images.tiles import box
from perceptron_gui.views.layers import Area, Layer, Lines, Text
from perceptron_gui.views.styles import INK, MUTED, NEGATIVE_WEIGHT, POSITIVE_WEIGHT, WARNING, LineStyle, Shade

MOST_UNITS = 60
_LINE, _SMALL, _GAP, _LETTER = 19, 46, 6, 6.4  # pixels, before the zoom
_KEYS = [Area([], POSITIVE_WEIGHT, 0.9, name="positive"), Area([], NEGATIVE_WEIGHT, 0.9, name="negative")]


def first_layer(frame: Frame | None) -> Floats | None:
    """(units, pixels) in the units trained in, if there are weights and each belongs to a pixel."""
    if not (frame and frame.has_weights and frame.problem.family.has_own_weights):
        return None
    is_plain = frame.settings.degree == 1 and not frame.settings.terms
    return frame.problem.layers(frame.kept)[0][:MOST_UNITS, 1:] if is_plain else None


def predictions(model: Model, X: Floats) -> list[str]:
    scores, classes = model.scores(X), model.classes
    return [str(classes[k]) for k in model.decide(scores)] if classes else [number(a, 3) for a in scores[:, 0]]


def _truth(data: Dataset, row: int) -> str:
    return data.names[data.codes[row]] if data.classes else number(data.values[row], 3)


class Board:
    def __init__(
        self,
        data: Dataset,
        frame: Frame | None,
        size: tuple[float, float],
        zoom: float = 1.0,
        shade: Shade = str,
        selection: Sequence[int] | Ints = (),
        threshold: float | None = None,
    ) -> None:
        """The `frame` must be of this data. The rows of the `selection` take the mistakes' place, or all."""
        assert data.image
        self._data, self._form, self._frame, self._zoom, self._shade = data, data.image, frame, zoom, shade
        self._model = frame.model.with_threshold(threshold) if frame and frame.model and frame.has_weights else None
        self._width, self._line = size[0] - 2, _LINE * zoom
        self._small = _SMALL * zoom * min(1.3, max(1.0, size[1] / zoom / 560))
        self._tile = [self._small * side / max(self._form[:2]) for side in (self._form.width, self._form.height)]
        self.layers: list[Layer] = []
        self.title = "Pictures" if len(data) else "Draw a few of each symbol, add them, and train"
        self.shown_rows: dict[Rect, int] = {}  # by their places
        top, weights = 0.0, None if len(selection) > 5 else first_layer(frame)
        if frame and weights is not None:
            lines = 2 if size[1] > 640 * zoom else 1
            top = size[1] - self._line - lines * (self._small + self._line + _GAP * zoom)
            has_strip = top > 200 * zoom and (frame.explanation or frame.playing)
            strip = top - (self._small + self._line + 2 * _GAP * zoom) * bool(top > 200 * zoom)
            changed = self._update(frame, frame.explanation, strip + _GAP * zoom) if has_strip else []
            self._weights(frame, weights, changed, strip)
        self._pictures(np.asarray(selection, np.int64), box(1, top, self._width, size[1] - top))

    def _write(self, text: str, x: float, y: float, colour: str = MUTED) -> float:
        """In as many lines as it needs. Returns the height below them."""
        for line in textwrap.wrap(text, max(8, int((self._width - x) / _LETTER / self._zoom))):
            self.layers.append(Text(line, (x, y + self._line / 2), colour, align="left"))
            y += 0.85 * self._line
        return y

    def _label(self, text: str, place: Rect, room: float) -> None:
        middle = (place.left + place.right) / 2, place.bottom + 0.55 * self._line
        self.layers.append(Text(text, middle, MUTED, 11, room=room, z=-1))

    def _unit_name(self, frame: Frame, unit: int) -> str:
        if frame.settings.hidden:
            return f"unit {unit + 1}"
        return self._data.names[1] if len(self._data.names) == 2 else self._data.output_names[unit]

    def _weights(self, frame: Frame, weights: Floats, changed: list[int], bottom: float) -> None:
        hidden, names = frame.settings.hidden, self._data.names
        if hidden:
            heading = f"The weights of {'the first ' * (hidden[0] > MOST_UNITS)}{count(len(weights), 'hidden unit')}"
        elif len(names) == 2:
            heading = f"The weights for {quoted(names[1])}, against {quoted(names[0])}"
        else:
            heading = "Each class's weights" if names else "The weights"
        self.title = heading + {"average": ", averaged", "pocket": ", in the pocket"}.get(frame.keeps, "")
        has_labels, room = not hidden and len(weights) > 1, box(1, 3, self._width, bottom - 3)
        places = tiles.grid(len(weights), self._form, room, _GAP * self._zoom, 0.8 * self._line * has_labels)
        self.layers += [*tiles.of_weights(self._data, weights, places, self._shade), *_KEYS]
        for unit, place in enumerate(places if has_labels else ()):
            self._label(self._unit_name(frame, unit), place, place.right - place.left)
        if len(weights) > 1 and (marked := [places[unit] for unit in changed if unit < len(places)]):
            self.layers.append(Lines(tiles.outlines(marked), LineStyle(WARNING, 2.2), name="changed most", z=1))

    def _update(self, frame: Frame, step: Explanation | None, top: float) -> list[int]:
        """The update's picture, beside the changes that it makes. Returns the units whose weights change most."""
        if step is None:
            self._write("Pause to see an update's picture, and the change that it makes.", 0, top + self._small / 3)
            return []
        problem, data = frame.problem, self._data
        before = problem.pipeline.from_data_units(step.before.layers[0])
        changes = (problem.layers(frame.state.parameters)[0] - before)[:, 1:]
        sizes = np.abs(changes).sum(axis=1)
        units = [k for k in np.argsort(-sizes)[:2].tolist() if sizes[k] > 1e-9 * np.abs(before[k]).sum()]
        rows = step.rows[:1]
        if len(step.rows) == 1:  # first the unit that gains the picture
            units.sort(key=lambda k: -changes[k] @ problem.pipeline.apply(problem.X[rows])[0])
        width, height = self._tile
        pitch = max(width, 50 * self._zoom) + _GAP * self._zoom
        places = [box(1 + (at + 0.5) * pitch - width / 2, top, width, height) for at in range(len(rows) + len(units))]
        self.layers += tiles.of_rows(data, problem.X[rows], places[: len(rows)], self._shade)
        self.layers += tiles.of_weights(data, changes[units], places[len(rows) :], self._shade) if units else []
        names = [self._unit_name(frame, unit) for unit in units]
        labels = ["picture"] * len(rows) + [f"Δ {name.removeprefix('unit ')}" for name in names]
        for name, place in zip(labels, places, strict=True):
            self._label(name, place, pitch + 6)
        first, second = self._story(frame, step, names)
        self._write(second, len(places) * pitch, self._write(first, len(places) * pitch, top - 4, INK))
        return units

    def _story(self, frame: Frame, step: Explanation, names: list[str]) -> tuple[str, str]:
        update, hidden = f"Update {frame.state.updates:,}", frame.settings.hidden
        named = names if hidden else [quoted(shorten(name, 16)) for name in names]
        second = f"Δ: how it changes {listing(named)}." if names else "These weights did not change."
        if len(step.rows) != 1:
            batch = f"this picture and {len(step.rows) - 1:,} more" if len(step.rows) else "all the pictures"
            return f"{update} learns from {batch}.", second
        own, (guess,) = _truth(self._data, step.rows[0]), predictions(step.before, frame.problem.X[step.rows])
        if frame.problem.is_perceptron and len(names) == 2:
            second = f"It is added to {named[0]}, and taken from {named[1]}."
        if own == guess or not self._data.classes:
            return f"{update} learns from this {quoted(own)}.", second
        return f"{update}: this {quoted(own)} was taken for {quoted(guess)}.", second

    def _chosen(self, selection: Ints) -> tuple[str, Ints]:
        """A heading, and the rows to show under it."""
        frame, data = self._frame, self._data
        if len(selection):
            return f"{count(len(selection), 'picture')} selected", selection
        # The newest come first where they are the user's own.
        rows = np.arange(len(data))[:: 1 if data.origin else -1][:200]
        fit = frame and self._model and data.classes and (frame.test or frame.train)
        if not (frame and fit and frame.worst is not None):
            return f"{count(len(data), 'picture')} of {self._form.height} × {self._form.width} pixels", rows
        part = "test" if frame.test else "training"
        if frame.estimated:
            return f"Some of the {part} mistakes", frame.worst
        usual = ", at the usual threshold" if self._model and self._model.threshold is not None else ""
        heading = f"{part.capitalize()} mistakes: {fit.score.wrong:,} of {fit.score.rows:,}{usual}"
        if len(frame.worst):
            return f"{heading}, the worst first", frame.worst
        return f"{heading}. Some pictures:", rows

    def _pictures(self, selection: Ints, room: Rect) -> None:
        data, (heading, rows) = self._data, self._chosen(selection)
        self._write(heading, 0, room.top, INK)
        names = min(12, max(map(len, data.names), default=4))
        pitch = max(self._small + _GAP * self._zoom, _LETTER * self._zoom * (2 * names + 5 if self._model else names))
        columns, tall = max(1, int(self._width // pitch)), self._small + self._line + _GAP * self._zoom
        rows = rows[: columns * max(1, round((room.bottom - room.top - self._line) // (tall - 1)))]
        width, height = self._tile
        pitch, top = self._width / columns, room.top + self._line + 4
        cells = (divmod(at, columns) for at in range(len(rows)))
        places = [
            box(1 + (across + 0.5) * pitch - width / 2, top + down * tall, width, height) for down, across in cells
        ]
        X = (self._frame.problem.X if self._frame else data.X)[rows]
        self.layers += tiles.of_rows(data, X, places, self._shade)
        guesses = predictions(self._model, X) if self._model else [""] * len(rows)
        for row, guess, place in zip(rows.tolist(), guesses, places, strict=True):
            own, self.shown_rows[place] = _truth(data, row), row
            self._label(own if guess in ("", own) else f"{own} as {guess}", place, pitch - 4)

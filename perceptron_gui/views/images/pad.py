"""The drawing pad: the strokes, what the model is given, and what it makes of that."""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.drawing import as_row, hand_of
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, number, percent, quoted, shorten
from perceptron_gui.views.images import tiles
from perceptron_gui.views.images.board import predictions
from perceptron_gui.views.images.tiles import box
from perceptron_gui.views.layers import Area, Layer, Lines, Marks, Text
from perceptron_gui.views.styles import ACCENT, ACCENT_PALE, FAINT, INK, MUTED, LineStyle, MarkerStyle, Shade

_MOST_BARS = 10


class Pad:
    def __init__(
        self,
        data: Dataset,
        model: Model | None,
        strokes: Sequence[Floats],
        size: tuple[float, float],
        zoom: float = 1.0,
        shade: Shade = str,
    ) -> None:
        """The strokes are in the unit square, which is drawn as `square`. The rest goes beside or below that."""
        assert data.image
        (width, height), self._zoom = size, zoom
        is_wide = width > 1.15 * height
        side = min(height - 2, 0.5 * width) if is_wide else min(width - 2, 0.6 * height)
        self.square = box(1 if is_wide else (width - side) / 2, 1, side, side)
        rest = Rect(side + 12, width - 1, side + 1, 1) if is_wide else Rect(1, width - 1, height - 1, side + 12)
        self.layers: list[Layer] = [Lines(tiles.outlines([self.square]), LineStyle(FAINT))]
        self.sentence, self.guess = "Draw one", "Draw"  # the second is for where the first does not fit
        if not strokes:
            middle = (self.square.left + self.square.right) / 2, side / 2
            self.layers.append(Text("Draw here", middle, MUTED))
            return
        pen, points = 0.035 * side / zoom, [(self.square.left, 1) + side * stroke for stroke in strokes]
        self.layers.append(Lines(points, LineStyle(INK, 0.7 * pen)))
        self.layers.append(Marks(np.vstack(points), MarkerStyle(round(pen), INK)))
        row, small = as_row(strokes, data.image, hand_of(data)), min(0.3 * (rest.bottom - rest.top), 84 * zoom)
        given = box(rest.left, rest.top, small * data.image.width / data.image.height, small)
        self.layers += tiles.of_rows(data, row[None], [given], shade)
        beside = given.right + 4, rest.top + small / 2
        self.layers.append(Text("model's input", beside, MUTED, 11, align="left", room=rest.right - beside[0]))
        if model is None:
            self.sentence = "Train to have it guessed"
        elif not model.classes:
            self.sentence = f"Predicted: {predictions(model, row[None])[0]}"
        else:
            self._bars(model, model.scores(row[None]), rest._replace(top=given.bottom + 4))

    def _bars(self, model: Model, scores: Floats, room: Rect) -> None:
        names, best, line = [str(each) for each in model.classes or ()], int(model.decide(scores)[0]), 18 * self._zoom
        if model.has_probabilities:
            values, low, high = model.probabilities(scores)[0], 0.0, 1.0
        else:
            values = scores[0] if model.outputs > 1 else np.array([-scores[0, 0], scores[0, 0]])
            low, high = min(0.0, values.min()), max(1e-300, values.max())
        if not np.isfinite(values).all():
            return
        amount = percent(values[best]) if model.has_probabilities else f"scoring {number(values[best], 3)}"
        self.guess = quoted(shorten(names[best], 12))
        self.sentence = f"{self.guess}, {amount}"
        shown, top, bottom = np.sort(np.argsort(-values)[:_MOST_BARS]), room.top + line, room.bottom - line
        kind = "Probabilities" if model.has_probabilities else "Scores"
        self.layers.append(Text(kind, (room.left, room.top + line / 2), MUTED, 11, align="left"))
        step, (zero, *ends) = (room.right - room.left) / len(shown), np.interp([0, *values], (low, high), (bottom, top))
        for at, k in enumerate(shown.tolist()):
            left, is_best = room.left + at * step, k == best
            bar = Rect(left + 0.12 * step, left + 0.88 * step, max(zero, ends[k]) + 1, min(zero, ends[k]))
            self.layers.append(Area([bar.corners], ACCENT if is_best else ACCENT_PALE, 1.0, outlined=False))
            under = left + step / 2, bottom + 0.6 * line
            self.layers.append(Text(names[k], under, INK if is_best else MUTED, 11, room=max(step - 2, line), z=-1))

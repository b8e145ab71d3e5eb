"""The confusion matrix as a picture. Cells are centred at whole numbers, with the first class at the top left."""

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats, Ints, shorten
from perceptron_gui.views.layers import Area, Axis, Chart, Layer, Text
from perceptron_gui.views.styles import GOOD, INK, WRONG
from perceptron_gui.views.ticks import Values

_MOST_NUMBERED = 12  # classes


def chart(names: tuple[str, ...], matrix: Ints) -> Chart:
    """A cell is darker the larger its share of its class."""
    last, shares = len(names) - 1, matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    layers: list[Layer] = []
    for actual, predicted in np.argwhere(matrix).tolist():
        square = Rect(-0.48, 0.48, -0.48, 0.48).corners + np.array([predicted, last - actual])
        name, ink = ("predicted rightly", GOOD) if actual == predicted else ("predicted wrongly", WRONG)
        layers.append(Area([square], ink, 0.15 + 0.5 * shares[actual, predicted], name=name))
    if len(names) <= _MOST_NUMBERED:
        size = 22 if len(names) <= 4 else 12 if matrix.max() < 1000 else 10
        layers += [
            Text(f"{amount:,}" if len(names) <= 4 else str(amount), (predicted, last - actual), INK, size, z=1)
            for (actual, predicted), amount in np.ndenumerate(matrix)
        ]
    across = tuple((float(code), shorten(name, 12)) for code, name in enumerate(names))
    up = tuple((last - code, name) for code, name in across)
    x, y = Axis("predicted", scale=Values(labels=across)), Axis("actual", scale=Values(labels=up))
    return Chart(Rect(-0.5, last + 0.5, -0.5, last + 0.5), x, y, layers)


def cell_at(place: Floats, classes: int) -> tuple[int, int]:
    """The actual and the predicted class."""
    predicted, height = np.rint(place).clip(0, classes - 1).astype(int).tolist()
    return classes - 1 - height, predicted


def blank(names: tuple[str, ...]) -> Chart:
    """Before there are weights. With no classes, it is the axes of the residuals."""
    if names:
        return chart(names, np.zeros((len(names), len(names)), np.int64))
    return Chart(Rect(-1, 1, -1, 1), Axis("predicted"), Axis("residual"))

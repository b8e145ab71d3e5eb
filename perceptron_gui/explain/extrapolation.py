"""Saying that a curved model is asked about rows far from those that it was trained on."""

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import count, quoted

_FAR = 0.5  # of the width of a feature's training range, beyond either end


def extrapolation(model: Model, X: Floats) -> str:
    """A sentence if some row is far outside the training range, and otherwise "".

    A line goes on as its equation says. Out there a network levels off, a kernel fades and a polynomial shoots away.
    """
    is_picture = model.origin and model.origin.image_shape
    if model.straight or not model.settings.degree or model.ranges is None or is_picture:
        return ""
    low, high = model.ranges().T
    reach = np.where(high > low, _FAR * (high - low), np.inf)
    is_far = (low - reach > X) | (high + reach < X)
    if not is_far.any():
        return ""
    row, feature = np.unravel_index(is_far.argmax(), is_far.shape)
    column = model.encoding.input_of(int(feature))
    assert column
    value, first, last = (column.text(float(each)) for each in (X[row, feature], low[feature], high[feature]))
    cause = f"{quoted(column.name)} is {value}, but training saw only {first} to {last}"
    if len(X) == 1:
        return f"This is far outside the training range, so the prediction is a guess: {cause}."
    rows = count(int(is_far.any(axis=1).sum()), "row")
    return f"Far outside the training range, where a prediction is a guess: {rows}. In row {row + 1:,}, {cause}."

"""What every unit of a network puts out, over a grid on the plot."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats


class Responses(NamedTuple):
    x: Floats
    y: Floats
    layers: list[Floats]  # each (units, len(y), len(x)): the terms, each hidden layer's outputs, and then the scores


def respond(model: Model, X: Floats) -> list[Floats]:
    """(units, rows) for each layer. For drawing only: hidden units are in single precision, which is much faster."""
    layers = [model.pipeline.apply(X).T]
    with np.errstate(all="ignore"):
        for at, W in enumerate(model.hidden):
            weights = W.astype(np.float32) if at else W  # the first are in the data's units, and need every digit
            scores = weights[:, 1:] @ layers[-1]
            scores += weights[:, :1]
            layers.append(model.activation.output(scores.astype(np.float32, copy=False)))
        scores = model.W[:, 1:] @ layers[-1] + model.W[:, :1]
    return [*layers, np.nan_to_num(scores, copy=False).clip(-1e150, 1e150)]

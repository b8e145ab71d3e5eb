"""What every unit of a network puts out, over a grid on the plot."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats


class Responses(NamedTuple):
    x: Floats
    y: Floats
    layers: list[Floats]  # each (units, len(y), len(x)): the terms, each hidden layer's outputs, and then the scores


def respond(model: Model, terms: Floats) -> list[Floats]:
    """For drawing only: hidden units are in single precision, which is much faster."""
    layers = [terms]
    with np.errstate(all="ignore"):
        for at, W in enumerate(model.hidden):
            weights = W.astype(np.float32) if at else W  # the first are in the data's units, and need every digit
            layers.append(model.activation.output(_scores(weights, layers[-1]).astype(np.float32, copy=False)))
        scores = _scores(model.W, layers[-1])
    return [*layers, scores if np.abs(scores).max() <= 1e150 else np.nan_to_num(scores).clip(-1e150, 1e150)]


def _scores(W: NDArray[np.floating], inputs: Floats) -> Floats:
    """One small product for each row of the grid. BLAS would share a large one among threads, and wait for them."""
    scores = np.empty((len(W), *inputs.shape[1:]), W.dtype)
    np.matmul(W[:, 1:], inputs.swapaxes(0, 1), out=scores.swapaxes(0, 1))
    scores += W[:, :1, None]
    return scores

"""What every unit of a network puts out, over a grid on the plot."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats

_ON_ONE_THREAD = 250_000  # multiplications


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
        scores = model.squash.output(scores) if model.squash else scores
    return [*layers, scores if np.abs(scores).max() <= 1e150 else np.nan_to_num(scores).clip(-1e150, 1e150)]


def _scores(W: NDArray[np.floating], inputs: Floats) -> Floats:
    """A small product for each row of the grid and every few units.

    BLAS would share a large one among threads and wait for them, which on a busy machine takes seconds.
    """
    scores = np.empty((len(W), *inputs.shape[1:]), W.dtype)
    units = max(1, _ON_ONE_THREAD // max(1, inputs.shape[0] * inputs.shape[2]))
    for part in (slice(first, first + units) for first in range(0, len(W), units)):
        np.matmul(W[part, 1:], inputs.swapaxes(0, 1), out=scores[part].swapaxes(0, 1))
    scores += W[:, :1, None]
    return scores

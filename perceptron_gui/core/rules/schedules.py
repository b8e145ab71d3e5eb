"""The automatic learning rate of gradient descent, from the curvature of the loss."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.support.arrays import Floats

_LARGEST_EXACT = 1000  # an eigenproblem of this size takes a tenth of a second


@dataclass(frozen=True)
class Schedule:
    """A pure function of the place in the run, so that a replay meets the same rates."""

    first: float
    decay: float = 0.0

    def at(self, epoch: int) -> float:
        return self.first / (1 + self.decay * epoch)


def curvatures(X: Floats) -> tuple[float, float]:
    """The smallest non-zero and the largest eigenvalue of the mean squared loss's Hessian, bias included.

    Past a thousand rows and columns both, from a thousand of the rows.
    """
    if min(X.shape) > _LARGEST_EXACT:
        X = X[np.linspace(0, len(X) - 1, _LARGEST_EXACT).astype(int)]
    rows, columns = X.shape
    if columns > rows:
        gram = X @ X.T + 1  # the same non-zero eigenvalues, from a smaller matrix
    else:
        sums = X.sum(axis=0)
        gram = np.block([[np.full((1, 1), rows), sums[None]], [sums[:, None], X.T @ X]])
    values = np.linalg.eigvalsh(gram / rows)
    return float(values[values > 1e-14 * values[-1]][0]), float(values[-1])


def automatic(X: Floats, loss: Loss, batch: int, outputs: int, l2: float, mean: bool) -> Schedule:
    """A rate that is stable, and gentle enough to watch; decaying where batches make the gradient noisy."""
    flattest, steepest = curvatures(X)
    longest_row = 1 + float(np.einsum("ij,ij->i", X, X).max())
    if batch < len(X):
        steepest += (longest_row - steepest) / batch
    rate = 1 / (loss.curvature[outputs > 1] * steepest + l2)
    if loss.final_curvature == 1:
        rate = min(rate, 0.25 / flattest)  # or a round bowl would be crossed in one step, with nothing to watch
    flattest *= loss.final_curvature
    # Towards the classic 2 / (curvature × updates); the floor still quietens an almost flat loss.
    decay = 0.0 if batch >= len(X) else max(rate * math.ceil(len(X) / batch) * flattest / 2, 0.02)
    if not mean:
        rate /= batch
    return Schedule(round_down(rate), round_down(decay))


def round_down(value: float) -> float:
    """To two digits: readable, and the same on machines whose eigenvalues differ in the last bit."""
    if value <= 0:
        return 0.0
    value *= 1 + 1e-9
    exponent = math.floor(math.log10(value)) - 1
    return float(f"{math.floor(value / 10.0**exponent)}e{exponent}")

"""The automatic learning rate of gradient descent, from the curvature of the loss."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer
from perceptron_gui.core.rules.stepping import Plan
from perceptron_gui.core.support import Floats

_LARGEST_EXACT = 1000  # an eigenproblem of this size takes a tenth of a second


@dataclass(frozen=True)
class Schedule:
    """A pure function of the place in the run, so that a replay meets the same rates."""

    first: float
    decay: float = 0.0

    def at(self, epoch: int) -> float:
        """A chosen schedule then divides this by the count of updates, or by its root: see `stepping.pace_of`."""
        return self.first / (1 + self.decay * epoch)


def curvatures(X: Floats, ones: Floats) -> tuple[float, float]:
    """The smallest non-zero and the largest eigenvalue of the mean squared loss's Hessian.

    `ones` is the column that the bias multiplies. Past a thousand rows and columns both, from a thousand of the rows.
    """
    if min(X.shape) > _LARGEST_EXACT:
        some = np.linspace(0, len(X) - 1, _LARGEST_EXACT).astype(int)
        X, ones = X[some], ones[some]
    rows, columns = X.shape
    if columns > rows:
        gram = X @ X.T + np.outer(ones, ones)  # the same non-zero eigenvalues, from a smaller matrix
    else:
        sums = ones @ X
        gram = np.block([[np.full((1, 1), ones @ ones), sums[None]], [sums[:, None], X.T @ X]])
    values = np.linalg.eigvalsh(gram / rows)
    if not values[-1] > 0:  # no bias, and every row is 0
        return 1.0, 1.0
    return float(values[values > 1e-14 * values[-1]][0]), float(values[-1])


def weighted_rows(X: Floats, row_weights: Floats, bias: bool) -> tuple[Floats, Floats]:
    """Rows, and the bias's column, that give the weighted squared loss the same curvature with no weights."""
    if not len(row_weights):
        return X, np.full(len(X), float(bias))
    roots = np.sqrt(row_weights)
    return X * roots[:, None], roots * bias


def automatic(
    X: Floats, ones: Floats, loss: Loss, optimizer: Optimizer, plan: Plan, outputs: int, target_size: float
) -> Schedule:
    """A rate that is stable, and gentle enough to watch; decaying where the steps would not settle by themselves."""
    flattest, steepest = curvatures(X, ones)
    squared_lengths, batches = ones**2 + np.einsum("ij,ij->i", X, X), math.ceil(len(X) / plan.batch)
    if optimizer.usual_step:
        weight_size = target_size / (math.sqrt(squared_lengths.mean() / (1 + X.shape[1])) or 1.0)
        rate = optimizer.usual_step * weight_size
        if optimizer.slows_itself:
            return Schedule(round_down(rate))
        return Schedule(round_down(rate / math.sqrt(batches)), 0.02 if batches == 1 else 0.2)
    if batches > 1 and squared_lengths.any():
        steepest += (float(squared_lengths.max()) - steepest) / plan.batch
    if loss.has_corner:
        rate, decay = _for_corner(flattest, steepest, batches, plan.l2)
    else:
        rate = 1 / (loss.curvature[outputs > 1] * steepest + plan.l2)
        if loss.final_curvature == 1:
            rate = min(rate, 0.25 / flattest)  # or a round bowl would be crossed in one step, with nothing to watch
        flattest *= loss.final_curvature
        # Towards the classic 2 / (curvature × updates); the floor still quietens an almost flat loss.
        settles = batches == 1 and not (plan.l1 and optimizer.memory)
        decay = 0.0 if settles else max(rate * batches * flattest / 2, 0.02 if batches > 1 else 0.005)
    if optimizer.takes_momentum and decay:
        rate *= 1 - plan.momentum  # the velocity grows to g / (1 − μ)
    if not plan.mean:
        rate /= plan.batch
    return Schedule(round_down(rate), round_down(decay))


def _for_corner(flattest: float, steepest: float, batches: int, l2: float) -> tuple[float, float]:
    """The rate and decay of the subgradient method: the distance to go, over the gradient's size × √updates.

    The weights must grow to about 1 / √flattest, and a gradient is at most about √steepest. The hinge's slope is
    bounded, so only the penalty can make a rate unstable.
    """
    flattest = max(flattest, 1e-3 * steepest)  # no rate would reach the end of a narrower valley
    rate = 2 / math.sqrt(batches * steepest * (flattest + l2))
    rate = min(rate, 0.5 / l2) if l2 else rate
    # The bias is not penalised, so a direction that it shares may be flatter than the penalty.
    return rate, max(rate * batches * min(l2, flattest) / 4, 0.05 if batches > 1 else 0.015)


def round_down(value: float) -> float:
    """To two digits: readable, and the same on machines whose eigenvalues differ in the last bit."""
    if value <= 0:
        return 0.0
    value *= 1 + 1e-9
    exponent = math.floor(math.log10(value)) - 1
    return float(f"{math.floor(value / 10.0**exponent)}e{exponent}")

"""Many epochs of BGD in one call. On small data, the Python between two epochs would take longer than they do."""

from functools import cache
from typing import NamedTuple

from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.jit.rows import zeros
from perceptron_gui.core.rules.descent import gradient_pass
from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer
from perceptron_gui.core.rules.stepping import Plan, pace_at, whole_batch_step
from perceptron_gui.core.support import Floats


class Epochs(NamedTuple):
    """Which epochs to train, and when to stop sooner, so that the caller can judge whether the run has ended."""

    first: int  # as the rate's decay counts them
    most: int
    decay: float
    flat: float  # go on only while some part of the gradient, in standardised units, is steeper than this...
    low: float  # ...and the mean loss is between these
    high: float


@cache
def learn_epochs(loss: Loss, optimizer: Optimizer) -> Loop[..., int]:
    """The loop changes W and the memory in place, and returns the updates made: at least one.

    The plan's rate is that before any decay. `units` holds each feature's mean, and then its deviation.
    """
    sum_gradients, take_step = gradient_pass(loss), whole_batch_step(optimizer)

    def descend_epochs(
        X: Floats, y: Floats, W: Floats, weights: Floats, memory: Floats, plan: Plan, epochs: Epochs, units: Floats
    ) -> int:
        rows, gradient = len(X), zeros(W.shape)
        for made in range(epochs.most):
            mean_loss, steepness = sum_gradients(X, y, W, weights, gradient) / rows, 0.0
            for k in range(W.shape[0]):
                by_bias = gradient[k, 0] / rows if plan.bias else 0.0
                steepness = max(steepness, abs(by_bias))
                for j in range(X.shape[1]):
                    w = W[k, 1 + j]
                    mean_loss += plan.l2 / 2 * w * w + plan.l1 * abs(w)
                    slope = gradient[k, 1 + j] / rows + plan.l2 * w
                    slope += plan.l1 if w > 0 else -plan.l1 if w < 0 else -min(max(slope, -plan.l1), plan.l1)
                    steepness = max(steepness, abs((slope - by_bias * units[0, j]) / units[1, j]))
            if made and not (steepness > epochs.flat and epochs.low < mean_loss < epochs.high):
                return made
            decayed = plan.rate / (1 + epochs.decay * (epochs.first + made))
            pace = pace_at(plan, made, decayed)
            for k in range(W.shape[0]):
                for j in range(W.shape[1]):
                    take_step(W, k, j, gradient[k, j] / rows, rows, plan, memory, pace)
                    gradient[k, j] = 0.0
        return epochs.most

    return Loop(descend_epochs, [loss.slope_and_loss, optimizer.update], loss.label)

"""The uneventful epochs of plain BGD, in one compiled call.

On small data `Trainer` spends nearly all of an epoch in Python. This loop takes the same steps, bit for bit, while the
loss is below its first value and the gradient is above the tolerance. It judges nothing: it stops an epoch short of
anything that might end the run, and `Trainer` goes on from there.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.experiments import compiling
from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.jit.rows import listed, row_weight, zeros
from perceptron_gui.core.rules.descent import row_loss_of
from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.support.arrays import Floats, frozen
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State

_MOST_PRODUCTS = 100_000  # in an epoch; beyond this Python's share is small
_HUGE_LOSS = 1e200


class _Descent(NamedTuple):
    rate: float
    decay: float
    times: float  # 1 for the mean gradient, and the number of rows for the sum
    l2: float
    bias: bool
    flat: float  # a gradient no steeper than this may count as converged


def suits(problem: Problem) -> bool:
    settings = problem.settings
    is_plain = settings.optimizer == "plain" and settings.schedule in ("auto", "constant") and not settings.l1
    is_smooth = not (problem.is_perceptron or problem.network or problem.loss.has_corner)
    is_small = len(problem.train) > 1 and problem.cost <= _MOST_PRODUCTS
    return settings.method == "bgd" and is_plain and is_smooth and is_small and compiling.is_allowed()


def advance(problem: Problem, start: State, check: Callable[[], None]) -> State:
    """A state that `Trainer` would pass through on its way from the first. `check` is called often, and may raise."""
    settings, train, standard = problem.settings, problem.train, problem.standard
    descent = _Descent(
        float(problem.schedule.first),
        float(problem.schedule.decay),
        1.0 if settings.reduction == "mean" else float(len(train)),
        float(settings.l2),
        settings.bias,
        1.001 * problem.tol * problem.target_unit if problem.tol else -1.0,
    )
    W = problem.matrix(start.parameters.copy())
    units = frozen([standard.mean, standard.deviation], np.float64)
    epoch, last = 0, min(settings.epochs, settings.max_updates or settings.epochs) - 1
    while epoch < last:
        check()
        stop = min(last, epoch + compiling.PRODUCTS_IN_A_CALL // problem.cost + 1)
        epoch = _loop(problem.loss).compiled(train.X, train.y, W, train.weights, units, descent, epoch, stop)
        if epoch < stop:
            break
    return start._replace(
        parameters=W.ravel(), updates=epoch, epoch=epoch, epoch_updates=min(epoch, 1), visits=epoch * len(train)
    )


@cache
def _loop(loss: Loss) -> Loop[..., int]:
    add_gradient = row_loss_of(loss).add_gradient

    def descend_quietly(
        X: Floats, y: Floats, W: Floats, weights: Floats, units: Floats, descent: _Descent, start: int, stop: int
    ) -> int:
        """Take W from epoch `start` towards `stop`; return the epoch reached. `units` is (means, deviations)."""
        trial, gradient, scores, ceiling = zeros(W.shape), zeros(W.shape), zeros(W.shape[0]), _HUGE_LOSS
        for epoch in range(start, stop + 1):
            # Try the weights of this epoch. At `start` there is no gradient yet, so they are W itself.
            rate, squares = descent.rate / (1 + descent.decay * max(0, epoch - 1)), 0.0
            for k in range(W.shape[0]):
                for j in range(W.shape[1]):
                    trial[k, j] = W[k, j] - rate * (descent.times * gradient[k, j])
                    squares += trial[k, j] * trial[k, j] if j else 0.0
                    gradient[k, j] = 0.0
            total = 0.0
            for i in range(len(y)):
                total += add_gradient(gradient, trial, X, y, listed(X, i), row_weight(weights, i), scores)
            steepness, mean_loss = 0.0, total / len(y) + descent.l2 / 2 * squares
            for k in range(W.shape[0]):
                gradient[k, 0] = gradient[k, 0] / len(y) if descent.bias else 0.0
                steepness = max(steepness, abs(gradient[k, 0]))
                for j in range(X.shape[1]):
                    gradient[k, 1 + j] = gradient[k, 1 + j] / len(y) + descent.l2 * trial[k, 1 + j]
                    steepness = max(steepness, abs((gradient[k, 1 + j] - gradient[k, 0] * units[0, j]) / units[1, j]))
            if not (mean_loss <= ceiling and steepness > descent.flat):
                return max(start, epoch - 1)
            if epoch == start:
                ceiling = mean_loss
            for k in range(W.shape[0]):
                for j in range(W.shape[1]):
                    W[k, j] = trial[k, j]
        return stop

    return Loop(descend_quietly, [loss.slope_and_loss], loss.label)

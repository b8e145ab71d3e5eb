"""What the solvers share, and the searches that need only gradients, for models too large for a Hessian.

A solver's update looks at all the rows, and depends on the weights alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from perceptron_gui.core.rules import newton
from perceptron_gui.core.rules.schedules import curvatures, weighted_rows
from perceptron_gui.core.support import Floats, Progress
from perceptron_gui.core.support.arrays import pieces
from perceptron_gui.core.training.problem import Problem

T = TypeVar("T")

_MOST_HALVINGS, _MOST_REMEMBERED = 100, 256


class Update(NamedTuple):
    parameters: Floats
    loss_before: float  # the mean, with the penalties
    loss: float
    rate: float = 1.0  # 0 if it found no way down


class Solver(ABC):
    name: ClassVar[str]  # in the table of updates
    method: ClassVar[str]  # in a sentence
    most_updates: ClassVar[int] = 100  # when it finishes a run
    is_direct = False  # its first update is the optimum
    is_slow: ClassVar[bool] = False  # one update costs hundreds of epochs

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def update(self, parameters: Floats) -> Update:
        return self._remembered(self._update, parameters)

    def is_settled(self, parameters: Floats) -> bool:
        return self._remembered(self._is_settled, parameters)

    def _remembered(self, work: Callable[[Floats], T], parameters: Floats) -> T:
        """Judging a run looks one update ahead, and showing an update replays it. Neither should solve again."""
        solved, key = self.problem.solved, (work.__qualname__, parameters.tobytes())
        answer: T | None = solved.get(key)
        if answer is None:
            with np.errstate(all="ignore"):
                answer = work(parameters)
            if len(solved) >= _MOST_REMEMBERED:
                solved.clear()
            solved[key] = answer
        return answer

    @abstractmethod
    def _update(self, parameters: Floats) -> Update: ...

    def _is_settled(self, parameters: Floats) -> bool:
        """Whether a further update would gain nothing but rounding."""
        ahead = self.update(parameters)
        return not ahead.loss < ahead.loss_before * (1 - 1e-14)

    def _mean_loss(self, parameters: Floats) -> float:
        return self.problem.loss_and_gradient(parameters)[0]

    def _halved(self, parameters: Floats, step: Floats) -> Update:
        """Subtract the step, halved until the loss does not rise."""
        before = self._mean_loss(parameters)
        for halvings in range(_MOST_HALVINGS):
            rate = 0.5**halvings
            moved = parameters - rate * step
            if (loss := self._mean_loss(moved)) <= before * (1 + 1e-12):
                return Update(moved, before, loss, rate)
        return Update(parameters, before, before, 0.0)


def derivatives(problem: Problem, parameters: Floats, columns: Callable[[Floats], Floats]) -> tuple[Floats, Floats]:
    """`newton.derivatives` of the mean loss with no penalty, by a bias and weights on the `columns` of the rows."""
    train, W, shares = problem.train, problem.matrix(parameters), problem.train.shares
    totals = None
    for part in pieces(len(train), problem.shape[1]):
        X, targets = train.X[part], problem.loss.targets_of(train.y[part], problem.outputs)
        inputs = np.column_stack([np.full(len(X), float(problem.settings.learns_bias)), columns(X)])
        gradient, hessian = newton.derivatives(problem.loss, X @ W[:, 1:].T + W[:, 0], targets, inputs, shares[part])
        totals = (gradient, hessian) if totals is None else (totals[0] + gradient, totals[1] + hessian)
    assert totals
    return totals


def proximal_descent(problem: Problem, start: Floats, steps: int, progress: Progress) -> tuple[Floats, bool]:
    """Accelerated proximal gradient descent (FISTA, with restarts), in standardised units."""
    settings, standard, train = problem.settings, problem.standard, problem.train
    X, ones = weighted_rows(standard.apply(train.X), train.weights, settings.learns_bias)
    rate = 1 / (1.05 * problem.loss.curvature[problem.outputs > 1] * curvatures(X, ones)[1])
    sizes = np.concatenate([[np.inf], standard.deviation])  # the bias is not penalised
    with np.errstate(over="ignore", divide="ignore"):
        threshold, shrinkage = rate * settings.l1 / sizes, 1 + rate * settings.l2 / sizes**2
    V = ahead = problem.standardised(start)
    since_restart = 0
    for done in range(steps):
        progress(done / steps)
        G = problem.matrix(problem.unpenalised(standard.to_data_units(ahead).ravel())[1])
        G = np.column_stack([G[:, 0] * settings.learns_bias, standard.scaled_slopes(G)])
        stepped = ahead - rate * G
        new = (stepped - np.clip(stepped, -threshold, threshold)) / shrinkage
        if np.abs(new - ahead).max() <= 1e-10 * rate * problem.target_unit:
            return standard.to_data_units(new).ravel(), True
        since_restart = 0 if ((ahead - new) * (new - V)).sum() > 0 else since_restart + 1
        V, ahead = new, new + since_restart / (since_restart + 3) * (new - V)
    return standard.to_data_units(V).ravel(), False


def quasi_newton(
    evaluate: Callable[[Floats], tuple[float, Floats]], V: Floats, curvature: float, steps: int, small: float
) -> tuple[Floats, float]:
    """L-BFGS from V, until a step gains less than `small`: the weights reached, and their loss.

    `evaluate` gives the loss and its gradient, and `curvature` is a first guess at the second derivative.
    """
    (loss, gradient), history = evaluate(V), list[tuple[Floats, Floats]]()
    for _ in range(steps):
        step = _quasi_newton_step(gradient, history, curvature)
        promised = float((step * gradient).sum())
        if not promised > (small if len(history) > 2 else small / 1000):
            break
        for _ in range(30):
            new_loss, new_gradient = evaluate(V - step)
            if new_loss < loss:
                break
            step = step / 2
        else:
            break
        if (step * (gradient - new_gradient)).sum() > 0:
            history = [*history[-9:], (-step, new_gradient - gradient)]
        V, loss, gradient = V - step, new_loss, new_gradient
    return V, loss


def _quasi_newton_step(gradient: Floats, history: list[tuple[Floats, Floats]], curvature: float) -> Floats:
    """The two-loop recursion, over pairs of a move and the change that it made in the gradient."""
    step, shares = gradient.copy(), []
    for move, change in reversed(history):
        shares.append((move * step).sum() / (move * change).sum())
        step -= shares[-1] * change
    step *= (history[-1][0] * history[-1][1]).sum() / (history[-1][1] ** 2).sum() if history else 1 / curvature
    for (move, change), share in zip(history, reversed(shares), strict=True):
        step += move * (share - (change * step).sum() / (move * change).sum())
    return step

"""What the solvers share. A solver's update looks at all the rows, and depends on the weights alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from perceptron_gui.core.rules import newton
from perceptron_gui.core.support.arrays import Floats, pieces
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

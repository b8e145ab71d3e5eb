"""The table of updates as text, for the Update panel and for handouts."""

import numpy as np

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import number, shorten, subscript
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.problem import Problem

LEADING = ["#", "epoch", "point"]
_MOST_ALPHAS = 12  # with more training points, the one column of α is that of the update's own point


class UpdateTable:
    """The columns that suit one problem. Lines from before an edit of its points fit them too."""

    def __init__(self, problem: Problem, most_weights: int = 5) -> None:
        self.problem, self._most = problem, most_weights
        self._ids = problem.data.ids[problem.train.index] if problem.kernel else np.empty(0, np.int64)
        self._has_each_alpha = 0 < len(self._ids) <= _MOST_ALPHAS
        scores = ["wrong" if problem.is_perceptron else "loss"]
        if problem.settings.keep != "last":
            scores.append(f"{problem.settings.keep}\nwrong")
        self.header = [*LEADING, *self._alpha_names(), *self._bias_last(self._weight_names()), *scores]

    def line(self, step: Step) -> list[str]:
        loss, wrong = step.measured()
        scores = [wrong if step.problem.is_perceptron else loss]
        if step.problem.settings.keep != "last":
            scores.append(step.measured(kept=True)[1])
        return [
            *(f"{step.update:,}", f"{step.epoch:,}", step.points),
            *self._alphas(step, step.after),
            *self._weights(step.problem, step.after),
            *("" if score is None else number(score) for score in scores),
        ]

    def line_before(self, step: Step) -> list[str]:
        """The weights that an update starts from."""
        alphas = self._alphas(step, step.before) if self._has_each_alpha else [""] * len(self._alpha_names())
        cells = [f"{step.update - 1:,}", "", "", *alphas, *self._weights(step.problem, step.before)]
        return cells + [""] * (len(self.header) - len(cells))

    def _alpha_names(self) -> list[str]:
        if self._has_each_alpha:
            return [f"α{subscript(point)}" for point in self._ids.tolist()]
        return ["its α"] if self.problem.kernel else []

    def _alphas(self, step: Step, parameters: Floats) -> list[str]:
        problem = step.problem
        if not problem.kernel:
            return []
        alpha = problem.alpha(parameters)
        if not self._has_each_alpha:
            return [_cell(alpha[step.rows[0]]) if len(step.rows) == 1 else ""]
        by_point = dict(zip(problem.data.ids[problem.train.index].tolist(), alpha, strict=True))
        return [_cell(by_point[point]) if point in by_point else "" for point in self._ids.tolist()]

    def _weight_names(self) -> list[str]:
        problem = self.problem
        terms = [f"w{subscript(at)}" for at in range(1, min(problem.shape[1], self._most + 1))]
        if problem.pipeline.terms:  # their first need not be x₁
            terms = [f"w[{shorten(name, 12)}]" for name in problem.pipeline.term_names(problem.data.features)]
        return ["b"] if problem.kernel else ["b", *terms]

    def _weights(self, problem: Problem, parameters: Floats) -> list[str]:
        """In the data's units; with a kernel, the bias alone."""
        weights = parameters[:1] if problem.kernel else problem.to_data_units(parameters[None])[0]
        return self._bias_last([_cell(value) for value in weights[: 1 + self._most]])

    def _bias_last(self, items: list[str]) -> list[str]:
        """As textbooks print them. Many weights are left to the exported table."""
        if self.problem.outputs > 1 or self.problem.network:
            return []
        return items[1 : 1 + self._most] + (items[:1] if self.problem.settings.bias else [])


def _cell(value: float) -> str:
    return number(value) if np.isfinite(value) else ""

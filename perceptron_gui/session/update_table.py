"""The table of updates as text, for the Update panel and for handouts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.models.family import KERNEL, LINEAR, NETWORK, Objective
from perceptron_gui.core.support import Floats, number, shorten
from perceptron_gui.core.support.text import subscript
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.training.problem import Problem

LEADING = ["#", "epoch", "point"]
_MOST_ALPHAS = 12  # with more training points, the one column of α is that of the update's own point
_HEADINGS = {Objective.LOSS: "loss", Objective.ERRORS: "wrong"}


class Columns(NamedTuple):
    names: list[str]
    # Their values before or after a step, which may be from before an edit of the points. NaN is a blank.
    values: Callable[[Step, bool], Floats]


def _weights(problem: Problem, most: int) -> Columns:
    """In the data's units, and bias last as textbooks print them. Many weights are left to the exported table."""
    names = ["b", *(f"w{subscript(at)}" for at in range(1, problem.shape[1]))]
    if problem.pipeline.terms:  # their first need not be x₁
        names[1:] = [f"w[{shorten(name, 12)}]" for name in problem.pipeline.term_names(problem.data.features)]
    shown = [*range(1, min(len(names), 1 + most)), *[0] * problem.settings.bias] if problem.outputs == 1 else []

    def values(step: Step, before: bool) -> Floats:
        return np.asarray(step.problem.to_data_units((step.before if before else step.after)[None])[0, shown])

    return Columns([names[at] for at in shown], values)


def _alphas(problem: Problem, most: int) -> Columns:
    ids, bias = problem.data.ids[problem.train.index].tolist(), int(problem.settings.bias and problem.outputs == 1)
    lists_each = len(ids) <= _MOST_ALPHAS

    def values(step: Step, before: bool) -> Floats:
        parameters = step.before if before else step.after
        alpha = step.problem.alpha(parameters)
        if lists_each:
            by_point = dict(zip(step.problem.data.ids[step.problem.train.index].tolist(), alpha, strict=True))
            return np.append([by_point.get(point, np.nan) for point in ids], parameters[:bias])
        return np.append(alpha[step.rows[0]] if len(step.rows) == 1 and not before else np.nan, parameters[:bias])

    return Columns(([f"α{subscript(point)}" for point in ids] if lists_each else ["its α"]) + ["b"] * bias, values)


def _no_weights(problem: Problem, most: int) -> Columns:
    """A network has too many. Whoever shows the table adds the one that is followed."""
    return Columns([], lambda *_: np.empty(0))


_COLUMNS = {LINEAR: _weights, KERNEL: _alphas, NETWORK: _no_weights}


class UpdateTable:
    def __init__(self, problem: Problem, most_weights: int = 5) -> None:
        self.problem, self._columns = problem, _COLUMNS[problem.family](problem, most_weights)
        kept = [] if problem.settings.keep == "last" else [f"{problem.settings.keep}\nwrong"]
        self.header = [*LEADING, *self._columns.names, _HEADINGS[problem.objective], *kept]

    def line(self, step: Step) -> list[str]:
        scores = [step.measured()[step.problem.objective]]
        if step.problem.settings.keep != "last":
            scores.append(step.measured(kept=True)[Objective.ERRORS])
        values = [*self._columns.values(step, False), *scores]
        return [f"{step.update:,}", f"{step.epoch:,}", step.points, *map(_cell, values)]

    def line_before(self, step: Step) -> list[str]:
        """The weights that an update starts from."""
        cells = [f"{step.update - 1:,}", "", "", *map(_cell, self._columns.values(step, True))]
        return cells + [""] * (len(self.header) - len(cells))


def _cell(value: float | None) -> str:
    return number(value) if value is not None and np.isfinite(value) else ""

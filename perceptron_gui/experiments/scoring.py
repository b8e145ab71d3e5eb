"""An experiment's row for each run: how it ended, and how well it did."""

import numpy as np

from perceptron_gui.core.experiments.results import COLUMNS, CONVERGED, DIVERGED, LIMIT, REFUSED
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.explain.verdict import verdict


def scored(problem: Problem, weights: Floats, counts: Ints) -> Floats:
    """The rows of the table, from each run's weights and its outcome, updates and epochs."""
    table, usable = np.full((len(counts), len(COLUMNS)), np.nan), counts[:, 0] != DIVERGED
    table[:, :3] = counts
    for name, rows in (("train", problem.train), ("test", problem.test)):
        if rows is None or not usable.any():
            continue
        loss, wrong = problem.measure(weights[usable], rows).T
        error, times = rows.error(wrong), len(rows) if problem.settings.reduction == "sum" else 1
        data_loss = np.maximum(loss - times * problem.penalty(weights[usable]), 0)
        if problem.data.classes is None:
            error = np.array([problem.score(each, rows).rmse for each in weights[usable]]) ** 2
        for measure, values in (("loss", loss), ("data_loss", data_loss), ("error", error)):
            table[usable, COLUMNS.index(f"{name}_{measure}")] = values
    if problem.objective is Objective.LOSS:
        for run in np.flatnonzero(counts[:, 0] == CONVERGED):
            table[run, 0] = LIMIT if _has_stalled(problem, weights[run]) else CONVERGED
    return table


def _has_stalled(problem: Problem, weights: Floats) -> bool:
    """As `train` would say of the same run."""
    ending = verdict(problem, State(weights, outcome="converged"), problem.score(weights, problem.train))
    return ending.kind == "stalled"


def refused() -> Floats:
    """The row of a run whose data could not be trained on, such as a sample that is all of one class."""
    return np.concatenate([[REFUSED, 0, 0], np.full(len(COLUMNS) - 3, np.nan)])

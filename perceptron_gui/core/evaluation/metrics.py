"""Scores, confusion matrices and misclassified rows."""

import math

import numpy as np

from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.rows import Rows
from perceptron_gui.core.training.state import Fit


def rivals(problem: Problem, parameters: Floats, rows: Rows) -> Ints:
    """Each row's predicted class, or -1 where that is its own. Every model predicts as the perceptron does."""
    return problem.rivals(parameters, rows, 1 if problem.tie > 0 else -1)


def assess(problem: Problem, parameters: Floats, rows: Rows) -> tuple[Fit | None, Ints]:
    """The fit, unless its loss is not finite; and the misclassified rows, as indices into the data."""
    score, none = problem.score(parameters, rows), np.empty(0, np.int64)
    if not (math.isfinite(score.loss) and math.isfinite(score.r2 or 0)):
        return None, none
    if problem.data.classes is None:
        return Fit(score, None), none
    beaten_by = rivals(problem, parameters, rows)
    wrong, classes = np.flatnonzero(beaten_by >= 0), len(problem.data.classes)
    pairs = rows.y[wrong].astype(np.int64) * classes + beaten_by[wrong]
    confusion = np.bincount(pairs, minlength=classes * classes).reshape(classes, classes)
    confusion += np.diag(np.pad(rows.counts, (0, classes - len(rows.counts))) - confusion.sum(axis=1))
    return Fit(score, confusion), rows.index[wrong]

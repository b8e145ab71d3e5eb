"""The training rows in coordinates where arithmetic can be trusted: centred, and with no two columns alike.

Which scores a model can give does not depend on the coordinates. So questions about the best scores are settled here,
even when the run itself is in units where the products of a year agree to twelve digits.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.features.terms import written
from perceptron_gui.core.features.transforms import expand
from perceptron_gui.core.support.arrays import Floats, pieces
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.whitening import Whitening

_REAL = 1e-11  # a direction whose spread is above this share of the widest is more than rounding


def well_scaled(problem: Problem) -> Problem:
    """The same problem with its features centred and scaled. A penalty depends on the units, so then they stay."""
    settings = problem.settings
    is_centred = settings.degree == 1 or not settings.bias or problem.pipeline.centre is not None
    if settings.is_penalised or (problem.weights_are_scaled and is_centred):
        return problem
    plain = replace(settings, scale=True, centre="always", kernel=None, keep="last", init="zeros")
    if plain.terms:  # the features may have been renamed since the terms were read
        plain = replace(plain, terms=written(problem.pipeline.terms or (), problem.data.features))
    return Problem(problem.data, plain, problem.split, sample_weights=problem.sample_weights)


class Basis(Whitening):
    """The whitening of the problem's well-scaled form."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(well_scaled(problem))

    @cached_property
    def rows(self) -> Floats:
        """(training rows, rank)."""
        X, standard = self.problem.train.X, self.problem.standard
        return np.vstack([standard.apply(X[part]) @ self.whitening for part in pieces(*X.shape)])

    @cached_property
    def is_complete(self) -> bool:
        """Whether every score that the model can give is in reach, so that what is best here is the best there is."""
        problem, rank = self.problem, self.whitening.shape[1]
        if self.condition > 1 / _REAL:
            return False
        if rank == min(len(problem.train) - problem.settings.bias, problem.shape[1] - 1):
            return True
        # Some directions were dropped as repeats of others. A far outlier can make distinct columns look alike, so
        # count them again with every row brought to the same size.
        X = problem.X[problem.train.index[:: 1 + len(problem.train) // 5000]]
        X = problem.pipeline.unscaled().apply(X) if problem.pipeline.terms else X
        X = X - np.median(X, axis=0) if problem.settings.bias else X
        typical = np.array([np.median(np.abs(column[column != 0])) if column.any() else 1.0 for column in X.T])
        with np.errstate(over="ignore", invalid="ignore"):
            Z = np.column_stack(
                [np.full(len(X), float(problem.settings.bias)), expand(X / typical, problem.settings.degree)]
            )
            Z /= np.abs(Z).max(axis=1, keepdims=True).clip(1e-300)
        return bool(np.isfinite(Z).all() and np.linalg.matrix_rank(Z, rtol=_REAL) <= rank + problem.settings.bias)

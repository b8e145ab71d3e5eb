"""The training rows in coordinates where arithmetic can be trusted: centred, and with no two columns alike.

Which scores a model can give does not depend on the coordinates. So questions about the best scores are settled here,
even when the run itself is in units where the products of a year agree to twelve digits.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.features.terms import written
from perceptron_gui.core.features.transforms import expand
from perceptron_gui.core.support import Floats
from perceptron_gui.core.support.arrays import pieces
from perceptron_gui.core.training.problem import Problem

_NOISE = 1e-13  # a direction whose spread is below this share of the widest is only rounding
_REAL = 1e-11  # a direction whose spread is above this share of the widest is more than rounding


class Whitening:
    """`whitening` takes standardised rows to columns that are uncorrelated and of variance 1, penalty included."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        with np.errstate(over="ignore"):
            self.penalty = np.minimum(problem.settings.l2 / problem.standard.deviation**2, 1e200)  # of each weight
        self._sizes = np.sqrt(1 + self.penalty)
        spreads, directions = self._principal_axes()
        top = spreads.max(initial=0.0) or 1.0
        kept = spreads > np.maximum(_NOISE * top, np.linalg.norm(directions * self._rounding(), axis=1))
        self.whitening: Floats = directions[kept].T / spreads[kept] / self._sizes[:, None]  # (terms, rank)
        self.condition = float(top / spreads[kept].min(initial=top))

    def _rounding(self) -> Floats:
        """Of each standardised column. Far from the origin, a column that repeats others differs by this much."""
        scaling, standard = self.problem.pipeline.scaling, self.problem.standard
        offsets = np.abs(standard.mean + (scaling.mean / scaling.deviation if scaling else 0.0)) / standard.deviation
        varies = np.ptp(self.problem.train.X, axis=0) > 0
        return np.asarray(np.finfo(float).eps * offsets * varies / self._sizes)

    def _principal_axes(self) -> tuple[Floats, Floats]:
        X, standard = self.problem.train.X, self.problem.standard
        rows, width = X.shape

        def part(rows_at: slice) -> Floats:
            return np.asarray(standard.apply(X[rows_at]) / (self._sizes * np.sqrt(rows)))

        penalty = np.sqrt(self.penalty) / self._sizes
        if width <= rows:  # the quick way squares the condition number, so it serves well-behaved columns only
            gram = sum((Z.T @ Z for Z in map(part, pieces(rows, width))), np.diag(penalty**2))
            variances, vectors = np.linalg.eigh(gram)
            if variances[0] > 1e-6 * variances[-1]:
                return np.sqrt(variances), vectors.T
        triangle = np.diag(penalty) if penalty.any() else np.empty((0, width))
        for rows_at in pieces(rows, min(width, 256)):
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, part(rows_at)]), mode="r"))
        _, spreads, directions = np.linalg.svd(triangle, full_matrices=False)
        return spreads, directions

    def parameters(self, V: Floats) -> Floats:
        """`self.problem`'s parameters, from (outputs, 1 + rank) weights on the whitened rows."""
        return self.problem.standard.to_data_units(np.column_stack([V[:, 0], V[:, 1:] @ self.whitening.T])).ravel()

    def gradient(self, gradient: Floats) -> Floats:
        """A gradient by the parameters, as one by the weights on the whitened rows."""
        G, standard = self.problem.matrix(gradient), self.problem.standard
        return np.column_stack([G[:, 0], standard.scaled_slopes(G) @ self.whitening])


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
            ones = np.full(len(X), float(problem.settings.bias))
            Z = np.column_stack([ones, expand(X / typical, problem.settings.degree)])
            Z /= np.abs(Z).max(axis=1, keepdims=True).clip(1e-300)
        return bool(np.isfinite(Z).all() and np.linalg.matrix_rank(Z, rtol=_REAL) <= rank + problem.settings.bias)

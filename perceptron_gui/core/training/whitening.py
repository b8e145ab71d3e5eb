"""Coordinates in which a solver's arithmetic can be trusted: centred, and with no two columns alike."""

import numpy as np

from perceptron_gui.core.support.arrays import Floats, pieces
from perceptron_gui.core.training.problem import Problem

_NOISE = 1e-13  # a direction whose spread is below this share of the widest is only rounding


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

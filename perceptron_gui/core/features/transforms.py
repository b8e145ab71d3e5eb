"""Centring, products, scaling and kernels, and the way back to the data's units.

Far from the origin x and x² are almost the same column, and a formula in x loses its digits to cancellation.
"""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from perceptron_gui.core.support import Floats, InputError, limits
from perceptron_gui.core.support.arrays import ONE_ROUNDING, affine

_HUGE_CONSTANT = 1e9


def term_count(features: int, degree: int) -> int:
    return math.comb(features + degree, degree) - 1 if degree else 1


def products(features: int, degree: int) -> list[tuple[int, ...]]:
    """The features multiplied in each term, in scikit-learn's order. Degree 0 has only the empty product, 1."""
    powers = range(min(1, degree), degree + 1)
    return [term for power in powers for term in combinations_with_replacement(range(features), power)]


def check_expansion(rows: int, features: int, degree: int) -> None:
    wide = term_count(features, degree)
    if degree > 1 and (wide > limits.EXPANDED_FEATURES or rows * wide > limits.EXPANDED_CELLS):
        cause = f"Degree {degree} would make {wide:,} features for {rows:,} rows"
        most = f"{limits.EXPANDED_FEATURES:,} features and {limits.EXPANDED_CELLS:,} numbers"
        raise InputError(f"{cause}, but the limits are {most}. Lower the degree or use fewer features.")


def expand(X: Floats, degree: int) -> Floats:
    if degree == 1:
        return X
    if degree == 0:
        return np.ones((len(X), 1))
    column = {term: at for at, term in enumerate(products(X.shape[1], degree))}
    expanded = np.empty((len(X), len(column)))
    with np.errstate(over="ignore", invalid="ignore"):
        for term, at in column.items():
            expanded[:, at] = X[:, term[-1]] * (expanded[:, column[term[:-1]]] if len(term) > 1 else 1.0)
    return expanded


@dataclass(frozen=True, eq=False)
class Scaling:
    """z = (x - mean) / deviation. In min-max scaling the lowest value and the range take their places."""

    mean: Floats
    deviation: Floats

    @staticmethod
    def fit(X: Floats, weights: Floats | None = None) -> "Scaling":
        """Population deviation. A constant column becomes all zeros, and so keeps a weight of zero."""
        parts = []  # the deviation needs a copy of its columns, so a few at a time need less memory
        if 1 < X.shape[1] < 16:  # and NumPy is slow along short rows
            parts = [Scaling.fit(np.ascontiguousarray(column)[:, None], weights) for column in X.T]
        elif X.shape[1] >= 128:
            parts = [Scaling.fit(half, weights) for half in np.array_split(X, 2, axis=1)]
        if parts:
            return Scaling(np.hstack([each.mean for each in parts]), np.hstack([each.deviation for each in parts]))
        if weights is None:
            mean, deviation = X.T.mean(axis=1), X.T.std(axis=1)
        else:
            mean = np.average(X, axis=0, weights=weights)
            deviation = np.sqrt(np.average((X - mean) ** 2, axis=0, weights=weights))
        constant = (deviation <= 1e-14 * np.abs(mean)) | (X.min(axis=0) == X.max(axis=0))
        return Scaling(np.where(constant, X[0], mean), np.where(constant, _size_of_constants(X[0]), deviation))

    @staticmethod
    def min_max(X: Floats) -> "Scaling":
        """Each column's range becomes 0..1. A constant column becomes all zeros."""
        low, span = X.min(axis=0).astype(np.float64), np.ptp(X, axis=0).astype(np.float64)
        constant = span <= 1e-14 * np.abs(low)
        return Scaling(low, np.where(constant, _size_of_constants(low), span))

    @staticmethod
    def shared(X: Floats) -> "Scaling":
        """Every column is divided by the largest size in any, so that pixels keep their zeros and their contrast."""
        largest = max(float(X.max()), -float(X.min())) or 1.0
        return Scaling(np.zeros(X.shape[1]), np.full(X.shape[1], largest))

    def uncentred(self) -> "Scaling":
        """Dividing only, so that the origin stays where it is."""
        return Scaling(np.zeros_like(self.mean), self.deviation)

    def apply(self, X: Floats) -> Floats:
        scaled = X - self.mean
        scaled /= self.deviation
        return scaled

    def to_data_units(self, W: Floats) -> Floats:
        """(outputs, 1 + features), bias first: the weights that give the same scores on unscaled rows."""
        with np.errstate(over="ignore", invalid="ignore"):
            weights = W[:, 1:] / self.deviation
        return np.column_stack([affine(-self.mean[None], weights, W[:, 0], ONE_ROUNDING)[0], weights])

    def from_data_units(self, W: Floats) -> Floats:
        return np.column_stack([W[:, 0] + W[:, 1:] @ self.mean, W[:, 1:] * self.deviation])

    def scaled_slopes(self, G: Floats) -> Floats:
        """From a gradient in the data's units, bias first: the loss's slope by each weight of the scaled rows."""
        return (G[:, 1:] - G[:, :1] * self.mean) / self.deviation


def _size_of_constants(values: Floats) -> Floats:
    """What to divide constant columns by.

    A network starts with a weight even on those. In the data's units, that times a huge constant would swamp the bias.
    """
    return np.where(np.abs(values) > _HUGE_CONSTANT, np.abs(values), 1.0)


@dataclass(frozen=True, eq=False)
class Kernel:
    """Similarity to each of `rows`, which are in the units trained in."""

    name: str
    degree: int
    gamma: float
    rows: Floats

    def apply(self, Z: Floats) -> Floats:
        """(len(Z), len(rows))."""
        with np.errstate(over="ignore", invalid="ignore"):
            if self.name != "rbf":
                return Z @ self.rows.T if self.name == "linear" else (1 + Z @ self.rows.T) ** self.degree
            # Centring first keeps the distances exact for data far from the origin.
            centre = self.rows[0] if len(self.rows) else 0.0
            Z, rows = Z - centre, self.rows - centre
            distances = (Z * Z).sum(axis=1)[:, None] - 2 * Z @ rows.T + (rows * rows).sum(axis=1)
            return np.asarray(np.exp(-self.gamma * np.maximum(distances, 0)))


def round_centre(X: Floats) -> Floats:
    """A short number near each feature's mean, or 0 if that is near enough."""
    centre = []
    for column in X.T:
        mean, deviation = float(column.mean()), float(column.std())
        if column.min() == column.max() or not deviation:
            centre.append(float(column[0]))
        elif abs(mean) <= deviation / 4:
            centre.append(0.0)
        else:
            centre.append(round(mean, -int(np.floor(np.log10(deviation / 3)))))
    return np.array(centre)


def shift_matrix(shift: Floats, degree: int) -> Floats:
    """M such that, for u = v + shift, a polynomial with weights W in u has weights W @ M in v. The bias is first."""
    every = [(), *products(len(shift), degree)]
    place = {term: at for at, term in enumerate(every)}
    lower = [term for term in every if len(term) < degree]
    times = [[place[tuple(sorted((*term, j)))] for term in lower] for j in range(len(shift))]
    M = np.zeros((len(every), len(every)))
    M[0, 0] = 1
    for at, term in enumerate(every[1:], 1):  # each term is an earlier one times (v_j + shift_j)
        earlier, j = M[place[term[:-1]]], term[-1]
        M[at] = shift[j] * earlier
        M[at, times[j]] += earlier[: len(lower)]
    return M

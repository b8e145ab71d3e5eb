"""Whether a line separates two classes, with a proof either way, and the widest margin.

Each comes from the point of a convex hull nearest to the origin, found by Wolfe's method. That is a non-negative
least-squares problem, solved here in short NumPy calls because SciPy's `nnls` holds the GIL until it is done: this way
the window stays live and the solve can be cancelled.
"""

import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from perceptron_gui.core.features.transforms import products
from perceptron_gui.core.support import Floats, Ints, Progress
from perceptron_gui.core.training.whitening import Basis

K = TypeVar("K", bound=Hashable)
_MOST_WORK = 1e9  # products; about a second. Then the point reached so far is returned.
_EXACT_ROWS = 16  # a proof of up to this many rows is checked in exact fractions


class Nearest(NamedTuple, Generic[K]):
    point: Floats
    corners: list[K]  # at most dimensions + 1, whose hull holds the point
    is_origin: bool  # but for rounding


def nearest(lowest: Callable[[Floats], tuple[K, Floats]], dimensions: int, progress: Progress) -> Nearest[K]:
    """`lowest(v)` names and returns the corner of the hull with the smallest dot product with v."""
    name, point = lowest(np.ones(dimensions))
    names, corners, shares = [name], point[None], np.ones(1)
    work = 0
    for _ in range(200 + 100 * dimensions):
        progress(max(len(names) / (dimensions + 1), work / _MOST_WORK))
        if np.linalg.norm(point) <= 1e-11 * np.abs(corners).max():
            needed = [name for name, share in zip(names, shares, strict=True) if share > 1e-12]
            return Nearest(point, needed, True)
        name, corner = lowest(point)
        if work > _MOST_WORK or name in names or point @ corner >= (1 - 1e-10) * (point @ point):
            break
        names, corners, shares = [*names, name], np.vstack([corners, corner]), np.append(shares, 0.0)
        while True:
            work += dimensions * len(corners) ** 2
            wanted, point = _nearest_in_plane(corners)
            if (wanted > 0).all():
                shares = wanted
                break
            # Walk towards that point as far as the hull allows, and drop the corner that is left behind.
            reach = np.where(wanted <= 0, shares / np.maximum(shares - wanted, 1e-300), np.inf)
            drop = int(reach.argmin())
            shares = np.delete(shares + reach[drop] * (wanted - shares), drop).clip(0)
            corners = np.delete(corners, drop, axis=0)
            names.pop(drop)
    return Nearest(point, names, False)


def _nearest_in_plane(corners: Floats) -> tuple[Floats, Floats]:
    """The point nearest to the origin in the corners' affine hull, as shares of them and as a point."""
    if len(corners) == 1:
        return np.ones(1), corners[0]
    basis, triangle = np.linalg.qr((corners[1:] - corners[0]).T)
    along = basis.T @ corners[0]
    point = corners[0] - basis @ along
    point -= basis @ (basis.T @ point)  # once more, since a tiny remainder is mostly rounding
    try:
        rest = np.linalg.solve(triangle, -along)
    except np.linalg.LinAlgError:
        rest = np.linalg.lstsq(triangle, -along)[0]
    return np.concatenate([[1 - rest.sum()], rest]), point


class Proof(NamedTuple):
    separable: bool | None  # None if neither could be shown
    witnesses: Ints | None = None  # training rows that no line separates


def prove(basis: Basis, signs: Floats, progress: Progress) -> Proof:
    """`signs` is −1 or +1 for each training row."""
    Q, bias = basis.rows, basis.problem.settings.bias
    least_squares = np.concatenate([[signs.mean() * bias], signs @ Q / len(Q)])  # often a separating line already
    if _separates(Q, signs, least_squares, basis.condition):
        return Proof(True)
    problem = basis.problem
    if basis.condition < 1000:  # then the standardised rows do as well, and do not depend on how the axes came out
        Q = problem.standard.apply(problem.train.X)
    found = _nearest_to_origin(Q, signs, bias, progress)
    if not found.is_origin:
        return Proof(True if _separates(Q, signs, found.point, basis.condition) else None)
    rows = np.array(found.corners)
    if len(rows) <= _EXACT_ROWS:
        X = problem.X[problem.train.index[rows]]
        X = problem.pipeline.unscaled().apply(X) if problem.pipeline.terms else X
        holds = _balance_exactly(X, signs[rows], problem.settings.degree, bias)
    else:
        holds = basis.is_complete and basis.condition < 1e6
    return Proof(False, rows) if holds else Proof(None)


def _separates(Q: Floats, signs: Floats, line: Floats, condition: float) -> bool:
    """By more than the rounding in the rows could account for."""
    rounding = 1e-14 * condition * np.abs(line).sum() * np.abs(Q).max(initial=1.0)
    return bool((signs * (Q @ line[1:] + line[0])).min() > rounding)


def _balance_exactly(X: Floats, signs: Floats, degree: int, bias: bool) -> bool:
    """Whether some mean of the positive rows equals some mean of the negative ones, in the decimals as written.

    A line would have to put that one point on both of its sides.
    """
    rows = [[Fraction(repr(value)) for value in row] for row in X.tolist()]
    solved: dict[int, list[Fraction]] = {}  # Gauss-Jordan elimination, with an equation for each term
    for term in [(), *products(X.shape[1], degree)] if bias else products(X.shape[1], degree):
        pairs = zip(rows, signs, strict=True)
        equation = [Fraction(int(sign)) * math.prod(row[j] for j in term) for row, sign in pairs]
        for pivot, known in solved.items():
            equation = _without(equation, known, pivot)
        if (new := next((at for at, value in enumerate(equation) if value), None)) is not None:
            equation = [value / equation[new] for value in equation]
            solved = {pivot: _without(known, equation, new) for pivot, known in solved.items()} | {new: equation}
        if len(solved) == len(rows):
            return False
    free = next(at for at in range(len(rows)) if at not in solved)  # give that row the share 1
    return all(known[free] <= 0 for known in solved.values())


def _without(equation: list[Fraction], known: list[Fraction], pivot: int) -> list[Fraction]:
    factor = equation[pivot]
    return [value - factor * other for value, other in zip(equation, known, strict=True)] if factor else equation


def _nearest_to_origin(X: Floats, signs: Floats, bias: bool, progress: Progress) -> Nearest[int]:
    """In the hull of the rows y (1, x). It is the origin if no line exists, and otherwise the best line's weights."""

    def lowest(v: Floats) -> tuple[int, Floats]:
        row = int((signs * (X @ v[1:] + v[0] * bias)).argmin())
        return row, signs[row] * np.concatenate([[float(bias)], X[row]])

    return nearest(lowest, 1 + X.shape[1], progress)


def augmented_margin(X: Floats, signs: Floats, bias: bool, progress: Progress) -> tuple[float | None, Floats | None]:
    """The widest margin with the bias, if any, as a weight, and that line, if they could be found."""
    found = _nearest_to_origin(X, signs, bias, progress)
    at_most = float(np.linalg.norm(found.point))
    if found.is_origin or not at_most:
        return None, None
    lowest = float((signs * (X @ found.point[1:] + found.point[0])).min())
    return (lowest / at_most, found.point[None] / lowest) if lowest > 0.999 * at_most**2 else (None, None)


def widest_margin(X: Floats, signs: Floats, progress: Progress) -> tuple[float | None, Floats | None]:
    """Half the distance between the two classes' hulls, and the line midway, if they could be found."""
    centre = X.mean(axis=0)
    above, below = X[signs > 0] - centre, X[signs < 0] - centre

    def lowest(v: Floats) -> tuple[tuple[int, int], Floats]:
        pair = int((above @ v).argmin()), int((below @ v).argmax())
        return pair, above[pair[0]] - below[pair[1]]

    w = nearest(lowest, X.shape[1], progress).point
    high, low = float((above @ w).min()), float((below @ w).max())
    if not high - low > 0.999 * float(w @ w):  # the band that this line leaves empty, against the hulls' distance
        return None, None
    line = np.concatenate([[-(high + low) / 2 - w @ centre], w]) * 2 / (high - low)
    return (high - low) / 2 / float(np.linalg.norm(w)), line[None]

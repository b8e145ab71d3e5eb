"""Array types, and the one layout that the compiled loops take."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
T = TypeVar("T", bound=np.generic)

# A sum this small beside its own terms is zero but for rounding: weights gather a little with every update.
ROUNDING = 1e-12
# Far from the origin, as timestamps are, that would swallow real scores. So a score of zero must also be within the
# rounding of the sum itself, or less than the effect of a tiny change in the features.
ONE_ROUNDING, TINY_CHANGE = 4e-15, 1e-6


def frozen(values: Any, dtype: type[T]) -> NDArray[T]:
    """A contiguous read-only array, safe to share between threads. Copies only if it must."""
    array = np.ascontiguousarray(values, dtype=dtype)
    if array.flags.writeable:
        array = array.view()
        array.flags.writeable = False
    return array


def are_bytes(values: Floats) -> bool:
    """Whether all are whole numbers from 0 to 255, as pixels often are."""
    with np.errstate(invalid="ignore"):
        return bool((values.astype(np.uint8) == values).all())


def affine(X: Floats, weights: Floats, bias: Floats, rounding: float = ROUNDING) -> Floats:
    """X @ weights.T + bias, with exactly 0 where the terms cancel but for rounding."""
    scores = np.empty((len(X), len(weights)))
    with np.errstate(over="ignore", invalid="ignore"):
        for part in pieces(len(X), X.shape[1]):
            rows, total = X[part], scores[part]
            np.matmul(rows, weights.T, out=total)
            total += bias
            # No row's terms are larger than this, so only the few scores that are small beside it need their own size.
            largest = np.sqrt(np.vdot(rows, rows) * (weights * weights).sum(axis=1)) + np.abs(bias)
            slope = TINY_CHANGE * np.abs(weights).sum(axis=1)
            small = np.flatnonzero((np.abs(total) < 2 * ONE_ROUNDING * largest + slope).any(axis=1))
            size = np.abs(rows[small]) @ np.abs(weights.T) + np.abs(bias)
            is_zero = np.abs(total[small]) < np.minimum(rounding * size, ONE_ROUNDING * size + slope)
            total[small] = np.where(is_zero, 0.0, total[small])
    return scores


def pieces(rows: int, width: int) -> list[slice]:
    """The rows in pieces of about a million numbers, so that temporary arrays stay small."""
    size = max(1, 2**20 // max(1, width))
    return [slice(start, start + size) for start in range(0, rows, size)]


def distinct(values: NDArray[T]) -> NDArray[T]:
    """`np.unique`, several times as fast for the usual labels: a few values, all met early."""
    found = np.unique(values[:1000])
    if len(found) > 4:
        return np.unique(values)
    return (
        np.union1d(found, values[np.logical_and.reduce([values != value for value in found])]) if len(found) else found
    )

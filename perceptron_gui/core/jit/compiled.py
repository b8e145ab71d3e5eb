"""Numba's settings, and the few operations that every learning rule shares.

Weights are `W[output, 0]` for the bias and `W[output, 1:]` for the features. Two classes or a quantity have one
output; more classes have one each. `width` is the number of features: the loops pass a literal 2 where they can,
so that the compiler unrolls them for points in the plane.

Numba checks a cached function against its own file only, so after changing this one, delete `core/__pycache__`.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.jit.prefetch import prefetch
from perceptron_gui.core.support.arrays import ROUNDING, Floats, Ints

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Order = NDArray[np.uint32]
# A row's index, and that of a row to come. Unsigned, which spares Numba's check for a negative index.
Row = tuple[np.uint64, np.uint64]
# Visit `order[start:stop]` until `most` updates are made: (order, start, stop, most), then the arrays for `record`.
Span = tuple[Order, int, int, int, Floats, Ints]

# Reordering sums lets wide rows vectorise. Full fastmath would also assume that NaN never occurs.
_OPTIONS = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
_WORTH_A_THREAD = 1_000_000  # numbers


def compiled(function: F) -> F:
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # nowhere to write the cache
        return cast(F, numba.njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """For helpers called once a row, where a call would cost more than the work."""
    return cast(F, numba.njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, **_OPTIONS)(function))


def in_parts(loop: Callable[..., T], X: Floats, y: Floats, *rest: Any) -> list[T]:
    """`loop` over the rows; over large data in two halves at once, since one core cannot read memory any faster.

    The split depends on the data alone, so every machine adds the same numbers in the same order.
    """
    if X.size < _WORTH_A_THREAD:
        return [loop(X, y, *rest)]
    half = len(X) // 2
    with ThreadPoolExecutor(1) as other:
        second = other.submit(loop, X[half:], y[half:], *rest)
        return [loop(X[:half], y[:half], *rest), second.result()]


@inlined
def _lead(width: int) -> int:
    """How many rows ahead to send for one, so that it is in the cache when its turn comes."""
    return 2 + 400 // (8 + width)


@inlined
def visit(y: Floats, order: Order, at: int, width: int) -> Row:
    """The row at this place in the order."""
    later = order[min(at + _lead(width), len(order) - 1)]
    prefetch(y, later)
    return np.uint64(order[at]), np.uint64(later)


@inlined
def listed(y: Floats, i: int, width: int) -> Row:
    """Row i, in a pass from the first row to the last. The processor fetches short rows ahead by itself."""
    return np.uint64(i), np.uint64(i if width < 8 else min(i + _lead(width), len(y) - 1))


@inlined
def _sums(W: Floats, k: int, X: Floats, row: Row, width: int) -> tuple[float, float]:
    """w·x + b, and the same with every term positive. Meanwhile the later row is sent for, a cache line at a time."""
    (i, later), a, size = row, W[k, 0], abs(W[k, 0])
    block = 128 if width > 256 else 256  # so that the arithmetic on a long row overlaps the wait for memory
    for start in range(0, width, block):
        if later != i:
            first, length = np.int64(later) * width + start, min(block, width - start)
            prefetch(X, first + length - 1)
            for j in range(0, length, 8):
                prefetch(X, first + j)
        for j in range(min(block, width - start)):
            term = W[k, np.uint64(1 + start + j)] * X[i, np.uint64(start + j)]
            a += term
            size += abs(term)
    return a, size


@inlined
def dot(W: Floats, k: int, X: Floats, row: Row, width: int) -> float:
    """a = w·x + b for output k."""
    return _sums(W, k, X, row, width)[0]


@inlined
def score(W: Floats, k: int, X: Floats, row: Row, width: int) -> float:
    """As `dot`, but exactly 0 where it is zero but for rounding."""
    a, size = _sums(W, k, X, row, width)
    return 0.0 if abs(a) < ROUNDING * size else a


@inlined
def add_row(W: Floats, k: int, factor: float, X: Floats, i: np.uint64, width: int) -> None:
    """w += factor x, b += factor."""
    W[k, 0] += factor
    for j in range(width):
        W[k, 1 + j] += factor * X[i, j]


@inlined
def plus(weight: float, change: float) -> float:
    """Their sum; exactly 0 where they cancel, as they do on paper."""
    return 0.0 if abs(weight + change) < ROUNDING * abs(change) else weight + change


@inlined
def take_step(W: Floats, factor: float, step: Floats) -> None:
    """W += factor step, and clear `step`."""
    for k in range(W.shape[0]):
        for j in range(W.shape[1]):
            W[k, j] = plus(W[k, j], factor * step[k, j])
            step[k, j] = 0.0


@inlined
def record(trail: Floats, ends: Ints, update: int, W: Floats, position: int) -> None:
    """Note the weights after an update, and the position in the order, unless `trail` is empty."""
    if len(trail):
        ends[update] = position
        for k in range(W.shape[0]):
            for j in range(W.shape[1]):
                trail[update, k, j] = W[k, j]

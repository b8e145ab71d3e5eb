"""Numba's settings, and the few operations that every learning rule shares.

Weights are `W[output, 0]` for the bias and `W[output, 1:]` for the features. Two classes or a quantity have one
output; more classes have one each. Numba checks a cached function against its own file only, so after changing
this one, delete `core/__pycache__`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from perceptron_gui.core.arrays import ROUNDING, Floats

F = TypeVar("F", bound=Callable[..., Any])

# Reordering sums lets wide rows vectorise. Full fastmath would also assume that NaN never occurs.
_OPTIONS = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}


def compiled(function: F) -> F:
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # nowhere to write the cache
        return cast(F, numba.njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """For helpers called once a row, where a call would cost more than the work."""
    return cast(F, numba.njit(forceinline=True, _nrt=False, **_OPTIONS)(function))


@inlined
def score(W: Floats, k: int, X: Floats, i: int) -> float:
    """a = w·x + b for output k and row i; exactly 0 where it is zero but for rounding."""
    a, size = W[k, 0], abs(W[k, 0])
    for j in range(X.shape[1]):
        term = W[k, 1 + j] * X[i, j]
        a += term
        size += abs(term)
    return 0.0 if abs(a) < ROUNDING * size else float(a)


@inlined
def add_row(W: Floats, k: int, factor: float, X: Floats, i: int) -> None:
    """w += factor x, b += factor."""
    W[k, 0] += factor
    for j in range(X.shape[1]):
        W[k, 1 + j] += factor * X[i, j]


@inlined
def take_step(W: Floats, factor: float, step: Floats) -> None:
    """W += factor step, and clear `step`. A weight that cancels becomes exactly 0, as it does on paper."""
    for k in range(W.shape[0]):
        for j in range(W.shape[1]):
            change = factor * step[k, j]
            new = W[k, j] + change
            W[k, j] = 0.0 if abs(new) < ROUNDING * abs(change) else new
            step[k, j] = 0.0


@inlined
def record(trail: Floats, at: int, W: Floats) -> None:
    for k in range(W.shape[0]):
        for j in range(W.shape[1]):
            trail[at, k, j] = W[k, j]

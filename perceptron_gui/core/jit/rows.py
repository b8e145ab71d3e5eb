"""What the loops of every rule do with a row of data.

Weights are `W[output, 0]` for the bias and `W[output, 1:]` for the features. Two classes or a quantity have one
output; more classes have one each. Functions that are not marked `inlined` have a faster form in `machine.py`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.jit.marks import inlined
from perceptron_gui.core.support import ROUNDING, Floats, Ints, frozen
from perceptron_gui.core.support.arrays import ONE_ROUNDING, TINY_CHANGE

Order = NDArray[np.uint32]  # indices of rows, in the order of their visits
Row = tuple[int, int]  # a row's index, and that of a row to prefetch meanwhile
# (order, start, stop, most, trail, ends): visit `order[start:stop]` until `most` updates are made, and `record` them.
Span = tuple[Order, int, int, int, Floats, Ints]

LANES = 8  # long sums are kept as this many partial sums, which a processor adds at once
UNWEIGHTED = frozen([], np.float64)  # in place of a weight for each row, where every row counts once


@inlined
def row_weight(weights: Floats, i: int) -> float:
    return weights[i] if len(weights) else 1.0


def visit(X: Floats, y: Floats, order: Order, at: int) -> Row:
    """The row at this place in the order."""
    return order[at], 0


def listed(X: Floats, i: int) -> Row:
    """Row i, in a pass from the first row to the last."""
    return i, 0


def prefetch(array: NDArray[Any], index: Any) -> None:
    """Start loading `array.flat[index]` from memory. It changes no result."""


def zeros(shape: int | tuple[int, ...]) -> Any:
    """Scratch space for a loop."""
    return np.zeros(shape).data


def weights_at(trail: Floats, at: int) -> Any:
    """`trail[at]`, where `trail` is (updates, outputs, 1 + features)."""
    return np.asarray(trail)[at].data


def lane_sums(W: Floats, k: int, X: Floats, row: Row, blocks: int) -> tuple[float, float]:
    """The sum of w·x over the first `blocks` × LANES features, and the same with every term positive."""
    totals, sizes, i = [0.0] * LANES, [0.0] * LANES, row[0]
    for j in range(blocks * LANES):
        term = W[k, 1 + j] * X[i, j]
        totals[j % LANES] += term
        sizes[j % LANES] += abs(term)
    return _add_lanes(totals), _add_lanes(sizes)


def _add_lanes(lanes: list[float]) -> float:
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))


@inlined
def dot(W: Floats, k: int, X: Floats, row: Row) -> float:
    """a = w·x + b for output k."""
    i, width, a = row[0], X.shape[1], W[k, 0]
    if width >= LANES:
        a += lane_sums(W, k, X, row, width // LANES)[0]
    for j in range(width - width % LANES, width):
        a += W[k, 1 + j] * X[i, j]
    return a  # type: ignore[no-any-return]


@inlined
def score(W: Floats, k: int, X: Floats, row: Row) -> float:
    """As `dot`, but exactly 0 where the terms cancel but for rounding."""
    i, width, a = row[0], X.shape[1], W[k, 0]
    size = abs(a)
    if width >= LANES:
        part, part_size = lane_sums(W, k, X, row, width // LANES)
        a, size = a + part, size + part_size
    for j in range(width - width % LANES, width):
        term = W[k, 1 + j] * X[i, j]
        a += term
        size += abs(term)
    if abs(a) < ROUNDING * size:
        slope = 0.0
        for j in range(width):
            slope += abs(W[k, 1 + j])
        if abs(a) < ONE_ROUNDING * size + TINY_CHANGE * slope:
            return 0.0
    return a  # type: ignore[no-any-return]


def add_row(W: Floats, k: int, factor: float, X: Floats, i: int) -> None:
    """w += factor x, and b += factor."""
    W[k, 0] += factor
    for j in range(X.shape[1]):
        W[k, 1 + j] += factor * X[i, j]


@inlined
def plus(weight: float, change: float) -> float:
    """Their sum; exactly 0 where they cancel, as they do on paper."""
    return 0.0 if abs(weight + change) < ROUNDING * abs(change) else weight + change


@inlined
def record(trail: Floats, ends: Ints, update: int, W: Floats, position: int) -> None:
    """Note the weights after an update, and the position in the order, unless `trail` is empty."""
    if len(ends):
        ends[update] = position
        for k in range(W.shape[0]):
            for j in range(W.shape[1]):
                trail[update, k, j] = W[k, j]

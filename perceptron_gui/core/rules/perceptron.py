"""The perceptron rule: on a mistake, w += lr y x and b += lr y."""

import numpy as np

from perceptron_gui.core.jit.compiled import (
    Row,
    Span,
    add_row,
    compiled,
    inlined,
    listed,
    plus,
    record,
    score,
    take_step,
    visit,
)
from perceptron_gui.core.support.arrays import ROUNDING, Floats, Ints

# Which class a tied score counts as: the later (positive) one, the earlier one, or neither.
TIES = {"mistake": 0, "positive": 1, "negative": -1}


@inlined
def is_mistake(a: float, sign: float, tie: int) -> bool:
    return (sign * a < 0) | ((a == 0) & (sign != tie))


@inlined
def _one_by_one(X: Floats, y: Floats, W: Floats, span: Span, lr: float, tie: int, width: int) -> tuple[int, int]:
    order, start, stop, most, trail, ends = span
    updates = 0
    for at in range(start, stop):
        i, _ = row = visit(y, order, at, width)
        sign = 2 * y[i] - 1
        if is_mistake(score(W, 0, X, row, width), sign, tie):
            W[0, 0] = plus(W[0, 0], lr * sign)
            for j in range(width):
                W[0, 1 + j] = plus(W[0, 1 + j], lr * sign * X[i, j])
            record(trail, ends, updates, W, at + 1)
            updates += 1
            if updates == most:
                return at + 1, updates
    return stop, updates


@compiled
def learn_rows(X: Floats, y: Floats, W: Floats, span: Span, lr: float, tie: int) -> tuple[int, int]:
    """Rosenblatt's rule: two classes, 0 and 1, and one row at a time.

    Changes W in place, and returns the position reached and the updates made.
    """
    if X.shape[1] == 2:
        return _one_by_one(X, y, W, span, lr, tie, 2)
    return _one_by_one(X, y, W, span, lr, tie, X.shape[1])


@inlined
def rival(W: Floats, X: Floats, row: Row, own: int, tie: int) -> tuple[int, float]:
    """The class that beats the row's own, or -1 if the row is right; and the row's loss."""
    if W.shape[0] == 1:
        a = score(W, 0, X, row, X.shape[1])
        return (1 - own, abs(a)) if is_mistake(a, 2.0 * own - 1, tie) else (-1, 0.0)
    best, top, mine = -1, 0.0, 0.0
    for k in range(W.shape[0]):
        a = score(W, k, X, row, X.shape[1])
        if k == own:
            mine = a
        elif best < 0 or (tie > 0 if abs(a - top) <= ROUNDING * abs(a) else a > top):
            best, top = k, a
    if abs(mine - top) <= ROUNDING * abs(mine):
        return (-1 if (own - best) * tie > 0 else best), 0.0
    return (-1, 0.0) if mine > top else (best, top - mine)


@inlined
def _pull(step: Floats, k: int, sign: float, X: Floats, i: np.uint64, dual: bool) -> None:
    if dual:  # X is the kernel matrix, and weight i is alpha_i y_i
        step[k, 0] += sign
        step[k, 1 + i] += sign
    else:
        add_row(step, k, sign, X, i, X.shape[1])


@compiled
def learn_batches(
    X: Floats, y: Floats, W: Floats, span: Span, lr: float, tie: int, batch: int, mean: bool, dual: bool
) -> tuple[int, int]:
    """As `learn_rows`, for batches, for any number of classes, and for the dual form."""
    order, position, stop, most, trail, ends = span
    step, updates = np.zeros_like(W), 0
    while position < stop and updates < most:
        end = min(position + batch, len(order))
        mistaken = False
        for at in range(position, end):
            i, _ = row = visit(y, order, at, X.shape[1])
            own = int(y[i])
            other, _ = rival(W, X, row, own, tie)
            if other >= 0:
                mistaken = True
                if W.shape[0] == 1:
                    _pull(step, 0, 2.0 * own - 1.0, X, i, dual)
                else:
                    _pull(step, own, 1.0, X, i, dual)
                    _pull(step, other, -1.0, X, i, dual)
        if mistaken:
            take_step(W, lr / (end - position) if mean else lr, step)
            record(trail, ends, updates, W, end)
            updates += 1
        position = end
    return position, updates


@compiled
def rivals(X: Floats, y: Floats, W: Floats, tie: int) -> Ints:
    """`rival` for every row."""
    found = np.empty(len(y), np.int64)
    for i in range(len(y)):
        found[i], _ = rival(W, X, listed(y, i, X.shape[1]), int(y[i]), tie)
    return found


@inlined
def _tally(X: Floats, y: Floats, W: Floats, tie: int, width: int) -> tuple[float, int]:
    total, wrong = 0.0, 0
    for i in range(len(y)):
        a, sign = score(W, 0, X, listed(y, i, width), width), 2 * y[i] - 1
        total += max(0.0, -sign * a)
        wrong += is_mistake(a, sign, tie)
    return total, wrong


@compiled
def measure(X: Floats, y: Floats, trail: Floats, tie: int) -> Floats:
    """For each set of weights in `trail`: the summed loss, and how many rows it predicts wrongly."""
    totals, tie = np.zeros((len(trail), 2)), 1 if tie > 0 else -1
    for t in range(len(trail)):
        W = trail[t]
        if len(W) == 1:
            total, wrong = _tally(X, y, W, tie, 2) if X.shape[1] == 2 else _tally(X, y, W, tie, X.shape[1])
        else:
            total, wrong = 0.0, 0
            for i in range(len(y)):
                other, loss = rival(W, X, listed(y, i, X.shape[1]), int(y[i]), tie)
                total += loss
                wrong += other >= 0
        totals[t, 0], totals[t, 1] = total, wrong
    return totals

"""The perceptron rule: on a mistake, w += lr y x and b += lr y."""

import numpy as np

from perceptron_gui.core.arrays import ROUNDING, Floats, Ints
from perceptron_gui.core.compiled import add_row, compiled, inlined, record, score, take_step
from perceptron_gui.core.randomness import Order

# Which class a tied score counts as: the later (positive) one, the earlier one, or neither.
TIES = {"mistake": 0, "positive": 1, "negative": -1}


@inlined
def rival(W: Floats, X: Floats, i: int, own: int, tie: int) -> tuple[int, float]:
    """The class that beats row i's own, or -1 if the row is right; and the row's loss."""
    if W.shape[0] == 1:
        y = 2 * own - 1
        lead = y * score(W, 0, X, i)
        return (1 - own, -lead) if lead < 0 or (lead == 0 and y != tie) else (-1, 0.0)
    best, top = -1, 0.0
    for k in range(W.shape[0]):
        if k != own:
            a = score(W, k, X, i)
            level = abs(a - top) <= ROUNDING * abs(a)
            if best < 0 or (tie > 0 if level else a > top):
                best, top = k, a
    mine = score(W, own, X, i)
    if abs(mine - top) <= ROUNDING * abs(mine):
        return (-1 if (own - best) * tie > 0 else best), 0.0
    return (-1, 0.0) if mine > top else (best, top - mine)


@inlined
def _pull(step: Floats, k: int, sign: float, X: Floats, i: int, dual: bool) -> None:
    if dual:  # X is the kernel matrix, and weight i is alpha_i y_i
        step[k, 0] += sign
        step[k, 1 + i] += sign
    else:
        add_row(step, k, sign, X, i)


@compiled
def learn(
    X: Floats,
    y: Floats,
    W: Floats,
    order: Order,
    start: int,
    stop: int,
    most: int,
    batch: int,
    lr: float,
    mean: bool,
    tie: int,
    dual: bool,
    trail: Floats,
    ends: Ints,
) -> tuple[int, int]:
    """Visit `order[start:stop]` in batches, changing W in place, until `most` updates are made.

    `y` holds class indices. Returns the position reached and the updates made. Unless `trail` is empty, it gets
    the weights after each update, and `ends` the position.
    """
    step = np.zeros_like(W)
    updates, position = 0, start
    while position < stop and updates < most:
        end = min(position + batch, len(order))
        mistaken = False
        for at in range(position, end):
            i = int(order[at])
            own = int(y[i])
            other, _ = rival(W, X, i, own, tie)
            if other >= 0:
                mistaken = True
                if W.shape[0] == 1:
                    _pull(step, 0, 2.0 * own - 1.0, X, i, dual)
                else:
                    _pull(step, own, 1.0, X, i, dual)
                    _pull(step, other, -1.0, X, i, dual)
        if mistaken:
            take_step(W, lr / (end - position) if mean else lr, step)
            if len(trail):
                record(trail, updates, W)
                ends[updates] = end
            updates += 1
        position = end
    return position, updates


@compiled
def rivals(X: Floats, y: Floats, W: Floats, tie: int) -> Ints:
    """`rival` for every row."""
    found = np.empty(len(y), np.int64)
    for i in range(len(y)):
        found[i], _ = rival(W, X, i, int(y[i]), tie)
    return found


@compiled
def measure(X: Floats, y: Floats, trail: Floats, tie: int) -> Floats:
    """For each set of weights in `trail`: the summed loss, and how many rows it predicts wrongly."""
    totals = np.zeros((len(trail), 2))
    for t in range(len(trail)):
        W = trail[t]
        total, wrong = 0.0, 0
        for i in range(len(y)):
            other, loss = rival(W, X, i, int(y[i]), 1 if tie > 0 else -1)
            total += loss
            wrong += other >= 0
        totals[t, 0], totals[t, 1] = total, wrong
    return totals

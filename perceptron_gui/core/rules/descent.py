"""Gradient descent: w -= lr (output - target) x and b -= lr (output - target).

Regression, Adaline, logistic regression and softmax differ only in what the output and the target are.
"""

import math

import numpy as np

from perceptron_gui.core.jit.compiled import (
    Row,
    Span,
    add_row,
    compiled,
    dot,
    inlined,
    listed,
    record,
    score,
    take_step,
    visit,
)
from perceptron_gui.core.support.arrays import Floats

LINEAR, ADALINE, LOGISTIC = 0, 1, 2
LOSSES = {"linear": LINEAR, "adaline": ADALINE, "logistic": LOGISTIC}


@inlined
def residual(a: float, y: float, kind: int) -> tuple[float, float]:
    """Output minus target, and the loss, of a model with one output. `y` is the quantity, or the class 0 or 1."""
    if kind == LOGISTIC:
        # Written so that exp never overflows and the loss stays exact where the sigmoid rounds to 0 or 1.
        sign = 2 * y - 1
        small = math.exp(-abs(a))
        doubt = (small if sign * a > 0 else 1.0) / (1 + small)
        return -sign * doubt, max(-sign * a, 0.0) + math.log1p(small)
    error = a - (y if kind == LINEAR else 2 * y - 1)
    return error, error * error / 2


@inlined
def residuals(a: Floats, own: int, kind: int) -> float:
    """The same with one output a class: replaces the scores in `a` by the residuals, and returns the loss."""
    loss = 0.0
    if kind == ADALINE:
        for k in range(len(a)):
            a[k] -= 1.0 if k == own else -1.0
            loss += a[k] * a[k] / 2
        return loss
    top, total = a[_highest(a)], 0.0
    loss = top - a[own]
    for k in range(len(a)):
        a[k] = math.exp(a[k] - top)
        total += a[k]
    for k in range(len(a)):
        a[k] = a[k] / total - (1.0 if k == own else 0.0)
    return float(loss + math.log(total))


@inlined
def _highest(a: Floats) -> int:
    best = 0
    for k in range(1, len(a)):
        if a[k] > a[best]:
            best = k
    return best


@inlined
def _one_by_one(
    X: Floats, y: Floats, W: Floats, span: Span, lr: float, kind: int, ceiling: float, width: int
) -> tuple[int, int, bool]:
    order, start, stop, most, trail, ends = span
    stop = min(stop, start + most)
    for at in range(start, stop):
        i, _ = row = visit(y, order, at, width)
        error, loss = residual(dot(W, 0, X, row, width), y[i], kind)
        if not loss <= ceiling:
            return at, at - start, True
        add_row(W, 0, -lr * error, X, i, width)
        record(trail, ends, at - start, W, at + 1)
    return stop, stop - start, False


@compiled
def learn_rows(
    X: Floats, y: Floats, W: Floats, span: Span, lr: float, kind: int, ceiling: float
) -> tuple[int, int, bool]:
    """SGD with one output and no penalty. Changes W in place.

    Returns the position reached, the updates made, and whether it stopped because a loss passed `ceiling`.
    """
    if X.shape[1] == 2:
        return _one_by_one(X, y, W, span, lr, kind, ceiling, 2)
    return _one_by_one(X, y, W, span, lr, kind, ceiling, X.shape[1])


@inlined
def _add_gradient(
    gradient: Floats, W: Floats, X: Floats, y: Floats, row: Row, kind: int, a: Floats, width: int
) -> float:
    """Add the row's gradient, and return its loss. `a` is scratch space."""
    i, _ = row
    if W.shape[0] == 1:
        error, loss = residual(dot(W, 0, X, row, width), y[i], kind)
        add_row(gradient, 0, error, X, i, width)
        return loss
    for k in range(len(a)):
        a[k] = dot(W, k, X, row, width)
    loss = residuals(a, int(y[i]), kind)
    for k in range(len(a)):
        add_row(gradient, k, a[k], X, i, width)
    return loss


@compiled
def learn_batches(
    X: Floats, y: Floats, W: Floats, span: Span, lr: float, kind: int, ceiling: float, batch: int, mean: bool, l2: float
) -> tuple[int, int, bool]:
    """As `learn_rows`, for batches, for any number of outputs, and with a penalty."""
    order, position, stop, most, trail, ends = span
    gradient, a, updates = np.zeros_like(W), np.empty(len(W)), 0
    while position < stop and updates < most:
        end = min(position + batch, len(order))
        loss = 0.0
        for at in range(position, end):
            loss += _add_gradient(gradient, W, X, y, visit(y, order, at, X.shape[1]), kind, a, X.shape[1])
        if not loss <= ceiling:
            return position, updates, True
        if l2:
            for k in range(W.shape[0]):
                for j in range(1, W.shape[1]):
                    gradient[k, j] += (end - position) * l2 * W[k, j]
        take_step(W, -lr / (end - position) if mean else -lr, gradient)
        record(trail, ends, updates, W, end)
        updates += 1
        position = end
    return position, updates, False


@compiled
def survey(X: Floats, y: Floats, W: Floats, kind: int) -> tuple[float, Floats]:
    """The loss and its gradient, summed over every row, without the penalty."""
    gradient, a, loss = np.zeros_like(W), np.empty(len(W)), 0.0
    if X.shape[1] == 2:
        for i in range(len(y)):
            loss += _add_gradient(gradient, W, X, y, listed(y, i, 2), kind, a, 2)
    else:
        for i in range(len(y)):
            loss += _add_gradient(gradient, W, X, y, listed(y, i, X.shape[1]), kind, a, X.shape[1])
    return loss, gradient


@inlined
def _tally(X: Floats, y: Floats, W: Floats, kind: int, width: int) -> tuple[float, int]:
    total, wrong = 0.0, 0
    for i in range(len(y)):
        a = score(W, 0, X, listed(y, i, width), width)
        total += residual(a, y[i], kind)[1]
        wrong += (a > 0) != (y[i] > 0)
    return total, wrong


@compiled
def measure(X: Floats, y: Floats, trail: Floats, kind: int) -> Floats:
    """For each set of weights in `trail`: the summed loss, and how many rows it puts in the wrong class."""
    totals, a = np.zeros((len(trail), 2)), np.empty(trail.shape[1])
    for t in range(len(trail)):
        W = trail[t]
        if len(W) == 1:
            total, wrong = _tally(X, y, W, kind, 2) if X.shape[1] == 2 else _tally(X, y, W, kind, X.shape[1])
        else:
            total, wrong = 0.0, 0
            for i in range(len(y)):
                for k in range(len(a)):
                    a[k] = score(W, k, X, listed(y, i, X.shape[1]), X.shape[1])
                wrong += _highest(a) != y[i]
                total += residuals(a, int(y[i]), kind)
        totals[t, 0], totals[t, 1] = total, 0 if kind == LINEAR else wrong
    return totals

"""Gradient descent: w -= lr (output - target) x and b -= lr (output - target).

Regression, Adaline, logistic regression and softmax differ only in what the output and the target are.
"""

import math

import numpy as np

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.compiled import add_row, compiled, inlined, record, score, take_step
from perceptron_gui.core.randomness import Order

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
def _add_gradient(gradient: Floats, W: Floats, X: Floats, i: int, y: float, kind: int, a: Floats) -> float:
    """Add row i's gradient, and return its loss. `a` is scratch space."""
    if W.shape[0] == 1:
        error, loss = residual(score(W, 0, X, i), y, kind)
        add_row(gradient, 0, error, X, i)
        return loss
    for k in range(len(a)):
        a[k] = score(W, k, X, i)
    loss = residuals(a, int(y), kind)
    for k in range(len(a)):
        add_row(gradient, k, a[k], X, i)
    return loss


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
    kind: int,
    l2: float,
    ceiling: float,
    trail: Floats,
    ends: Ints,
) -> tuple[int, int, bool]:
    """As `perceptron.learn`. Also says if it stopped because one batch's summed loss passed `ceiling`."""
    gradient, a = np.zeros_like(W), np.empty(len(W))
    updates, position = 0, start
    while position < stop and updates < most:
        end = min(position + batch, len(order))
        loss = 0.0
        for at in range(position, end):
            i = int(order[at])
            loss += _add_gradient(gradient, W, X, i, y[i], kind, a)
        if not loss <= ceiling:
            return position, updates, True
        if l2:
            for k in range(W.shape[0]):
                for j in range(1, W.shape[1]):
                    gradient[k, j] += (end - position) * l2 * W[k, j]
        take_step(W, -lr / (end - position) if mean else -lr, gradient)
        if len(trail):
            record(trail, updates, W)
            ends[updates] = end
        updates += 1
        position = end
    return position, updates, False


@compiled
def survey(X: Floats, y: Floats, W: Floats, kind: int) -> tuple[float, Floats]:
    """The loss and its gradient, summed over every row, without the penalty."""
    gradient, a = np.zeros_like(W), np.empty(len(W))
    loss = 0.0
    for i in range(len(y)):
        loss += _add_gradient(gradient, W, X, i, y[i], kind, a)
    return loss, gradient


@compiled
def measure(X: Floats, y: Floats, trail: Floats, kind: int) -> Floats:
    """For each set of weights in `trail`: the summed loss, and how many rows it puts in the wrong class."""
    totals, a = np.zeros((len(trail), 2)), np.empty(trail.shape[1])
    for t in range(len(trail)):
        W = trail[t]
        total, wrong = 0.0, 0
        for i in range(len(y)):
            if len(a) == 1:
                only = score(W, 0, X, i)
                total += residual(only, y[i], kind)[1]
                wrong += (only > 0) != (y[i] > 0)
            else:
                for k in range(len(a)):
                    a[k] = score(W, k, X, i)
                wrong += _highest(a) != y[i]
                total += residuals(a, int(y[i]), kind)
        totals[t, 0], totals[t, 1] = total, 0 if kind == LINEAR else wrong
    return totals

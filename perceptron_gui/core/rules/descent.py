"""Gradient descent: w ← w − η (slope × x) and b ← b − η slope, where the slope is that of the model's loss.

`rule` says so in NumPy. The loops below it do the same a row at a time, and a test holds them to it. Each loop is
made for one loss and one optimiser, so that the compiler can inline them.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from perceptron_gui.core.jit.loops import Loop, inlined, unrolled
from perceptron_gui.core.jit.rows import Row, Span, add_row, dot, listed, plus, record, score, visit, weights_at, zeros
from perceptron_gui.core.rules.loss import Loss, Targets
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer
from perceptron_gui.core.support.arrays import ROUNDING, Floats, affine

R = TypeVar("R")


class Terms(NamedTuple):
    scores: Floats  # (rows, outputs), as are the next two
    outputs: Floats
    slopes: Floats
    losses: Floats  # (rows,)
    total: Floats  # (outputs, 1 + features): Σ slope, then Σ slope × x
    gradient: Floats  # the same with the penalty, as a mean or a sum. The optimiser turns it into the step.


def rule(loss: Loss, W: Floats, X: Floats, y: Floats, l2: float, mean: bool) -> Terms:
    scores = affine(X, W[:, 1:], W[:, 0])
    outputs, slopes, losses = loss.terms(scores, loss.targets_of(y, len(W)))
    total = np.column_stack([slopes.sum(axis=0), slopes.T @ X])
    gradient = total.copy()
    gradient[:, 1:] += len(X) * l2 * W[:, 1:]  # the bias is not penalised
    return Terms(scores, outputs, slopes, losses, total, gradient / len(X) if mean else gradient)


class _RowLoss(NamedTuple):
    """A loss as the loops call it. Its `y` is the row's quantity or class index."""

    one_output: Callable[[float, float], tuple[float, float]]
    many_outputs: Callable[[Floats, int], float]
    add_gradient: Callable[[Floats, Floats, Floats, Floats, Row, Floats], float]


@cache
def _row_loss(loss: Loss) -> _RowLoss:
    slope_and_loss, other_class = loss.slope_and_loss, loss.other_class
    signed = loss.targets is Targets.SIGNS

    @inlined
    def one_output(a: float, y: float) -> tuple[float, float]:
        return slope_and_loss(a, 2 * y - 1 if signed else y)

    @inlined
    def one_against_rest(a: Floats, own: int) -> float:
        total = 0.0
        for k in range(len(a)):
            a[k], row_loss = slope_and_loss(a[k], 1.0 if k == own else other_class)
            total += row_loss
        return total

    many_outputs = loss.joint_slopes or one_against_rest

    @inlined
    def add_gradient(gradient: Floats, W: Floats, X: Floats, y: Floats, row: Row, a: Floats) -> float:
        """Add the row's gradient, and return its loss. `a` is scratch space for the scores."""
        i = row[0]
        if W.shape[0] == 1:
            slope, row_loss = one_output(dot(W, 0, X, row), y[i])
            add_row(gradient, 0, slope, X, i)
            return row_loss
        for k in range(len(a)):
            a[k] = dot(W, k, X, row)
        row_loss = many_outputs(a, int(y[i]))
        for k in range(len(a)):
            add_row(gradient, k, a[k], X, i)
        return row_loss

    return _RowLoss(one_output, many_outputs, add_gradient)


def _loop(function: Callable[..., R], loss: Loss, *others: Callable[..., object]) -> Callable[..., R]:
    return Loop(function, [loss.slope_and_loss, *others], variant=loss.label)


# The position reached, the updates made, and whether it stopped because a loss passed the ceiling.
Learnt = tuple[int, int, bool]


@cache
def learn_rows(loss: Loss) -> Callable[..., Learnt]:
    """Plain SGD with one output and no penalty. The loop changes W in place."""
    one_output = _row_loss(loss).one_output

    @unrolled
    def descend_rows(X: Floats, y: Floats, W: Floats, span: Span, rate: float, ceiling: float) -> Learnt:
        order, start, stop, most, trail, ends = span
        stop = min(stop, start + most)
        for at in range(start, stop):
            row = visit(X, y, order, at)
            i = row[0]
            slope, row_loss = one_output(dot(W, 0, X, row), y[i])
            if not row_loss <= ceiling:
                return at, at - start, True
            add_row(W, 0, -rate * slope, X, i)
            record(trail, ends, at - start, W, at + 1)
        return stop, stop - start, False

    return _loop(descend_rows, loss)


@cache
def learn_batches(loss: Loss, optimizer: Optimizer) -> Callable[..., Learnt]:
    """As `learn_rows`, for batches, any number of outputs, a penalty and any optimiser, whose memory it changes too."""
    add_gradient, update, remembered = _row_loss(loss).add_gradient, optimizer.update, len(optimizer.memory)

    @inlined
    def take_step(W: Floats, k: int, j: int, gradient: float, memory: Floats, rate: float, t: int) -> None:
        first = memory[0, k, j] if remembered > 0 else 0.0
        second = memory[1, k, j] if remembered > 1 else 0.0
        step, first, second = update(gradient, first, second, rate, t)
        W[k, j] = plus(W[k, j], -step)
        if remembered > 0:
            memory[0, k, j] = first
        if remembered > 1:
            memory[1, k, j] = second

    def descend_batches(
        X: Floats,
        y: Floats,
        W: Floats,
        span: Span,
        rate: float,
        ceiling: float,
        batch: int,
        mean: bool,
        l2: float,
        memory: Floats,
        earlier_updates: int,
    ) -> Learnt:
        order, position, stop, most, trail, ends = span
        total, scores, updates = zeros(W.shape), zeros(W.shape[0]), 0
        while position < stop and updates < most:
            end = min(position + batch, len(order))
            batch_loss = 0.0
            for at in range(position, end):
                batch_loss += add_gradient(total, W, X, y, visit(X, y, order, at), scores)
            if not batch_loss <= ceiling:
                return position, updates, True
            size, t = end - position, earlier_updates + updates + 1
            share, penalty = (1 / size, l2) if mean else (1.0, size * l2)
            for k in range(W.shape[0]):
                take_step(W, k, 0, share * total[k, 0], memory, rate, t)
                total[k, 0] = 0.0
                for j in range(W.shape[1] - 1):
                    take_step(W, k, 1 + j, share * total[k, 1 + j] + penalty * W[k, 1 + j], memory, rate, t)
                    total[k, 1 + j] = 0.0
            record(trail, ends, updates, W, end)
            updates += 1
            position = end
        return position, updates, False

    return _loop(descend_batches, loss, update)


@cache
def loss_and_gradient(loss: Loss) -> Callable[..., float]:
    """The loop adds every row's gradient to `total`, and returns the summed loss. Neither has the penalty."""
    add_gradient = _row_loss(loss).add_gradient

    @unrolled
    def sum_gradients(X: Floats, y: Floats, W: Floats, total: Floats) -> float:
        scores, summed_loss = zeros(W.shape[0]), 0.0
        for i in range(len(y)):
            summed_loss += add_gradient(total, W, X, y, listed(X, i), scores)
        return summed_loss

    return _loop(sum_gradients, loss)


@cache
def measure(loss: Loss) -> Callable[..., None]:
    """The loop fills a row of `totals` for each set of weights in `trail`: the summed loss, and the wrong classes.

    Unlike training it uses `score` for classes, since a class depends on whether the score is exactly 0.
    """
    one_output, many_outputs, _ = _row_loss(loss)
    has_classes = not loss.predicts_quantity

    @unrolled
    def loss_and_errors(X: Floats, y: Floats, W: Floats, a: Floats) -> tuple[float, int]:
        total, wrong = 0.0, 0
        for i in range(len(y)):
            if W.shape[0] == 1:
                only = score(W, 0, X, listed(X, i)) if has_classes else dot(W, 0, X, listed(X, i))
                total += one_output(only, y[i])[1]
                wrong += (only > 0) != (y[i] > 0)
            else:
                best = 0
                for k in range(len(a)):
                    a[k] = score(W, k, X, listed(X, i))
                    best = k if a[k] - a[best] > ROUNDING * abs(a[k]) else best
                wrong += best != y[i]
                total += many_outputs(a, int(y[i]))
        return total, wrong

    def measure_descent(X: Floats, y: Floats, trail: Floats, totals: Floats) -> None:
        scores = zeros(trail.shape[1])
        for at in range(len(trail)):
            total, wrong = loss_and_errors(X, y, weights_at(trail, at), scores)
            totals[at, 0], totals[at, 1] = total, float(wrong)

    return _loop(measure_descent, loss)

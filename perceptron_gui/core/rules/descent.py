"""Gradient descent: w ← w − η (slope × x) and b ← b − η slope, where the slope is that of the model's loss.

`rule` says so in NumPy. The loops below it do the same a row at a time, and a test holds them to it. Each loop is
made for one loss and one optimiser, so that the compiler can inline them.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.jit.loops import Loop, called, inlined, unrolled
from perceptron_gui.core.jit.rows import (
    LANES,
    UNWEIGHTED,
    Row,
    Span,
    add_row,
    dot,
    listed,
    prefetch,
    record,
    row_weight,
    score,
    visit,
    weights_at,
    zeros,
)
from perceptron_gui.core.rules.loss import Loss, Targets
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer
from perceptron_gui.core.rules.stepping import Plan, pace_of, weight_step
from perceptron_gui.core.support import ROUNDING, Floats
from perceptron_gui.core.support.arrays import affine


class Slopes(NamedTuple):
    scores: Floats  # (rows, outputs), as are the next two
    outputs: Floats
    slopes: Floats
    losses: Floats  # (rows,)
    total: Floats  # (outputs, 1 + features): Σ slope, then Σ slope × x. `stepping.py` turns it into the step.


def rule(loss: Loss, W: Floats, X: Floats, y: Floats, row_weights: Floats = UNWEIGHTED) -> Slopes:
    scores = affine(X, W[:, 1:], W[:, 0])
    outputs, slopes, losses = loss.terms(scores, loss.targets_of(y, len(W)))
    weighted = slopes * row_weights[:, None] if len(row_weights) else slopes
    return Slopes(scores, outputs, slopes, losses, np.column_stack([weighted.sum(axis=0), weighted.T @ X]))


class RowLoss(NamedTuple):
    """A loss as the loops call it. `y` holds each row's quantity or class index; or several quantities, row by row."""

    one_output: Callable[[float, float], tuple[float, float]]
    many_outputs: Callable[[Floats, Floats, int], float]  # (scores, y, row); the scores become their slopes
    add_gradient: Callable[[Floats, Floats, Floats, Floats, Row, float, Floats], float]


@cache
def row_loss_of(loss: Loss) -> RowLoss:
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

    of_own_class = loss.joint_slopes or one_against_rest

    @inlined
    def many_classes(a: Floats, y: Floats, i: int) -> float:
        return of_own_class(a, int(y[i]))

    @called  # inlined, it would halve the speed of one output
    def many_quantities(a: Floats, y: Floats, i: int) -> float:
        total, first = 0.0, np.int64(i) * len(a)
        for k in range(len(a)):
            a[k], row_loss = slope_and_loss(a[k], y[first + k])
            total += row_loss
        return total

    many_outputs = many_quantities if loss.predicts_quantity else many_classes

    @inlined
    def add_gradient(gradient: Floats, W: Floats, X: Floats, y: Floats, row: Row, times: float, a: Floats) -> float:
        """Add the row's gradient so many `times`, and return its loss as often. `a` is scratch space for the scores."""
        i = row[0]
        if W.shape[0] == 1:
            slope, row_loss = one_output(dot(W, 0, X, row), y[i])
            add_row(gradient, 0, times * slope, X, i)
            return times * row_loss
        for k in range(len(a)):
            a[k] = dot(W, k, X, row)
        row_loss = many_outputs(a, y, i)
        for k in range(len(a)):
            add_row(gradient, k, times * a[k], X, i)
        return times * row_loss

    return RowLoss(one_output, many_outputs, add_gradient)


# The position reached, the updates made, and whether it stopped because a loss passed the ceiling.
Learnt = tuple[int, int, bool]


@cache
def learn_rows(loss: Loss) -> Callable[..., Learnt]:
    """Plain SGD with one output, and nothing more. The loop changes W in place."""
    one_output = row_loss_of(loss).one_output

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

    return Loop(descend_rows, [loss.slope_and_loss], loss.label)


@cache
def learn_batches(loss: Loss, optimizer: Optimizer) -> Callable[..., Learnt]:
    """As `learn_rows`, for any `Plan`, number of outputs and optimiser, whose memory it changes too."""
    one_output, _, add_gradient = row_loss_of(loss)
    take_step, is_plain = weight_step(optimizer), not optimizer.memory
    is_often_flat = loss.has_corner  # as the hinge is beyond the margin

    @unrolled
    def one_by_one(X: Floats, y: Floats, W: Floats, span: Span, plan: Plan, weights: Floats, memory: Floats) -> Learnt:
        """One output, and batches of one row, whose gradient need not be stored."""
        order, start, stop, most, trail, ends = span
        stop = min(stop, start + most)
        for at in range(start, stop):
            row = visit(X, y, order, at)
            i = row[0]
            slope, row_loss = one_output(dot(W, 0, X, row), y[i])
            if not row_loss <= plan.ceiling:
                return at, at - start, True
            if len(weights):
                prefetch(weights, row[1])
            slope, pace = slope * row_weight(weights, i), pace_of(plan, at - start)
            if is_plain and plan.l1 == 0 and (plan.l2 == 0 or is_often_flat):  # the same step, in its quickest form
                bias, kept = W[0, 0], 1 - pace.rate * plan.l2
                if plan.l2 > 0:
                    for j in range(X.shape[1]):
                        W[0, 1 + j] *= 0.0 if abs(kept) < ROUNDING else kept
                if X.shape[1] < LANES or slope != 0:  # for a short row the test would cost more than the sum
                    add_row(W, 0, -pace.rate * slope, X, i)
                W[0, 0] = W[0, 0] if plan.bias else bias
            else:
                if plan.bias:
                    take_step(W, 0, 0, slope, 0.0, 0.0, memory, pace)
                for j in range(X.shape[1]):
                    take_step(W, 0, 1 + j, slope * X[i, j], plan.l2, plan.l1, memory, pace)
            record(trail, ends, at - start, W, at + 1)
        return stop, stop - start, False

    def descend_batches(
        X: Floats, y: Floats, W: Floats, span: Span, plan: Plan, weights: Floats, memory: Floats
    ) -> Learnt:
        if plan.batch == 1 and W.shape[0] == 1:
            return one_by_one(X, y, W, span, plan, weights, memory)
        order, position, stop, most, trail, ends = span
        total, scores, updates = zeros(W.shape), zeros(W.shape[0]), 0
        while position < stop and updates < most:
            end = min(position + plan.batch, len(order))
            batch_loss = 0.0
            for at in range(position, end):
                row = visit(X, y, order, at)
                batch_loss += add_gradient(total, W, X, y, row, row_weight(weights, row[0]), scores)
            if not batch_loss <= plan.ceiling:
                return position, updates, True
            size, pace = end - position, pace_of(plan, updates)
            share, times = (1 / size, 1) if plan.mean else (1.0, size)
            l2, l1 = times * plan.l2, times * plan.l1
            for k in range(W.shape[0]):
                if plan.bias:
                    take_step(W, k, 0, share * total[k, 0], 0.0, 0.0, memory, pace)
                total[k, 0] = 0.0
                for j in range(W.shape[1] - 1):
                    take_step(W, k, 1 + j, share * total[k, 1 + j], l2, l1, memory, pace)
                    total[k, 1 + j] = 0.0
            record(trail, ends, updates, W, end)
            updates += 1
            position = end
        return position, updates, False

    return Loop(descend_batches, [loss.slope_and_loss, optimizer.update], loss.label)


@cache
def gradient_pass(loss: Loss) -> Callable[..., float]:
    """The function adds every row's gradient to `total`, and returns the summed loss. Neither has the penalty."""
    add_gradient = row_loss_of(loss).add_gradient

    @unrolled
    def sum_gradients(X: Floats, y: Floats, W: Floats, weights: Floats, total: Floats) -> float:
        scores, summed_loss = zeros(W.shape[0]), 0.0
        for i in range(len(X)):
            summed_loss += add_gradient(total, W, X, y, listed(X, i), row_weight(weights, i), scores)
        return summed_loss

    return sum_gradients


@cache
def loss_and_gradient(loss: Loss) -> Callable[..., float]:
    return Loop(gradient_pass(loss), [loss.slope_and_loss], loss.label)


@cache
def measure(loss: Loss) -> Callable[..., None]:
    """The loop fills a row of `totals` for each set of weights in `trail`: the summed loss, and the wrong classes.

    Unlike training it uses `score` for classes, since a class depends on whether the score is exactly 0.
    """
    one_output, many_outputs, _ = row_loss_of(loss)
    has_classes = not loss.predicts_quantity

    @unrolled
    def loss_and_errors(X: Floats, y: Floats, W: Floats, weights: Floats, a: Floats) -> tuple[float, int]:
        total, wrong = 0.0, 0
        for i in range(len(X)):
            if W.shape[0] == 1:
                only = score(W, 0, X, listed(X, i)) if has_classes else dot(W, 0, X, listed(X, i))
                total += row_weight(weights, i) * one_output(only, y[i])[1]
                wrong += (only > 0) != (y[i] > 0)
            else:
                best = 0
                for k in range(len(a)):
                    a[k] = score(W, k, X, listed(X, i)) if has_classes else dot(W, k, X, listed(X, i))
                    best = k if a[k] - a[best] > ROUNDING * abs(a[k]) else best
                wrong += best != y[i]
                total += row_weight(weights, i) * many_outputs(a, y, i)
        return total, wrong

    def measure_descent(X: Floats, y: Floats, trail: Floats, weights: Floats, totals: Floats) -> None:
        scores = zeros(trail.shape[1])
        for at in range(len(trail)):
            total, wrong = loss_and_errors(X, y, weights_at(trail, at), weights, scores)
            totals[at, 0], totals[at, 1] = total, float(wrong)

    return Loop(measure_descent, [loss.slope_and_loss], loss.label)

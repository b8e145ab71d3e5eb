"""The loops of backpropagation.

Rows go through in chunks, as the columns of one array H. It has a row for every unit of every layer, and before each
layer's units a row of ones for the next layer's bias. `sizes` counts the inputs, each hidden layer's units and the
outputs. `P` is (1, parameters): layer by layer, unit by unit, bias first. The loops keep the first layer transposed:
an input's weights then lie together, so that a blank pixel is skipped for all the units at once.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.jit.loops import Loop, called
from perceptron_gui.core.jit.matrices import aligned, multiply, padded, transpose
from perceptron_gui.core.jit.rows import Order, Span, prefetch, record, row_weight, visit
from perceptron_gui.core.rules.descent import Learnt, row_loss_of
from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.rules.network.activations import activate, multiply_by_slope
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace
from perceptron_gui.core.rules.stepping import Plan, pace_of, weight_step
from perceptron_gui.core.support import Floats, Ints

_CHUNK = 64  # rows
_MANY_INPUTS, _SPARSE = 100, 0.3  # skipping zeros pays with more inputs than this, if under this share of X is not 0


class Scratch(NamedTuple):
    H: Floats
    deltas: Floats  # the same shape
    rows: Floats  # (chunk, 1 + inputs): the chunk's rows of X, each after a 1
    by_row: Order  # `lists` of their inputs that are not 0, for `multiply`. Empty unless X is mostly zeros.
    by_input: Order  # the same for each input's rows
    first: Floats  # (4, 1 + inputs, units, padded): the first layer's summed gradient, weights, and two of memory
    values: Floats  # (chunk, units, padded): its scores, and later its deltas
    turned: Floats  # (chunk, 1 + widest hidden layer, padded): one layer of H, transposed
    totals: Floats  # (units of the later layers, 1 + widest hidden layer, padded): their summed gradient
    scores: Floats  # of one row


def scratch_for(sizes: Ints, rows: int, X: Floats) -> Scratch:
    chunk, width, units = padded(min(rows, _CHUNK)), 1 + int(sizes[0]), padded(int(sizes[1]))
    sparse = sizes[0] > _MANY_INPUTS and len(X) > 0 and (X[:: 1 + len(X) // 64] != 0).mean() < _SPARSE
    lists = np.zeros((chunk * sparse, 1 + width), np.uint32), np.zeros((width * sparse, 1 + chunk), np.uint32)
    (H, deltas), hidden = aligned(2, sizes[1:].sum() + len(sizes) - 1, chunk), padded(1 + sizes[1:-1].max())
    H[:] = 1.0
    layers = aligned(4, width, units), aligned(chunk, units), aligned(chunk, hidden), aligned(sizes[2:].sum(), hidden)
    return Scratch(H, deltas, np.ones((chunk, width)), *lists, *layers, np.zeros(sizes[-1]))


@called
def _turn(P: Floats, memory: Floats, first: Floats, units: int, back: bool) -> None:
    """Copy the first layer's part of P and of its memory into `first`, or back."""
    for at in range(1 + len(memory)):
        layer = (memory[at - 1] if at else P)[0, : units * first.shape[1]].reshape(units, first.shape[1])
        transpose(layer if back else first[1 + at], first[1 + at] if back else layer)


@called
def _forward(X: Floats, order: Order, rows: int, P: Floats, sizes: Ints, activation: int, scratch: Scratch) -> None:
    """Fill H for so many rows of X, from the front of `order`. H then ends with the output layer's scores."""
    H, lists = scratch.H, scratch.by_row
    for row in range(rows):
        i, upcoming = visit(X, X, order, row)
        source, target, count = X[i], scratch.rows[row, 1:], np.uint64(1)  # the bias's 1 is first in each list
        for j in range(len(source)):
            target[j] = source[j]
        if len(lists):
            for j in range(len(source)):
                prefetch(X[upcoming], j)
                lists[row, np.uint64(1) + count] = 1 + j  # it stays only if it is counted: an `if` is much slower
                count += np.uint64(source[j] != 0)
            lists[row, 0] = count
    multiply(scratch.values[:rows], scratch.rows[:rows], scratch.first[1], False, lists)
    transpose(H[1 : 1 + sizes[1]], scratch.values[:rows])
    top, first = 0, sizes[1] * (1 + sizes[0])  # the layer's inputs in H, and its weights in P
    for layer in range(1, len(sizes) - 1):
        width, units = 1 + sizes[layer], sizes[layer + 1]
        activate(activation, H[top + 1 : top + width])
        W = P[0, first : first + units * width].reshape(units, width)
        multiply(H[top + width + 1 : top + width + 1 + units], W, H[top : top + width], False, None)
        top, first = top + width, first + units * width


@called
def _backward(rows: int, P: Floats, sizes: Ints, activation: int, scratch: Scratch, add: bool) -> None:
    """From the output layer's deltas to the gradient, which replaces the summed one or is added to it."""
    H, deltas, totals, lists = scratch.H, scratch.deltas, scratch.totals, scratch.by_input
    bottom, last, last_unit, turned = len(H), P.shape[1], len(totals), scratch.turned[:rows]
    for layer in range(len(sizes) - 2, 0, -1):
        width, units = 1 + sizes[layer], sizes[layer + 1]
        delta, top = deltas[bottom - units : bottom], bottom - units - 1 - width
        transpose(turned, H[top : top + width])
        multiply(totals[last_unit - units : last_unit], delta[:, :rows], turned[:, : padded(width)], add, None)
        W = P[0, last - units * width : last].reshape(units, width)
        multiply(deltas[top + 1 : top + width], W[:, 1:].T, delta, False, None)
        multiply_by_slope(activation, deltas[top + 1 : top + width], H[top + 1 : top + width])
        bottom, last, last_unit = top + width, last - units * width, last_unit - units
    for j in range(len(lists)):  # from each row's list of inputs to each input's list of rows
        lists[j, 0] = 0
    for row in range(rows if len(lists) else 0):
        for j in scratch.by_row[row, 1 : 1 + scratch.by_row[row, 0]]:
            lists[j, 0] += 1
            lists[j, lists[j, 0]] = row
    transpose(scratch.values[:rows], deltas[1:bottom])
    multiply(scratch.first[0], scratch.rows[:rows].T, scratch.values[:rows], add, lists)


def _score_rows(
    X: Floats, order: Order, trail: Floats, sizes: Ints, activation: int, scratch: Scratch, scores: Floats
) -> None:
    """Fill `scores`, which is (len(trail), rows, outputs), for each row of parameters in `trail`."""
    H, outputs = scratch.H, sizes[-1]
    for at in range(len(trail)):
        _turn(trail[at : at + 1], scratch.first[:0], scratch.first, sizes[1], False)
        for start in range(0, len(order), H.shape[1]):
            rows = min(H.shape[1], len(order) - start)
            _forward(X, order[start:], rows, trail[at : at + 1], sizes, activation, scratch)
            for column in range(rows):
                for k in range(outputs):
                    scores[at, start + column, k] = H[len(H) - outputs + k, column]


score_rows = Loop(_score_rows, on_arrays=True)


@cache
def learn_batches(loss: Loss, optimizer: Optimizer) -> Callable[..., Learnt]:
    """As `descent.learn_batches`. Each layer's rate is the plan's times its own of `rate_factors`.

    The loop leaves the last batch's summed gradient in `scratch`.
    """
    (one_output, many_outputs, _), take_step = row_loss_of(loss), weight_step(optimizer)

    @called
    def output_deltas(y: Floats, chunk: Order, weights: Floats, scratch: Scratch) -> float:
        """Begin the backward pass, and return the chunk's summed loss."""
        H, a, chunk_loss = scratch.H, scratch.scores, 0.0
        top = len(H) - len(a)
        for column in range(len(chunk)):
            i = chunk[column]
            for k in range(len(a)):
                a[k] = H[top + k, column]
            if len(a) == 1:
                a[0], row_loss = one_output(a[0], y[i])
            else:
                row_loss = many_outputs(a, y, i)
            chunk_loss += row_weight(weights, i) * row_loss
            for k in range(len(a)):
                scratch.deltas[top + k, column] = row_weight(weights, i) * a[k]
        return chunk_loss

    @called
    def step_layer(P: Floats, totals: Floats, place: Any, memory: Floats, plan: Plan, rows: int, pace: Pace) -> None:
        """`place` is (where it starts in P, the width of a row of `totals`, how many biases begin each row)."""
        share, times = (1 / rows, 1) if plan.mean else (1.0, rows)
        (first, width, biases), l2, l1 = place, times * plan.l2, times * plan.l1
        for unit in range(len(totals)):
            start: Any = np.uint64(first + unit * width)  # an unsigned index needs no test for being negative
            for j in range(np.uint64(biases if plan.bias else 0)):
                take_step(P, 0, start + j, share * totals[unit, j], 0.0, 0.0, memory, pace)
            for j in range(np.uint64(biases), np.uint64(width)):
                take_step(P, 0, start + j, share * totals[unit, j], l2, l1, memory, pace)

    def backpropagate(
        X: Floats,
        y: Floats,
        P: Floats,
        span: Span,
        plan: Plan,
        weights: Floats,
        memory: Floats,
        sizes: Ints,
        activation: int,
        rate_factors: Floats,
        scratch: Scratch,
    ) -> Learnt:
        order, position, stop, most, trail, ends = span
        updates, chunk_size = 0, scratch.H.shape[1]
        flat = scratch.first.reshape((4, 1, -1))  # the first layer is stepped as one long row, with its biases first
        gradient, W, remembered = flat[0], flat[1], flat[2:]
        _turn(P, memory, scratch.first, sizes[1], False)
        while position < stop and updates < most:
            end, batch_loss = min(position + plan.batch, len(order)), 0.0
            for start in range(position, end, chunk_size):
                chunk = order[start : min(start + chunk_size, end)]
                _forward(X, order[start:], len(chunk), P, sizes, activation, scratch)
                batch_loss += output_deltas(y, chunk, weights, scratch)
                _backward(len(chunk), P, sizes, activation, scratch, start > position)
            if not batch_loss <= plan.ceiling:
                break
            place, pace = (np.int64(0), W.size, padded(sizes[1])), pace_of(plan, updates, rate_factors[0])
            step_layer(W, gradient, place, remembered, plan, end - position, pace)
            first, unit = sizes[1] * (1 + sizes[0]), np.int64(0)
            for layer in range(1, len(sizes) - 1):
                width, units, pace = 1 + sizes[layer], sizes[layer + 1], pace_of(plan, updates, rate_factors[layer])
                totals = scratch.totals[unit : unit + units]
                step_layer(P, totals, (first, width, np.int64(1)), memory, plan, end - position, pace)
                first, unit = first + units * width, unit + units
            if len(ends):
                _turn(P, memory[:0], scratch.first, sizes[1], True)
            record(trail, ends, updates, P, end)
            position, updates = end, updates + 1
        _turn(P, memory, scratch.first, sizes[1], True)
        return position, updates, position < stop and updates < most  # it stops early only where it diverges

    return Loop(backpropagate, [loss.slope_and_loss, optimizer.update], loss.label, on_arrays=True)

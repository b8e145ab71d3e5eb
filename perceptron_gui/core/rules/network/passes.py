"""The loops of backpropagation.

Rows go through in chunks, as the columns of one array H. It has a row for every unit of every layer, and before each
layer's units a row of ones for the next layer's bias. `sizes` counts the inputs, each hidden layer's units and the
outputs. `P` is (1, parameters): layer by layer, unit by unit, bias first.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.jit.loops import Loop, called
from perceptron_gui.core.jit.matrices import multiply, padded, transpose
from perceptron_gui.core.jit.rows import Order, Span, record, row_weight
from perceptron_gui.core.rules.descent import Learnt, row_loss_of
from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.rules.network.activations import activate, multiply_by_slope
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace
from perceptron_gui.core.rules.stepping import Plan, pace_of, weight_step
from perceptron_gui.core.support.arrays import Floats, Ints

_CHUNK = 64  # rows


class Scratch(NamedTuple):
    H: Floats
    deltas: Floats  # the same shape
    rows: Floats  # (chunk, 1 + inputs, padded): the chunk's rows of X, each after a 1
    turned: Floats  # (chunk, 1 + widest hidden layer, padded): one layer of H, transposed
    totals: Floats  # (units of all layers, 1 + widest layer, padded): the summed gradient
    scores: Floats  # of one row


def scratch_for(sizes: Ints, rows: int) -> Scratch:
    chunk = padded(min(rows, _CHUNK))
    H = np.ones((int(sizes.sum()) + len(sizes), chunk))
    inputs, hidden = padded(1 + int(sizes[0])), padded(1 + int(sizes[1:-1].max()))
    totals = np.empty((int(sizes[1:].sum()), max(inputs, hidden)))
    return Scratch(
        H, np.zeros(H.shape), np.ones((chunk, inputs)), np.ones((chunk, hidden)), totals, np.zeros(sizes[-1])
    )


@called
def _forward(X: Floats, chunk: Order, P: Floats, sizes: Ints, activation: int, scratch: Scratch) -> None:
    """Fill H for these rows of X. Its last rows are then the output layer's scores."""
    H, rows = scratch.H, scratch.rows
    for column in range(len(chunk)):
        source, target = X[chunk[column]], rows[column, 1:]
        for j in range(len(source)):
            target[j] = source[j]
    transpose(H[: 1 + sizes[0]], rows[: len(chunk)])
    top, first = 0, 0  # the layer's inputs in H, and its weights in P
    for layer in range(len(sizes) - 1):
        width, units = 1 + sizes[layer], sizes[layer + 1]
        scores = H[top + width + 1 : top + width + 1 + units]
        multiply(scores, P[0, first : first + units * width].reshape(units, width), H[top : top + width], False)
        if layer < len(sizes) - 2:
            activate(activation, scores.reshape(scores.size))
        top, first = top + width, first + units * width


@called
def _backward(rows: int, P: Floats, sizes: Ints, activation: int, scratch: Scratch, add: bool) -> None:
    """From the output layer's deltas to the gradient, which replaces `totals` or is added to it."""
    H, deltas, totals = scratch.H, scratch.deltas, scratch.totals
    bottom, last, last_unit = len(H), P.shape[1], len(totals)
    for layer in range(len(sizes) - 2, -1, -1):
        width, units = 1 + sizes[layer], sizes[layer + 1]
        delta, top = deltas[bottom - units : bottom], bottom - units - 1 - width
        inputs = scratch.turned if layer else scratch.rows
        if layer:
            transpose(inputs[:rows], H[top : top + width])
        multiply(totals[last_unit - units : last_unit], delta[:, :rows], inputs[:rows, : padded(width)], add)
        if layer:
            W = P[0, last - units * width : last].reshape(units, width)
            earlier, h = deltas[top + 1 : top + width], H[top + 1 : top + width]
            multiply(earlier, W[:, 1:].T, delta, False)
            multiply_by_slope(activation, earlier.reshape(earlier.size), h.reshape(h.size))
        bottom, last, last_unit = top + width, last - units * width, last_unit - units


def _score_rows(
    X: Floats, order: Order, trail: Floats, sizes: Ints, activation: int, scratch: Scratch, scores: Floats
) -> None:
    """Fill `scores`, which is (len(trail), rows, outputs), for each row of parameters in `trail`."""
    H, outputs = scratch.H, sizes[-1]
    for at in range(len(trail)):
        for start in range(0, len(order), H.shape[1]):
            chunk = order[start : start + H.shape[1]]
            _forward(X, chunk, trail[at : at + 1], sizes, activation, scratch)
            for column in range(len(chunk)):
                for k in range(outputs):
                    scores[at, start + column, k] = H[len(H) - outputs + k, column]


score_rows = Loop(_score_rows, on_arrays=True)


@cache
def learn_batches(loss: Loss, optimizer: Optimizer) -> Callable[..., Learnt]:
    """As `descent.learn_batches`. Each layer's rate is the plan's times its own of `rate_factors`.

    The loop leaves the last batch's summed gradient in `scratch.totals`.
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
    def step_layer(
        P: Floats, first: int, totals: Floats, width: int, memory: Floats, plan: Plan, rows: int, pace: Pace
    ) -> None:
        share, times = (1 / rows, 1) if plan.mean else (1.0, rows)
        l2, l1 = times * plan.l2, times * plan.l1
        for unit in range(len(totals)):
            bias_at: Any = np.uint64(first + unit * width)  # an unsigned index needs no test for being negative
            if plan.bias:
                take_step(P, 0, bias_at, share * totals[unit, 0], 0.0, 0.0, memory, pace)
            for j in range(np.uint64(1), np.uint64(width)):
                take_step(P, 0, bias_at + j, share * totals[unit, j], l2, l1, memory, pace)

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
        while position < stop and updates < most:
            end, batch_loss = min(position + plan.batch, len(order)), 0.0
            for start in range(position, end, chunk_size):
                chunk = order[start : min(start + chunk_size, end)]
                _forward(X, chunk, P, sizes, activation, scratch)
                batch_loss += output_deltas(y, chunk, weights, scratch)
                _backward(len(chunk), P, sizes, activation, scratch, start > position)
            if not batch_loss <= plan.ceiling:
                return position, updates, True
            first, unit = np.int64(0), np.int64(0)
            for layer in range(len(sizes) - 1):
                width, units, pace = 1 + sizes[layer], sizes[layer + 1], pace_of(plan, updates, rate_factors[layer])
                step_layer(
                    P, int(first), scratch.totals[unit : unit + units], width, memory, plan, end - position, pace
                )
                first, unit = first + units * width, unit + units
            record(trail, ends, updates, P, end)
            position, updates = end, updates + 1
        return position, updates, False

    return Loop(backpropagate, [loss.slope_and_loss, optimizer.update], loss.label, on_arrays=True)

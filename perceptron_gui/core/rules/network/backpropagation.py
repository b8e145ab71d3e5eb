"""Backpropagation: the chain rule, from the loss back to the first layer.

Each layer is a matrix with a row for each unit, bias first. `passes.py` does the same in loops, and a test holds it to
this. The gradient then becomes a step just as for a linear model (`stepping.py`).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.jit.rows import UNWEIGHTED
from perceptron_gui.core.rules.loss import Loss, LossTerms
from perceptron_gui.core.rules.network.activations import Activation
from perceptron_gui.core.support import Floats


class Passes(NamedTuple):
    """Each list has an item for every layer, the output layer last."""

    inputs: list[Floats]  # (rows, the layer's inputs): x, and then each hidden layer's h
    scores: list[Floats]  # (rows, units): a
    loss: LossTerms
    deltas: list[Floats]  # (rows, units): δ, the derivative of the row's loss by a
    totals: list[Floats]  # (units, 1 + inputs): Σ δ, then Σ δ × input


def forward(layers: Sequence[Floats], activation: Activation, X: Floats) -> tuple[list[Floats], list[Floats]]:
    """Each layer's inputs and scores."""
    inputs, scores = [X], list[Floats]()
    for W in layers:
        scores.append(inputs[-1] @ W[:, 1:].T + W[:, 0])
        inputs.append(activation.output(scores[-1]))
    return inputs[:-1], scores  # the output layer has no activation: the loss takes its scores


def rule(
    loss: Loss, layers: Sequence[Floats], activation: Activation, X: Floats, y: Floats, row_weights: Floats = UNWEIGHTED
) -> Passes:
    inputs, scores = forward(layers, activation, X)
    at_output = loss.terms(scores[-1], loss.targets_of(y, len(layers[-1])))
    deltas = [at_output.slope * row_weights[:, None] if len(row_weights) else at_output.slope]
    for W, h in zip(layers[:0:-1], inputs[:0:-1], strict=True):
        deltas.insert(0, (deltas[0] @ W[:, 1:]) * activation.slope(h))
    totals = [np.column_stack([delta.sum(axis=0), delta.T @ x]) for delta, x in zip(deltas, inputs, strict=True)]
    return Passes(inputs, scores, at_output, deltas, totals)

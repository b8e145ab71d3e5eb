"""What is measurably wrong with a network's hidden units."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.rules.network.backpropagation import forward
from perceptron_gui.core.support.arrays import Floats, pieces
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.training.problem import Problem

# A tanh or sigmoid unit is saturated if its slope is below this share of its steepest, on this share of the rows.
FLAT_SLOPE, FLAT_ROWS = 0.02, 0.95


class Layer(NamedTuple):
    number: int  # from 1
    units: int
    stuck: int  # ReLUs that give 0 on every training row, or tanh or sigmoid units that are saturated
    twins: int  # the largest group of units whose weights, in and out, are all the same


def twins(problem: Problem, parameters: Floats) -> list[int]:
    """`Layer.twins` for each hidden layer."""
    units = (np.hstack([W, onward[:, 1:].T]) + 0.0 for W, onward in pairwise(problem.layers(parameters)))
    return [int(np.unique(each, axis=0, return_counts=True)[1].max()) for each in units]


def hidden_layers(problem: Problem, parameters: Floats, progress: Progress = silent) -> list[Layer]:
    """It passes over all the training rows."""
    assert problem.network
    X, layers, activation = problem.train.X, problem.layers(parameters), problem.network.activation
    is_relu = problem.settings.activation == "relu"
    steepest = 1.0 if is_relu else activation.slope(activation.output(np.zeros(1)))[0]
    flat = [np.zeros(len(W), np.int64) for W in layers[:-1]]  # for each unit, a count of rows
    for part in pieces(len(X), int(problem.network.sizes.sum())):
        progress(part.start / len(X))
        with np.errstate(all="ignore"):
            for rows, h in zip(flat, forward(layers, activation, X[part])[0][1:], strict=True):
                rows += (activation.slope(h) < FLAT_SLOPE * steepest).sum(axis=0)
    needed = len(X) if is_relu else FLAT_ROWS * len(X)
    pairs = enumerate(zip(flat, twins(problem, parameters), strict=True), 1)
    return [Layer(number, len(rows), int((rows >= needed).sum()), same) for number, (rows, same) in pairs]

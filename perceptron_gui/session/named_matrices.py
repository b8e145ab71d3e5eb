"""Weights that another program saved as named matrices: Theta1, Theta2 with the bias first, or W1, b1, W2, b2."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import parse
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, listing

Matrices = Mapping[str, Floats]
NAME = re.compile(r"(theta|w|b)_?([0-9]{0,3})", re.IGNORECASE)


def start_from_matrices(matrices: Matrices, data: Dataset) -> tuple[dict[str, Any], list[str]]:
    """The settings that start from these weights, and notes on how they were read."""
    thetas, weights, biases = (_named(matrices, letter) for letter in ("theta", "w", "b"))
    outputs, notes = len(data.output_names), list[str]()
    names, layers, inputs = thetas or weights, list[Floats](), len(data.features)
    if not names or (thetas and weights) or (weights and biases and biases.keys() != weights.keys()):
        raise InputError(f"The weights must be Theta1, Theta2… or W1, b1, W2, b2…, not {listing(list(matrices))}.")
    turned, square = list[bool](), list[int]()
    for at, (number, name) in enumerate(names.items()):
        W, b = np.atleast_2d(matrices[name]), matrices[biases[number]].ravel() if biases and weights else None
        width = inputs + bool(thetas)
        is_turned = W.shape[1] != width and W.shape[0] == width
        W = W.T if is_turned else W
        units = outputs if at == len(names) - 1 else len(W) if b is None else len(b)
        if W.shape != (units, width):
            raise InputError(
                f"{name} is {_shape(matrices[name])}, but {count(units, 'unit')} with {count(inputs, 'input')}"
                f"{' and a bias' * bool(thetas)} would need {units} × {width}."
            )
        if b is not None and len(b) != units:
            raise InputError(f"{biases[number]} is {_shape(matrices[biases[number]])}, but {name} needs {units} × 1.")
        if units == width > 1 and weights:
            square.append(at)
        elif units != width and matrices[name].ndim == 2:
            turned.append(is_turned)
        layers.append(W if thetas else np.column_stack([np.zeros(units) if b is None else b, W]))
        inputs = units
    by_column = bool(turned) and all(turned)  # a square matrix fits either way, so it goes as the others do
    for at in square:
        if by_column:
            layers[at][:, 1:] = layers[at][:, 1:].T.copy()
        way = "column" if by_column else "row"
        notes.append(f"{[*names.values()][at]} fits either way round. Took each {way} as a unit.")
    if weights and not biases:
        notes.append("The file has no biases, so they start at 0.")
    hidden = parse("hidden", [len(W) for W in layers[:-1]], "The hidden layers")
    start = parse("init", np.concatenate([W.ravel() for W in layers]).tolist(), "The weights")
    return {"hidden": hidden, "init": start}, notes


def _named(matrices: Matrices, letter: str) -> dict[int, str]:
    """The names that begin so, by their number and in its order."""
    found = (match for name in matrices if (match := NAME.fullmatch(name)) and match[1].lower() == letter)
    return dict(sorted((int(match[2] or 0), match[0]) for match in found))


def _shape(matrix: Floats) -> str:
    return " × ".join(map(str, np.atleast_2d(matrix).shape))

"""What a hidden unit does to its score a. Each slope is written in terms of the output h, which the pass has kept."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.jit.loops import in_numpy, inlined
from perceptron_gui.core.rules.optimizers.optimizer import Values
from perceptron_gui.core.support import Floats

TANH, RELU, SIGMOID, LINEAR, STEP = range(5)


class Activation(NamedTuple):
    code: int  # for the loops
    label: str
    symbol: str
    slope_symbols: str
    source: str  # in exported Python, around the score
    output: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


ACTIVATIONS = {
    "tanh": Activation(TANH, "tanh", "tanh", "(1 − h²)", "np.tanh({})", np.tanh, lambda h: 1 - h * h),
    # At exactly 0 the slope of a ReLU is taken as 0, as PyTorch does.
    "relu": Activation(
        RELU,
        "ReLU",
        "ReLU",
        "[h > 0]",
        "np.maximum({}, 0)",
        lambda a: np.maximum(a, 0.0),
        lambda h: np.where(h > 0, 1.0, 0.0),
    ),
    "sigmoid": Activation(
        SIGMOID,
        "Sigmoid",
        "σ",
        "h (1 − h)",
        "(1 + np.tanh(({}) / 2)) / 2",
        lambda a: (1 + np.tanh(a / 2)) / 2,
        lambda h: h * (1 - h),
    ),
    "linear": Activation(LINEAR, "Linear", "", "1", "{}", lambda a: a, np.ones_like),
    # A threshold unit. No gradient passes through it, so its weights are set by hand.
    "step": Activation(STEP, "Step", "step", "0", "1.0 * ({} > 0)", lambda a: (a > 0).astype(a.dtype), np.zeros_like),
}


@inlined
def tanh(a: Values) -> Values:
    """By arithmetic alone, which a processor does for several units at once and which gives the same bits on any.

    It finds e = exp(x) − 1 at a 256th of x = −2|a| by Taylor's series, and then doubles x eight times.
    """
    x = np.minimum(np.abs(a), 20.0) * (-1 / 128)
    square = x * x
    high = (1 / 720 + x * (1 / 5040)) + square * (1 / 40320 + x * (1 / 362880) + square * (1 / 3628800))
    e = x + square * ((1 / 2 + x * (1 / 6)) + square * ((1 / 24 + x * (1 / 120)) + square * high))
    for _ in range(8):
        e = e * (e + 2)
    return np.copysign(e / (e + 2), a)  # type: ignore[no-any-return]


def _activate_all(kind: int, a: Floats) -> None:
    if kind == TANH:
        a[:] = tanh(a)
    elif kind == RELU:
        a[:] = np.maximum(a, 0.0)
    elif kind == SIGMOID:
        a[:] = (1 + tanh(a / 2)) / 2
    elif kind == STEP:
        a[:] = a > 0


@in_numpy(_activate_all)
def activate(kind: int, a: Floats) -> None:
    """Turn a contiguous array of scores into outputs."""
    if kind == TANH:
        for at in range(a.size):
            a.flat[at] = tanh(a.flat[at])
    elif kind == RELU:
        for at in range(a.size):
            a.flat[at] = np.maximum(a.flat[at], 0.0)
    elif kind == SIGMOID:
        for at in range(a.size):
            a.flat[at] = (1 + tanh(a.flat[at] / 2)) / 2
    elif kind == STEP:
        for at in range(a.size):
            a.flat[at] = 1.0 if a.flat[at] > 0 else 0.0


def _multiply_all(kind: int, delta: Floats, h: Floats) -> None:
    delta *= next(each for each in ACTIVATIONS.values() if each.code == kind).slope(h)


@in_numpy(_multiply_all)
def multiply_by_slope(kind: int, delta: Floats, h: Floats) -> None:
    if kind == TANH:
        for at in range(h.size):
            delta.flat[at] *= 1 - h.flat[at] * h.flat[at]
    elif kind == RELU:
        for at in range(h.size):
            delta.flat[at] *= 1.0 if h.flat[at] > 0 else 0.0
    elif kind == SIGMOID:
        for at in range(h.size):
            delta.flat[at] *= h.flat[at] * (1 - h.flat[at])
    elif kind == STEP:
        for at in range(h.size):
            delta.flat[at] *= 0.0

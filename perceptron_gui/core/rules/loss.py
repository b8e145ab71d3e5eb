"""What a model must say about its loss. Training, diagnosis and the explanation ask it, and never compare names."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

import numpy as np

from perceptron_gui.core.jit.marks import INLINED
from perceptron_gui.core.rules.network.activations import Activation
from perceptron_gui.core.support import ROUNDING, Floats, Ints


class Targets(Enum):
    """What an output is trained towards."""

    QUANTITY = "the quantity itself"
    SIGNS = "+1 for the output's own class, and −1 for the others"
    ZERO_ONE = "1 for the output's own class, and 0 for the others"


class LossTerms(NamedTuple):
    output: Floats  # (rows, outputs): what is compared with the target
    slope: Floats  # (rows, outputs): the derivative of the loss by the score
    loss: Floats  # (rows,)


class Symbols(NamedTuple):
    """How the working writes the loss."""

    slope: str  # a factor of the gradient, in brackets if it has a sign: "(a − y)"
    target: str = "y"
    output: str = "The scores a = w·x + b are compared with y"  # begins the story of a batch
    # One row's slope as a sentence. It may use {a}, {output}, {slope}, {symbol} (that of the slope) and {link}.
    sentence: str = "a = w·x + b = {a}, so {symbol} is {slope}."
    link: tuple[str, str] = ("", "")  # what turns scores into outputs: with one output, and with several


@dataclass(frozen=True, eq=False, kw_only=True)
class Loss:
    label: str  # the model's name in the window
    targets: Targets
    symbols: Symbols
    # The loss for people: (scores, targets), each (rows, outputs). The working on screen is made from it.
    terms: Callable[[Floats, Floats], LossTerms]
    # The same for the loops, marked `inlined`: (score, target) of one output to (slope, loss).
    slope_and_loss: Callable[[float, float], tuple[float, float]]
    # Only where several outputs are not each trained on their own: (scores, own class) to the loss. It overwrites
    # the scores with their slopes.
    joint_slopes: Callable[[Floats, int], float] | None = None
    # The loss's second derivative by the score is at most this: with one output, and with several.
    curvature: tuple[float, float] = (1.0, 1.0)
    # Its typical value near the optimum; 1 if it is the same everywhere. A flatter loss gets a slower decay.
    final_curvature: float = 1.0
    optimum: Literal["least squares", "log loss", "hinge"] | None = None  # if it is one that diagnosis can solve
    has_corner: bool = False  # then the gradient need not vanish at the optimum, and the automatic rate always decays
    bounded_slope: bool = False  # then no rate makes the weights grow exponentially, unless there is a penalty
    probabilities: Callable[[Floats], Floats] | None = None  # scores to (rows, classes)
    squash: Activation | None = None  # what the output does to its score under squared loss, which is then not convex
    learns_from_mistakes: bool = False  # the perceptron, which has loops of its own and no gradient descent

    def __post_init__(self) -> None:
        if self.slope_and_loss not in INLINED:
            raise TypeError(f"The slope_and_loss of {self.label} must be marked @inlined.")

    @property
    def predicts_quantity(self) -> bool:
        return self.targets is Targets.QUANTITY

    @property
    def scores_a_quantity(self) -> bool:
        """Whether the score itself is the prediction, and so is as large as the target."""
        return self.predicts_quantity and not self.squash

    @property
    def other_class(self) -> float:
        """An output's target for the rows of every class but its own."""
        return -1.0 if self.targets is Targets.SIGNS else 0.0

    def targets_of(self, y: Floats, outputs: int) -> Floats:
        """(rows, outputs), from each row's quantities or class index. A single output belongs to class 1."""
        if self.predicts_quantity:
            return y if y.ndim == 2 else y[:, None]
        owners = np.arange(outputs) if outputs > 1 else 1
        return np.where(y[:, None] == owners, 1.0, self.other_class)


def decide(scores: Floats, later_wins: bool) -> Ints:
    """The class of each row of (rows, outputs) scores. A tie goes to the earlier class, or to the later one."""
    if scores.shape[1] == 1:
        return (scores[:, 0] >= 0 if later_wins else scores[:, 0] > 0).astype(np.int64)
    top = scores.max(axis=1, keepdims=True)
    level = scores >= top - ROUNDING * np.abs(top)
    return np.asarray(scores.shape[1] - 1 - level[:, ::-1].argmax(axis=1) if later_wins else level.argmax(axis=1))

"""The perceptron: on a mistake, w ← w + η y x and b ← b + η y.

`perceptron_general.py` adds batches, ties and more classes. The loops that train are in `perceptron_loops.py`, and
tests hold them to both.
"""

import numpy as np

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.loss import Loss, LossTerms, Symbols, Targets
from perceptron_gui.core.support import Floats


def learn_epoch(w: Floats, b: float, X: Floats, labels: Floats, rate: float) -> tuple[Floats, float, int]:
    """One pass over the rows of two classes, labelled −1 and +1. Training ends with a pass that makes no mistake."""
    mistakes = 0
    for x, y in zip(X, labels, strict=True):
        if y * (w @ x + b) <= 0:
            w = w + rate * y * x
            b = b + rate * y
            mistakes += 1
    return w, b, mistakes


# Which class a tied score counts as: the later (positive) one, the earlier one, or neither.
TIES = {"mistake": 0, "positive": 1, "negative": -1}


def terms(a: Floats, y: Floats) -> LossTerms:
    """For two classes the rule is descent on the loss max(0, −y a)."""
    return LossTerms(output=np.sign(a), slope=np.where(y * a <= 0, -y, 0.0), loss=np.maximum(0, -y * a).sum(axis=1))


@inlined
def slope_and_loss(a: float, y: float) -> tuple[float, float]:
    return (-y if y * a <= 0 else 0.0), max(0.0, -y * a)


LOSS = Loss(
    label="Perceptron",
    targets=Targets.SIGNS,
    symbols=Symbols(slope="(−y)"),
    terms=terms,
    slope_and_loss=slope_and_loss,
    learns_from_mistakes=True,
)

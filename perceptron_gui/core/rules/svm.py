"""The support vector machine: the loss is the hinge max(0, 1 − y a). Of many classes, each is against the rest."""

import numpy as np

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.loss import Loss, LossTerms, Symbols, Targets
from perceptron_gui.core.support import ROUNDING, Floats

_MARGIN = 1 + ROUNDING  # a row that is on the margin on paper may miss it in the last digit


def terms(a: Floats, y: Floats) -> LossTerms:
    slope = np.where(y * a <= _MARGIN, -y, 0.0)  # at the hinge's corner the row still steps
    return LossTerms(output=y * a, slope=slope, loss=np.maximum(0, 1 - y * a).sum(axis=1))


@inlined
def slope_and_loss(a: float, y: float) -> tuple[float, float]:
    return (-y if y * a <= _MARGIN else 0.0), max(1 - y * a, 0.0)


LOSS = Loss(
    label="SVM",
    targets=Targets.SIGNS,
    symbols=Symbols(
        slope="h",
        output="The hinge's slope h is −y where y a ≤ 1, and 0 beyond the margin",
        sentence="a = {a}, so y a = {output}. The hinge's slope h is −y where y a ≤ 1, and else 0: here {slope}.",
    ),
    terms=terms,
    slope_and_loss=slope_and_loss,
    optimum="hinge",
    bounded_slope=True,
    has_corner=True,
)

"""Linear regression: the loss is (a − y)² / 2."""

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.loss import Loss, LossTerms, Symbols, Targets
from perceptron_gui.core.support import Floats


def terms(a: Floats, y: Floats) -> LossTerms:
    error = a - y
    return LossTerms(output=a, slope=error, loss=(error**2 / 2).sum(axis=1))


@inlined
def slope_and_loss(a: float, y: float) -> tuple[float, float]:
    error = a - y
    return error, error * error / 2


LOSS = Loss(
    label="Regression",
    targets=Targets.QUANTITY,
    symbols=Symbols(slope="(a − y)", sentence="a = w·x + b = {a}, so the error a − y is {slope}."),
    terms=terms,
    slope_and_loss=slope_and_loss,
    optimum="least squares",
)

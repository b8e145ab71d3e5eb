"""Plain gradient descent: w ← w − η g."""

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Values


@inlined
def update(gradient: Values, first: Values, second: Values, rate: float, t: int) -> tuple[Values, Values, Values]:
    return rate * gradient, first, second


OPTIMIZER = Optimizer(label="Plain", update=update, memory={}, step="η·g")

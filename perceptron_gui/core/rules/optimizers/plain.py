"""Plain gradient descent: w ← w − η g."""

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace, Values


@inlined
def update(gradient: Values, first: Values, second: Values, pace: Pace) -> tuple[Values, Values, Values]:
    return pace.rate * gradient, first, second


OPTIMIZER = Optimizer(label="Plain", update=update, memory={}, step="η·g")

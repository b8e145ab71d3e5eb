"""Momentum: the velocity v ← μ v + g gathers past gradients, and w ← w − η v."""

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace, Values


@inlined
def update(gradient: Values, v: Values, unused: Values, pace: Pace) -> tuple[Values, Values, Values]:
    v = pace.momentum * v + gradient
    return pace.rate * v, v, unused


OPTIMIZER = Optimizer(label="Momentum", update=update, memory={"v": "μ·v + g"}, step="η·v", takes_momentum=True)

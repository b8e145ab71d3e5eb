"""Nesterov's momentum: v ← μ v + g, and the step looks one update ahead: w ← w − η (g + μ v)."""

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace, Values


@inlined
def update(gradient: Values, v: Values, unused: Values, pace: Pace) -> tuple[Values, Values, Values]:
    v = pace.momentum * v + gradient
    return pace.rate * (gradient + pace.momentum * v), v, unused


OPTIMIZER = Optimizer(label="Nesterov", update=update, memory={"v": "μ·v + g"}, step="η·(g + μ·v)", takes_momentum=True)

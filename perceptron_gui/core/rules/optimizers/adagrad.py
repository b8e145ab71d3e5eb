"""AdaGrad: each weight's step is divided by the root of its summed squared gradients, so steps only shrink."""

import numpy as np

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace, Values


@inlined
def update(gradient: Values, s: Values, unused: Values, pace: Pace) -> tuple[Values, Values, Values]:
    s = s + gradient * gradient
    return pace.rate * gradient / (np.sqrt(s) + 1e-10), s, unused


OPTIMIZER = Optimizer(
    label="AdaGrad", update=update, memory={"s": "s + g²"}, step="η·g / (√s + 1e−10)", usual_step=0.5, slows_itself=True
)

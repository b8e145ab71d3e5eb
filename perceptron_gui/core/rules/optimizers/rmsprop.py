"""RMSProp: as AdaGrad, but with a running mean of the squared gradients, which forgets old ones."""

import numpy as np

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace, Values


@inlined
def update(gradient: Values, s: Values, unused: Values, pace: Pace) -> tuple[Values, Values, Values]:
    s = 0.99 * s + 0.01 * gradient * gradient
    return pace.rate * gradient / (np.sqrt(s) + 1e-8), s, unused


OPTIMIZER = Optimizer(
    label="RMSProp", update=update, memory={"s": "0.99·s + 0.01·g²"}, step="η·g / (√s + 1e−8)", usual_step=0.03
)

"""Adam: running means of the gradient (v) and of its square (s), each corrected for having started at 0."""

import numpy as np

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace, Values


@inlined
def update(gradient: Values, v: Values, s: Values, pace: Pace) -> tuple[Values, Values, Values]:
    v = 0.9 * v + 0.1 * gradient
    s = 0.999 * s + 0.001 * gradient * gradient
    v_correction, s_correction = 1 / (1 - 0.9**pace.t), 1 / (1 - 0.999**pace.t)
    return pace.rate * v_correction * v / (np.sqrt(s_correction * s) + 1e-8), v, s


OPTIMIZER = Optimizer(
    label="Adam",
    update=update,
    memory={"v": "0.9·v + 0.1·g", "s": "0.999·s + 0.001·g²"},
    step="η·v/(1 − 0.9^k) / (√(s/(1 − 0.999^k)) + 1e−8)",
    usual_step=0.1,
)

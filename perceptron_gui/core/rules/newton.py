"""Newton's method: solve H d = g, and then w ← w − d. g is the loss's gradient, and H its Hessian.

That goes to the bottom of the parabola that has the loss's slope and curvature at w. Squared loss is such a parabola,
so for it H d = g is the normal equation, and one update is enough. `core/training/newton.py` trains by this rule.
"""

import numpy as np

from perceptron_gui.core.rules.loss import Loss
from perceptron_gui.core.support import Floats


def derivatives(loss: Loss, scores: Floats, targets: Floats, X: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """g and H of Σ share × loss. X has a column for the bias, and `scores` and `targets` one for each output.

    g is (outputs, columns). H has a row for each of g's entries; but for squared loss the outputs do not affect one
    another and all have the same H, which is (columns, columns).
    """
    p, slopes, _ = loss.terms(scores, targets)
    gradient = (slopes.T * shares) @ X

    def summed(curvatures: Floats | float) -> Floats:
        return np.asarray((X.T * (shares * curvatures)) @ X)

    if loss.optimum == "least squares":
        return gradient, summed(1.0)
    outputs = range(scores.shape[1])
    sizes = np.abs(slopes)  # p or 1 − p, whichever is exact where p is nearly the target
    blocks = {(j, k): summed(-p[:, j] * p[:, k] if loss.joint_slopes else 0.0) for j in outputs for k in range(j)}
    blocks |= {(j, j): summed(sizes[:, j] * (1 - sizes[:, j])) for j in outputs}
    return gradient, np.block([[blocks[max(j, k), min(j, k)] for k in outputs] for j in outputs])

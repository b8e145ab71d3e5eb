"""Newton's method with an L1 penalty: each update goes to the exact minimum of the loss's parabola plus the penalty."""

import numpy as np

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.training.solver import Solver, Update, derivatives

MOST_WEIGHTS = 500  # it solves once for each weight that becomes 0, or stops being 0


class ProximalNewton(Solver):
    name, method = "proximal Newton", "the proximal Newton method"

    def _update(self, parameters: Floats) -> Update:
        problem, settings, standard = self.problem, self.problem.settings, self.problem.standard
        gradient, hessian = derivatives(problem, parameters, standard.apply)
        if len(hessian) < problem.size:
            hessian = np.asarray(np.kron(np.eye(problem.outputs), hessian), np.float64)
        V = standard.from_data_units(problem.matrix(parameters)).ravel()
        sizes = np.tile([np.inf, *standard.deviation], problem.outputs)  # the bias is not penalised
        l2 = np.minimum(settings.l2 / sizes**2, 1e200)
        hessian += np.diag(l2 + 1e-13 * np.diag(hessian) + 1e-15)  # repeated columns would make it singular
        best = _minimise(hessian, gradient.ravel() + l2 * V, V, settings.l1 / sizes)
        return self._halved(parameters, parameters - standard.to_data_units(problem.matrix(best)).ravel())


def _minimise(H: Floats, g: Floats, start: Floats, l1: Floats) -> Floats:
    """The v with the lowest g·d + d·H d / 2 + Σ l1 |v|, where d = v − start: by the active-set method.

    Once each weight's sign is fixed, the penalty is linear and one solve gives the minimum.
    """
    v, signs = start.copy(), np.sign(start)
    for _ in range(10 * len(v)):
        active = np.flatnonzero((signs != 0) | (l1 == 0))
        slopes = g + H @ (v - start) + l1 * signs
        move = -np.linalg.solve(H[np.ix_(active, active)], slopes[active])
        to_zero = np.where((signs[active] * move < 0) & (l1[active] > 0), -v[active] / move, np.inf)
        first = int(to_zero.argmin())
        v[active] += min(1.0, to_zero[first]) * move
        if to_zero[first] <= 1:  # a weight has reached 0 on the way, and stays there
            v[active[first]] = signs[active[first]] = 0.0
            continue
        slopes = g + H @ (v - start)
        excess = np.where((signs == 0) & (l1 > 0), np.abs(slopes) - l1 * (1 + 1e-9), 0.0)
        if not excess.max() > 0:
            break
        signs[excess.argmax()] = -np.sign(slopes[excess.argmax()])  # its pull is stronger than the penalty
    return v

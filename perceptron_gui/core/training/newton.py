"""Newton's updates, solved stably.

Forming the Hessian squares the condition number of the features, and would lose every digit of a polynomial of degree
10. But Newton's step is the same in any coordinates, so it is solved in whitened ones.
"""

from functools import cached_property

import numpy as np

from perceptron_gui.core.support import Floats, limits
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.solver import Solver, Update, derivatives
from perceptron_gui.core.training.whitening import Whitening

TOLERANCE = 1e-8
_DAMPING = 1e-13  # where every row is confidently classified, the log loss has no curvature left
MOST_LASSO_WEIGHTS = 500  # `ProximalNewton` solves once for each weight that becomes 0, or stops being 0


def serves(problem: Problem) -> bool:
    return problem.settings.can_use_newton and problem.unknowns <= limits.NEWTON_WEIGHTS


class Newton(Solver):
    name, method = "Newton", "Newton's method"

    def __init__(self, problem: Problem, basis: Whitening | None = None) -> None:
        super().__init__(problem)
        self._given_basis, self.is_direct = basis, problem.loss.optimum == "least squares"

    @cached_property
    def _basis(self) -> Whitening:
        return self._given_basis or Whitening(self.problem)

    def _update(self, parameters: Floats) -> Update:
        problem = self.problem
        if not self.is_direct:
            return self._halved(parameters, self._basis.parameters(self.step(parameters)))
        # Every start leads to the same scores. From a constant it leads to the shortest weights that give them.
        means = np.repeat(np.resize(problem.train.means, problem.outputs), problem.shape[1])
        start = np.where(problem.is_bias & problem.settings.bias, means, 0.0)
        if problem.settings.fixed_bias:
            start = parameters * problem.is_bias
        best = start - self._basis.parameters(self.step(start))
        return Update(best, self._mean_loss(parameters), self._mean_loss(best))

    def step(self, parameters: Floats) -> Floats:
        """d, with H d = g, as (outputs, 1 + rank) weights on the whitened rows."""
        problem, basis = self.problem, self._basis
        standard, whitening = problem.standard, basis.whitening
        gradient, hessian = derivatives(problem, parameters, lambda X: standard.apply(X) @ whitening)
        gradient += basis.gradient(problem.settings.l2 * parameters * ~problem.is_bias)
        penalty = np.zeros((gradient.shape[1],) * 2)
        penalty[1:, 1:] = (whitening.T * basis.penalty) @ whitening
        penalty[0, 0] = not problem.settings.learns_bias  # which holds it where it is
        if self.is_direct:
            return np.asarray(np.linalg.solve(hessian + penalty, gradient.T).T)
        outputs = problem.outputs
        hessian += np.kron(np.eye(outputs), penalty) + _DAMPING * np.eye(len(hessian))
        # Adding the same to every class changes no probability, so H alone has no inverse.
        if outputs > 1 and problem.loss.joint_slopes:
            is_free = np.arange(len(penalty)) < (1 if problem.settings.l2 else len(penalty))
            hessian += np.kron(np.ones((outputs, outputs)), np.diag(is_free))
        return np.asarray(np.linalg.solve(hessian, gradient.ravel()).reshape(gradient.shape))

    def _is_settled(self, parameters: Floats) -> bool:
        """In whitened coordinates there are no narrow valleys, where a small gradient could mislead."""
        gradient = self._basis.gradient(self.problem.loss_and_gradient(parameters)[1])
        return bool(np.abs(gradient).max() <= TOLERANCE) or super()._is_settled(parameters)


class ProximalNewton(Solver):
    """With an L1 penalty: each update goes to the exact minimum of the loss's parabola plus the penalty."""

    name, method = "proximal Newton", "the proximal Newton method"

    def _update(self, parameters: Floats) -> Update:
        problem, settings, standard = self.problem, self.problem.settings, self.problem.standard
        gradient, hessian = derivatives(problem, parameters, standard.apply)
        if len(hessian) < problem.size:
            hessian = np.asarray(np.kron(np.eye(problem.outputs), hessian), np.float64)
        V = problem.standardised(parameters).ravel()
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

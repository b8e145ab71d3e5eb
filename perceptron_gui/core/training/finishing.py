"""Bringing descent to its answer: which solver takes over, whether one is needed, and when it is done."""

import numpy as np

from perceptron_gui.core.support import Floats, silent
from perceptron_gui.core.training import newton
from perceptron_gui.core.training.problem import MOST_HINGE_WORK, Problem
from perceptron_gui.core.training.solver import Solver, Update, proximal_descent, quasi_newton
from perceptron_gui.core.training.state import Outcome, State

_NEAR = 1e-4  # weights are at the answer if it is no further off than this share of the largest


class InteriorPoint(Solver):
    """For the hinge, whose corners have no curvature."""

    name, method, is_direct = "interior point", "the interior-point method", True

    def _update(self, parameters: Floats) -> Update:
        problem = self.problem
        best = problem.solve_hinge(silent) if problem.hinge_optimum is None else problem.hinge_optimum
        before = self._mean_loss(parameters)
        return Update(parameters, before, before, 0.0) if best is None else Update(best, before, self._mean_loss(best))


class _Search(Solver):
    """An update is a whole search, cut off after a second or two of work."""

    most_updates, is_slow = 20, True

    @property
    def _steps(self) -> int:
        return min(1000, max(30, 2_000_000_000 // self.problem.cost))

    def _is_settled(self, parameters: Floats) -> bool:
        return self.problem.steepness(self.problem.loss_and_gradient(parameters)[1]) <= 1e-6


class QuasiNewton(_Search):
    name = method = "L-BFGS"

    def _update(self, parameters: Floats) -> Update:
        problem, standard = self.problem, self.problem.standard
        sizes = np.sqrt(1 + np.minimum(problem.settings.l2 / standard.deviation**2, 1e200))

        def moved(V: Floats) -> Floats:
            return parameters + standard.to_data_units(np.column_stack([V[:, 0], V[:, 1:] / sizes])).ravel()

        def evaluate(V: Floats) -> tuple[float, Floats]:
            loss, gradient = problem.loss_and_gradient(moved(V))
            G = problem.matrix(gradient)
            return loss, np.column_stack([G[:, 0], standard.scaled_slopes(G) / sizes])

        curvature, small = problem.loss.curvature[problem.outputs > 1], 1e-16 * problem.target_unit**2
        V, loss = quasi_newton(evaluate, np.zeros(problem.shape), curvature, self._steps, small)
        return Update(moved(V), self._mean_loss(parameters), loss)


class Accelerated(_Search):
    name, method = "FISTA", "accelerated proximal descent (FISTA)"

    def _update(self, parameters: Floats) -> Update:
        return self._halved(parameters, parameters - proximal_descent(self.problem, parameters, self._steps, silent)[0])


def solver_for(problem: Problem) -> Solver | None:
    """None for the perceptron and networks, which have no one optimum, and for the hinge's largest problems."""
    loss = problem.loss
    if problem.is_perceptron or problem.network:
        return None
    if loss.has_corner:
        is_solved = loss.optimum == "hinge" and problem.hinge_cost <= MOST_HINGE_WORK
        return InteriorPoint(problem) if is_solved and not problem.settings.fixed_bias else None
    if problem.settings.l1:
        is_exact = loss.optimum and problem.size <= newton.MOST_LASSO_WEIGHTS
        return newton.ProximalNewton(problem) if is_exact else Accelerated(problem)
    return newton.Newton(problem) if newton.serves(problem) else QuasiNewton(problem)


def is_separated(problem: Problem, parameters: Floats) -> bool:
    """Whether no row is wrong, where the loss has no optimum: larger weights would lower it for ever."""
    settings, loss, train = problem.settings, problem.loss, problem.train
    if loss.optimum != "log loss" or settings.is_penalised or settings.fixed_bias or problem.network:
        return False
    if problem.outputs > 1 and not loss.joint_slopes:  # each class must be on its own side of its own line
        W = problem.matrix(parameters)
        return bool(((train.X @ W[:, 1:].T + W[:, 0] > 0) == loss.targets_of(train.y, len(W))).all())
    return not problem.measure(parameters[None], train)[0, 1]


def take_over(solver: Solver, state: State, outcome: Outcome) -> State:
    """Descent has ended so, by its tolerance or its epochs. The run ends too, unless the solver has more to give."""
    problem, parameters = solver.problem, state.parameters
    if is_separated(problem, parameters):
        return state._replace(outcome="converged")
    if outcome == "converged" and (problem.settings.tol is not None or not _is_far_off(solver, parameters)):
        return state._replace(outcome=outcome)
    if solver.is_direct and not solver.update(parameters).rate:
        return state._replace(outcome=outcome)
    return state._replace(finish_from=state.updates)


def _is_far_off(solver: Solver, parameters: Floats) -> bool:
    """In a narrow valley the gradient is within the tolerance long before the weights are right."""
    if solver.is_slow:
        return False
    problem, ahead = solver.problem, solver.update(parameters)
    now, then = (problem.standardised(each)[:, 1:] for each in (parameters, ahead.parameters))
    if problem.data.more_targets:  # each in its own units
        now, then = (each * (problem.target_unit / problem.target_units) for each in (now, then))
    moves = np.abs(then - now).max() > _NEAR * max(problem.target_unit, np.abs(now).max())
    return bool(moves and ahead.loss < ahead.loss_before * (1 - 1e-9))


def outcome_after(solver: Solver, state: State) -> Outcome | None:
    """After a solver's update, whether the run is by Newton's method or is being finished."""
    problem, parameters, settings = solver.problem, state.parameters, solver.problem.settings
    loss, gradient = problem.loss_and_gradient(parameters)
    if not np.isfinite(loss):
        return "diverged"
    if solver.is_direct or (settings.finish and is_separated(problem, parameters)):
        return "converged"
    if settings.tol:
        is_settled = problem.steepness(gradient) <= settings.tol
    else:
        is_settled = (settings.tol is None or state.finish_from > 0) and solver.is_settled(parameters)
    if is_settled:
        return "converged"
    return "limit" if state.finish_from and state.updates - state.finish_from >= solver.most_updates else None

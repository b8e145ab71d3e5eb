"""Searches that need only gradients, and are much faster than plain descent: for models too large for a Hessian."""

from collections.abc import Callable

import numpy as np

from perceptron_gui.core.rules.schedules import curvatures, weighted_rows
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.training.problem import Problem


def proximal_descent(problem: Problem, start: Floats, steps: int, progress: Progress) -> tuple[Floats, bool]:
    """Accelerated proximal gradient descent (FISTA, with restarts), in standardised units."""
    settings, standard, train = problem.settings, problem.standard, problem.train
    X, ones = weighted_rows(standard.apply(train.X), train.weights, settings.learns_bias)
    rate = 1 / (1.05 * problem.loss.curvature[problem.outputs > 1] * curvatures(X, ones)[1])
    sizes = np.concatenate([[np.inf], standard.deviation])  # the bias is not penalised
    with np.errstate(over="ignore", divide="ignore"):
        threshold, shrinkage = rate * settings.l1 / sizes, 1 + rate * settings.l2 / sizes**2
    V = ahead = standard.from_data_units(problem.matrix(start))
    since_restart = 0
    for done in range(steps):
        progress(done / steps)
        G = problem.matrix(problem.unpenalised(standard.to_data_units(ahead).ravel())[1])
        G = np.column_stack([G[:, 0] * settings.learns_bias, standard.scaled_slopes(G)])
        stepped = ahead - rate * G
        new = (stepped - np.clip(stepped, -threshold, threshold)) / shrinkage
        if np.abs(new - ahead).max() <= 1e-10 * rate * problem.target_unit:
            return standard.to_data_units(new).ravel(), True
        since_restart = 0 if ((ahead - new) * (new - V)).sum() > 0 else since_restart + 1
        V, ahead = new, new + since_restart / (since_restart + 3) * (new - V)
    return standard.to_data_units(V).ravel(), False


def quasi_newton(
    evaluate: Callable[[Floats], tuple[float, Floats]], V: Floats, curvature: float, steps: int, small: float
) -> tuple[Floats, float]:
    """L-BFGS from V, until a step gains less than `small`: the weights reached, and their loss.

    `evaluate` gives the loss and its gradient, and `curvature` is a first guess at the second derivative.
    """
    (loss, gradient), history = evaluate(V), list[tuple[Floats, Floats]]()
    for _ in range(steps):
        step = _quasi_newton_step(gradient, history, curvature)
        promised = float((step * gradient).sum())
        if not promised > (small if len(history) > 2 else small / 1000):
            break
        for _ in range(30):
            new_loss, new_gradient = evaluate(V - step)
            if new_loss < loss:
                break
            step = step / 2
        else:
            break
        if (step * (gradient - new_gradient)).sum() > 0:
            history = [*history[-9:], (-step, new_gradient - gradient)]
        V, loss, gradient = V - step, new_loss, new_gradient
    return V, loss


def _quasi_newton_step(gradient: Floats, history: list[tuple[Floats, Floats]], curvature: float) -> Floats:
    """The two-loop recursion, over pairs of a move and the change that it made in the gradient."""
    step, shares = gradient.copy(), []
    for move, change in reversed(history):
        shares.append((move * step).sum() / (move * change).sum())
        step -= shares[-1] * change
    step *= (history[-1][0] * history[-1][1]).sum() / (history[-1][1] ** 2).sum() if history else 1 / curvature
    for (move, change), share in zip(history, reversed(shares), strict=True):
        step += move * (share - (change * step).sum() / (move * change).sum())
    return step

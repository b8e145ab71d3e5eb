"""The lowest loss that a model can reach: exactly where a formula or Newton's method gives it, or else by a search."""

import numpy as np

from perceptron_gui.core.diagnosis.basis import Basis
from perceptron_gui.core.rules import linear
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.training import newton
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.searches import proximal_descent, quasi_newton

_SEARCH_TERMS = 2_000


def exact_optimum(basis: Basis, progress: Progress) -> Floats | None:
    """The best parameters of `basis.problem`, or None if they cannot be found for certain."""
    problem = basis.problem
    if not (problem.loss.optimum == "least squares" or newton.serves(problem)) or not basis.is_complete:
        return None
    solver, parameters = newton.Newton(problem, basis), np.zeros(problem.size)
    for done in range(50):
        progress(done / 50)
        before, (parameters, *_, rate) = parameters, solver.update(parameters)
        moved, size = (
            np.abs(problem.standard.from_data_units(problem.matrix(each))).max()
            for each in (parameters - before, parameters)
        )
        if solver.is_direct or (rate and moved / rate < 1e-7 * (1 + size)):
            return parameters
    return None  # where the weights would grow for ever, the steps do not shrink


def sparse_optimum(problem: Problem, progress: Progress) -> Floats | None:
    """The best parameters of a smooth loss with an L1 penalty, or None if a second or two does not settle them."""
    if problem.loss.optimum is None:
        return None
    steps = min(20_000, max(200, 2_000_000_000 // problem.cost))
    parameters, settled = proximal_descent(problem, np.zeros(problem.size), steps, progress)
    return parameters if settled else None


def constant_loss(problem: Problem) -> float:
    """The mean loss of a model that ignores the features. Other losses are small or large beside this."""
    train, loss = problem.train, problem.loss
    terms = linear.terms if loss.squash else loss.terms  # the constant is then the output, and not the score
    if loss.predicts_quantity:
        losses = terms(np.tile(train.means, (len(train), 1)), loss.targets_of(train.y, problem.outputs)).loss
        return float((losses * train.weights if len(train.weights) else losses).mean())
    weights = train.weights if len(train.weights) else None
    shares = np.bincount(train.y.astype(np.int64), weights, len(problem.data.names)) / len(train)
    targets = loss.targets_of(np.arange(len(shares), dtype=np.float64), problem.outputs)
    logs = np.log(np.maximum(shares, 1e-300))
    guesses = shares @ targets, (logs if problem.outputs > 1 else logs[1:] - logs[0])  # the mean; the log odds
    return min(float(shares @ terms(np.tile(guess, (len(shares), 1)), targets).loss) for guess in guesses)


def search(problem: Problem, parameters: Floats, small: float) -> float | None:
    """A mean loss that some weights really have, near the lowest: by L-BFGS, until a step gains less than `small`.

    From good `parameters` it takes a pass or two over the rows. None for too many terms, or a fixed bias.
    """
    if problem.shape[1] > _SEARCH_TERMS or problem.settings.fixed_bias:
        return None
    if problem.loss.optimum == "hinge" and problem.hinge_optimum is not None:
        return problem.loss_and_gradient(problem.hinge_optimum)[0]
    if problem.settings.l1 and not problem.loss.has_corner:
        return problem.loss_and_gradient(proximal_descent(problem, parameters, 100, silent)[0])[0]
    basis = Basis(problem)
    start = parameters if basis.problem is problem else np.zeros(problem.size)

    def evaluate(V: Floats) -> tuple[float, Floats]:
        loss, gradient = basis.problem.loss_and_gradient(start + basis.parameters(V))
        return loss, basis.gradient(gradient)

    zeros = np.zeros((problem.outputs, 1 + basis.whitening.shape[1]))
    return quasi_newton(evaluate, zeros, problem.loss.curvature[problem.outputs > 1], 100, small)[1]

"""The lowest loss that a model can reach: exactly where a formula or Newton's method gives it, or else by a search."""

import numpy as np

from perceptron_gui.core.diagnosis.basis import Basis
from perceptron_gui.core.rules.schedules import curvatures, weighted_rows
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.training.problem import Problem

_NEWTON_WEIGHTS = 2_500
_SEARCH_TERMS = 2_000


def exact_optimum(basis: Basis, progress: Progress) -> Floats | None:
    """The best parameters of `basis.problem`, or None if they cannot be found for certain."""
    problem = basis.problem
    if problem.loss.optimum is None or not basis.is_complete:
        return None
    bias, train = problem.settings.bias, problem.train
    Q = np.column_stack([np.full(len(train), float(bias)), basis.rows])
    targets = problem.loss.targets_of(problem.train.y, problem.outputs)
    penalty = np.zeros((Q.shape[1], Q.shape[1]))
    penalty[1:, 1:] = (basis.whitening.T * basis.penalty) @ basis.whitening
    penalty[0, 0] = not bias  # which holds it at 0
    if problem.loss.optimum == "least squares":
        mean, weighted = targets.mean(axis=0) * bias, Q.T * train.shares
        V = np.linalg.solve(weighted @ Q + penalty, weighted @ (targets - mean)).T
        V[:, 0] += mean
        return basis.parameters(V)
    found = (
        _newton(problem, Q, targets, train.shares, penalty, progress)
        if targets.shape[1] * Q.shape[1] <= _NEWTON_WEIGHTS
        else None
    )
    return None if found is None else basis.parameters(found)


def _newton(
    problem: Problem, Q: Floats, targets: Floats, shares: Floats, penalty: Floats, progress: Progress
) -> Floats | None:
    """For the log loss. Where the weights would grow for ever the steps do not shrink, and it returns None."""
    outputs = range(problem.outputs)

    def mean_loss(V: Floats) -> float:
        return float(problem.loss.terms(Q @ V.T, targets).loss @ shares + (V @ penalty * V).sum() / 2)

    V = np.zeros((problem.outputs, Q.shape[1]))
    for done in range(50):
        progress(done / 50)
        p, slopes, _ = problem.loss.terms(Q @ V.T, targets)
        gradient = (slopes.T * shares) @ Q + V @ penalty
        bends = [[p[:, j] * ((j == k) - p[:, k]) * shares for k in outputs] for j in outputs]
        hessian = np.block([[(Q.T * bends[j][k]) @ Q + penalty * (j == k) for k in outputs] for j in outputs])
        step = np.linalg.solve(hessian + 1e-13 * np.eye(V.size), gradient.ravel()).reshape(V.shape)
        if problem.outputs > 1:
            step -= step.mean(axis=0)  # adding the same to every class changes nothing
        if np.abs(step).max() < 1e-9 * (1 + np.abs(V).max()):
            return V - step
        loss = mean_loss(V)
        while mean_loss(V - step) > loss + 1e-14:
            step /= 2
        V = V - step
    return None


def sparse_optimum(problem: Problem, progress: Progress) -> Floats | None:
    """The best parameters of a smooth loss with an L1 penalty, or None if a second or two does not settle them."""
    if problem.loss.optimum is None:
        return None
    steps = min(20_000, max(200, 2_000_000_000 // problem.cost))
    parameters, settled = _proximal_descent(problem, np.zeros(problem.size), steps, progress)
    return parameters if settled else None


def _proximal_descent(problem: Problem, start: Floats, steps: int, progress: Progress) -> tuple[Floats, bool]:
    """Accelerated proximal gradient descent (FISTA, with restarts), in standardised units."""
    settings, standard, train = problem.settings, problem.standard, problem.train
    X, ones = weighted_rows(standard.apply(train.X), train.weights, settings.bias)
    rate = 1 / (1.05 * problem.loss.curvature[problem.outputs > 1] * curvatures(X, ones)[1])
    sizes = np.concatenate([[np.inf], standard.deviation])  # the bias is not penalised
    with np.errstate(over="ignore", divide="ignore"):
        threshold, shrinkage = rate * settings.l1 / sizes, 1 + rate * settings.l2 / sizes**2
    V = ahead = standard.from_data_units(problem.matrix(start))
    since_restart = 0
    for done in range(steps):
        progress(done / steps)
        G = problem.matrix(problem.unpenalised(standard.to_data_units(ahead).ravel())[1])
        G = np.column_stack([G[:, 0] * settings.bias, standard.scaled_slopes(G)])
        stepped = ahead - rate * G
        new = (stepped - np.clip(stepped, -threshold, threshold)) / shrinkage
        if np.abs(new - ahead).max() <= 1e-10 * rate * problem.target_unit:
            return standard.to_data_units(new).ravel(), True
        since_restart = 0 if ((ahead - new) * (new - V)).sum() > 0 else since_restart + 1
        V, ahead = new, new + since_restart / (since_restart + 3) * (new - V)
    return standard.to_data_units(V).ravel(), False


def constant_loss(problem: Problem) -> float:
    """The mean loss of a model that ignores the features. Other losses are small or large beside this."""
    train, loss = problem.train, problem.loss
    if loss.predicts_quantity:
        losses = loss.terms(np.full((len(train), 1), train.mean), train.y[:, None]).loss
        return float((losses * train.weights if len(train.weights) else losses).mean())
    weights = train.weights if len(train.weights) else None
    shares = np.bincount(train.y.astype(np.int64), weights, len(problem.data.names)) / len(train)
    targets = loss.targets_of(np.arange(len(shares), dtype=np.float64), problem.outputs)
    logs = np.log(np.maximum(shares, 1e-300))
    guesses = shares @ targets, (logs if problem.outputs > 1 else logs[1:] - logs[0])  # the mean; the log odds
    return min(float(shares @ loss.terms(np.tile(guess, (len(shares), 1)), targets).loss) for guess in guesses)


def search(problem: Problem, parameters: Floats, small: float) -> float | None:
    """A mean loss that some weights really have, near the lowest: by L-BFGS, until a step gains less than `small`.

    From good `parameters` it takes a pass or two over the rows. None if there are too many terms to try.
    """
    if problem.shape[1] > _SEARCH_TERMS:
        return None
    if problem.loss.optimum == "hinge" and problem.hinge_optimum is not None:
        return problem.loss_and_gradient(problem.hinge_optimum)[0]
    if problem.settings.l1 and not problem.loss.has_corner:
        return problem.loss_and_gradient(_proximal_descent(problem, parameters, 100, silent)[0])[0]
    basis = Basis(problem)
    start = parameters if basis.problem is problem else np.zeros(problem.size)

    def evaluate(V: Floats) -> tuple[float, Floats]:
        loss, gradient = basis.problem.loss_and_gradient(start + basis.parameters(V))
        return loss, basis.gradient(gradient)

    V = np.zeros((problem.outputs, 1 + basis.whitening.shape[1]))
    (loss, gradient), history = evaluate(V), list[tuple[Floats, Floats]]()
    for _ in range(100):
        step = _quasi_newton_step(gradient, history[-10:], problem.loss.curvature[problem.outputs > 1])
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
            history.append((-step, new_gradient - gradient))
        V, loss, gradient = V - step, new_loss, new_gradient
    return loss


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

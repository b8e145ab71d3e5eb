"""Why a run does what it does: separability and margins, the exact optimum, and the largest stable rate.

It depends on the data and the settings, not on the run. Every answer is checked against the data.
"""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.diagnosis.separability import augmented_margin, prove, widest_margin
from perceptron_gui.core.models.family import LINEAR, Objective
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules import linear
from perceptron_gui.core.rules.schedules import weighted_rows
from perceptron_gui.core.support import Floats, Ints, Progress, silent
from perceptron_gui.core.training import newton
from perceptron_gui.core.training.problem import MOST_HINGE_WORK, Problem
from perceptron_gui.core.training.solver import proximal_descent, quasi_newton
from perceptron_gui.core.training.whitening import Basis, well_scaled

# Rows x terms², a few seconds of work. Past it the window diagnoses only on request.
AUTOMATIC_WORK = 200_000_000
MOST_COPIED = 10_000_000  # numbers; more are not copied unless the user asks for it
MOST_TERMS = 3_000  # with more terms and more rows than this, diagnosis would take minutes
_SEARCH_TERMS = 2_000


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Lengths and weights are in the units trained in. None means "does not apply, or could not be shown"."""

    separable: bool | None = None
    witnesses: Ints | None = None  # row numbers that no line can separate
    margin: float | None = None
    widest: Floats | None = None  # the weights of that line, scaled so that the nearest points score -1 and +1
    augmented_margin: float | None = None
    radius: float | None = None
    has_no_optimum: bool = False  # a class is separable, so the log loss falls for ever
    optimum_model: Model | None = None
    optimum: Floats | None = None  # the same as parameters
    optimum_loss: float | None = None
    max_stable_lr: float | None = None

    @property
    def mistake_bound(self) -> float | None:
        """Novikoff's: a perceptron that starts from zero, one row at a time, makes no more updates."""
        return (self.radius / self.augmented_margin) ** 2 if self.radius and self.augmented_margin else None


def is_quick(problem: Problem) -> bool:
    if problem.family is not LINEAR:  # a kernel's rows are few, and of a network nothing can be proved
        return True
    return len(problem.train) * problem.size**2 <= AUTOMATIC_WORK and problem.train.X.size <= MOST_COPIED


def diagnose(problem: Problem, progress: Progress = silent) -> Diagnosis:
    found, settings, y = Diagnosis(), problem.settings, problem.train.y
    has_two_classes = len(problem.data.names) == 2 and y.min() < y.max()
    counts_errors = problem.objective is Objective.ERRORS
    # The proofs are about one free weight for each term, and nothing can be proved about a loss of many valleys.
    if not problem.is_convex or settings.kernel in ("poly", "rbf") or settings.fixed_bias:
        return found
    if counts_errors and not has_two_classes:
        return found
    if min(len(y), problem.shape[1]) > MOST_TERMS or (settings.l2 and problem.shape[1] > MOST_TERMS):
        return found
    basis = Basis(problem)
    if has_two_classes:
        unpenalised = Basis(problem.edited(problem.data, replace(settings, l2=0.0))) if settings.l2 else basis
        found = _separability(problem, unpenalised, progress)
    if counts_errors:
        return found
    if problem.loss.optimum == "hinge":
        return _with_soft_margin(found, problem, progress)
    if problem.loss.optimum == "least squares" and settings.optimizer == "plain" and "inverse" not in settings.schedule:
        found = replace(found, max_stable_lr=_max_stable_rate(problem))
    may_fall_for_ever = problem.loss.optimum == "log loss" and not settings.is_penalised
    if may_fall_for_ever and (found.separable or (problem.outputs > 1 and _has_separable_class(basis, progress))):
        return replace(found, has_no_optimum=True)
    best = sparse_optimum(problem, progress) if settings.l1 else exact_optimum(basis, progress)
    return found if best is None else _with_optimum(found, problem, basis.problem, best)


def _with_soft_margin(found: Diagnosis, problem: Problem, progress: Progress) -> Diagnosis:
    """With no penalty, every line that separates the classes is an optimum once its weights are large enough."""
    solved = well_scaled(problem)
    best = solved.hinge_optimum
    if best is None and solved.hinge_cost <= MOST_HINGE_WORK:
        best = solved.solve_hinge(progress)
    if best is None:
        return found
    if not problem.settings.is_penalised and (found.separable or problem.outputs > 1):
        return replace(found, optimum_loss=0.0 if found.separable else solved.score(best, solved.train).loss)
    return _with_optimum(found, problem, solved, best)


def _separability(problem: Problem, basis: Basis, progress: Progress) -> Diagnosis:
    signs = 2 * problem.train.y - 1
    separable, witnesses = prove(basis, signs, progress)
    if witnesses is not None:
        return Diagnosis(separable=False, witnesses=np.sort(problem.data.ids[problem.train.index[witnesses]]))
    if not separable:
        return Diagnosis()
    X, bias = problem.points, problem.settings.bias
    augmented, through_origin = augmented_margin(X, signs, bias, progress)
    margin, widest = widest_margin(X, signs, progress) if bias else (augmented, through_origin)
    radius = float(np.sqrt(bias + np.einsum("ij,ij->i", X, X).max()))
    return Diagnosis(separable=True, margin=margin, widest=widest, augmented_margin=augmented, radius=radius)


def _has_separable_class(basis: Basis, progress: Progress) -> bool:
    y = basis.problem.train.y
    return any(prove(basis, np.where(y == code, 1.0, -1.0), progress).separable for code in np.unique(y))


def _max_stable_rate(problem: Problem) -> float:
    """2 over the largest eigenvalue of the squared loss's Hessian."""
    l2 = problem.settings.l2
    X, ones = weighted_rows(problem.train.X, problem.train.weights, problem.settings.bias)
    if X.shape[1] > len(X) and not l2:
        hessian = (X @ X.T + np.outer(ones, ones)) / len(X)  # smaller, and with the same largest eigenvalue
    else:
        mean = ones @ X / len(X)
        of_weights = X.T @ X / len(X) + l2 * np.eye(len(mean))
        hessian = np.block([[np.full((1, 1), ones @ ones / len(X)), mean[None]], [mean[:, None], of_weights]])
    return 2 / (float(np.linalg.eigvalsh(hessian)[-1]) or 1.0) / (len(X) if problem.settings.reduction == "sum" else 1)


def _with_optimum(found: Diagnosis, problem: Problem, solved: Problem, best: Floats) -> Diagnosis:
    """`best` belongs to `solved`. In the run's own units it may be past writing down, and is then left out."""
    model, loss = solved.model(best), solved.score(best, solved.train).loss
    if not np.isfinite(model.W).all():
        return found
    with np.errstate(over="ignore", invalid="ignore"):
        own = best if solved is problem else problem.pipeline.from_data_units(model.W).ravel()
    holds = problem.score(own, problem.train).loss <= loss + 1e-6 * problem.score(0 * best, problem.train).loss
    return replace(found, optimum_model=model, optimum_loss=loss, optimum=own if holds else None)


def exact_optimum(basis: Basis, progress: Progress) -> Floats | None:
    """The best parameters of `basis.problem`, or None if they cannot be found for certain."""
    problem = basis.problem
    if not (problem.loss.optimum == "least squares" or newton.serves(problem)) or not basis.is_complete:
        return None
    solver, parameters = newton.Newton(problem, basis), np.zeros(problem.size)
    for done in range(50):
        progress(done / 50)
        before, (parameters, *_, rate) = parameters, solver.update(parameters)
        moved, size = (np.abs(problem.standardised(each)).max() for each in (parameters - before, parameters))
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

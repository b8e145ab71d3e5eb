"""Why a run does what it does: separability and margins, the exact optimum, and the largest stable rate.

It depends on the data and the settings, not on the run. Every answer is checked against the data.
"""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.diagnosis.hull import nearest
from perceptron_gui.core.features.transforms import Scaling
from perceptron_gui.core.rules.schedules import curvatures
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.training.problem import Problem

# Rows x terms², a few seconds of work. Past it the window diagnoses only on request.
AUTOMATIC_WORK = 200_000_000
_NEWTON_WEIGHTS = 2_500


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Lengths and weights are in the units trained in. None means "does not apply, or could not be shown"."""

    separable: bool | None = None
    witnesses: Ints | None = None  # row numbers that no line can separate
    margin: float | None = None
    widest: Floats | None = None  # the weights of that line, scaled so that the nearest points score -1 and +1
    augmented_margin: float | None = None
    radius: float | None = None
    optimum: Floats | None = None
    optimum_loss: float | None = None
    max_stable_lr: float | None = None
    condition: float | None = None  # the steepest curvature over the flattest

    @property
    def mistake_bound(self) -> float | None:
        """Novikoff's: a perceptron that starts from zero, one row at a time, makes no more updates."""
        return (self.radius / self.augmented_margin) ** 2 if self.radius and self.augmented_margin else None


def is_quick(problem: Problem) -> bool:
    return len(problem.train) * (problem.shape[0] * problem.shape[1]) ** 2 <= AUTOMATIC_WORK or bool(problem.kernel)


def diagnose(problem: Problem, progress: Progress = silent) -> Diagnosis:
    found = Diagnosis()
    if problem.kernel and problem.kernel.name != "linear":
        return found
    X, y = problem.kernel.rows if problem.kernel else problem.train.X, problem.train.y
    if len(problem.data.names) == 2 and y.min() < y.max():
        found = _separability(X, 2 * y - 1, problem.data.ids[problem.train.index], progress)
    if problem.is_perceptron:
        return found
    flattest, steepest = curvatures(X)
    found = replace(found, condition=steepest / flattest)
    optimum = None
    if problem.loss.optimum == "log loss" and (problem.settings.l2 or not found.separable):
        optimum = _newton(problem, progress)
    elif problem.loss.optimum == "least squares":
        optimum = _least_squares(problem)
        if problem.settings.l2:
            steepest = float(np.linalg.eigvalsh(_hessian(X, np.ones(len(X)), problem.settings.l2))[-1])
        found = replace(found, max_stable_lr=2 / steepest / (len(X) if problem.settings.reduction == "sum" else 1))
    if optimum is None:
        return found
    return replace(found, optimum=optimum.ravel(), optimum_loss=problem.score(optimum.ravel(), problem.train).loss)


def _separability(X: Floats, signs: Floats, ids: Ints, progress: Progress) -> Diagnosis:
    # Units do not change whether a line exists, so that is settled where the numbers behave best.
    standard = Scaling.fit(X)
    proof, witnesses = _augmented(standard.apply(X), signs, progress)
    if proof is None:
        return Diagnosis() if witnesses is None else Diagnosis(separable=False, witnesses=np.sort(ids[witnesses]))
    augmented, _ = _augmented(X, signs, progress)
    margin, widest = _widest(X, signs, progress)
    radius = float(np.sqrt(1 + np.einsum("ij,ij->i", X, X).max()))
    return Diagnosis(separable=True, margin=margin, widest=widest, augmented_margin=augmented, radius=radius)


def _augmented(X: Floats, signs: Floats, progress: Progress) -> tuple[float | None, list[int] | None]:
    """The margin with the bias as a weight, or else the rows that prove that there is none."""

    def lowest(v: Floats) -> tuple[int, Floats]:
        row = int((signs * (X @ v[1:] + v[0])).argmin())
        return row, signs[row] * np.concatenate([[1.0], X[row]])

    found = nearest(lowest, 1 + X.shape[1], progress)
    if found.is_origin:
        return None, found.corners
    margin = float(found.point @ lowest(found.point)[1] / np.linalg.norm(found.point))
    return (margin if margin > 0 else None), None


def _widest(X: Floats, signs: Floats, progress: Progress) -> tuple[float | None, Floats | None]:
    """Half the distance between the two classes' hulls, and the line midway."""
    centre = X.mean(axis=0)
    above, below = X[signs > 0] - centre, X[signs < 0] - centre

    def lowest(v: Floats) -> tuple[tuple[int, int], Floats]:
        pair = int((above @ v).argmin()), int((below @ v).argmax())
        return pair, above[pair[0]] - below[pair[1]]

    w = nearest(lowest, X.shape[1], progress).point
    high, low = float((above @ w).min()), float((below @ w).max())
    if not high > low:
        return None, None
    line = np.concatenate([[-(high + low) / 2 - w @ centre], w]) * 2 / (high - low)
    return (high - low) / 2 / float(np.linalg.norm(w)), line[None]


def _targets(problem: Problem) -> Floats:
    return problem.loss.targets_of(problem.train.y, problem.outputs)


def _least_squares(problem: Problem) -> Floats:
    standard, l2 = problem.standard, problem.settings.l2
    Z = standard.apply(problem.train.X)
    targets = _targets(problem)
    mean = targets.mean(axis=0)
    targets = targets - mean
    if l2:
        Z = np.vstack([Z, np.diag(np.sqrt(len(Z) * l2) / standard.deviation)])
        targets = np.vstack([targets, np.zeros((Z.shape[1], problem.outputs))])
    return standard.to_data_units(np.column_stack([mean, np.linalg.lstsq(Z, targets)[0].T]))


def _hessian(X: Floats, row_weights: Floats, l2: Floats | float) -> Floats:
    weighted = X.T * row_weights
    edge = weighted.sum(axis=1)
    hessian: Floats = np.block([[np.full((1, 1), row_weights.sum()), edge[None]], [edge[:, None], weighted @ X]]) / len(
        X
    )
    hessian[1:, 1:] += np.eye(X.shape[1]) * l2
    return hessian


def _newton(problem: Problem, progress: Progress) -> Floats | None:
    """The optimum of the log loss, or None where the weights would grow for ever."""
    standard, outputs = problem.standard, problem.outputs
    if outputs * problem.shape[1] > _NEWTON_WEIGHTS:
        return None
    Z, targets = standard.apply(problem.train.X), _targets(problem)
    l2 = problem.settings.l2 / standard.deviation**2

    def evaluate(W: Floats) -> tuple[float, Floats]:
        scores = Z @ W[:, 1:].T + W[:, 0]
        total = np.logaddexp(0, scores) if outputs == 1 else np.logaddexp.reduce(scores, axis=1, keepdims=True)
        loss = (total[:, 0] - (scores * targets).sum(axis=1)).mean() + (l2 * W[:, 1:] ** 2).sum() / 2
        return float(loss), np.exp(scores - total)

    W = np.zeros(problem.shape)
    loss, p = evaluate(W)
    for done in range(50):
        progress(done / 50)
        errors = (p - targets) / len(Z)
        gradient = np.column_stack([errors.sum(axis=0), errors.T @ Z + l2 * W[:, 1:]])
        each = range(outputs)
        hessian = np.block([[_hessian(Z, p[:, j] * ((j == k) - p[:, k]), l2 * (j == k)) for k in each] for j in each])
        step, _, rank, _ = np.linalg.lstsq(hessian, gradient.ravel(), rcond=1e-13)
        if not done:
            full_rank = rank
        if rank < full_rank:  # some direction has gone flat: the rows along it are separated
            return None
        step = step.reshape(W.shape)
        if np.abs(step).max() < 1e-9 * (1 + np.abs(W).max()):
            return standard.to_data_units(W - step)
        while (trial := evaluate(W - step))[0] > loss + 1e-14:
            step /= 2
        W, (loss, p) = W - step, trial
    return None

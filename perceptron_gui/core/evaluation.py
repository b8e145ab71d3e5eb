"""How well weights do on rows: their mistakes, the baseline, precision and recall, and the ROC curve with its area."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import ROUNDING, Floats, Ints, Progress, silent
from perceptron_gui.core.support.arrays import pieces
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.rows import Rows
from perceptron_gui.core.training.state import Fit, Score

_STEPS = 300  # the most that each class adds to a drawn curve


@dataclass(frozen=True, eq=False)
class Ranking:
    """The scores of each of two classes, sorted. Once it is made, a threshold's errors cost only a binary search."""

    negatives: Floats
    positives: Floats
    auc: float | None  # None unless both classes have rows

    @staticmethod
    def of(scores: Floats, y: Floats) -> "Ranking":
        order = np.argsort(scores)
        scores, y = _with_exact_ties(scores[order]), y[order]
        negatives, positives = scores[y == 0], scores[y == 1]
        # The area is the share of pairs in which the positive row scores higher. A tie counts as half.
        beaten = np.searchsorted(negatives, positives, "left").sum()
        beaten_or_tied = np.searchsorted(negatives, positives, "right").sum()
        pairs = len(negatives) * len(positives)
        return Ranking(negatives, positives, float((beaten + beaten_or_tied) / 2 / pairs) if pairs else None)

    def confusion(self, model: Model) -> Ints:
        """[actual class, predicted class], at the model's threshold."""
        both = self.negatives, self.positives
        below = [np.searchsorted(each, model.cut, "left" if model.later_wins else "right") for each in both]
        return np.array([[amount, len(each) - amount] for amount, each in zip(below, both, strict=True)])

    @cached_property
    def cuts(self) -> Floats:
        """The rising scores at which the curve has its points. At each, the rows that score higher are positive."""
        some = [each[:: -1 - len(each) // _STEPS] for each in (self.negatives, self.positives)]
        return np.unique(np.concatenate([[-np.inf], *some]))

    @cached_property
    def curve(self) -> Floats:
        """(cuts, 2): the false and the true positive rate, from (1, 1) down to (0, 0). Both classes must have rows."""
        both = self.negatives, self.positives
        return np.column_stack([1 - np.searchsorted(each, self.cuts, "right") / len(each) for each in both])

    def gap_nearest(self, place: Floats) -> tuple[float, float]:
        """Two neighbouring scores. A cut anywhere between them gives the point of the curve nearest to `place`."""
        low = float(self.cuts[((self.curve - place) ** 2).sum(axis=1).argmin()])
        higher = [each[np.searchsorted(each, low, "right") :][:1] for each in (self.negatives, self.positives)]
        return low, float(np.concatenate(higher).min(initial=np.inf))


def _with_exact_ties(scores: Floats) -> Floats:
    """Sorted scores, made equal where only rounding parts them: a matrix product can round equal rows differently."""
    if len(scores) < 2:
        return scores
    sizes = np.abs(scores)
    is_new = np.append(True, np.diff(scores) > ROUNDING * np.maximum(sizes[1:], np.median(sizes)))
    return np.asarray(scores[is_new][np.cumsum(is_new) - 1])


def scores_of(problem: Problem, model: Model, rows: Rows, progress: Progress = silent) -> Floats:
    """Those that predictions get. It passes over the rows, so do not call it on the GUI thread."""
    scores, is_every_row = np.empty(len(rows)), len(rows) == len(problem.X)
    for part in pieces(len(rows), problem.X.shape[1]):
        progress(part.start / len(rows))
        scores[part] = model.scores(problem.X[part if is_every_row else rows.index[part]])[:, 0]
    return scores


def rank(problem: Problem, model: Model, rows: Rows, progress: Progress = silent) -> Ranking:
    return Ranking.of(scores_of(problem, model, rows, progress), rows.y)


def rivals(problem: Problem, parameters: Floats, rows: Rows) -> Ints:
    """Each row's predicted class, or -1 where that is its own. Every model predicts as the perceptron does."""
    return problem.rivals(parameters, rows, 1 if problem.tie > 0 else -1)


def assess(problem: Problem, parameters: Floats, rows: Rows) -> tuple[Fit | None, Ints]:
    """The fit, unless its loss is not finite; and the misclassified rows, as indices into the data."""
    score, none = problem.score(parameters, rows), np.empty(0, np.int64)
    if not (math.isfinite(score.loss) and math.isfinite(score.r2 or 0)):
        return None, none
    if problem.data.classes is None:
        return Fit(score, None), none
    beaten_by = rivals(problem, parameters, rows)
    wrong, classes = np.flatnonzero(beaten_by >= 0), len(problem.data.classes)
    pairs = rows.y[wrong].astype(np.int64) * classes + beaten_by[wrong]
    confusion = np.bincount(pairs, minlength=classes * classes).reshape(classes, classes)
    confusion += np.diag(np.pad(rows.counts, (0, classes - len(rows.counts))) - confusion.sum(axis=1))
    return Fit(score, confusion), rows.index[wrong]


def commonest(problem: Problem) -> int:
    """The class that the baseline always answers."""
    return int(problem.train.counts.argmax())


def baseline(problem: Problem, rows: Rows) -> float | None:
    """The accuracy of the training rows' commonest class, or the R² of their mean. None where R² is undefined."""
    if problem.data.classes is not None:
        answer = commonest(problem)
        return 1 - float(rows.error(len(rows) - rows.counts[answer : answer + 1].sum()))
    if not rows.variances.all():
        return None
    return 0.0 - float(((rows.means - problem.train.means) ** 2 / rows.variances).mean())


def precision_and_recall(confusion: Ints) -> tuple[float | None, float | None]:
    """Of the positive class; None for 0 / 0. With more classes, the mean over those that occur or are predicted."""
    right, predicted, actual = confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1)

    def share(among: Ints) -> float | None:
        if len(confusion) == 2:
            return float(right[1] / among[1]) if among[1] else None
        return float((right / np.maximum(among, 1))[predicted + actual > 0].mean())

    return share(predicted), share(actual)


def at_threshold(fit: Fit, ranking: Ranking, model: Model) -> Fit:
    """The fit with the ranking's area and, if the model has a threshold, with the errors that it makes there."""
    score = replace(fit.score, auc=ranking.auc)
    if model.threshold is None:
        return Fit(score, fit.confusion)
    confusion = ranking.confusion(model)
    rows = int(confusion.sum()) + score.unseen
    return Fit(replace(score, rows=rows, wrong=rows - int(confusion.trace())), confusion)


def full_score(problem: Problem, parameters: Floats, model: Model, rows: Rows, score: Score) -> Callable[[], Score]:
    """A function that gives `score` with every other measure that applies. `model` is that of the parameters.

    Ranking the rows can take longer than training did, so it waits until it is wanted.
    """
    score = replace(score, baseline=baseline(problem, rows))
    if len(problem.data.names) == 2:
        return partial(_with_ranking, score, scores_of(problem, model, rows), rows.y, model)
    fit = assess(problem, parameters, rows)[0] if problem.data.classes else None
    return partial(_with_precision, score, fit.confusion if fit else None)


def _with_ranking(score: Score, scores: Floats, y: Floats, model: Model) -> Score:
    ranking = Ranking.of(scores, y)
    fit = at_threshold(Fit(score, ranking.confusion(model)), ranking, model)
    return _with_precision(fit.score, fit.confusion)


def _with_precision(score: Score, confusion: Ints | None) -> Score:
    precision, recall = (None, None) if confusion is None else precision_and_recall(confusion)
    return replace(score, precision=precision, recall=recall)

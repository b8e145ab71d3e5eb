"""How well scores put the positive class first: the ROC curve, its area, and any threshold's errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import ROUNDING, Floats, Ints, pieces
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.rows import Rows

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

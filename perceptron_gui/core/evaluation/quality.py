"""What is reported beside the loss: the baseline, precision and recall, and the area under the ROC curve."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from perceptron_gui.core.evaluation.metrics import assess
from perceptron_gui.core.evaluation.ranking import Ranking, scores_of
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.rows import Rows
from perceptron_gui.core.training.state import Fit, Score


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

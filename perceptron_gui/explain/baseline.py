"""Cautions about a model: it is worse than the baseline, with what may mend that, or is asked far from its data."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.diagnosis.trials import try_settings
from perceptron_gui.core.evaluation import baseline
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Progress, count, number, percent, quoted, silent
from perceptron_gui.core.support.text import r_squared
from perceptron_gui.core.training import kept_weights
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State

_FAR = 0.5  # of the width of a feature's training range, beyond either end


class Remedy(NamedTuple):
    button: str  # its words in the window
    name: str  # in a sentence
    changes: Mapping[str, object]


def shortfall(problem: Problem, train: Score | None, test: Score | None) -> str:
    """A sentence if the model cannot reach the target, or is worse than the baseline. Any test rows are the judge."""
    if problem.loss.squash and problem.loss.predicts_quantity:
        low, high = problem.loss.squash.output(np.array([-np.inf, np.inf]))
        if problem.train.y.min() < low or problem.train.y.max() > high:
            name = problem.settings.output_activation
            return f"A {name} output stays between {number(low)} and {number(high)}, but the target does not."
    score, rows = (test, problem.test) if problem.test else (train, problem.train)
    least = baseline(problem, rows)
    if score is None or least is None:
        return ""
    start = "It is worse than the baseline" + (" on the test rows" if problem.test else "")
    if score.accuracy is not None and score.accuracy < least and percent(score.accuracy) != percent(least):
        return f"{start}: {percent(score.accuracy)} right against {percent(least)}."
    if score.r2 is not None and score.r2 < least - 0.001 * max(1, abs(least)):
        return f"{start}: R² = {r_squared(score.r2)} against {r_squared(least)}."
    return ""


def remedies(problem: Problem, state: State, progress: Progress = silent) -> list[Remedy]:
    """The changes that beat the baseline when they are tried. It trains, so do not call it on the GUI thread."""
    settings, candidates = problem.settings, []
    if not settings.epochs:
        return []
    if problem.data.classes is not None and settings.model != "logistic" and problem.family.is_convex:
        changes = {"model": "logistic", "method": None, "lr": None}
        words = "logistic regression with its default method and rate (--model logistic)"
        candidates.append(Remedy("Use logistic", words, changes))
    if settings.uses("keep") and kept_weights.kind(problem, state) == "last":
        candidates.append(Remedy("Keep the average", "the averaged perceptron (--keep average)", {"keep": "average"}))
    return [remedy for remedy in candidates if _beats_baseline(problem, state, remedy, progress)]


def _beats_baseline(problem: Problem, state: State, remedy: Remedy, progress: Progress) -> bool:
    trial = try_settings(problem, state, remedy.changes, progress)
    accuracy = (trial.test or trial.train).accuracy if trial else None
    return accuracy is not None and accuracy > (baseline(problem, problem.test or problem.train) or 0)


def extrapolation(model: Model, X: Floats) -> str:
    """A sentence if some row is far outside the training range, and otherwise "".

    A line goes on as its equation says. Out there a network levels off, a kernel fades and a polynomial shoots away.
    """
    is_picture = model.origin and model.origin.image_shape
    if model.straight or not model.settings.degree or model.ranges is None or is_picture:
        return ""
    low, high = model.ranges().T
    reach = np.where(high > low, _FAR * (high - low), np.inf)
    is_far = (low - reach > X) | (high + reach < X)
    if not is_far.any():
        return ""
    row, feature = np.unravel_index(is_far.argmax(), is_far.shape)
    column = model.encoding.input_of(int(feature))
    assert column
    value, first, last = (column.text(float(each)) for each in (X[row, feature], low[feature], high[feature]))
    cause = f"{quoted(column.name)} is {value}, but training saw only {first} to {last}"
    if len(X) == 1:
        return f"This is far outside the training range, so the prediction is a guess: {cause}."
    rows = count(int(is_far.any(axis=1).sum()), "row")
    return f"Far outside the training range, where a prediction is a guess: {rows}. In row {row + 1:,}, {cause}."

"""The contents of the Results panel: scores, the weights' effects, residuals and predictions."""

import math

import numpy as np

from perceptron_gui.core.evaluation.metrics import rivals
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Bools, Floats, Ints
from perceptron_gui.core.support.text import number, percent, quoted, r_squared
from perceptron_gui.session.frame import Frame

_MOST_BARS = 15


def scores(frame: Frame) -> list[list[str]]:
    """A header and a row for each measure. The baseline is fitted on the training rows alone, like the model."""
    problem = frame.problem
    parts = [(fit, rows) for fit, rows in ((frame.train, problem.train), (frame.test, problem.test)) if fit and rows]
    estimate_sign = " ≈" if frame.estimated else ""
    table = [
        ["", *(name + estimate_sign for name in ["train", "test"][: len(parts)])],
        ["rows", *(f"{fit.score.rows:,}" for fit, _ in parts)],
    ]
    if frame.data.classes is not None:
        commonest = int(problem.train.counts.argmax())
        table.append(["accuracy", *(percent(fit.score.accuracy or 0) for fit, _ in parts)])
        table.append(
            ["baseline", *(percent(rows.counts[commonest : commonest + 1].sum() / len(rows)) for _, rows in parts)]
        )
    else:
        table.append(["R²", *("–" if fit.score.r2 is None else r_squared(fit.score.r2) for fit, _ in parts)])
        table.append(["RMSE", *(number(fit.score.rmse or 0) for fit, _ in parts)])
        errors = (math.sqrt(rows.variance + (rows.mean - problem.train.mean) ** 2) for _, rows in parts)
        table.append(["baseline RMSE", *map(number, errors)])
    return [*table, ["loss", *(number(fit.score.loss) for fit, _ in parts)]]


def baseline_note(frame: Frame) -> str:
    data = frame.data
    answer = quoted(data.names[frame.problem.train.counts.argmax()]) if data.classes else "the training mean"
    note = f"The baseline always answers {answer}."
    if frame.estimated:
        note = f"From a sample of the rows, until the run stops. {note}"
    if not frame.test:
        note += " Set a test share to score unseen rows."
    return note


def precision_and_recall(names: tuple[str, ...], confusion: Ints) -> list[list[str]]:
    def share(right: int, among: int) -> str:
        return percent(right / among) if among else "–"

    counts = zip(names, confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1), strict=True)
    lines = [[name, share(right, predicted), share(right, actual)] for name, right, predicted, actual in counts]
    return [["", "precision", "recall"], *lines]


def cell_rows(frame: Frame, test: bool, actual: int, predicted: int) -> Ints:
    """The points counted in one cell of the confusion matrix, as indices into the data."""

    rows = frame.problem.test if test and frame.problem.test else frame.problem.train
    beaten_by = rivals(frame.problem, frame.kept, rows)
    return np.asarray(rows.index[(rows.y == actual) & (beaten_by == (-1 if predicted == actual else predicted))])


def effects(frame: Frame, output: int) -> Floats:
    """Each weight times the standard deviation of its input, which makes inputs in different units comparable."""
    assert frame.model is not None
    terms = frame.model.inputs(frame.data.X[frame.sample[:: 1 + len(frame.sample) // 500]])
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.nan_to_num(frame.model.W[output, 1:] * terms.std(axis=0)))


def bars(frame: Frame, output: int) -> tuple[list[tuple[str, float, float]], str]:
    """The name, weight and effect of the inputs with the largest effects, and a note to show below them."""
    model = frame.model
    assert model is not None
    weights, lengths = model.W[output, 1:], effects(frame, output)
    shown = np.sort(np.argsort(-np.abs(lengths), kind="stable")[:_MOST_BARS])
    note = "A bar is the weight times the feature's deviation, so that lengths compare."
    if len(weights) > _MOST_BARS:
        note += f" These are the longest {_MOST_BARS} of {len(weights):,}."
    return [(model.terms[at], float(weights[at]), float(lengths[at])) for at in shown], note


def residuals(frame: Frame) -> tuple[Floats, Bools]:
    """An (n, 2) array of predictions and residuals, and an (n,) mask of the test rows."""
    predicted = frame.scores[:, 0]
    held = np.isin(frame.data.ids[frame.sample], frame.problem.split.held_out)
    return np.column_stack([predicted, frame.data.values[frame.sample] - predicted]), held


def prediction(model: Model, x: Floats) -> str:
    """A sentence that gives the model's answer for one point."""
    scores = model.scores(x[None])
    if not np.isfinite(scores).all():
        return "That point is too far out to score."
    if model.classes is None:
        return f"{model.target} = {number(scores[0, 0], 6)}"
    code = int(model.decide(scores)[0])
    text = f"Predicted {quoted(model.classes[code])}, with a score of {number(scores.max())}"
    if model.has_probabilities:
        text += f" and a probability of {percent(model.probabilities(scores)[0, code])}"
    return text + "."

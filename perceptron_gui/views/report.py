"""The contents of the Results panel: scores, the weights' effects, residuals and predictions."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.evaluation import at_threshold, baseline, commonest, rivals
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints, count, number, percent, quoted, shorten
from perceptron_gui.core.support.text import r_squared
from perceptron_gui.core.training.state import Fit
from perceptron_gui.explain.baseline import extrapolation, shortfall
from perceptron_gui.explain.summary import threshold_text
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import roc, styles
from perceptron_gui.views.layers import Axis, Chart, Layer, Lines, Marks, drawn

_MOST_BARS = 15


class Results(NamedTuple):
    """How the weights on screen do, at the user's threshold."""

    fits: dict[str, Fit]  # "train" and, if rows are held out, "test"
    estimated: bool  # the errors come from a sample of the rows
    rankings: roc.Rankings | None  # for two classes

    @staticmethod
    def of(frame: Frame, model: Model, rankings: roc.Rankings | None) -> "Results":
        fits = {name: fit for name, fit in (("train", frame.train), ("test", frame.test)) if fit}
        if rankings is None:
            return Results(fits, frame.estimated, None)
        fits = {name: at_threshold(fit, rankings.parts[name], model) for name, fit in fits.items()}
        return Results(fits, frame.estimated or (rankings.estimated and model.threshold is not None), rankings)


def scores(frame: Frame, results: Results) -> list[list[str]]:
    """A header and a row for each measure. The baseline is fitted on the training rows alone, like the model."""
    problem, found = frame.problem, [fit.score for fit in results.fits.values()]
    parts = [rows for rows in (problem.train, problem.test) if rows][: len(found)]
    table = [["", *(name + (" ≈" if results.estimated else "") for name in results.fits)]]
    table.append(["rows", *(f"{score.rows:,}" for score in found)])
    if frame.data.classes is not None:
        table.append(["accuracy", *(percent(score.accuracy or 0) if score.rows else "–" for score in found)])
        table.append(["baseline", *(percent(baseline(problem, rows) or 0) for rows in parts)])
    else:
        table.append(["R²", *("–" if score.r2 is None else r_squared(score.r2) for score in found)])
        table.append(["RMSE", *(number(score.rmse or 0, 6) for score in found)])
        errors = (math.sqrt(rows.variance + ((rows.means - problem.train.means) ** 2).mean()) for rows in parts)
        table.append(["baseline RMSE", *map(number, errors)])
    if any(score.unseen for score in found):
        name = "unseen, left out" if frame.data.classes is None else "unseen, so wrong"
        table.append([name, *(f"{score.unseen:,}" for score in found)])
    if results.rankings:
        table.append(["AUC ≈" if results.rankings.estimated else "AUC", *(roc.area(score.auc) for score in found)])
    if problem.settings.is_penalised:
        table.append(["unpenalised loss", *(number(score.data_loss or 0, 6) for score in found)])
    return [*table, ["loss", *(number(score.loss, 6) for score in found)]]


def baseline_note(frame: Frame) -> str:
    data = frame.data
    answer = quoted(data.names[commonest(frame.problem)]) if data.classes else "the training mean"
    note = f"The baseline always answers {answer}."
    if frame.estimated:
        note = f"From a sample of the rows, until the run stops. {note}"
    if not frame.test:
        note += " Set a test share to score unseen rows."
    return note


def warning(frame: Frame, results: Results) -> str:
    """Says so if the model is worse than the baseline, but not while it trains or on the word of a sample."""
    found = {name: fit.score for name, fit in results.fits.items()}
    return "" if results.estimated or frame.playing else shortfall(frame.problem, found.get("train"), found.get("test"))


def at_chosen_threshold(frame: Frame, model: Model, rankings: roc.Rankings) -> str:
    """For the status line: the training rows' errors at the model's threshold, once every row has been counted."""
    results, threshold = Results.of(frame, model, rankings), threshold_text(model.threshold_in_use)
    if results.estimated:
        return f"Results and predictions use a threshold of {threshold}."
    score = results.fits["train"].score
    points = count(score.rows, "training point" if frame.test else "point")
    errors = f"Your threshold of {threshold} misclassifies {score.wrong:,} of {points}."
    return f"{errors} {warning(frame, results)}".strip()


def precision_and_recall(names: tuple[str, ...], confusion: Ints) -> list[list[str]]:
    def share(right: int, among: int) -> str:
        return percent(right / among) if among else "–"

    counts = zip(names, confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1), strict=True)
    lines = [[name, share(right, predicted), share(right, actual)] for name, right, predicted, actual in counts]
    return [["", "precision", "recall"], *lines]


def cell_rows(frame: Frame, model: Model, test: bool, actual: int, predicted: int) -> Ints:
    """The points counted in one cell of the confusion matrix, as indices into the data."""
    rows = frame.problem.test if test and frame.problem.test else frame.problem.train
    if model.threshold is not None:
        index = rows.index[rows.y == actual]
        return np.asarray(index[model.decide(model.scores(frame.problem.X[index])) == predicted])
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


def named_weights(frame: Frame) -> tuple[list[str], Floats]:
    """Each output's bias and weights in the data's units. With a poly or rbf kernel, the biases and each α above 0."""
    problem, model = frame.problem, frame.model
    assert model is not None
    names = ["bias", *(f"w[{term}]" for term in (model.terms if model.weighs_terms else ()))]
    first = int(not problem.settings.bias)
    values, names = model.W[:, first : len(names)].ravel(), names[first:]
    if model.outputs > 1:
        names = [f"{name} of {label}" for label in frame.data.output_names for name in names]
    if not model.weighs_terms:
        alpha = problem.alpha(frame.kept)
        names += [f"α of point {point}" for point in frame.data.ids[problem.train.index[alpha > 0]]]
        values = np.append(values, alpha[alpha > 0])
    return names, values


def residuals(frame: Frame, title: str = "predicted") -> Chart:
    """Each row's residual against its prediction."""
    predicted, held = frame.scores[:, 0], frame.sample_is_test
    places = np.column_stack([predicted, frame.data.values[frame.sample] - predicted])
    rect = Rect.around(predicted, np.append(places[:, 1], 0))
    layers: list[Layer] = [
        Marks(places[~held], styles.TRAIN_RESIDUAL, name="train", z=1),
        Marks(places[held], styles.TEST_RESIDUAL, name="test", z=1),
        Lines([np.array([[rect.left, 0], [rect.right, 0]])], styles.ZERO_LINE, name="no error", listed=False),
    ]
    which = f" of {shorten(frame.data.target)}" if frame.data.more_targets else ""
    return Chart(rect, Axis(title), Axis(f"residual{which}"), drawn(layers))


def prediction(model: Model, x: Floats) -> str:
    """The model's answer for one point, and a caution if the point is far from the training rows."""
    return f"{_answer(model, x)}\n{extrapolation(model, x[None])}".strip()


def _answer(model: Model, x: Floats) -> str:
    scores = model.scores(x[None])
    if not np.isfinite(scores).all():
        return "That point is too far out to score."
    if model.classes is None:
        return ", ".join(f"{name} = {number(value, 6)}" for name, value in zip(model.targets, scores[0], strict=True))
    code = int(model.decide(scores)[0])
    text = f"Predicted {quoted(model.classes[code])}, with a score of {number(scores.max())}"
    if model.has_probabilities:
        text += f" and a probability of {percent(model.probabilities(scores)[0, code])}"
    return text + ("." if model.threshold is None else f", at a threshold of {threshold_text(model.threshold)}.")

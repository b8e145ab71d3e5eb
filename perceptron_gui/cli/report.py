"""What `train` prints."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.api.results import Result
from perceptron_gui.cli.common import as_read, print_fields, print_json
from perceptron_gui.core.diagnosis.findings import Diagnosis
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules import LOSSES
from perceptron_gui.core.support import Floats, count, listing, number, percent
from perceptron_gui.core.support.text import number_below, r_squared
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State
from perceptron_gui.explain.advice import advise
from perceptron_gui.explain.baseline import remedies, shortfall
from perceptron_gui.explain.equation import as_latex, equation, labelled
from perceptron_gui.explain.network_advice import symptoms
from perceptron_gui.explain.summary import threshold_rule
from perceptron_gui.files.weights import stored
from perceptron_gui.views.roc import area

_NEXT_LINE = "\n" + " " * 11  # under the text of a labelled line


def print_report(
    asked: Namespace, problem: Problem, state: State, result: Result, found: Diagnosis | None, samples: Floats | None
) -> None:
    sentences = result.message, _remedy(problem, state, result), _advice(problem, state, found, samples)
    message = " ".join(filter(None, sentences))
    model = _checked_on_every_row(problem, state) if result.train else None
    formatted = as_latex(model) if asked.latex and model else None
    if asked.json:
        content = _report(problem, result, model, message) | ({"latex": formatted} if asked.latex else {})
        print_json(content | ({"diagnosis": _diagnosis(problem, found)} if found else {}))
    else:
        print(message)
        print_fields(_summary(problem, model, result, found) | ({"LaTeX": formatted} if formatted else {}))


def _advice(problem: Problem, state: State, found: Diagnosis | None, samples: Floats | None) -> str:
    """Fixes are tried only with --diagnose. A network's symptoms cost one pass over the rows, and are always named."""
    if found:
        return advise(problem, state, found, samples=samples, with_bound=True).text
    return " ".join(symptom.text for symptom in symptoms(problem, state, samples))


def _remedy(problem: Problem, state: State, result: Result) -> str:
    """What does better, for a finished run that is worse than the baseline at the usual threshold."""
    if not state.outcome or result.threshold is not None or not shortfall(problem, result.train, result.test):
        return ""
    names = [remedy.name for remedy in remedies(problem, state)]
    return f"In a trial, {' and '.join(names)} beat the baseline." if names else ""


def report_of(problem: Problem, state: State, threshold: float | None) -> dict[str, Any]:
    """What --json prints for this run alone."""
    result = Result(problem, state, None, threshold)
    return _report(problem, result, _checked_on_every_row(problem, state) if result.train else None, result.message)


def _checked_on_every_row(problem: Problem, state: State) -> Model:
    """The model, with the rows nearest to a change of class among those that its equation must get right."""
    model, X = problem.model(kept(problem, state)), problem.X
    if model.classes is None or model.samples is None or not model.weighs_terms:
        return model
    scores = np.sort(model.scores(X), axis=1)
    lead = scores[:, -1] - scores[:, -2] if model.outputs > 1 else np.abs(scores[:, 0])
    return replace(model, samples=np.vstack([model.samples, X[np.argsort(lead)[:1000]]]))


def _score(score: Score | None, classes: int) -> dict[str, Any] | None:
    if score is None:
        return None
    names = ["accuracy", "baseline", "precision", "recall"] if classes else ["r2", "baseline"]
    names += [*(["auc"] if classes == 2 else []), *(["unseen"] if score.unseen else [])]
    return {name: getattr(score, name) for name in ("rows", "loss", "data_loss", *names)}


def _score_text(score: Score, classes: int) -> str:
    """A line and, for classes, a second one below it."""
    text = f"{count(score.rows, 'row')}, loss {number(score.loss, 6)}"
    if score.accuracy is None:
        baseline = r_squared(score.baseline or 0)
        return text if score.r2 is None else f"{text}, R² {r_squared(score.r2)} (baseline {baseline})"
    mean = "mean " if classes > 2 else ""
    shares = {"precision": score.precision, "recall": score.recall}
    more = [f"{mean}{name} {percent(share)}" for name, share in shares.items() if share is not None]
    more += [] if score.auc is None else [f"AUC {area(score.auc)}"]
    text += f", accuracy {percent(score.accuracy)} (baseline {percent(score.baseline or 0)})"
    return text + _NEXT_LINE + ", ".join(more) if more else text


def _report(problem: Problem, result: Result, model: Model | None, message: str) -> dict[str, Any]:
    """The object that --json prints."""
    return {
        "outcome": result.outcome,
        "message": message,
        "epochs": result.epochs,
        "updates": result.updates,
        **as_read(problem.data),
        "bias": np.asarray(result.bias).tolist(),
        "weights": np.asarray(result.weights).tolist(),
        **({"layers": model and stored.weights_content(model)["layers"]} if problem.network else {}),
        **({"alpha": np.asarray(result.alpha).tolist()} if problem.kernel else {}),
        **({"centred": stored.weights_content(model)["centred"]} if model and model.centred else {}),
        **({} if result.threshold is None else {"threshold": result.threshold}),
        "train": _score(result.train, len(problem.data.names)),
        "test": _score(result.test, len(problem.data.names)),
        "settings": problem.settings.to_dict(only_used=True),
    }


def _diagnosis(problem: Problem, found: Diagnosis) -> dict[str, Any]:
    """The "diagnosis" part of the JSON, with only the keys that apply to this model and data."""
    content: dict[str, Any] = {}
    if not problem.is_convex or problem.settings.fixed_bias:
        return content
    if len(problem.data.names) == 2:
        content["separable"] = found.separable
    if found.witnesses is not None:
        content["witness_rows"] = found.witnesses.tolist()
    if found.separable:
        content |= {name: getattr(found, name) for name in ("margin", "augmented_margin", "radius", "mistake_bound")}
        content["units"] = problem.settings.units if problem.settings.scale else "data"
    if problem.objective is Objective.LOSS:
        content["optimum"] = None
    if found.optimum_model:
        content["optimum"] = stored.weights_content(found.optimum_model) | {"loss": found.optimum_loss}
    if found.max_stable_lr:
        content["max_stable_lr"] = found.max_stable_lr
    return content


def _summary(problem: Problem, model: Model | None, result: Result, found: Diagnosis | None) -> dict[str, str]:
    """The labelled lines that are printed without --json."""
    data, settings = problem.data, problem.settings
    rate = number(problem.schedule.first) + (" (auto)" if settings.lr is None and settings.uses("lr") else "")
    scaled = f"features {settings.units} for training" if settings.scale else "features not scaled"
    optimizer = f" with {settings.optimizer}" if settings.uses("optimizer") and settings.optimizer != "plain" else ""
    rows = count(len(data) - data.test_rows, "row")
    name = settings.model if settings.loss is LOSSES[settings.model] else settings.loss.label.lower()
    lines = {
        "Data": f"{rows}; {listing(data.targets)} from {listing(data.inputs.names)}",
        "Model": f"{name} by {settings.method}{optimizer}, rate {rate}, {scaled}",
    }
    if len(data.names) == 2:
        low, high = ("0", "1") if settings.output_activation == "sigmoid" else ("−1", "+1")
        lines["Classes"] = f"{data.names[0]} ({low}) and {data.names[1]} ({high})"
    if model:
        heading, each = labelled(model, data.output_names, 12)
        lines[heading] = _NEXT_LINE.join(each)
        if result.threshold is not None:
            lines["Threshold"] = threshold_rule(model.with_threshold(result.threshold))
    for name, score in (("Train", result.train), ("Test", result.test)):
        if score:
            lines[name] = _score_text(score, len(data.names))
    if found and found.optimum_model and problem.outputs == 1:
        lines["Optimum"] = equation(found.optimum_model, 6, 12)
    if found and found.margin:
        units = "in standardised units" if settings.scale else "in the data's units"
        lines["Margin"] = f"{number(found.margin, 3)} {units}, from the widest line to its nearest point"
    if found and found.max_stable_lr:
        lines["Stable"] = f"BGD below a rate of {number_below(found.max_stable_lr)}"
    return lines

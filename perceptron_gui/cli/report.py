"""What `train` prints."""

from typing import Any

from perceptron_gui.api.results import Result
from perceptron_gui.cli.common import as_read, print_fields, print_json
from perceptron_gui.core.diagnosis.findings import Diagnosis
from perceptron_gui.core.support.text import count, listing, number, percent
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State
from perceptron_gui.explain.advice import advise
from perceptron_gui.explain.equation import as_latex, equation, formula
from perceptron_gui.files.weights import stored


def print_report(problem: Problem, state: State, found: Diagnosis | None, *, as_json: bool, latex: bool) -> None:
    result = Result(problem, state, None)
    message = f"{result.message} {advise(problem, state, result.train, found).text if found else ''}".strip()
    formatted = as_latex(problem.model(kept(problem, state))) if latex and result.train else None
    if as_json:
        print_json(
            _report(problem, result, message)
            | ({"latex": formatted} if latex else {})
            | ({"diagnosis": _diagnosis(problem, found)} if found else {})
        )
    else:
        print(message)
        print_fields(_summary(problem, state, result, found) | ({"LaTeX": formatted} if formatted else {}))


def _score(score: Score | None) -> dict[str, Any] | None:
    if score is None:
        return None
    quality = {"r2": score.r2} if score.wrong is None else {"accuracy": score.accuracy}
    return {"rows": score.rows, "loss": score.loss, **quality}


def _report(problem: Problem, result: Result, message: str) -> dict[str, Any]:
    """The object that --json prints."""

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else value

    return {
        "outcome": result.outcome,
        "message": message,
        "epochs": result.epochs,
        "updates": result.updates,
        **as_read(problem.data),
        "bias": plain(result.bias),
        "weights": plain(result.weights),
        **({"alpha": plain(result.alpha)} if problem.kernel else {}),
        "train": _score(result.train),
        "test": _score(result.test),
        "settings": problem.settings.to_dict(only_used=True),
    }


def _diagnosis(problem: Problem, found: Diagnosis) -> dict[str, Any]:
    """The "diagnosis" part of the JSON, with only the keys that apply to this model and data."""
    content: dict[str, Any] = {}
    if len(problem.data.names) == 2:
        content["separable"] = found.separable
    if found.witnesses is not None:
        content["witness_rows"] = found.witnesses.tolist()
    if found.separable:
        content |= {name: getattr(found, name) for name in ("margin", "augmented_margin", "radius", "mistake_bound")}
    if not problem.is_perceptron:
        content["optimum"] = None
    if found.optimum is not None:
        content["optimum"] = stored.split_weights(problem.model(found.optimum).W) | {"loss": found.optimum_loss}
    if found.max_stable_lr:
        content["max_stable_lr"] = found.max_stable_lr
    return content


def _summary(problem: Problem, state: State, result: Result, found: Diagnosis | None) -> dict[str, str]:
    """The labelled lines that are printed without --json."""
    data, settings = problem.data, problem.settings
    rate = number(problem.schedule.first) + (" (auto)" if settings.lr is None else "")
    scaled = "features standardised for training" if settings.scale else "features not scaled"
    lines = {
        "Data": f"{count(len(data), 'row')}; {data.target} from {listing(data.features)}",
        "Model": f"{settings.model} by {settings.method}, rate {rate}, {scaled}",
    }
    if len(data.names) == 2:
        lines["Classes"] = f"{data.names[0]} (−1) and {data.names[1]} (+1)"
    if result.train:
        model = problem.model(kept(problem, state))
        if problem.outputs == 1:
            lines["Boundary" if data.classes else "Fit"] = equation(model, 6, 12)
        else:
            each = [f"{name}: {formula(model, k, 6, 12)}" for k, name in enumerate(data.names)]
            lines["Scores"] = ("\n" + " " * 11).join(each)
    for name, score in (("Train", result.train), ("Test", result.test)):
        if score:
            lines[name] = f"{count(score.rows, 'row')}, loss {number(score.loss, 6)}"
            if score.accuracy is not None:
                lines[name] += f", accuracy {percent(score.accuracy)}"
            elif score.r2 is not None:
                lines[name] += f", R² {number(score.r2)}"
    if found and found.optimum is not None and problem.outputs == 1:
        lines["Optimum"] = equation(problem.model(found.optimum), 6, 12)
    if found and found.max_stable_lr:
        lines["Stable"] = f"BGD below a rate of {number(found.max_stable_lr)}"
    return lines

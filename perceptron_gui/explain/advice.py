"""A diagnosis in words, with fixes that take one click."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from perceptron_gui.core.diagnosis.findings import Diagnosis
from perceptron_gui.core.rules.schedules import round_down
from perceptron_gui.core.support import limits
from perceptron_gui.core.support.text import count, listing, number, percent
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State


@dataclass(frozen=True)
class Advice:
    text: str = ""
    fixes: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # a button's words -> new settings


def advise(problem: Problem, state: State, train: Score | None, found: Diagnosis) -> Advice:
    """What to add to the verdict of a finished run."""
    if train is None:
        return _after_divergence(problem, found)
    if problem.is_perceptron:
        return _for_perceptron(problem, state, found)
    return _for_descent(problem, state, train, found)


def _more_epochs(problem: Problem, state: State) -> dict[str, dict[str, object]]:
    settings = problem.settings
    if state.epoch - state.first_epoch < settings.epochs:
        return {"Lift the update limit": {"max_updates": None}}
    return {f"Allow {10 * settings.epochs:,} epochs": {"epochs": 10 * settings.epochs}}


def _scaling(problem: Problem) -> dict[str, dict[str, object]]:
    return {} if problem.settings.scale else {"Scale the features": {"scale": True, "lr": None}}


def _for_perceptron(problem: Problem, state: State, found: Diagnosis) -> Advice:
    settings = problem.settings
    line = "line" if len(problem.data.features) <= 2 else "plane"
    line = line if settings.degree == 1 else f"curve of degree {settings.degree}"
    if found.separable is None:
        return Advice()
    if found.witnesses is not None:
        rows = found.witnesses.tolist()
        proof = f"points {listing(rows)}" if len(rows) <= 8 else f"{len(rows)} of the points"
        fixes: dict[str, dict[str, object]] = {}
        if settings.keep == "last" and len(problem.train) <= limits.POCKET_ROWS:
            fixes["Keep the best (pocket)"] = {"keep": "pocket"}
        elif settings.keep == "last":
            fixes["Keep the average"] = {"keep": "average"}
        if settings.degree < 3 and len(problem.data.features) <= 10:
            scaled = settings.scale or len(problem.data) > 10  # a few points are for working by hand
            words = f"Try degree {settings.degree + 1}" + ", scaled" * (scaled != settings.scale)
            fixes[words] = {"degree": settings.degree + 1, "scale": scaled, "init": "zeros"}
        return Advice(f"No {line} can separate these classes, as {proof} prove, so more epochs cannot help.", fixes)
    text = f"A {line} separates these classes" + (f" with margin {number(found.margin, 3)}" if found.margin else "")
    # Novikoff's theorem is about single rows, a start from zero, and one set of data.
    applies = problem.batch == 1 and settings.init == "zeros" and not state.first_update and not state.first_epoch
    bound = found.mistake_bound if applies else None
    text += "." if state.outcome == "converged" else ", so training only needs longer."
    if bound and found.radius and found.augmented_margin:
        most = count(math.floor(bound * (1 + 1e-9)), "update") if bound < 1e12 else f"{number(bound, 2)} updates"
        ratio = f"{number(found.radius, 3)}/{number(found.augmented_margin, 3)}"
        text += f" Novikoff's bound, with the bias as a weight, is (R/γ)² = ({ratio})²: at most {most}."
    if state.outcome == "converged":
        return Advice(text)
    return Advice(text, _more_epochs(problem, state) | _scaling(problem))


def _after_divergence(problem: Problem, found: Diagnosis) -> Advice:
    text, fixes = "", {"Use the automatic rate": {"lr": None}}
    if found.max_stable_lr and problem.settings.method == "bgd":
        rate = round_down(found.max_stable_lr / 2)
        text = f"The largest stable rate is {number(found.max_stable_lr, 3)}."
        return Advice(text, {f"Use rate {number(rate)}": {"lr": rate}, **_scaling(problem)})
    if found.max_stable_lr:
        text = f"Even BGD is stable only below {number(found.max_stable_lr, 3)}, and single rows need less."
    return Advice(text, {**fixes, **_scaling(problem)})


def _for_descent(problem: Problem, state: State, train: Score, found: Diagnosis) -> Advice:
    settings = problem.settings
    if found.optimum_loss is None:
        if settings.l2 or problem.loss.optimum is None or not (found.separable or problem.outputs > 1):
            return Advice()
        text = "A class can be separated from the others, so the weights grow for ever and no optimum exists."
        return Advice(text, {"Add an L2 penalty": {"l2": 0.01}})
    best, excess = found.optimum_loss, train.loss - found.optimum_loss
    scale = (problem.train.variance or 1.0) * (len(problem.train) if settings.reduction == "sum" else 1)
    if excess <= 1e-4 * best or excess <= 1e-9 * scale:
        inseparable = " No line can separate these classes." * (found.separable is False and settings.degree == 1)
        return Advice("That matches the exact optimum's loss." + inseparable)
    times = f", so this is {percent(excess / best)} above it" if excess < 10 * best else ""
    text = f"The exact optimum has a loss of {number(best if best > 1e-20 * scale else 0)}{times}."
    if state.outcome == "converged":
        return Advice(text)
    rate, stable = problem.schedule.first, found.max_stable_lr
    if stable and rate > stable and settings.method == "bgd":
        fix = _after_divergence(problem, found)
        return Advice(f"The rate is too large, and the loss is growing. {fix.text}", fix.fixes)
    if not settings.scale and (found.condition or 0) > 100:
        return Advice(f"{text} Unscaled features make the loss a narrow valley, so descent crawls.", _scaling(problem))
    automatic = {"Use the automatic rate": {"lr": None}}
    if settings.lr is not None and rate < problem.automatic_schedule.at(state.epoch - state.first_epoch) / 2:
        return Advice(f"{text} The rate is too small, so descent crawls.", automatic)
    if settings.lr is not None and settings.method != "bgd":
        return Advice(f"{text} At a fixed rate the steps never settle; the automatic rate decays.", automatic)
    cause = "Features that move together make the loss a narrow valley" if (found.condition or 0) > 1000 else ""
    return Advice(f"{text} {cause + ', so it' if cause else 'It'} needs longer.", _more_epochs(problem, state))

"""The conventions and slips that we know, each with a sentence that says what to change."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from perceptron_gui.core.rules.loss import Targets
from perceptron_gui.core.rules.perceptron import TIES
from perceptron_gui.core.support.text import number, quoted
from perceptron_gui.core.training.problem import Problem

# The values of `Loops.sequence`: which weights move first, and are then used for the others.
TOGETHER, BIAS_THEN_EACH, EACH_THEN_BIAS, WEIGHTS_THEN_BIAS, BIAS_THEN_WEIGHTS = range(5)
# The values of `Loops.kept`: what becomes of the gradient between steps.
ZEROED, KEPT, KEPT_AND_DIVIDED, KEPT_IN_EPOCH = range(4)
# The values of `Loops.labels`.
USUAL, ZERO_ONE, SIGNS = range(3)


@dataclass(frozen=True)
class Cause:
    """Public: `name`, `text`, `is_convention` and `settings`."""

    name: str
    text: str
    is_convention: bool = False  # their code is right
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that make our run do the same, if any do
    loop: Mapping[str, float] = field(default_factory=dict, repr=False)  # how `Loops` replays it


def known_causes(problem: Problem) -> list[Cause]:
    """All that can apply to this problem, but for the rate, whose factor must be estimated."""
    return [*_ties(problem), *_reductions(problem), *_labels(problem), *_biases(problem), *_steps(problem)]


def rate_cause(problem: Problem, factor: float) -> Cause:
    ours = problem.schedule.first
    text = f"Your steps are {number(factor, 6)} times ours, as if the rate were {number(factor * ours, 6)}"
    text += f" and not {number(ours, 6)}."
    if factor == 2 and problem.is_perceptron:
        text += " The rule η (y − ŷ) x does that, since y − ŷ is ±2."
    elif factor == 2 and problem.loss.optimum == "least squares":
        text += " A squared loss without the half does that."
    text += f" To get our numbers, divide your rate by {number(factor, 6)}."
    return Cause("rate", text, True, {"lr": float(f"{factor * ours:.12g}")})


def _ties(problem: Problem) -> Iterator[Cause]:
    if problem.loss.has_corner:
        text = "Your code does not step on a point exactly on the margin. To get our numbers, test y a ≤ 1, not < 1."
        yield Cause("tie", text, True, loop={"strict": True})
    if not problem.settings.uses("tie"):
        return
    means = {
        "mistake": "a mistake for either class",
        "positive": "the positive class",
        "negative": "the negative class",
    }
    tests = {"mistake": "update when y a ≤ 0", "positive": "predict +1 when a ≥ 0", "negative": "predict +1 when a > 0"}
    ours = problem.settings.tie
    for tie in (tie for tie in TIES if tie != ours):
        text = f"Your code counts a score of exactly 0 as {means[tie]}, and ours as {means[ours]}."
        yield Cause("tie", f"{text} To get our numbers, {tests[ours]}.", True, {"tie": tie}, {"tie": TIES[tie]})
    text = "A score that is 0 on paper is a tiny number in your code, through rounding. Round scores to 9 decimals."
    yield Cause("tie", text, True, loop={"strict": True})


def _reductions(problem: Problem) -> Iterator[Cause]:
    if problem.batch == 1:
        return
    if problem.settings.reduction == "mean":
        text = "Your code sums a batch's steps, and ours averages them. To get our numbers, divide by the batch's size."
        yield Cause("reduction", text, True, {"reduction": "sum"}, {"mean": False})
    else:
        text = "Your code averages a batch's steps, and ours sums them. To get our numbers, do not divide by its size."
        yield Cause("reduction", text, True, {"reduction": "mean"}, {"mean": True})


def _labels(problem: Problem) -> Iterator[Cause]:
    if problem.loss.predicts_quantity:
        return
    negative, positive = map(quoted, problem.data.names)
    text = f"Your positive class is {negative}, and ours is {positive}. To get our numbers, swap the labels."
    yield Cause("labels-swapped", text, True, loop={"swapped": True})
    text = "Your labels are 0 and 1, in a rule that is meant for −1 and +1. Change the label 0 to −1."
    yield Cause("labels-01", text, loop={"labels": ZERO_ONE})
    if problem.loss.targets is Targets.ZERO_ONE:
        text = "Your labels are −1 and +1, but p − t is meant for 0 and 1. Change the label −1 to 0."
        yield Cause("labels-01", text, loop={"labels": SIGNS})


def _biases(problem: Problem) -> Iterator[Cause]:
    if not problem.settings.learns_bias:
        return
    text = "Your bias never moves. Update it with the weights, as if its feature were always 1."
    yield Cause("no-bias", text, settings={"bias": False}, loop={"bias_moves": 0})
    if (features := problem.size - 1) > 1:
        text = "Your bias moves once for each feature. Take its update out of the loop over the features."
        yield Cause("bias-per-feature", text, loop={"bias_moves": features})


def _steps(problem: Problem) -> Iterator[Cause]:
    sequences = {
        WEIGHTS_THEN_BIAS: "the weights, and then uses the new ones for the bias's step",
        BIAS_THEN_WEIGHTS: "the bias, and then uses the new one for the weights' step",
        BIAS_THEN_EACH: "one weight at a time, bias first, and uses each new value for the next",
        EACH_THEN_BIAS: "one weight at a time, bias last, and uses each new value for the next",
    }
    for sequence, words in sequences.items():
        text = f"Your code changes {words}. Compute the whole step from the old weights before you change any."
        yield Cause("sequential", text, loop={"sequence": sequence})
    step = "Add η y x, where you now subtract it." if problem.is_perceptron else "Subtract the gradient; do not add it."
    yield Cause("sign", f"Your steps go the wrong way, up the loss. {step}", loop={"direction": -1})
    kinds = [KEPT]
    kinds += [KEPT_AND_DIVIDED] if problem.batch > 1 else []
    kinds += [KEPT_IN_EPOCH] if problem.batch < len(problem.train) else []
    for kind in kinds:
        text = "Your gradient still holds those of earlier steps. Set it to zero before each step."
        yield Cause("gradient-kept", text, loop={"kept": kind})

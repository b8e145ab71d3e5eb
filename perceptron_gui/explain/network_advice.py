"""What went wrong in a network's run. A symptom is named only if it was measured, and a fix only after a trial.

A network's loss has many valleys, so nothing here says that a run has found the lowest.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.diagnosis.findings import constant_loss
from perceptron_gui.core.diagnosis.trials import FLAT_ROWS, Layer, hidden_layers, try_settings, twins
from perceptron_gui.core.models.family import View
from perceptron_gui.core.support import Floats, Progress, count, number, percent, silent
from perceptron_gui.core.timeline.curve import LOSS, TEST_LOSS, UPDATE
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.explain.baseline import Remedy

_POOR = 0.05  # of a constant prediction's loss. Below it, flat units have done no harm.
_BETTER = 0.9  # a trial helps if it leaves at most this share of the loss
_RISE = 1.2  # times its lowest: a test loss this high is no longer noise
_MOST_TRIAL_COST = 100_000_000  # a trial of a larger problem would end within its first few epochs


class Symptom(NamedTuple):
    text: str
    fixes: tuple[Remedy, ...] = ()  # to try, in this order
    judged_by_test: bool = False


_RANDOM = Remedy("Start at random", "a random start", {"init": "random"})
_AUTOMATIC = Remedy("Use the automatic rate", "the automatic rate", {"lr": None, "schedule": "auto"})
_SCALED = Remedy("Scale the features", "scaled features", {"scale": True})
_TANH = Remedy("Use tanh", "tanh units", {"activation": "tanh"})


def symptoms(problem: Problem, state: State, samples: Floats | None, progress: Progress = silent) -> list[Symptom]:
    """Of a run that has ended. `samples` is its curve since the last edit, if one was recorded."""
    if state.outcome in (None, "diverged") or not state.updates or View.NETWORK not in problem.views:
        return []
    layers = hidden_layers(problem, state.parameters, progress)
    found = _symmetry(problem, state, layers) or _stuck(problem, state, layers)
    if problem.settings.activation == "linear":
        found.append(Symptom("Linear units add nothing: the layers multiply out to a single weighted sum.", (_TANH,)))
    return found + ([] if samples is None else _overfitting(problem, samples))


def _symmetry(problem: Problem, state: State, layers: list[Layer]) -> list[Symptom]:
    start, is_weight = problem.first_parameters(), ~problem.is_bias
    if not state.parameters[is_weight].any():
        if start[is_weight].any():
            return [Symptom("Every weight has become 0, so the network gives all points the same answer.")]
        return [Symptom("Every weight is still 0: from all zeros, no gradient reaches a hidden unit.", (_RANDOM,))]
    for layer, at_first in zip(layers, twins(problem, start), strict=True):
        if 1 < layer.twins <= at_first:
            text = f"In layer {layer.number}, {layer.twins} of {layer.units} units are copies of each other"
            return [Symptom(f"{text}: units that start alike get the same gradients.", (_RANDOM,))]
    return []


def _stuck(problem: Problem, state: State, layers: list[Layer]) -> list[Symptom]:
    settings, worst = problem.settings, max(layers, key=lambda layer: layer.stuck / layer.units)
    share, start = worst.stuck / worst.units, f"In layer {worst.number}, {worst.stuck} of {count(worst.units, 'unit')}"
    start += " is" if worst.stuck == 1 else " are"
    fixes = [_AUTOMATIC] * (settings.lr is not None) + [_SCALED] * (not settings.scale)
    fixes += [_RANDOM] * (settings.init != "random")
    if settings.activation == "relu":
        if share >= 0.5 or (share >= 0.25 and _fits_poorly(problem, state)):
            return [Symptom(f"{start} dead: 0 on every training point, with no gradient.", (*fixes, _TANH))]
    elif share >= 0.5 and _fits_poorly(problem, state):
        return [Symptom(f"{start} saturated: nearly flat on {percent(FLAT_ROWS)} or more of the points.", (*fixes,))]
    return []


def _fits_poorly(problem: Problem, state: State) -> bool:
    rows = len(problem.train) if problem.settings.reduction == "sum" else 1
    loss = problem.measure(state.parameters[None], problem.train)[0, 0] / rows - problem.penalty(state.parameters)[0]
    return bool(loss > _POOR * constant_loss(problem))


def _overfitting(problem: Problem, samples: Floats) -> list[Symptom]:
    samples = samples[np.isfinite(samples[:, [LOSS, TEST_LOSS]]).all(axis=1)]
    if not problem.test or not len(samples):
        return []
    best, last = samples[samples[:, TEST_LOSS].argmin()], samples[-1]
    least = _POOR * constant_loss(problem) * (len(problem.test) if problem.settings.reduction == "sum" else 1)
    if last[TEST_LOSS] < max(_RISE * best[TEST_LOSS], best[TEST_LOSS] + least) or last[LOSS] > _BETTER * best[LOSS]:
        return []
    text = (
        f"It overfits: since update {int(best[UPDATE]):,} the training loss has fallen, but the test loss has risen "
        f"from {number(best[TEST_LOSS], 3)} to {number(last[TEST_LOSS], 3)}."
    )
    button = "Raise the L2 penalty" if problem.settings.l2 else "Add an L2 penalty"
    fixes = (Remedy(button, f"an L2 penalty of {l2}", {"l2": l2}) for l2 in (0.01, 0.1) if l2 > problem.settings.l2)
    return [Symptom(text, tuple(fixes), judged_by_test=True)]


def advise_network(
    problem: Problem, state: State, samples: Floats | None, progress: Progress
) -> tuple[list[str], list[Remedy]]:
    """Sentences, and the fixes that helped. It trains, so do not call it on the GUI thread."""
    found = symptoms(problem, state, samples, progress)
    sentences = [symptom.text for symptom in found]
    if problem.cost > _MOST_TRIAL_COST:
        return sentences, []
    diverged = state.outcome == "diverged"  # it then has no score, so a fix has to beat the start
    weights = problem.first_parameters() if diverged else state.parameters
    train, test = (rows and problem.score(weights, rows).loss for rows in (problem.train, problem.test))
    candidates = [(fix, symptom.judged_by_test) for symptom in found for fix in symptom.fixes]
    if not any(symptom.judged_by_test for symptom in found) and (diverged or _fits_poorly(problem, state)):
        candidates += [(fix, False) for fix in _usual_fixes(problem, state) if (fix, False) not in candidates]
    for fix, by_test in candidates:
        trial = try_settings(problem, state, fix.changes, progress)
        if trial is None:
            continue
        tried_test = trial.test.loss if trial.test else 0.0
        loss, tried = (test, tried_test) if by_test else (train, trial.train.loss)
        if loss and tried < _BETTER * loss and tried_test <= (test or 0.0):
            if fix is _AUTOMATIC and not diverged and (problem.settings.lr or 0) > 3 * problem.automatic_schedule.first:
                sentences.append("The rate is too large.")
            sentences.append(f"A trial with {fix.name} reached a {'test ' * by_test}loss of {number(tried, 3)}.")
            return sentences, [fix]
    return sentences, []


def _usual_fixes(problem: Problem, state: State) -> Iterator[Remedy]:
    settings = problem.settings
    if settings.lr is not None:
        yield _AUTOMATIC
    if not settings.scale:
        yield _SCALED
    if state.outcome == "limit" and state.updates - state.first_update == settings.max_updates:
        yield Remedy("Lift the update limit", "no update limit", {"max_updates": None})
    elif state.outcome == "limit":
        yield Remedy(f"Allow {10 * settings.epochs:,} epochs", "more epochs", {"epochs": 10 * settings.epochs})
    is_drawn = settings.init == "random" and settings.activation != "linear"
    # The seed chooses the test rows too, and losses on other rows could not be compared.
    if is_drawn and state.outcome != "diverged" and not settings.test_size:
        yield Remedy("Try another seed", "another seed", {"seed": (settings.seed + 1) % 2**63})

"""Each piece of advice names the true cause, and applying it makes the run better."""

import numpy as np
import pytest

from perceptron_gui.api.results import Result
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.explain.advice import advise
from tests.making import XOR, cloud, problem

X, CLASSES = cloud(60, 2, noise=1.5)
QUANTITY = cloud(60, 2, classes=0)[1]
YEARS = np.arange(2015.0, 2025), (np.arange(10.0) - 1) ** 2 + np.arange(10) % 2 / 2
VALLEY = np.column_stack([X[:, 0], X[:, 0] + 0.05 * X[:, 1]]), X[:, 1]
SEPARABLE = cloud(40, 2, noise=0)

CASES = {
    "overshoot": ((X, CLASSES), {"model": "logistic", "lr": 2, "l2": 1}, "too large", "Use the automatic rate"),
    "crawl": ((X, CLASSES), {"model": "logistic", "lr": 1e-5}, "too small", "Use the automatic rate"),
    "crawl with no optimum": (SEPARABLE, {"model": "logistic", "lr": 1e-6}, "too small", "Use the automatic rate"),
    "diverged": ((X, QUANTITY), {"model": "linear", "lr": 5}, "stable only below", "Use rate"),
    "summed SGD, diverged": (
        (X, QUANTITY),
        {"model": "linear", "method": "sgd", "reduction": "sum", "lr": 3},
        "automatic rate",
        "Use the automatic rate",
    ),
    "noisy": (
        (X, QUANTITY),
        {"model": "linear", "method": "sgd", "lr": 0.3, "epochs": 50},
        "rate",
        "Use the automatic",
    ),
    "unscaled": (
        (X * (1, 300) + 50, QUANTITY),
        {"model": "linear", "scale": False, "finish": False},
        "scaled features",
        "Scale the",
    ),
    "valley": (VALLEY, {"model": "linear", "epochs": 100}, "longer trial lowered", "Allow 1,000 epochs"),
    "few updates": ((X, QUANTITY), {"model": "linear", "max_updates": 2}, "needs longer", "Lift the update limit"),
    "years, typed rate": (YEARS, {"model": "linear", "degree": 2, "lr": 0.25}, "centred", "Centre the features"),
    "years, penalty": (YEARS, {"model": "linear", "degree": 2, "l2": 0.01}, "centred", "Centre the features"),
    "overlap": ((X, CLASSES), {"epochs": 20}, "never converges", "Keep the best"),
    "pocket": ((X, CLASSES), {"keep": "pocket", "max_updates": 1}, "pocket still improves", "Lift the update limit"),
    "xor": (XOR, {"scale": False, "epochs": 100}, "never converges", "Try degree 2"),
    "far from the origin": (([[100], [101]], [0, 1]), {"scale": False, "epochs": 3}, "separates", "Scale the"),
}


def ended(data, settings):
    made = problem(*data, **settings)
    start = first_state(made)
    return made, Trainer(made, start).finish(start)


@pytest.mark.parametrize("case", CASES)
def test_every_fix_makes_the_run_better(case):
    data, settings, cause, button = CASES[case]
    made, state = ended(data, settings)
    advice, before = advise(made, state, diagnose(made)), Result(made, state, None)
    assert cause in advice.text
    assert ("longer" in advice.text) == ("longer" in cause or case == "pocket")
    assert any(words.startswith(button) for words in advice.fixes)
    for changes in advice.fixes.values():
        after = Result(*ended(data, settings | changes), None)
        if before.outcome == "diverged" or changes.keys() == {"l2"}:
            assert after.outcome != "diverged"
        elif made.is_perceptron:
            assert after.outcome == "converged" or after.train.wrong < before.train.wrong
        else:
            assert after.train.loss < before.train.loss


def test_a_fix_that_would_not_help_is_not_offered():
    made, state = ended(([[100], [100.001]], [0, 1]), {"scale": False, "epochs": 3})
    assert list(advise(made, state, diagnose(made)).fixes) == ["Scale the features"]


@pytest.mark.parametrize(("scale", "words"), [(True, "margin 1 in standardised units."), (False, "margin 50.")])
def test_a_margin_says_its_units(scale, words):
    made, state = ended(([[0], [100]], [0, 1]), {"scale": scale})
    assert words in advise(made, state, diagnose(made)).text


def test_momentum_is_offered_for_the_last_few_points_of_separable_classes():
    def finished(**changes):
        made = problem(*cloud(200, 2, noise=0, seed=5), model="logistic", epochs=100, **changes)
        state = Trainer(made, first_state(made)).finish(first_state(made))
        return made.score(state.parameters, made.train).wrong, advise(made, state, diagnose(made)).fixes

    wrong, fixes = finished()
    assert wrong
    wrong, fixes = finished(**fixes["Use momentum"])
    assert (wrong, "Use momentum" in fixes) == (0, False)

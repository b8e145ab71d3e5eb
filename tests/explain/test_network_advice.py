"""A symptom is named where it is there, and only there, and each fix does what its trial said."""

import re

import numpy as np
import pytest

from perceptron_gui import train
from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.explain.advice import advise
from perceptron_gui.explain.verdict import verdict
from tests.making import XOR, cloud, problem

MOONS = generate(Recipe(shape="Moons", size=30))


def finished(X=MOONS.X, y=MOONS.values, **settings):
    run = Run(problem(X, y, **{"hidden": (4,), "epochs": 300} | settings))
    run.finish()
    return run


def advice(run):
    return advise(run.problem, run.state, diagnose(run.problem), samples=run.curve.samples)


def loss(run):
    return run.problem.score(run.state.parameters, run.problem.train).loss


@pytest.mark.parametrize(
    ("settings", "words", "button"),
    [
        ({"init": "zeros"}, "Every weight is still 0", "Start at random"),
        ({"init": (0.5,) * 17}, "4 of 4 units are copies", "Start at random"),
        (
            {"activation": "relu", "init": (-9, 1, 0, -9, 0, 1, -9, 1, 1, 0, 1, 0, 0, 1, 2, 3, 1)},
            "3 of 4 units are dead",
            "Start at random",
        ),
        ({"activation": "sigmoid", "lr": 300}, "saturated", "Use the automatic rate"),
        ({"lr": 30}, "The rate is too large", "Use the automatic rate"),
        ({"activation": "linear"}, "add nothing", "Use tanh"),
        ({"epochs": 5}, "A trial with more epochs", "Allow 50 epochs"),
    ],
)
def test_a_symptom_is_named_and_its_fix_helps(settings, words, button):
    run = finished(**settings)
    told = advice(run)
    assert words in told.text
    assert list(told.fixes) == [button]
    better = loss(finished(**settings | told.fixes[button]))
    assert better < 0.9 * loss(run)
    assert better == pytest.approx(float(re.search(r"loss of (.*)\.$", told.text)[1].replace("−", "-")), rel=0.01)


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu"])
def test_a_healthy_run_gets_no_advice(activation):
    told = advice(finished(hidden=(8,), activation=activation, epochs=1000))
    assert (told.text, told.fixes) == ("", {})


def test_overfitting_is_named_only_where_the_test_loss_rises():
    noisy, clean = (generate(Recipe(shape="Moons", size=80, noise=noise)) for noise in (1.1, 0.1))
    assert "It overfits" in advice(finished(noisy.X, noisy.values, hidden=(16,), test_size=0.5)).text
    assert "overfits" not in advice(finished(clean.X, clean.values, hidden=(16,), test_size=0.2)).text


def test_a_plateau_is_not_called_convergence():
    run = finished(*XOR, init="zeros")
    said = verdict(run.problem, run.state, run.problem.score(run.state.parameters, run.problem.train))
    assert (said.kind, said.outcome, said.text.split()[0]) == ("stalled", "limit", "Stalled")


@pytest.mark.parametrize("size", [1, 1e60])
@pytest.mark.parametrize("updates", [1, 2, 3, 5, 8])
def test_a_run_that_explodes_in_its_last_update_has_diverged(size, updates):
    X, y = cloud(classes=0)
    settings = {"activation": "linear", "scale": False, "max_updates": updates, "tol": 0}
    assert train(size * X, y, hidden=(3,) * 6, lr=1e12, **settings).outcome == "diverged"
    assert np.isfinite(train(X, y, hidden=(3,) * 6, **settings).train.loss)

"""On data that is mostly zeros the compiled loops skip them, which must change no bit."""

import tracemalloc

import numpy as np
import pytest

from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.rules import stepping
from perceptron_gui.core.rules.network import backpropagation, passes
from perceptron_gui.core.training.trainer import Trainer, first_state
from tests.making import problem

FORMS = Loop.plain, Loop.compiled


def pictures(rows=75, pixels=110):
    """With a blank picture, a full one, a pixel that is always blank, and zeros of both signs."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, pixels)) * (random.random((rows, pixels)) < 0.19)
    X[0], X[1], X[:, 5] = 0.0, 0.5, 0.0
    return X, np.arange(rows) % 3


def bits(array):
    """Unlike ==, they tell 0.0 from −0.0. Any NaN is as good as another."""
    return np.where(np.isnan(array), np.nan, array).tobytes()


def test_only_many_inputs_that_are_mostly_zeros_are_listed():
    X = pictures()[0]
    for rows, is_listed in ((X, True), (X + 1, False), (X[:, :20], False), (X[:0], False)):
        assert bool(passes.scratch_for(np.array([rows.shape[1], 4, 3]), 10, rows).by_row.size) == is_listed


@pytest.mark.parametrize(
    "settings",
    [
        {"hidden": (30,), "batch_size": 32},
        {"hidden": (43, 5), "batch_size": 70, "activation": "relu", "l2": 0.01, "l1": 0.001},
        {"hidden": (3,), "batch_size": 10, "bias": False, "optimizer": "plain", "l1": 0.001},
    ],
)
def test_each_update_follows_the_rule_and_the_plain_loop(settings, monkeypatch):
    made, found = problem(*pictures(), scale=False, lr=0.01, epochs=1, tol=0, **settings), []
    for form in FORMS:
        monkeypatch.setattr(Loop, "__call__", form)
        state = first_state(made)
        trainer = Trainer(made, state)
        whole, trail = trainer.advance(state, trace=True)
        for end, traced in zip(trail.ends, trail.weights, strict=True):
            rows, plan = made.train.taken(trail.order[state.position : end]), made.plan(state)
            layers = made.layers(state.parameters)
            totals = backpropagation.rule(made.loss, layers, made.network.activation, rows.X, rows.y).totals
            gradient = np.concatenate([total.ravel() for total in totals]) / len(rows)
            step = stepping.step(
                made.optimizer, plan, state.parameters, made.is_bias, gradient, state.memory, len(rows)
            )
            state = trainer.advance(state, updates=1)[0]
            assert state.parameters == pytest.approx(step.parameters, rel=1e-8, abs=1e-8)
            assert bits(state.parameters) == bits(traced)
        assert bits(state.parameters) == bits(whole.parameters)
        found.append([bits(trail.weights), bits(made.network.scores(trail.weights, made.train.X))])
    assert found[0] == found[1]


@pytest.mark.parametrize("weight", [np.inf, np.nan, -0.0, 1e308])
@pytest.mark.parametrize("at", [6, -1], ids=["of a blank pixel", "of the output layer"])
def test_extreme_weights_act_as_if_nothing_were_skipped(weight, at, monkeypatch):
    made, found = problem(*pictures(), scale=False, hidden=(4,), batch_size=8, lr=0.01, epochs=1, tol=0), []
    start = first_state(made)
    parameters = start.parameters.copy()
    parameters[at] = weight
    for form in FORMS:
        monkeypatch.setattr(Loop, "__call__", form)
        with np.errstate(all="ignore"):
            end = Trainer(made, start).advance(start._replace(parameters=parameters))[0]
        scores = made.network.scores(parameters[None], made.train.X)
        found.append([end.updates, end.outcome, bits(end.parameters), bits(end.memory), bits(scores)])
    assert found[0] == found[1]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shift", [0, 1], ids=["sparse", "dense"])
def test_a_score_is_summed_from_its_first_term_to_its_last(form, shift, monkeypatch):
    """Saved runs replay only while this holds."""
    monkeypatch.setattr(Loop, "__call__", form)
    X, y = pictures()
    made = problem(X + shift, y, scale=False, hidden=(43,), activation="linear")
    parameters, h = np.random.default_rng(1).normal(size=made.size), made.train.X
    for W in made.layers(parameters):
        h = sum(np.outer(x, w) for x, w in zip([np.ones(len(h)), *h.T], W.T, strict=True))
    assert bits(made.network.scores(parameters[None], made.train.X)[0]) == bits(h)


def test_scoring_makes_no_copy_of_the_pictures(monkeypatch):
    monkeypatch.setattr(Loop, "__call__", Loop.compiled)
    made = problem(*pictures(4000, 784), scale=False, hidden=(30,))
    trail = made.first_parameters()[None]
    made.measure(trail, made.train)
    tracemalloc.start()
    made.measure(trail, made.train)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < made.train.X.nbytes / 8

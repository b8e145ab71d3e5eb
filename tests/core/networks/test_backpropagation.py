"""The loops against the NumPy rule, the rule against calculus and scikit-learn, and the defaults on the classics."""

import warnings

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.neural_network import MLPClassifier

from perceptron_gui import InputError, train
from perceptron_gui.catalog.synthetic import Recipe, gate, generate
from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.rules import LOSSES, OPTIMIZERS, stepping
from perceptron_gui.core.rules.network import activations, backpropagation
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.trainer import Trainer, first_state
from tests.making import cloud, problem

TRAINED = [name for name in activations.ACTIVATIONS if name != "step"]
CASES = [
    (name, classes)
    for name, loss in LOSSES.items()
    for classes in ([0] if loss.predicts_quantity else [2, 3])
    if not loss.learns_from_mistakes
]


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setattr(Loop, "__call__", Loop.plain)


def gradient_of(made, parameters, rows):
    layers = made.layers(parameters)
    terms = backpropagation.rule(made.loss, layers, made.network.activation, rows.X, rows.y, rows.weights)
    return np.concatenate([total.ravel() for total in terms.totals]) / len(rows)


@pytest.mark.usefixtures("plain")
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("model", "classes"), CASES)
def test_the_loop_follows_the_rule(model, classes, optimizer):
    extras = [
        {"batch_size": 66},
        {"method": "bgd", "reduction": "sum", "l2": 0.1, "l1": 0.01},
        {"batch_size": 31, "bias": False, "schedule": "inverse"},
        {"batch_size": 50, "class_weight": "balanced" if classes else None},
    ]
    for activation, extra in zip(TRAINED, extras, strict=True):
        settings = {"model": model, "optimizer": optimizer, "activation": activation, "lr": 0.002, "tol": 0}
        made = problem(*cloud(70, 3, classes), hidden=(9, 2), epochs=2, **settings, **extra)
        state = first_state(made)
        trainer = Trainer(made, state)
        while not state.outcome:
            before, (state, trail) = state, trainer.advance(state, updates=1, trace=True)
            rows = made.train.taken(trail.order[before.position : trail.ends[0]])
            gradient, plan = gradient_of(made, before.parameters, rows), made.plan(before)
            terms = stepping.step(
                made.optimizer, plan, before.parameters, made.is_bias, gradient, before.memory, len(rows)
            )
            assert state.parameters == pytest.approx(terms.parameters, rel=1e-8, abs=1e-8)
        assert (state.outcome, state.epoch) == ("limit", 2)


@pytest.mark.usefixtures("plain")
@pytest.mark.parametrize("activation", activations.ACTIVATIONS)
@pytest.mark.parametrize(("model", "classes"), CASES)
def test_the_gradient_is_that_of_the_loss_that_is_reported(model, classes, activation):
    made = problem(*cloud(21, 2, classes), model=model, hidden=(3, 2), activation=activation)
    parameters, nudges = np.random.default_rng(1).normal(size=made.size), 1e-6 * np.eye(made.size)
    above, below = (made.measure(parameters + sign * nudges, made.train)[:, 0] for sign in (1, -1))
    assert gradient_of(made, parameters, made.train) == pytest.approx((above - below) / 2e-6, rel=1e-5, abs=1e-8)


def test_our_tanh_is_numpys():
    a = np.concatenate([np.linspace(-25, 25, 20001), 10.0 ** np.arange(-300, 300, 7), [0, np.inf]])
    assert activations.tanh(a) == pytest.approx(np.tanh(a), rel=2e-15, abs=0)


def test_plain_and_compiled_agree_to_the_bit(monkeypatch):
    X, y = cloud(75, 11, 3)
    for activation in TRAINED:
        found = []
        for form in (Loop.plain, Loop.compiled):
            monkeypatch.setattr(Loop, "__call__", form)
            result = train(X, y, hidden=(9, 5), activation=activation, batch_size=70, epochs=3, l2=0.01)
            found.append([result.train.loss, *(layer["weights"].tolist() for layer in result.layers)])
        assert found[0] == found[1]


@pytest.mark.usefixtures("plain")
def test_against_scikit_learn():
    X, y = cloud(40, 3, 3)
    settings = {
        "solver": "sgd",
        "momentum": 0,
        "alpha": 0,
        "learning_rate_init": 0.1,
        "batch_size": 8,
        "shuffle": False,
    }
    theirs = MLPClassifier((5, 4), "tanh", random_state=0, **settings).partial_fit(X, y, classes=np.unique(y))
    start = [np.column_stack([b, W.T]).ravel() for W, b in zip(theirs.coefs_, theirs.intercepts_, strict=True)]
    with warnings.catch_warnings(action="ignore"):
        for _ in range(3):
            theirs.partial_fit(X, y)
    settings = {"optimizer": "plain", "lr": 0.1, "batch_size": 8, "order": "file", "scale": False, "epochs": 3}
    ours = train(X, y, hidden=(5, 4), init=np.concatenate(start), **settings)
    assert ours.probabilities(X) == pytest.approx(theirs.predict_proba(X), rel=1e-9)


def test_any_update_is_replayed_exactly():
    run = Run(problem(*cloud(50, 2, 2), hidden=(4,), batch_size=7, epochs=5, tol=0))
    seen = {}
    while not run.state.outcome:
        run.advance(updates=1)
        seen[run.state.updates] = run.state
    for update in (33, 1, 17):
        run.approach(update)
        while run.state.updates < update:
            run.advance(updates=update - run.state.updates)
        assert np.array_equal(run.state.parameters, seen[update].parameters)
        assert np.array_equal(run.state.memory, seen[update].memory)


@pytest.mark.parametrize(
    ("shape", "hidden", "epochs"),
    [
        ("gate", (4,), 300),
        ("XOR", (4,), 300),
        ("Circles", (4,), 300),
        ("Moons", (8,), 500),
        ("Spirals", (16, 16), 1000),
    ],
)
def test_the_defaults_learn_the_classics(shape, hidden, epochs, monkeypatch):
    monkeypatch.setattr(Loop, "__call__", Loop.compiled)
    learnt = 0
    for seed in range(20):
        data = gate("XOR") if shape == "gate" else generate(Recipe(shape=shape, seed=seed))
        learnt += train(data, hidden=hidden, seed=seed, epochs=epochs).train.accuracy >= 0.97
    assert learnt >= 19


@pytest.mark.usefixtures("plain")
def test_the_units_of_a_quantity_do_not_matter():
    X, y = make_friedman1(60, 5, random_state=0)
    for optimizer in ("adam", "plain"):
        fits = [train(X, each, hidden=4, optimizer=optimizer, epochs=15) for each in (y, y * 1e5 + 1e7)]
        assert fits[0].train.r2 > 0.4
        assert fits[1].train.r2 == pytest.approx(fits[0].train.r2, rel=1e-4)


@pytest.mark.parametrize("hidden", [(4,) * 7, 257, "4,x", (4, 0), 2.5])
def test_layers_past_the_limits_are_refused(hidden):
    with pytest.raises(InputError, match="up to 6 whole numbers from 1 to 256"):
        train(gate("XOR"), hidden=hidden)


def test_the_perceptron_cannot_have_layers():
    with pytest.raises(InputError, match="logistic"):
        train(gate("XOR"), hidden=2, model="perceptron")

"""Every pair of output and loss, fixed biases, threshold units, and runs of no epochs."""

import json
import runpy

import numpy as np
import pytest

from perceptron_gui import InputError, load_weights, train
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.rules import LOSSES, VARIANTS
from perceptron_gui.core.rules.network import backpropagation
from perceptron_gui.core.rules.network.activations import ACTIVATIONS
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.explain.advice import advise
from perceptron_gui.explain.equation import as_text
from perceptron_gui.session.framer import Framer
from tests.making import XOR, cloud, problem

NEW = [
    {"model": model, "multiclass" if model == "logistic" else "output_activation": choice} for model, choice in VARIANTS
]
EVERY = [{"model": name} for name, loss in LOSSES.items() if not loss.learns_from_mistakes] + NEW
HAND_SET = {"hidden": 2, "activation": "step", "init": (-0.5, 1, 1, -1.5, 1, 1, -0.5, 1, -2)}


def named(settings):
    return "-".join(settings.values())


def data_for(settings, classes=3):
    if settings["model"] != "linear":
        return cloud(21, 2, classes)
    X, y = cloud(21, 2, 0)
    return X, 0.5 + 0.4 * np.tanh(y)


@pytest.mark.parametrize("hidden", [None, (3, 2)])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", EVERY, ids=named)
def test_the_rule_and_the_loop_give_the_gradient_of_finite_differences(settings, classes, hidden):
    how = {"method": "bgd", "optimizer": "plain", "lr": 1, "epochs": 1, "tol": 0}
    made = problem(*data_for(settings, classes), hidden=hidden, **settings, **how)
    parameters, nudges = np.random.default_rng(1).normal(size=made.size), 1e-6 * np.eye(made.size)
    above, below = (made.measure(parameters + sign * nudges, made.train)[:, 0] for sign in (1, -1))
    wanted = pytest.approx((above - below) / 2e-6, rel=1e-5, abs=1e-8)
    terms = backpropagation.rule(made.loss, made.layers(parameters), ACTIVATIONS["tanh"], made.train.X, made.train.y)
    assert np.concatenate([total.ravel() for total in terms.totals]) / len(made.train) == wanted
    start = first_state(made)._replace(parameters=parameters)
    assert parameters - Trainer(made, start).finish(start).parameters == wanted


@pytest.mark.parametrize("name", ["sigmoid", "tanh"])
def test_the_curvature_bounds_the_second_derivative(name):
    loss, a = VARIANTS["adaline", name], np.linspace(-8, 8, 4001)[:, None]
    slopes = loss.terms(a, np.ones_like(a)).slope[:, 0]
    assert 0.98 * loss.curvature[0] < np.gradient(slopes, a[:, 0]).max() <= loss.curvature[0]


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "adaline", "output_activation": "sigmoid", "method": "sgd"},
        {"model": "adaline", "output_activation": "tanh", "method": "sgd"},
        {"hidden": 3, "activation": "step", "epochs": 0},
    ],
)
def test_plain_and_compiled_agree_to_the_bit(settings, monkeypatch):
    found = []
    for form in (Loop.plain, Loop.compiled):
        monkeypatch.setattr(Loop, "__call__", form)
        found.append(train(*cloud(30, 2, 2), **{"epochs": 3} | settings).train.loss)
    assert found[0] == found[1]


@pytest.mark.parametrize("hidden", [None, 2])
@pytest.mark.parametrize("settings", NEW, ids=named)
def test_it_is_saved_and_exported(settings, hidden, tmp_path):
    X, y = data_for(settings)
    result = train(X, y, hidden=hidden, epochs=5, **settings)
    for name in ("w.json", "w.py"):
        result.save(tmp_path / name)
    assert json.loads((tmp_path / "w.json").read_text())["version"] == 3
    assert load_weights(tmp_path / "w.json").predict(X) == pytest.approx(result.predict(X))
    assert runpy.run_path(str(tmp_path / "w.py"))["predict"](X) == pytest.approx(result.predict(X))
    assert train(X, y, from_weights=tmp_path / "w.json", epochs=0).train.loss == pytest.approx(result.train.loss)
    if settings["model"] == "linear":
        errors = result.predict(X) - y
        assert (result.train.loss, result.train.r2) == pytest.approx(
            ((errors**2).mean() / 2, 1 - (errors**2).mean() / y.var())
        )
        assert f"y = {settings['output_activation']}(" in as_text(result._model)


@pytest.mark.parametrize("settings", NEW[:4], ids=named)
def test_no_optimum_is_claimed_for_a_squashed_output(settings):
    made = problem(*data_for(settings, 2), **settings)
    state = Trainer(made, first_state(made)).finish(first_state(made))
    found = diagnose(made)
    assert (state.outcome, found.optimum_loss, found.max_stable_lr) == ("converged", None, None)
    assert "optimum" not in advise(made, state, found).text
    with pytest.raises(InputError, match="--output-activation"):
        train(*data_for(settings), method="newton", **settings)


def test_a_target_out_of_the_outputs_reach_is_named():
    assert "between 0 and 1" in train(*cloud(20, 2, 0), output_activation="sigmoid", epochs=3).message


@pytest.mark.parametrize("how", [{}, {"method": "newton"}, {"l1": 0.02}])
def test_one_against_the_rest_is_a_model_of_two_classes_for_each(how):
    X, y = cloud(60, 2, 3, noise=1.5)
    result = train(X, y, model="logistic", multiclass="one-vs-rest", **how)
    each = [train(X, y == k, model="logistic", **how) for k in range(3)]
    assert result.weights == pytest.approx(np.array([one.weights for one in each]), abs=1e-3)
    p = np.column_stack([one.probabilities(X)[:, 1] for one in each])
    assert result.probabilities(X) == pytest.approx(p / p.sum(axis=1, keepdims=True), abs=1e-3)


@pytest.mark.parametrize("how", [{}, {"method": "sgd", "epochs": 3}, {"l1": 0.01, "finish": True, "epochs": 2}])
@pytest.mark.parametrize("model", LOSSES)
def test_a_fixed_bias_stays_in_the_datas_units(model, how):
    X, y = data_for({"model": model}, 2)
    how = {"epochs": 3} if model == "perceptron" else how
    result = train(X + 3, y, model=model, fixed_bias=True, init=(0.7, 0, 0), **how)
    assert result.bias == pytest.approx(0.7, rel=1e-12)
    assert result.weights.any()


def test_newtons_method_fits_around_a_fixed_bias():
    X, y = cloud(20, 2, 0)
    result = train(X + 3, y, fixed_bias=True, init=(0.7, 0, 0), method="newton")
    assert [result.bias, *result.weights] == pytest.approx([0.7, *np.linalg.lstsq(X + 3, y - 0.7)[0]])


@pytest.mark.parametrize("model", ["perceptron", "logistic"])
def test_no_epochs_scores_the_start(model):
    result = train(*XOR, model=model, init=(-0.5, 1, 1), epochs=0, finish=True, curve=True)
    assert (result.updates, result.train.accuracy, result.weights.tolist()) == (0, 0.75, [1, 1])
    assert result.message.startswith("Scored the starting weights")


def test_threshold_units_are_scored_and_exported_but_not_trained(tmp_path):
    train(*XOR, **HAND_SET, epochs=0).save(tmp_path / "xor.py")
    assert runpy.run_path(str(tmp_path / "xor.py"))["predict"](XOR[0]).tolist() == XOR[1]
    with pytest.raises(InputError, match="no gradient"):
        train(*XOR, **HAND_SET)


@pytest.mark.parametrize(
    ("settings", "rules"),
    [
        (NEW[1], ["o²[1] = σ(a²[1])", "L = Σ (o − t)² / 2", "δ²[1] = (o − t) o (1 − o)"]),
        (NEW[2], ["o²[1] = tanh(a²[1])", "L = (o − t)² / 2", "δ²[1] = (o − t) (1 − o·o)"]),
        (NEW[4], ["p[1] = σ(a²[1])", "L = Σ −ln(p if t = 1, else 1 − p)", "δ²[1] = p − t"]),
    ],
)
def test_the_working_has_the_outputs_formulas(settings, rules):
    run = Run(problem(*data_for(settings), hidden=2, fixed_bias=True, **settings))
    run.advance(updates=1)
    parts = Framer(run).frame(detailed=True).explanation.passes.parts(0)
    assert set(rules) <= {line.rule for part in parts.values() for line in part.working}
    assert parts["Weight"].story == ["The biases are fixed, so b¹[1] stays 0."]

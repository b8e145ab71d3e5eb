"""Every registered loss and optimiser: the loops against the NumPy rule, and the rule against calculus."""

import itertools

import numpy as np
import pytest

from perceptron_gui.core.rules import LOSSES, OPTIMIZERS, descent, perceptron, perceptron_general, stepping
from perceptron_gui.core.training.trainer import Trainer, first_state
from tests.making import cloud, problem

CASES = [
    (name, classes)
    for name, loss in LOSSES.items()
    for classes in ([0] if loss.predicts_quantity else [2, 3])
    if not loss.learns_from_mistakes
]
METHODS = [{"method": "sgd"}, {"method": "minibatch", "batch_size": 7}, {"method": "bgd", "reduction": "sum"}]


def updates(made):
    """The state before and after each update, and the rows of its batch."""
    state = first_state(made)
    trainer = Trainer(made, state)
    while not state.outcome:
        before, (state, trail) = state, trainer.advance(state, updates=1, trace=True)
        if trail:
            end = trail.ends[0]
            rows = trail.order[(end - 1) // made.batch * made.batch : end]
            yield before, state, made.train.taken(rows)


EXTRAS = [{}, {"l2": 0.2, "l1": 0.3, "schedule": "inverse-sqrt"}, {"bias": False, "l1": 0.1, "schedule": "inverse"}]


@pytest.mark.parametrize("model", [name for name, loss in LOSSES.items() if not loss.learns_from_mistakes])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_descent(model, optimizer, request):
    is_usual = optimizer == "plain" or model == "logistic"
    if not is_usual and "compiled" in request.node.name:
        pytest.skip("every pair takes seconds to compile; each loss and each optimiser is in one that is")
    kinds = [classes for name, classes in CASES if name == model]
    for classes, method, (features, extra) in itertools.product(kinds, METHODS, zip([2, 11, 2], EXTRAS, strict=True)):
        settings = {"model": model, "optimizer": optimizer, "lr": 0.01, "epochs": 2, "tol": 0, "init": "random"}
        settings |= {"class_weight": "balanced"} if classes and extra else {}
        made = problem(*cloud(20, features, classes), **settings, **method, **extra)
        checked = 0
        for before, after, rows in updates(made):
            total = descent.rule(made.loss, made.matrix(before.parameters), rows.X, rows.y, rows.weights).total
            gradient, plan = total.ravel() / len(rows), made.plan(before)
            terms = stepping.step(
                made.optimizer, plan, before.parameters, made.is_bias, gradient, before.memory, len(rows)
            )
            # AdaGrad divides by 1e-10 where a gradient cancels but for rounding.
            assert after.parameters == pytest.approx(
                terms.parameters, rel=1e-9, abs=1e-6 if optimizer == "adagrad" else 1e-8
            )
            assert after.memory is terms.memory is None or after.memory == pytest.approx(terms.memory, rel=1e-9)
            checked += 1
        assert checked >= 2


@pytest.mark.parametrize("features", [1, 2, 11])
@pytest.mark.parametrize("whole", [True, False])
def test_the_plain_rule_for_two_classes(features, whole):
    X, y = cloud(30, features, noise=3)
    X = X.round() if whole else X  # whole numbers, so that scores of exactly 0 occur
    made = problem(X, y, method="sgd", order="file", lr=0.5, scale=False, epochs=5)
    state, w, b, total = first_state(made), np.zeros(features), 0.0, 0
    trainer = Trainer(made, state)
    for _ in range(5):
        w, b, mistakes = perceptron.learn_epoch(w, b, X, 2.0 * y - 1, 0.5)
        state, total = trainer.advance(state)[0], total + mistakes
        assert mistakes
        assert (state.parameters.tolist(), state.updates) == ([b, *w], total)


@pytest.mark.parametrize("tie", perceptron.TIES)
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("classes", "features"), [(2, 2), (2, 11), (4, 3)])
@pytest.mark.parametrize("extra", [{}, {"bias": False, "class_weight": "balanced"}])
def test_perceptron(classes, features, method, tie, extra):
    X, y = cloud(30, features, classes, noise=3)
    made = problem(X.round(), y, scale=False, epochs=4, tie=tie, **method, **extra)  # whole numbers, so that ties occur
    checked = 0
    for before, after, rows in updates(made):
        terms = perceptron_general.rule(made.matrix(before.parameters), rows.X, rows.y, made.tie, rows.weights)
        terms.direction[:, 0] *= made.settings.bias
        share = 1 if "reduction" in method else 1 / len(rows)
        assert terms.mistakes.any()
        assert after.parameters == pytest.approx(before.parameters + share * terms.direction.ravel())
        everywhere = perceptron_general.rule(made.matrix(after.parameters), made.train.X, made.train.y, made.tie)
        rivals = made.rivals(after.parameters, made.train, made.tie)
        assert rivals.tolist() == np.where(everywhere.mistakes, everywhere.rivals, -1).tolist()
        checked += 1
    assert checked >= 2


@pytest.mark.parametrize(("model", "classes"), [*CASES, ("perceptron", 2)])
def test_the_slope_is_the_derivative_of_the_loss_that_is_reported(model, classes):
    made = problem(*cloud(41, 3, classes), model=model, reduction="sum")
    parameters = np.random.default_rng(1).normal(size=made.size)
    terms = descent.rule(made.loss, made.matrix(parameters), made.train.X, made.train.y)
    nudges = 1e-6 * np.eye(made.size)
    above, below = (made.measure(parameters + sign * nudges, made.train)[:, 0] for sign in (1, -1))
    assert terms.total.ravel() == pytest.approx((above - below) / 2e-6, rel=1e-5)
    assert terms.losses.sum() == pytest.approx(made.score(parameters, made.train).loss)

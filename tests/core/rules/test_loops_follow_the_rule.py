"""Every registered loss and optimiser: the loops against the NumPy rule, and the rule against calculus."""

import numpy as np
import pytest

from perceptron_gui.core.rules import LOSSES, OPTIMIZERS, descent, perceptron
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
            yield before, state, made.train.X[rows], made.train.y[rows]


@pytest.mark.parametrize(("features", "l2"), [(2, 0), (11, 0.2)])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("model", "classes"), CASES)
def test_descent(model, classes, optimizer, method, features, l2):
    settings = {"model": model, "optimizer": optimizer, "l2": l2, "lr": 0.01, "epochs": 2, "tol": 0, "init": "random"}
    made = problem(*cloud(20, features, classes), **settings, **method)
    checked = 0
    for before, after, X, y in updates(made):
        terms = descent.rule(made.loss, made.matrix(before.parameters), X, y, l2, "reduction" not in method)
        step, memory = made.optimizer.step_for(terms.gradient.ravel(), before.memory, 0.01, after.updates)
        assert after.parameters == pytest.approx(before.parameters - step, rel=1e-9)
        assert after.memory is memory is None or after.memory == pytest.approx(memory, rel=1e-9)
        checked += 1
    assert checked >= 2


@pytest.mark.parametrize("tie", perceptron.TIES)
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("classes", "features"), [(2, 2), (2, 11), (4, 3)])
def test_perceptron(classes, features, method, tie):
    X, y = cloud(30, features, classes, noise=3)
    made = problem(X.round(), y, scale=False, epochs=4, tie=tie, **method)  # whole numbers, so that ties occur
    checked = 0
    for before, after, X, y in updates(made):
        terms = perceptron.rule(made.matrix(before.parameters), X, y, made.tie)
        share = 1 if "reduction" in method else 1 / len(y)
        assert terms.mistakes.any()
        assert after.parameters == pytest.approx(before.parameters + share * terms.direction.ravel())
        everywhere = perceptron.rule(made.matrix(after.parameters), made.train.X, made.train.y, made.tie)
        rivals = made.rivals(after.parameters, made.train, made.tie)
        assert rivals.tolist() == np.where(everywhere.mistakes, everywhere.rivals, -1).tolist()
        checked += 1
    assert checked >= 2


@pytest.mark.parametrize(("model", "classes"), [*CASES, ("perceptron", 2)])
def test_the_slope_is_the_derivative_of_the_loss_that_is_reported(model, classes):
    made = problem(*cloud(41, 3, classes), model=model, reduction="sum")
    parameters = np.random.default_rng(1).normal(size=made.size)
    terms = descent.rule(made.loss, made.matrix(parameters), made.train.X, made.train.y, 0, mean=False)
    nudges = 1e-6 * np.eye(made.size)
    above, below = (made.measure(parameters + sign * nudges, made.train)[:, 0] for sign in (1, -1))
    assert terms.gradient.ravel() == pytest.approx((above - below) / 2e-6, rel=1e-5)
    assert terms.losses.sum() == pytest.approx(made.score(parameters, made.train).loss)

"""The optima of the hinge, of L1, of weighted rows and of lines through the origin; and what is said of them."""

import itertools
import re

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn import linear_model
from sklearn.datasets import load_iris
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from perceptron_gui import train
from perceptron_gui.api.results import Result
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.explain.advice import advise
from tests.making import cloud, problem

OPTIONS = pytest.mark.parametrize(("bias", "class_weight"), list(itertools.product([True, False], [None, "balanced"])))


def uneven(classes=2):
    X, y = cloud(classes=classes, noise=1.5)
    y[classes:12] = 0
    return X * [1, 2, 0.5] + 0.5, y


def optimum(X, y, **settings):
    return diagnose(problem(X, y, scale=False, **settings)).optimum_model


@OPTIONS
@pytest.mark.parametrize("classes", [2, 3])
def test_the_soft_margin(classes, bias, class_weight):
    (X, y), C = uneven(classes), 1 / (0.05 * 40)
    found = optimum(X, y, model="svm", l2=0.05, bias=bias, class_weight=class_weight)
    through_origin = LinearSVC(C=C, loss="hinge", fit_intercept=False, tol=1e-9, max_iter=10**6, random_state=0)
    theirs = SVC(kernel="linear", C=C, tol=1e-6) if bias else through_origin
    for line, own in zip(found.W, range(classes) if classes > 2 else [1], strict=True):
        theirs.fit(X, y == own, compute_sample_weight(class_weight, y))
        assert line[1:] == pytest.approx(theirs.coef_[0], abs=1e-4)
        if not bias or (theirs.dual_coef_ % C).any():
            assert line[0] == pytest.approx(np.ravel(theirs.intercept_)[0], abs=1e-3 * bias)


@pytest.mark.parametrize(("l1", "bias"), list(itertools.product([0, 0.08], [True, False])))
def test_the_hinge_without_l2_is_a_linear_program(l1, bias):
    X, y = uneven()
    signed = (2 * y[:, None] - 1) * np.column_stack([np.full(40, bias), X])
    costs = np.r_[0, [l1] * 3, 0, [l1] * 3, [1 / 40] * 40]  # the positive parts, the negative parts, and the hinges
    lowest = linprog(costs, -np.hstack([signed, -signed, np.eye(40)]), -np.ones(40)).fun
    assert diagnose(problem(X, y, model="svm", l1=l1, bias=bias, scale=False)).optimum_loss == pytest.approx(lowest)


@OPTIONS
@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (0, 0.2), (0.15, 0), (0.15, 0.2)])
def test_least_squares(l1, l2, bias, class_weight):
    X, y = uneven()
    elastic = linear_model.ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2 or 1), tol=1e-13)
    theirs = (elastic if l1 else linear_model.Ridge(alpha=40 * l2)).set_params(fit_intercept=bias)
    theirs.fit(X, 2 * y - 1, compute_sample_weight(class_weight, y))
    found = optimum(X, y, model="adaline", l1=l1, l2=l2, bias=bias, class_weight=class_weight)
    assert found.W[0] == pytest.approx([theirs.intercept_, *theirs.coef_], rel=1e-6, abs=0)


@OPTIONS
@pytest.mark.parametrize("classes", [2, 3])
def test_the_log_loss(classes, bias, class_weight):
    X, y = uneven(classes)
    theirs = linear_model.LogisticRegression(C=1 / (0.05 * 40), fit_intercept=bias, class_weight=class_weight)
    theirs.set_params(tol=1e-12, max_iter=1000).fit(X, y)
    found = optimum(X, y, model="logistic", l2=0.05, bias=bias, class_weight=class_weight)
    assert found.probabilities(found.scores(X)) == pytest.approx(theirs.predict_proba(X), abs=1e-6)


def test_the_sparse_log_loss_meets_the_conditions_of_an_optimum():
    X, y = uneven()
    found = optimum(X, y, model="logistic", l1=0.08)
    errors, w = found.probabilities(found.scores(X))[:, 1] - y, found.W[0, 1:]
    gradient = errors @ X / len(X)
    assert (0 < np.count_nonzero(w) < 3, errors.mean()) == (True, pytest.approx(0, abs=1e-8))
    assert gradient[w != 0] == pytest.approx(-0.08 * np.sign(w[w != 0]))
    assert (np.abs(gradient[w == 0]) <= 0.08).all()


def test_separability_through_the_origin():
    X, y = [[1, 1], [2, 2]], [0, 1]
    assert [diagnose(problem(X, y, bias=bias, scale=False)).separable for bias in (True, False)] == [True, False]
    found = diagnose(problem([[3, 4], [-3, -4]], y, bias=False, scale=False))
    assert (found.margin, found.mistake_bound) == pytest.approx((5, 1))


def blobs(middle, gap, spread):
    y = np.arange(60) % 2
    return middle + gap * (y[:, None] - 0.5) + spread * np.random.default_rng(0).normal(size=(60, 2)), y


@pytest.mark.parametrize(
    ("data", "scale", "method", "within"),
    [
        (load_iris(return_X_y=True), True, "bgd", 1.001),
        (blobs(0, 0.15, 0.1), False, "bgd", 1.001),
        (blobs(0, 0.15, 0.1), False, "sgd", 1.001),
        (blobs(5, 2, 1), False, "bgd", 1.05),  # off the origin, so the valley is narrow
        (blobs(5, 2, 1), False, "sgd", 1.05),
    ],
)
def test_the_automatic_rate_brings_the_hinge_near_its_optimum(data, scale, method, within):
    settings = {"model": "svm", "l2": 0.01, "scale": scale, "method": method}
    assert train(*data, **settings).train.loss <= within * diagnose(problem(*data, **settings)).optimum_loss


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "svm"},
        {"model": "svm", "l2": 0.1},
        {"model": "svm", "l2": 0.1, "lr": 5},
        {"model": "svm", "l2": 0.1, "lr": 1e-4},
        {"model": "svm", "l1": 0.05, "bias": False},
        {"model": "svm", "l2": 0.1, "reduction": "sum", "class_weight": "balanced"},
        {"model": "svm", "l2": 0.1, "lr": 0.01, "schedule": "inverse"},
        {"model": "adaline", "l1": 0.1},
        {"model": "adaline", "l1": 0.1, "optimizer": "adam"},
        {"model": "adaline", "l1": 0.1, "lr": 1e-4},
        {"model": "logistic", "l1": 0.05, "optimizer": "momentum"},
        {"model": "logistic", "l1": 5},
    ],
    ids=str,
)
@pytest.mark.parametrize("gap", [1, 8])
def test_the_verdict_and_the_advice_are_true(settings, gap):
    X, y = blobs(1, gap, 1)
    X, y, settings = X[:16], y[:16], {"epochs": 60, **settings}
    run = Run(problem(X, y, **settings))
    run.finish()
    found, result = diagnose(run.problem), Result(run.problem, run.state, None)
    loss, best, advice = result.train.loss, found.optimum_loss, advise(run.problem, run.state, found)
    assert loss >= best - 1e-9
    if result.outcome == "converged":
        assert loss <= best + 1e-3 * max(best, 0.1)
    if "matches the exact" in advice.text:
        assert loss == pytest.approx(best, rel=1e-4, abs=1e-9)
    if said := re.search(r"optimum has a loss of ([\d.]*\d)", advice.text):
        assert float(said[1]) == pytest.approx(best, rel=1e-3)
    assert "no optimum" not in advice.text
    assert "Stalled" not in result.message
    for changes in advice.fixes.values():
        assert "l2" in changes or train(X, y, **settings | changes).train.loss < loss

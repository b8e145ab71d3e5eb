"""Whole runs against loops written from the documented formulas, and against scikit-learn."""

import itertools

import numpy as np
import pytest
from sklearn import linear_model

from perceptron_gui import train
from tests.making import cloud

BY_HAND = {"order": "file", "scale": False, "tol": 0, "epochs": 3}
SLOPES = {"linear": lambda a, y: a - y, "svm": lambda a, y: np.where(y * a <= 1, -y, 0.0)}
DIVISORS = {"constant": lambda t: 1, "inverse": lambda t: t, "inverse-sqrt": np.sqrt}
OPTIMIZERS = ["plain", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]


def naive(X, y, batch, *, model, optimizer, schedule, lr, l2, l1, reduction, momentum=0.9):
    """As torch.optim describes them, with their defaults."""
    Z = np.column_stack([np.ones(len(X)), X])
    w, first, second = np.zeros((3, Z.shape[1]))
    penalised = np.arange(len(w)) > 0
    for t, start in enumerate(list(range(0, len(Z), batch)) * BY_HAND["epochs"], 1):
        rows, rate = Z[start : start + batch], lr / DIVISORS[schedule](t)
        times = len(rows) if reduction == "sum" else 1
        g = SLOPES[model](rows @ w, y[start : start + batch]) @ rows / len(rows) + l2 * w * penalised
        g = times * (g if optimizer == "plain" else g + l1 * np.sign(w) * penalised)
        if optimizer == "plain":
            w = w - rate * g
            w = np.sign(w) * np.maximum(np.abs(w) - rate * times * l1 * penalised, 0)
        elif optimizer in ("momentum", "nesterov"):
            first = g if t == 1 else momentum * first + g
            w = w - rate * (first if optimizer == "momentum" else g + momentum * first)
        elif optimizer == "adagrad":
            second = second + g**2
            w = w - rate * g / (np.sqrt(second) + 1e-10)
        elif optimizer == "rmsprop":
            second = 0.99 * second + (1 - 0.99) * g**2
            w = w - rate * g / (np.sqrt(second) + 1e-8)
        else:
            first, second = 0.9 * first + (1 - 0.9) * g, 0.999 * second + (1 - 0.999) * g**2
            w = w - rate * first / (1 - 0.9**t) / (np.sqrt(second / (1 - 0.999**t)) + 1e-8)
    return w


@pytest.mark.parametrize("schedule", DIVISORS)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimiser_and_schedule(optimizer, schedule):
    X, labels = cloud(11, 2, noise=2)
    y, batches = 2.0 * labels - 1, {"sgd": 1, "minibatch": 4, "bgd": 11}
    for model, method, (l2, l1, reduction) in itertools.product(
        SLOPES, batches, [(0, 0, "mean"), (0.2, 0.1, "mean"), (0.2, 0.1, "sum")]
    ):
        settings = {"model": model, "optimizer": optimizer, "schedule": schedule, "reduction": reduction}
        settings |= {"lr": 0.03, "l2": l2, "l1": l1} | ({"momentum": 0.6} if optimizer == "nesterov" else {})
        size = {"batch_size": 4} if method == "minibatch" else {}
        result = train(X, y, method=method, **size, **settings, **BY_HAND)
        assert [result.bias, *result.weights] == pytest.approx(naive(X, y, batches[method], **settings), rel=1e-9)


def test_pegasos():
    (X, labels), l2, w = cloud(noise=2), 0.1, np.zeros(3)
    for t, (x, y) in enumerate(list(zip(X, 2 * labels - 1, strict=True)) * 3, 1):
        w = (1 - 1 / t) * w + (y * x / (l2 * t) if y * (w @ x) <= 1 else 0)
    result = train(X, labels, model="svm", method="sgd", l2=l2, lr=1 / l2, schedule="inverse", bias=False, **BY_HAND)
    assert (result.bias, result.weights) == (0, pytest.approx(w))


@pytest.mark.parametrize(("model", "loss"), [("svm", "hinge"), ("logistic", "log_loss"), ("perceptron", "perceptron")])
@pytest.mark.parametrize(("bias", "class_weight"), list(itertools.product([True, False], [None, "balanced"])))
def test_steps_match_sgd_classifier(model, loss, bias, class_weight):
    X, y = cloud(noise=2)
    y[:15] = 0
    ours = {"order": "file", "scale": False, "epochs": 3} if model == "perceptron" else {"l2": 0.1, **BY_HAND}
    result = train(X, y, model=model, method="sgd", lr=0.05, bias=bias, class_weight=class_weight, **ours)
    theirs = linear_model.SGDClassifier(loss, alpha=ours.get("l2", 0), fit_intercept=bias, class_weight=class_weight)
    theirs.set_params(learning_rate="constant", eta0=0.05, shuffle=False, tol=None, max_iter=3).fit(X, y)
    assert result.scores(X) == pytest.approx(theirs.decision_function(X))


def test_each_of_many_classes_is_against_the_rest():
    X, y = cloud(classes=4)
    result = train(X, y, model="svm", method="sgd", lr=0.5, l2=0.01, schedule="inverse-sqrt", **BY_HAND)
    theirs = linear_model.SGDClassifier(alpha=0.01, learning_rate="invscaling", eta0=0.5, power_t=0.5)
    theirs.set_params(shuffle=False, tol=None, max_iter=3).fit(X, y)
    assert result.scores(X) == pytest.approx(theirs.decision_function(X))


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("share", [1, 0.4])
def test_l1_converges_to_the_lasso_and_the_elastic_net_with_exact_zeros(share, bias):
    X, y = cloud(features=6, classes=0)
    theirs = linear_model.ElasticNet(alpha=0.7, l1_ratio=share, fit_intercept=bias, tol=1e-12).fit(X, y)
    result = train(X, y, l1=0.7 * share, l2=0.7 * (1 - share), bias=bias, scale=False, tol=1e-10)
    assert (result.outcome, 0 in result.weights) == ("converged", True)
    assert [result.bias, *result.weights] == pytest.approx([theirs.intercept_, *theirs.coef_], rel=1e-6, abs=0)


def test_without_a_bias_scaling_keeps_the_origin():
    X, y = cloud(classes=0)
    X = (X + 1) * [1, 10, 100]
    result = train(X, y, bias=False, tol=1e-10)
    assert (result.bias, result.weights) == (0, pytest.approx(np.linalg.lstsq(X, y)[0]))

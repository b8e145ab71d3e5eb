"""Each rule against a naive loop, written here from its definition."""

import numpy as np
import pytest

from perceptron_gui import train
from perceptron_gui.core.training import randomness
from tests.making import HANG_LI, XOR, cloud

METHODS = {"sgd": 1, "minibatch": 7, "bgd": 40}
WIDTHS = [1, 2, 3, 5, 20]


def batches(rows, size, epochs, order):
    for epoch in range(epochs):
        purpose = epoch if order == "shuffle" else 0
        visits = np.arange(rows) if order == "file" else randomness.permutation(rows, 0, purpose)
        for start in range(0, rows, size):
            yield visits[start : start + size]


def run(X, y, method, **settings):
    sized = {"batch_size": METHODS[method]} if method == "minibatch" else {}
    result = train(X, y, method=method, scale=False, **sized, **settings)
    return np.column_stack([np.atleast_1d(result.bias), np.atleast_2d(result.weights)]), result


def ones_first(X):
    return np.column_stack([np.ones(len(X)), X])


@pytest.mark.parametrize("features", WIDTHS)
@pytest.mark.parametrize("order", ["file", "shuffle", "shuffle-once"])
@pytest.mark.parametrize("method", METHODS)
def test_perceptron(method, order, features):
    X, y = cloud(features=features, noise=5)
    Z, signs, w, updates = ones_first(X), 2 * y - 1, np.zeros(features + 1), 0
    for rows in batches(40, METHODS[method], 3, order):
        wrong = rows[signs[rows] * (Z[rows] @ w) <= 0]
        w, updates = w + 0.5 * signs[wrong] @ Z[wrong] / len(rows), updates + bool(len(wrong))
    W, result = run(X, y, method, lr=0.5, epochs=3, order=order)
    assert W[0] == pytest.approx(w)
    assert result.updates == updates


def test_multiclass_perceptron():
    X, y = cloud(classes=4)
    W = np.zeros((4, 4))
    for z, own in [*zip(ones_first(X), y, strict=True)] * 3:
        scores = W @ z
        rival = max((k for k in range(4) if k != own), key=lambda k: scores[k])
        if scores[rival] >= scores[own]:
            W[own] += z
            W[rival] -= z
    assert run(X, y, "sgd", epochs=3, order="file")[0] == pytest.approx(W)


@pytest.mark.parametrize(("tie", "updates"), [("mistake", 1), ("positive", 0), ("negative", 1)])
def test_a_tie_on_a_positive_point(tie, updates):
    result = train([[0.0], [-1.0]], [1, 0], init=(0, 1), tie=tie, order="file", scale=False, epochs=1, lr=0.25)
    assert result.updates == updates


def test_pocket_and_average():
    X, y = cloud(noise=2)
    Z, signs, w, seen = ones_first(X), 2 * y - 1, np.zeros(4), []
    for i in list(range(40)) * 4:
        w = w + signs[i] * Z[i] * (signs[i] * Z[i] @ w <= 0)
        seen.append(w)
    best = min([np.zeros(4), *seen], key=lambda w: ((Z @ w > 0) != y).sum())
    assert run(X, y, "sgd", epochs=4, order="file", keep="pocket")[0][0] == pytest.approx(best)
    assert run(X, y, "sgd", epochs=4, order="file", keep="average")[0][0] == pytest.approx(np.mean(seen, axis=0))


@pytest.mark.parametrize(
    ("kernel", "similarity"),
    [
        ("linear", lambda a, b: a @ b),
        ("poly", lambda a, b: (1 + a @ b) ** 2),
        ("rbf", lambda a, b: np.exp(-((a - b) ** 2).sum() / 3)),
    ],
)
def test_dual_perceptron(kernel, similarity):
    X, y = cloud(noise=2)
    K, signs = np.array([[similarity(a, b) for a in X] for b in X]), 2 * y - 1
    alpha, bias = np.zeros(40), 0
    for i in list(range(40)) * 3:
        if signs[i] * (K[i] @ (alpha * signs) + bias) <= 0:
            alpha[i] += 1
            bias += signs[i]
    result = train(X, y, kernel=kernel, epochs=3, order="file", scale=False)
    assert result.alpha == pytest.approx(alpha)
    assert result.scores(X) == pytest.approx(K @ (alpha * signs) + bias)


def losses_and_residuals(model, scores, y):
    """(rows,) and (rows, outputs), straight from the definitions."""
    if model == "linear":
        return (scores[:, 0] - y) ** 2 / 2, scores - y[:, None]
    hot = y[:, None] == (np.arange(scores.shape[1]) if scores.shape[1] > 1 else 1)
    if model == "adaline":
        return ((scores - (2 * hot - 1)) ** 2).sum(axis=1) / 2, scores - (2 * hot - 1)
    if scores.shape[1] == 1:
        return np.log(1 + np.exp(-(2 * y - 1) * scores[:, 0])), 1 / (1 + np.exp(-scores)) - hot
    p = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    return -np.log(p[hot]), p - hot


MODELS = [("linear", 0), ("adaline", 2), ("adaline", 3), ("logistic", 2), ("logistic", 3)]


@pytest.mark.parametrize("features", WIDTHS)
@pytest.mark.parametrize(("l2", "reduction", "order"), [(0, "mean", "shuffle"), (0.3, "sum", "file")])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_gradient_descent(model, classes, method, l2, reduction, order, features):
    X, y = cloud(classes=classes, features=features)
    Z, W = ones_first(X), np.zeros((classes if classes > 2 else 1, features + 1))
    for rows in batches(40, METHODS[method], 2, order):
        gradient = losses_and_residuals(model, Z[rows] @ W.T, y[rows])[1].T @ Z[rows]
        gradient[:, 1:] += len(rows) * l2 * W[:, 1:]
        W -= 0.01 * gradient / (len(rows) if reduction == "mean" else 1)
    found, result = run(X, y, method, model=model, lr=0.01, epochs=2, tol=0, l2=l2, reduction=reduction, order=order)
    loss = losses_and_residuals(model, Z @ W.T, y)[0] + l2 / 2 * (W[:, 1:] ** 2).sum()
    assert found == pytest.approx(W)
    assert result.train.loss == pytest.approx(getattr(loss, reduction)())


def test_hang_li():
    result = train(*HANG_LI, order="file", scale=False)
    assert (result.outcome, result.updates, result.epochs) == ("converged", 7, 6)
    assert (result.bias, *result.weights) == (-3, 1, 1)


def test_weights_that_return_have_not_converged():
    assert train(*XOR, order="file", scale=False, epochs=20).outcome == "limit"


def test_a_row_on_the_line_is_a_tie_in_any_units():
    result = train(*XOR, degree=2)
    assert result.outcome == "converged"
    assert result.predict(XOR[0]).tolist() == XOR[1]


def test_saved_runs_keep_their_random_numbers():
    assert randomness.mix(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF  # SplitMix64's published first output
    assert randomness.permutation(8, 0, 0).tolist() == [2, 7, 0, 4, 3, 1, 6, 5]
    assert randomness.normal(2, 7, randomness.START).tolist() == pytest.approx(
        [-0.46918357396885774, -0.10714910883069037], rel=1e-12
    )


def test_shuffles_are_even():
    orders = [tuple(randomness.permutation(3, 5, epoch)) for epoch in range(1200)]
    assert all(150 < orders.count(order) < 250 for order in set(orders))
    assert len(set(orders)) == 6

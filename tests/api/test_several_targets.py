"""Several quantities, held to plain NumPy and to finite differences."""

import pickle
import runpy

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, load_weights, read_data, train
from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.files.export.points import save_points

random = np.random.default_rng(0)
X = random.normal(size=(12, 3))
Y = X @ random.normal(size=(3, 2)) + [5, -1] + random.normal(size=(12, 2))
FRAME = pd.DataFrame(np.column_stack([Y[:, 1], X, Y[:, 0]]), columns=["b", "u", "v", "w", "a"])
BY_HAND = {"scale": False, "order": "file", "optimizer": "plain", "tol": 0, "lr": 0.05}


@pytest.fixture(params=["plain", "compiled"])
def both_forms(request, monkeypatch):
    monkeypatch.setattr(Loop, "_stays_plain", lambda *_: request.param == "plain")


@pytest.mark.usefixtures("both_forms")
@pytest.mark.parametrize(("method", "batch"), [("sgd", 1), ("minibatch", 5), ("bgd", 12)])
def test_descent_is_that_of_numpy(method, batch):
    W, b = np.zeros((2, 3)), np.zeros(2)
    for start in [*range(0, 12, batch)] * 4:
        x, y = X[start : start + batch], Y[start : start + batch]
        error = x @ W.T + b - y
        W, b = W - 0.05 * error.T @ x / len(x), b - 0.05 * error.mean(axis=0)
    result = train(X, Y, method=method, epochs=4, **BY_HAND, **({"batch_size": 5} if batch == 5 else {}))
    squares = (X @ W.T + b - Y) ** 2
    assert result.weights == pytest.approx(W)
    assert result.bias == pytest.approx(b)
    assert result.train.loss == pytest.approx(squares.sum(axis=1).mean() / 2)
    assert result.train.r2 == pytest.approx((1 - squares.mean(axis=0) / Y.var(axis=0)).mean())


@pytest.mark.usefixtures("both_forms")
@pytest.mark.parametrize("rows", [1, 12])
def test_a_networks_step_is_down_the_finite_differences(rows):
    def loss(p):
        first, second = p[:8].reshape(2, 4), p[8:].reshape(2, 3)
        outputs = np.tanh(X[:rows] @ first[:, 1:].T + first[:, 0]) @ second[:, 1:].T + second[:, 0]
        return ((outputs - Y[:rows]) ** 2).sum() / 2 / rows

    start = np.sin(np.arange(14.0))
    gradient = np.array([(loss(start + nudge) - loss(start - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(14)])
    result = train(X[:rows], Y[:rows], hidden=[2], activation="tanh", init=start, method="bgd", epochs=1, **BY_HAND)
    after = np.concatenate([np.column_stack([each["bias"], each["weights"]]).ravel() for each in result.layers])
    assert after == pytest.approx(start - 0.05 * gradient)
    assert result.train.loss == pytest.approx(loss(after))


@pytest.mark.parametrize("settings", [{}, {"method": "newton"}, {"l2": 0.1}, {"l1": 0.1}, {"degree": 2}])
def test_a_finished_run_has_each_targets_own_fit_whatever_their_sizes(settings):
    targets = Y * [1e4, 1]
    together = train(X, targets, **settings)
    alone = [train(X, y, model="linear", **settings) for y in targets.T]
    assert together.predict(X) == pytest.approx(np.column_stack([each.predict(X) for each in alone]), 1e-3, 1e-3)


def test_one_row_is_enough():
    result = train(X[:1], Y[:1])
    assert result.predict(X[:1]) == pytest.approx(Y[:1], 1e-4)
    assert result.train.r2 is None


@pytest.mark.parametrize("settings", [{}, {"hidden": [3], "epochs": 3}])
def test_saved_weights_predict_the_same(settings, tmp_path):
    result = train(FRAME, targets=["a", "b"], **settings)
    assert (result.targets, result.features) == (["a", "b"], ["u", "v", "w"])
    for suffix in ("json", "npz", "py", "csv"):
        result.save(tmp_path / f"w.{suffix}")
    for again in (
        load_weights(tmp_path / "w.json"),
        load_weights(tmp_path / "w.npz"),
        pickle.loads(pickle.dumps(result)),
    ):
        assert np.array_equal(again.predict(FRAME), result.predict(X))
    assert runpy.run_path(str(tmp_path / "w.py"))["predict"](X) == pytest.approx(result.predict(X))


def test_a_row_needs_every_target_and_saved_points_read_back(tmp_path):
    data = read_data(FRAME.assign(b=[np.nan, *Y[1:, 1]]), targets="a,b")
    save_points(data, tmp_path / "points.csv")
    for each in (data, read_data(tmp_path / "points.csv")):
        assert each.targets == ("a", "b")
        assert np.array_equal(each.y, Y[1:])


def test_test_rows_are_matched_by_name():
    result = train(FRAME[:8], targets=["a", "b"], test_file=FRAME[8:][["a", "u", "v", "w", "b"]])
    assert result.test.loss == pytest.approx(((result.predict(X[8:]) - Y[8:]) ** 2).sum() / 2 / 4)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: train(X, Y[:5]), r"\(5, 2\).*\(12, 3\)"),
        (lambda: train(X, Y, model="logistic"), "linear"),
        (lambda: train(read_data(FRAME, targets="a,b"), model="svm"), "linear"),
        (lambda: train(X, Y, init=[1, 2, 3, 4]), "4 numbers.*needs 8.*2 targets"),
        (lambda: train(FRAME, targets="a,a"), "twice"),
        (lambda: train(FRAME, targets="a,b", target="a"), "--target"),
        (lambda: train(FRAME, targets="a,b", features="u,b"), "cannot be a feature"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_newtons_method_still_gives_adaline_an_output_for_each_class():
    X, y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 3
    result = train(X, y, model="adaline", method="newton")
    wanted = np.linalg.lstsq(np.column_stack([np.ones(30), X]), 2 * np.eye(3)[y] - 1)[0]
    assert np.column_stack([result.bias, result.weights]) == pytest.approx(wanted.T)

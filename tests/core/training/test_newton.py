"""Newton's method against NumPy's and scikit-learn's solvers."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import MinMaxScaler

from perceptron_gui import InputError, race, train
from perceptron_gui import sklearn as ours
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.explain.update import explain
from perceptron_gui.lessons.handout import Handout, write
from perceptron_gui.lessons.sheet import as_latex
from perceptron_gui.session.framer import Framer
from perceptron_gui.views.weights.forces import forces
from tests.making import cloud, problem


def line(result):
    return [result.bias, *result.weights]


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


@pytest.mark.parametrize("settings", [{}, {"scale": False}, {"scaling": "min-max"}, {"init": "random"}])
def test_a_polynomial_of_degree_10_is_one_update(settings):
    x = np.linspace(0, 3, 30)
    y = np.sin(3 * x) + np.random.default_rng(0).normal(0, 0.2, 30)
    result = train(x[:, None], y, degree=10, method="newton", **settings)
    assert (result.outcome, result.updates) == ("converged", 1)
    assert line(result) == pytest.approx(np.linalg.lstsq(np.vander(x, 11, increasing=True), y)[0], rel=1e-6)


@pytest.mark.parametrize(("rows", "offset"), [(3, 0), (40, 0), (40, 1e7)])
@pytest.mark.parametrize("scale", [True, False])
def test_a_fit_that_is_not_unique_is_the_shortest_in_standardised_units(rows, offset, scale):
    X, y = cloud(rows, 3, 0)
    X = np.column_stack([X, 0.3 * X[:, 0] + 7 * X[:, 1]])
    shortest = np.linalg.lstsq((X - X.mean(axis=0)) / X.std(axis=0), y - y.mean(), rcond=1e-10)[0] / X.std(axis=0)
    result = train(X + offset, y, model="linear", method="newton", scale=scale, init="random")
    assert result.weights == pytest.approx(shortest, rel=1e-6)


def test_ridge_no_bias_and_sample_weights():
    (X, y), counts = cloud(30, 3, 0), np.arange(30) % 4
    theirs = Ridge(alpha=0.2 * 30, fit_intercept=False).fit(X, y)
    result = train(X, y, method="newton", l2=0.2, bias=False, scale=False)
    assert line(result) == pytest.approx([0, *theirs.coef_])
    assert result.train.data_loss == pytest.approx(np.mean((theirs.predict(X) - y) ** 2) / 2)
    assert result.train.loss == pytest.approx(result.train.data_loss + 0.1 * theirs.coef_ @ theirs.coef_)
    weighted = ours.LinearRegression(method="newton").fit(X, y, counts)
    assert weighted.coef_ == pytest.approx(LinearRegression().fit(X, y, counts).coef_)


def test_the_first_updates_of_logistic_regression_are_the_textbooks():
    X, t = cloud(40, 2, noise=2)
    A, theta = with_ones(X), np.zeros(3)
    for epochs in (1, 2, 3):
        p = 1 / (1 + np.exp(-A @ theta))
        theta = theta - np.linalg.solve((A.T * p * (1 - p)) @ A, A.T @ (p - t))
        assert line(train(X, t, model="logistic", method="newton", epochs=epochs, tol=0)) == pytest.approx(theta)


@pytest.mark.parametrize("init", ["zeros", "random"])
def test_softmax_reaches_scikit_learns_optimum(init):
    X, y = load_iris(return_X_y=True)
    theirs = LogisticRegression(C=1 / 1.5, solver="newton-cg", tol=1e-12, class_weight="balanced").fit(X[20:], y[20:])
    settings = {"l2": 1.5 / 130, "scale": False, "class_weight": "balanced", "init": init}
    result = train(X[20:], y[20:], model="logistic", method="newton", **settings)
    assert result.weights == pytest.approx(theirs.coef_, rel=1e-5)
    assert result.updates < 12


def test_a_step_that_would_raise_the_loss_is_halved_and_the_working_says_so():
    run = Run(problem(*cloud(40, 2, noise=2), model="logistic", method="newton", init=(3, -6, 5), scale=False))
    run.finish()
    losses = run.curve.samples[:, 2]
    assert run.state.outcome == "converged"
    assert (np.diff(losses) <= 1e-12).all()
    first = next(history.steps(run.stretches, 1, 1))
    assert first.lr < 1
    assert "halved" in " ".join(explain(first).story)


def test_the_working_holds_the_numbers_of_the_normal_equation():
    run = Run(problem([[1], [2], [3]], [2.0, 3, 7], model="linear", method="newton", scale=False))
    run.finish()
    working = explain(next(history.steps(run.stretches, 1, 1))).working
    assert [each.result for each in working] == ["(−9.667, −4)", "((4.667, 2), (2, 1))", "(−2.5, 1)", "2.5", "−1"]
    assert as_latex(working).isascii()


def test_an_update_is_one_arrow_on_the_contours_and_a_question_in_a_handout():
    run = Run(problem([[1], [2], [3]], [2.0, 3, 7], model="linear", method="newton", scale=False))
    run.finish()
    frame = Framer(run).frame(detailed=True)
    arrows = forces(frame, (0, 1), Rect(-4, 4, -4, 4), np.array([0.01, 0.01]), None)
    assert [name for name, _ in arrows.values()] == ["step"]
    sheet = write(frame, Handout("worksheet", "Markdown")).partition("base64")[0]
    assert "d = solve(H, g)" in sheet
    assert "2.5" not in sheet


def test_it_races_descent_at_its_own_rate():
    found = race(*cloud(30, 2, 0), setting="method", values=["bgd", "newton"], lr=0.1)
    assert found["newton"].updates == 1 < found["bgd"].updates
    assert line(found["bgd"]) == pytest.approx(line(found["newton"]), rel=1e-4)


@pytest.mark.parametrize(
    "settings",
    [{"model": "perceptron"}, {"model": "svm"}, {"l1": 0.1}, {"optimizer": "adam"}, {"hidden": 2}, {"lr": 0.5}],
)
def test_what_it_cannot_use_is_refused(settings):
    with pytest.raises(InputError, match="newton"):
        train(*cloud(), **{"model": "logistic", "method": "newton"} | settings)


def test_min_max_scaling_is_scikit_learns():
    X, y = cloud(20, 3, 0)
    X[:, 2] = 5
    scaler, settings = MinMaxScaler().fit(X), {"lr": 0.3, "epochs": 5}
    by_hand = train(scaler.transform(X), y, scale=False, **settings)
    assert train(X, y, scaling="min-max", **settings).predict(X) == pytest.approx(by_hand.predict(scaler.transform(X)))

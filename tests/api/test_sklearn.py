import numpy as np
import pytest
from sklearn import linear_model
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from perceptron_gui.sklearn import Adaline, LinearRegression, LogisticRegression, Perceptron
from tests.making import cloud

OURS = {"order": "file", "scale": False, "epochs": 5, "method": "sgd"}
THEIRS = {"shuffle": False, "tol": None, "max_iter": 5, "penalty": None}
STEADY = {"learning_rate": "constant", "eta0": 0.01, **THEIRS}


@pytest.mark.parametrize("estimator", [Perceptron, Adaline, LogisticRegression, LinearRegression])
def test_conventions(estimator):
    check_estimator(estimator(), on_skip=None)


@pytest.mark.parametrize(
    ("ours", "theirs", "classes"),
    [
        (Perceptron(**OURS), linear_model.Perceptron(**THEIRS), 2),
        (
            Perceptron(keep="average", lr=0.01, **OURS),
            linear_model.SGDClassifier("perceptron", average=True, **STEADY),
            2,
        ),
        (Adaline(lr=0.01, tol=0, **OURS), linear_model.SGDClassifier("squared_error", **STEADY), 3),
        (LogisticRegression(lr=0.01, tol=0, **OURS), linear_model.SGDClassifier("log_loss", **STEADY), 2),
        (LinearRegression(lr=0.01, tol=0, **OURS), linear_model.SGDRegressor(**STEADY), 0),
        (LinearRegression(l2=0.5, scale=False, tol=1e-10), linear_model.Ridge(alpha=0.5 * 40), 0),
    ],
)
def test_same_algorithm_same_weights(ours, theirs, classes):
    X, y = cloud(classes=classes, noise=2)
    assert ours.fit(X, y).coef_ == pytest.approx(theirs.fit(X, y).coef_)
    assert np.ravel(ours.intercept_) == pytest.approx(np.ravel(theirs.intercept_))


def test_products_come_in_scikit_learns_order():
    X, y = cloud(classes=0)
    expanded = PolynomialFeatures(3, include_bias=False).fit_transform(X)
    assert LinearRegression(degree=3).fit(X, y).coef_ == pytest.approx(LinearRegression().fit(expanded, y).coef_)


def test_grid_search_over_a_pipeline():
    grid = {"perceptron__kernel": [None, "rbf"], "perceptron__gamma": [0.1, 1], "perceptron__keep": ["average"]}
    search = GridSearchCV(make_pipeline(StandardScaler(), Perceptron(epochs=20)), grid, error_score="raise")
    assert search.fit(*load_iris(return_X_y=True)).best_score_ > 0.93

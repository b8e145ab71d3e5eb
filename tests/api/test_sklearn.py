import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.feature_selection import RFE
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from perceptron_gui import InputError, train
from perceptron_gui.sklearn import (
    SVM,
    Adaline,
    LinearRegression,
    LogisticRegression,
    NetworkClassifier,
    NetworkRegressor,
    Perceptron,
)
from tests.making import cloud

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

OURS = {"order": "file", "scale": False, "epochs": 5, "method": "sgd"}
THEIRS = {"shuffle": False, "tol": None, "max_iter": 5, "penalty": None}
STEADY = {"learning_rate": "constant", "eta0": 0.01, **THEIRS}


@pytest.mark.parametrize("estimator", [Perceptron, Adaline, LogisticRegression, SVM, LinearRegression])
def test_conventions(estimator):
    by_row = {"check_sample_weight_equivalence_on_dense_data": "As in scikit-learn's, the order of the rows matters."}
    expected = by_row if estimator is Perceptron else None
    check_estimator(estimator(epochs=60), on_skip=None, expected_failed_checks=expected)


@pytest.mark.parametrize("estimator", [NetworkClassifier, NetworkRegressor])
def test_conventions_of_networks(estimator):
    check_estimator(estimator(epochs=60), on_skip=None)


@pytest.mark.parametrize(("estimator", "classes"), [(NetworkClassifier, 3), (NetworkRegressor, 0)])
def test_a_network_is_that_of_train_and_has_scikit_learns_layers(estimator, classes):
    X, y = cloud(classes=classes)
    fitted = estimator(hidden=(4, 2), epochs=5, warm_start=True).fit(X, y)
    values = X
    for weights, bias in zip(fitted.coefs_, fitted.intercepts_, strict=True):
        total = values @ weights + bias
        values = np.tanh(total)
    assert total.squeeze() == pytest.approx(scores(fitted, X))
    assert total.squeeze() == pytest.approx(train(X, y, hidden=(4, 2), epochs=5).scores(X))
    assert scores(fitted.set_params(lr=1e-12).fit(X, y), X) == pytest.approx(total.squeeze())
    with pytest.raises(InputError, match="hidden"):
        estimator(hidden=None).fit(X, y)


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
    assert LinearRegression(degree=3).fit(X, y).term_coef_ == pytest.approx(LinearRegression().fit(expanded, y).coef_)


def test_grid_search_over_a_pipeline():
    grid = {"perceptron__kernel": [None, "rbf"], "perceptron__gamma": [0.1, 1], "perceptron__keep": ["average"]}
    search = GridSearchCV(make_pipeline(StandardScaler(), Perceptron(epochs=20)), grid, error_score="raise")
    assert search.fit(*load_iris(return_X_y=True)).best_score_ > 0.93


def scores(estimator, X):
    return getattr(estimator, "decision_function", estimator.predict)(X)


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize(
    ("ours", "theirs", "classes"),
    [
        (Perceptron(**OURS), linear_model.Perceptron(**THEIRS), 2),
        (SVM(lr=0.01, tol=0, **OURS), linear_model.SGDClassifier("hinge", **STEADY), 2),
        (LogisticRegression(lr=0.01, tol=0, **OURS), linear_model.SGDClassifier("log_loss", **STEADY), 2),
        (LinearRegression(lr=0.01, tol=0, **OURS), linear_model.SGDRegressor(**STEADY), 0),
    ],
)
def test_weighted_rows_step_as_in_scikit_learn_also_a_few_at_a_time(ours, theirs, classes, fit_intercept):
    X, y = cloud(classes=classes, noise=2)
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    shared = {"fit_intercept": fit_intercept} | ({"class_weight": {0: 2.5}} if classes else {})
    whole, streamed = [], []
    for estimator in (ours, theirs):
        whole.append(clone(estimator).set_params(**shared).fit(X, y, sample_weight=weights))
        streamed.append(clone(estimator).set_params(**shared))
        for part in np.split(np.arange(len(y)), [1, 2, 9, 30]):
            streamed[-1].partial_fit(
                X[part], y[part], sample_weight=weights[part], **{"classes": [0, 1]} if classes else {}
            )
    for mine, reference in (whole, streamed):
        assert scores(mine, X) == pytest.approx(scores(reference, X))


@pytest.mark.parametrize(
    ("estimator", "classes"),
    [
        (Perceptron(keep="average"), 3),
        (Perceptron(keep="pocket", degree=2), 2),
        (SVM(tol=0, l2=0.1, method="sgd"), 3),
        (LogisticRegression(tol=0, optimizer="adam", schedule="inverse-sqrt", method="minibatch", batch_size=7), 3),
        (LinearRegression(tol=0, optimizer="nesterov", l1=0.1, terms="x1, sin(x2)*x3"), 0),
        (LinearRegression(tol=0, degree=2), 0),
        (NetworkClassifier(tol=0, hidden=3), 3),
        (NetworkRegressor(tol=0, hidden=3), 0),
    ],
)
def test_partial_fit_is_one_more_epoch_even_across_a_pickle(estimator, classes):
    X, y = cloud(classes=classes, noise=3)
    X += 5
    stepped = clone(estimator).set_params(epochs=2).fit(X, y)
    for _ in range(3):
        stepped = pickle.loads(pickle.dumps(stepped)).partial_fit(X, y)
    whole = clone(estimator).set_params(epochs=5).fit(X, y)
    assert np.array_equal(scores(stepped, X), scores(whole, X))
    assert (stepped.n_iter_, stepped.n_updates_) == (5, whole.n_updates_)
    assert b"perceptron_gui.core" not in pickle.dumps(stepped)


def test_partial_fit_goes_on_from_the_weights_when_the_optimiser_changes():
    X, y = cloud(classes=0)
    fitted = LinearRegression().fit(X, y)
    before = fitted.predict(X)
    assert fitted.set_params(optimizer="adam", scale=False, lr=1e-9).partial_fit(X, y).predict(X) == pytest.approx(
        before
    )


def test_a_refused_partial_fit_loses_nothing():
    X, y = cloud()
    with pytest.raises(InputError, match="first call"):
        SVM().partial_fit(X, y)
    with pytest.raises(InputError, match="Give a dict"):
        SVM(class_weight="balanced").partial_fit(X, y, [0, 1])
    assert not hasattr(Perceptron(kernel="rbf"), "partial_fit")
    fitted = SVM().partial_fit(X, y, [0, 1])
    before = fitted.decision_function(X)
    with pytest.raises(InputError, match="y holds 2, but the classes are 0 and 1"):
        fitted.partial_fit(X, y + 1)
    with pytest.raises(InputError, match="not those of the last fit"):
        fitted.partial_fit(X, y, [0, 1, 2])
    assert np.array_equal(fitted.decision_function(X), before)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_warm_start_takes_the_weights_and_scales_afresh(classes):
    X, y = cloud(classes=classes, noise=2)
    warm = LogisticRegression(warm_start=True, l2=0.1, epochs=4, tol=0).fit(X, y)
    assert warm.fit(X, y).coef_ == pytest.approx(LogisticRegression(l2=0.1, epochs=8, tol=0).fit(X, y).coef_)
    warm.set_params(epochs=1000, tol=1e-9).fit(3 * X, y)
    assert warm.coef_ == pytest.approx(clone(warm).fit(3 * X, y).coef_, abs=1e-7)
    with pytest.raises(InputError, match="do not suit"):
        warm.set_params(degree=2).fit(X, y)


@pytest.mark.parametrize(
    ("estimator", "classes"),
    [(LinearRegression(l1=0.1), 0), (LogisticRegression(l2=0.1, class_weight="balanced"), 3), (SVM(l2=0.1), 2)],
)
def test_in_batch_descent_a_weight_is_so_many_copies_of_the_row(estimator, classes):
    X, y = cloud(classes=classes, noise=2)
    times = np.random.default_rng(0).integers(0, 4, len(y))
    repeated = clone(estimator).fit(X.repeat(times, axis=0), y.repeat(times))
    assert scores(clone(estimator).fit(X, y, times), X) == pytest.approx(scores(repeated, X))


def test_the_parameters_are_the_settings_of_train():
    X, y = cloud(classes=3, noise=2)
    frame, names = pd.DataFrame(X, columns=["a b", "c", "d"]), np.array(["p", "q", "r"])[y]
    shared = {"optimizer": "momentum", "momentum": 0.5, "schedule": "inverse", "l1": 0.01, "epochs": 20}
    shared |= {"terms": ["a b", "c*d"], "class_weight": "balanced"}
    wanted = train(frame, names, model="svm", bias=False, **shared)
    fitted = SVM(fit_intercept=False, **shared).fit(frame, names)
    assert fitted.term_coef_ == pytest.approx(wanted.weights)
    assert fitted.predict(frame).tolist() == wanted.predict(frame).tolist()


@pytest.mark.parametrize(
    ("parameters", "weights", "cause"),
    [
        ({}, [-1] * 40, "sample_weight must be from 0"),
        ({}, [1] * 39, "each of 40 rows"),
        ({}, 0, "is zero"),
        ({"class_weight": {"1": 2}}, None, "names '1', but the classes are 0 and 1"),
        ({"class_weight": {1: np.nan}}, None, "class_weight must be from 0"),
        ({"class_weight": "even"}, None, "a dict from class to weight"),
        ({"fit_intercept": "no"}, None, "fit_intercept must be True or False"),
    ],
)
def test_bad_parameters_are_named_and_leave_it_unfitted(parameters, weights, cause):
    estimator, (X, y) = SVM(**parameters), cloud()
    with pytest.raises(InputError, match=cause):
        estimator.fit(X, y, weights)
    with pytest.raises(NotFittedError):
        estimator.predict(X)


def test_only_a_fit_that_was_meant_to_converge_warns():
    X, y = cloud(noise=3)
    for estimator in (Perceptron(epochs=2), SVM(epochs=2)):
        with pytest.warns(ConvergenceWarning, match="limit of 2 epochs") as caught:
            estimator.fit(X, y)
        assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        outcomes = [Adaline(epochs=2, tol=0).fit(X, y), Perceptron().partial_fit(X, y, [0, 1]), Adaline().fit(X, y)]
    assert [each.outcome_ for each in outcomes] == ["limit", "limit", "converged"]


@pytest.mark.parametrize("classes", [2, 3])
def test_log_probabilities_stay_finite(classes):
    X, y = cloud(classes=classes)
    fitted = LogisticRegression(epochs=20).fit(X, y)
    assert np.exp(fitted.predict_log_proba(X)) == pytest.approx(fitted.predict_proba(X))
    assert -np.inf < fitted.predict_log_proba(1e6 * X).min() < -1e5


@pytest.mark.parametrize("estimator", [LinearRegression, LogisticRegression])
def test_with_products_there_is_no_coef_and_rfe_keeps_the_features_that_matter(estimator):
    X = np.random.default_rng(0).normal(size=(200, 4))
    y = X[:, 1] * X[:, 3] if estimator is LinearRegression else X[:, 1] * X[:, 3] > 0
    chosen = RFE(estimator(degree=2, epochs=200, tol=0), n_features_to_select=2).fit(X, y)
    assert chosen.support_.tolist() == [False, True, False, True]
    assert not hasattr(chosen.estimator_, "coef_")
    assert chosen.estimator_.term_coef_.shape[-1] == 5


def test_the_books_outputs_are_parameters():
    X, y = cloud(30, 2, 3)
    fitted = NetworkClassifier(hidden=3, multiclass="one-vs-rest", epochs=3, tol=0).fit(X, y)
    assert np.exp(fitted.predict_log_proba(X)) == pytest.approx(fitted.predict_proba(X))
    assert not Adaline(output_activation="tanh", fixed_bias=True, epochs=3, tol=0).fit(X, y).intercept_.any()
    for regressor in (LinearRegression, NetworkRegressor):
        assert regressor(output_activation="sigmoid", epochs=3, tol=0).fit(X, y + 5.0).predict(X).max() <= 1

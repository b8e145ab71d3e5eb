"""The reported scores, against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor

from perceptron_gui import train
from perceptron_gui.core.evaluation import Ranking
from perceptron_gui.core.models import threshold
from perceptron_gui.core.settings import Settings
from tests.making import cloud, problem

LABELLED = st.lists(st.tuples(st.integers(-4, 4), st.booleans()), max_size=40).map(
    lambda rows: np.array([(0, 0), (1, 1), *rows], float).T
)


@given(LABELLED)
def test_the_curve_and_its_area_with_ties(labelled):
    scores, y = labelled
    ranking = Ranking.of(scores, y)
    false, true, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(y, scores))
    assert ranking.curve[::-1] == pytest.approx(np.column_stack([false, true]))


@given(LABELLED, st.sampled_from(["perceptron", "logistic"]))
def test_every_point_of_the_curve_has_a_threshold_that_gives_it(labelled, name):
    ranking, ready = Ranking.of(*labelled), problem(*cloud(), model=name)
    model = ready.model(ready.first_parameters())
    assert len(ranking.curve) >= 2
    for place in ranking.curve:
        chosen = threshold.between(*ranking.gap_nearest(place), model.settings)
        confusion = ranking.confusion(model.with_threshold(chosen))
        assert confusion[:, 1] / confusion.sum(axis=1) == pytest.approx(place)


@pytest.mark.parametrize("gap", [(800, np.inf), (-np.inf, -800), (40, 50), (1e149, np.inf), (-np.inf, -1e149)])
@pytest.mark.parametrize("name", ["perceptron", "logistic"])
def test_extreme_scores_give_a_threshold_that_can_be_saved(gap, name):
    settings = Settings(model=name)
    chosen = threshold.between(*gap, settings)
    assert np.isfinite(threshold.as_score(threshold.checked(chosen, settings, 2), settings))


def test_a_long_curve_is_thinned_but_its_area_is_exact():
    X, y = cloud(20_000, noise=2)
    ranking = Ranking.of(X[:, 0], y)
    assert len(ranking.curve) < 700
    assert ranking.curve[[0, -1]].tolist() == [[1, 1], [0, 0]]
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(y, X[:, 0]), abs=1e-12)


@pytest.mark.parametrize("features", [2, 7, 19, 43])
def test_equal_rows_tie(features):
    X, _ = cloud(3, features)
    kinds, y = np.random.default_rng(0).integers([[3], [2]], size=(2, 103))
    result = train(X[kinds], y, model="logistic", epochs=5)
    assert result.train.auc == pytest.approx(metrics.roc_auc_score(y, result.scores(X)[kinds]), abs=1e-12)


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {}),
        (2, {"threshold": 1, "scale": False}),
        (2, {"threshold": 1, "scale": False, "tie": "positive"}),
        (2, {"kernel": "rbf", "threshold": -0.5}),
        (2, {"model": "logistic", "threshold": 0.2, "degree": 2}),
        (4, {"model": "logistic"}),
    ],
)
def test_scores_of_classes(classes, settings):
    X, y = cloud(120, 2, classes, noise=2)
    X = X.round()
    result, ready = train(X, y, epochs=9, test_size=0.3, **settings), problem(X, y, test_size=0.3)
    dummy = DummyClassifier().fit(X[ready.train.index], y[ready.train.index])
    average = "binary" if classes == 2 else "macro"
    for score, at in ((result.train, ready.train.index), (result.test, ready.test.index)):
        said = result.predict(X[at])
        shares = metrics.precision_recall_fscore_support(y[at], said, average=average, zero_division=0)[:2]
        assert (score.precision or 0, score.recall) == pytest.approx(shares)
        assert score.accuracy == pytest.approx(metrics.accuracy_score(y[at], said))
        assert score.baseline == pytest.approx(dummy.score(X[at], y[at]))
        assert score.auc == (
            pytest.approx(metrics.roc_auc_score(y[at], result.scores(X[at]))) if classes == 2 else None
        )


def test_the_baseline_of_a_quantity_is_the_training_mean():
    X, y = cloud(classes=0)
    result, ready = train(X, y, test_size=0.3), problem(X, y, model="linear", test_size=0.3)
    dummy, held = DummyRegressor().fit(X[ready.train.index], y[ready.train.index]), ready.test.index
    assert (result.train.baseline, result.test.baseline) == (0, pytest.approx(dummy.score(X[held], y[held])))

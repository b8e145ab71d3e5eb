import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris

from perceptron_gui import InputError, load_weights, train
from tests.making import cloud


def test_iris_on_held_out_rows():
    X, y = load_iris(return_X_y=True)
    assert np.mean([train(X, y, keep="average", test_size=0.2, seed=seed).test.accuracy for seed in range(20)]) >= 0.95


@pytest.mark.parametrize("method", ["bgd", "sgd", "minibatch"])
def test_defaults_work_on_unscaled_data(method):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    assert train(X, y, method=method).train.r2 == pytest.approx(0.5177, abs=0.005)


@pytest.mark.parametrize(
    "settings", [{}, {"degree": 3}, {"kernel": "rbf"}, {"kernel": "poly"}, {"kernel": "linear"}, {"model": "logistic"}]
)
@pytest.mark.parametrize("classes", [2, 3])
def test_saved_weights_predict_the_same(tmp_path, classes, settings):
    X, y = cloud(classes=classes)
    result = train(100 + 7 * X, np.array(list("abc"))[y], epochs=5, **settings)
    result.save(tmp_path / "w.json")
    assert load_weights(tmp_path / "w.json").scores(X) == pytest.approx(result.scores(X), rel=1e-12)
    assert (result.predict(100 + 7 * X) == np.array(list("abc"))[y]).mean() == pytest.approx(result.train.accuracy)


def test_a_dataframe_is_matched_by_name():
    frame = pd.DataFrame({"a": [0.0, 1, 2, 3], "b": [5.0, 3, 9, 1], "kind": list("xxyy")})
    result = train(frame, target="kind")
    assert result.predict(frame[["b", "a"]]).tolist() == list("xxyy")


def test_a_diverged_run_has_no_weights(tmp_path):
    result = train(*cloud(classes=0), lr=100)
    assert (result.outcome, result.weights) == ("diverged", None)
    with pytest.raises(InputError, match="diverged"):
        result.save(tmp_path / "w.json")


def test_identical_points_and_constant_columns():
    assert train([[1, 1], [1, 1]], [0, 1], epochs=5).train.accuracy == 0.5
    assert train([[1, 7], [2, 7], [3, 7]], [1.5, 2.5, 3.5]).weights == pytest.approx([1, 0], abs=1e-4)
    assert train([[2]], [3.5], model="linear").predict([[2]]) == pytest.approx(3.5, abs=1e-4)


@pytest.mark.parametrize(
    ("X", "y", "settings", "cause"),
    [
        ([[1], [2]], ["a", "a"], {}, "one class"),
        ([[1], [1e200]], [0, 1], {}, "Row 2"),
        ([[1, 2], [3]], [0, 1], {}, "one length"),
        ([[1], [2]], [0, 1], {"lr": -1}, "--lr"),
        ([[1], [2]], [0, 1], {"l2": 1}, "applies only"),
        ([[1], [2]], [0, 1], {"rate": 1}, "no setting"),
        ([[1], [2]], [0, 1], {"init": "1,2,3"}, "needs 2"),
        (*cloud(5001), {"kernel": "rbf"}, "5,000 rows"),
        (*cloud(20_001), {"keep": "pocket"}, "20,000"),
        (*cloud(features=100), {"degree": 9}, "2,000 features"),
    ],
)
def test_bad_input_names_its_cause(X, y, settings, cause):
    with pytest.raises(InputError, match=cause):
        train(X, y, **settings)


def test_the_curve_is_recorded_only_on_request():
    plain, traced = (train(*cloud(), epochs=3, curve=curve) for curve in (False, True))
    assert plain.curve is None
    assert traced.curve["update"].tolist() == list(range(plain.updates + 1))


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("perceptron_gui", "PySide6 numba pandas"),
        ("perceptron_gui.cli.train", "PySide6 matplotlib"),
        ("perceptron_gui.gui.app", "numba pandas matplotlib scipy"),
    ],
)
def test_heavy_libraries_load_late(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not set(unwanted.split()) & set(loaded)

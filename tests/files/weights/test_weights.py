import csv
import json
import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_gui import InputError, load_weights, train
from perceptron_gui.api.results import Weights
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.explain.equation import as_latex, as_text
from perceptron_gui.files.weights.writers import save_weights
from perceptron_gui.session.loaded_weights import starting_from
from tests.making import AWKWARD, XOR, cloud, problem, problems


def trained(task):
    run = Run(task)
    run.finish()
    return task.model(run.state.parameters)


@given(problems(), st.sampled_from(["mistake", "positive"]))
def test_the_python_module_and_the_arrays_match_the_app(tmp_path, task, tie):
    settings = {**task.settings.to_dict(), "tie": tie}
    model, X = trained(problem(task.data.X, task.data.y, **settings)), np.vstack([task.data.X, 0 * task.data.X])
    for name in ("w.py", "w.npz", "w.csv"):
        save_weights(model, tmp_path / name)
    wanted = Weights(model).predict(X)
    assert runpy.run_path(tmp_path / "w.py")["predict"](X) == pytest.approx(wanted)
    assert load_weights(tmp_path / "w.npz").predict(X) == pytest.approx(wanted)
    with np.load(tmp_path / "w.npz") as arrays:
        assert (
            np.column_stack([np.atleast_1d(arrays["bias"]), np.atleast_2d(arrays["weights"])]).tolist()
            == model.W.tolist()
        )
    rows = list(csv.reader((tmp_path / "w.csv").read_text("utf-8-sig").splitlines()))[1:]
    assert [list(map(float, row[1 : 1 + len(model.W)])) for row in rows if len(row) > 1] == model.W.T.tolist()


@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize(("tie", "winner"), [("mistake", 0), ("negative", 0), ("positive", -1)])
def test_the_module_breaks_a_tie_as_the_app_does(tmp_path, classes, tie, winner):
    slopes = [1.0] if len(classes) == 2 else [1.0, 2.0, 3.0]
    W = np.column_stack([np.zeros(len(slopes)), slopes])  # every score is 0 at x = 0
    model = Model(W, Pipeline(), ("x",), "y", tuple(classes), Settings(model="perceptron", tie=tie))
    save_weights(model, tmp_path / "w.py")
    assert runpy.run_path(tmp_path / "w.py")["predict"]([[0]]).tolist() == [classes[winner]]
    assert Weights(model).predict([[0]]).tolist() == [classes[winner]]


@pytest.mark.parametrize(("weights", "cause"), [([1], "do not match"), ([1, None], "not finite")])
def test_damaged_weights_are_refused(tmp_path, weights, cause):
    path = tmp_path / "w.json"
    train(*XOR, epochs=1).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"weights": weights}))
    with pytest.raises(InputError, match=cause):
        load_weights(path)


def test_the_module_makes_the_product_features(tmp_path):
    train(*XOR, degree=2).save(tmp_path / "w.py")
    assert runpy.run_path(tmp_path / "w.py")["predict"](XOR[0]).tolist() == XOR[1]


def test_names_stay_text(tmp_path):
    model = Model(
        np.ones((1, 1 + len(AWKWARD))), Pipeline(), AWKWARD, '"""\nraise', AWKWARD[:2], Settings(model="perceptron")
    )
    save_weights(model, tmp_path / "w.py")
    save_weights(model, tmp_path / "w.csv")
    assert runpy.run_path(tmp_path / "w.py")["FEATURES"] == list(AWKWARD)
    assert "\n'=A1,1.0\n" in (tmp_path / "w.csv").read_text("utf-8-sig")
    assert r"\text{\$x\textasciicircum{}\$} + 1\,\text{\_a}" in as_latex(model)


def test_equations():
    W = np.array([[-3, 1.5, -2e-9, 0, 1, 2]])
    model = Model(W, Pipeline(2), ("x₁", "age"), "y", None, Settings(model="linear", degree=2))
    assert as_text(model) == "y = 1.5 x₁ - 2e-9 age + 1 x₁·age + 2 age² - 3"
    assert as_latex(model).startswith(r"y = 1.5\,x_{1} - 2 \times 10^{-9}\,\text{age}")


@pytest.mark.parametrize("classes", [2, 3])
def test_weights_follow_reordered_columns_and_classes(classes):
    X, y = cloud(classes=classes)
    model = trained(problem(X, y, degree=2, epochs=3))
    other = as_dataset(X[:, [2, 0, 1]], classes - 1 - y, None, "perceptron")
    other = other.renamed(["X3", "x1", "x2"], "y", [str(code) for code in reversed(range(classes))])
    task = problem(other.X, other.values, **starting_from(model, other)[0])
    moved = task.model(task.first_parameters())
    assert (classes - 1 - moved.decide(moved.scores(other.X))).tolist() == model.decide(model.scores(X)).tolist()


def test_weights_for_other_columns_are_refused():
    data = as_dataset(*cloud(), None, None).renamed(["x1", "x2", "age"], "y", ["0", "1"])
    with pytest.raises(InputError, match='"age"'):
        starting_from(trained(problem(*cloud(), epochs=1)), data)

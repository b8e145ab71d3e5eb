"""Whoever says nothing of how to train gets the answer, and whoever does gets exactly that run."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge
from sklearn.svm import SVC

from perceptron_gui import race, train
from perceptron_gui import sklearn as ours
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import limits
from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training import newton
from perceptron_gui.files.export.command import arguments, saved_points
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session import restoring
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from tests.making import cloud, problem


def profit(gap=1e-3):
    """Two columns that are nearly the same, and a target that depends on their difference."""
    revenue, difference = np.random.default_rng(0).normal(size=(2, 20))
    return np.column_stack([revenue, revenue - gap * difference]), gap * difference


def far_off(classes=2):
    X, y = cloud(30, 2, classes, noise=2)
    return X * [1, 5] + [40, 300], y


def test_descent_ends_with_newtons_update_which_the_table_names():
    run = Run(problem(*profit(), model="linear"))
    run.finish()
    assert (run.state.outcome, run.state.updates) == ("converged", 1001)
    *_, before, last = history.table(run.stretches, 1001)
    assert (before[2], last[2]) == ("all", "all (Newton)")
    assert last[5:7] == pytest.approx([1, -1])
    assert "Newton" in Framer(run).frame(detailed=True).explanation.story[0]


def test_a_gradient_that_is_small_in_a_narrow_valley_is_not_taken_for_the_answer():
    X, _ = profit(1e-5)
    y = X @ [3, -2]
    assert train(X, y, finish=False).weights == pytest.approx([0.5, 0.5], abs=0.01)
    assert train(X, y).weights == pytest.approx([3, -2])


def test_descent_that_gets_there_is_left_as_it_is():
    X, y = cloud(30, 2, 0)
    assert train(X, y).weights.tolist() == train(X, y, finish=False).weights.tolist()


@pytest.mark.parametrize(
    "how",
    [{"lr": 0.1}, {"epochs": 1000}, {"method": "bgd"}, {"order": "shuffle"}, {"init": "zeros"}, {"finish": False}],
)
def test_saying_how_to_train_switches_it_off(how):
    result = train(*profit(), **how)
    assert (result.outcome, result.updates) == ("limit", 1000)
    assert "--method newton" in result.message


def test_each_lane_of_a_race_over_how_to_train_is_left_unfinished():
    assert {each.updates for each in race(*profit(), setting="lr", values=["auto", 0.1]).values()} == {1000}


def test_on_separable_classes_it_stops_once_no_row_is_wrong():
    X, difference = profit()
    result = train(X, difference > 0, model="logistic", curve=True)
    assert (result.outcome, result.updates > 1000) == ("converged", True)
    assert result.curve["error"][-2] > result.curve["error"][-1] == 0


@pytest.mark.parametrize("classes", [2, 3])
def test_a_perceptron_that_does_not_converge_gives_its_average(classes):
    X, y = cloud(12, 1, classes, noise=5)
    result, averaged = train(X, y, curve=True), train(X, y, keep="average")
    assert (result.outcome, result.weights.tolist()) == ("limit", averaged.weights.tolist())
    assert result.curve["loss"][-1] == averaged.train.loss
    assert result.message == averaged.message


def test_a_perceptron_that_converges_gives_its_last_weights():
    X, y = cloud(noise=0)
    assert train(X, y).weights.tolist() == train(X, y, keep="last").weights.tolist()


def test_the_hinge_on_unscaled_data_far_from_the_origin():
    X, y = far_off()
    theirs = SVC(kernel="linear", C=1 / 3, tol=1e-9).fit(X - [40, 300], y)
    assert train(X, y, model="svm", l2=0.1, scale=False).weights == pytest.approx(theirs.coef_[0], rel=1e-4)


@pytest.mark.parametrize("most_weights", [newton.MOST_LASSO_WEIGHTS, 0])
def test_l1_reaches_its_optimum_and_its_zeros(most_weights, monkeypatch):
    monkeypatch.setattr(newton, "MOST_LASSO_WEIGHTS", most_weights)
    X, y = cloud(30, 6, 0)
    theirs = ElasticNet(alpha=0.5, l1_ratio=0.8, tol=1e-12).fit(X + 50, y)
    result = train(X + 50, y, l1=0.4, l2=0.1, scale=False)
    assert result.outcome == "converged"
    assert result.weights == pytest.approx(theirs.coef_, rel=1e-4, abs=0)
    assert 0 in result.weights


def test_l1_with_the_softmax():
    X, y = far_off(3)
    theirs = LogisticRegression(l1_ratio=1, C=1 / 0.6, solver="saga", tol=1e-10, max_iter=10**5).fit(X - [40, 300], y)
    result = train(X, y, model="logistic", l1=0.02, scale=False)
    assert result.probabilities(X) == pytest.approx(theirs.predict_proba(X - [40, 300]), abs=1e-6)


def test_too_many_weights_for_a_hessian(monkeypatch):
    monkeypatch.setattr(limits, "NEWTON_WEIGHTS", 2)
    X, y = far_off(0)
    result = train(X, y, l2=0.1, scale=False)
    assert "L-BFGS" in result.message
    assert result.weights == pytest.approx(Ridge(alpha=3).fit(X, y).coef_, rel=1e-5)


def test_a_network_settles_as_its_rate_falls():
    X, y = cloud(24, 1, 0, noise=2)
    settings = {"hidden": 1, "activation": "linear", "batch_size": 4, "epochs": 100}
    best = train(X, y, method="newton").train.loss
    finished, unfinished = (train(X, y, finish=finish, **settings).train.loss - best for finish in (True, False))
    assert finished < unfinished / 10


def test_rewinding_does_not_solve_again(monkeypatch):
    run = Run(problem(*far_off(), model="logistic", method="newton"))
    run.finish()
    monkeypatch.delattr(np.linalg, "solve")
    assert list(history.steps(run.stretches, 1, run.state.updates))[-1].after.tolist() == run.state.parameters.tolist()


def test_the_estimators_are_finished_unless_told_how_to_train():
    assert ours.LinearRegression().fit(*profit()).coef_ == pytest.approx([1, -1])
    assert ours.LinearRegression(tol=0).fit(*profit()).n_updates_ == 1000
    assert ours.LinearRegression(finish=True).partial_fit(*profit()).n_updates_ == 1


def test_in_the_window_it_is_on_for_tables_alone():
    table = as_dataset(*profit(), None, "linear")
    assert Project(table).resolved.finish
    assert Project(table, Settings(l2=0.1, tie="positive")).resolved.finish  # a tie means nothing to regression
    assert not Project(table, Settings(lr=0.1)).resolved.finish
    assert not Project(Dataset.blank()).resolved.finish
    for example in EXAMPLES.values():
        project = replace(example, pinned=()).project()
        assert project.resolved.finish == example.settings.get("finish", False)
        assert project.with_data(table).resolved.finish


@pytest.mark.parametrize("finish", [None, False])
@pytest.mark.parametrize("model", ["logistic", "perceptron"])
def test_a_project_keeps_the_choice_and_replays(model, finish, tmp_path):
    X, y = cloud(8, 1, noise=9, seed=1)
    posed, path = problem(X + 50, y, model=model, scale=False, finish=finish), tmp_path / "a.perceptron"
    run = Run(posed)
    run.finish()
    project = Project(posed.data, Settings(model=model, scale=False, finish=finish))
    save_project(Saved(project, restoring.keep(Framer(run).frame())), path)
    opened = load_project(path)
    assert opened.project.settings == project.settings
    assert json.loads(zipfile.ZipFile(path).read("project.json"))["version"] == (3 if finish is None else 1)
    restored = restoring.restore(opened.project.data, opened.project.resolved, opened.run)
    assert restoring.replay_miss(restored) == ""
    assert Framer(restored).frame().verdict == Framer(run).frame().verdict


def test_the_copied_command_repeats_a_run_that_is_paused_while_finishing(tmp_path):
    X, y = far_off()
    run = Run(problem(X, y, model="logistic", scale=False))
    while run.state.updates < 1002:
        run.advance()
    words = arguments(Framer(run).frame(), saved_points(run.problem.data, tmp_path / "points.csv"))
    assert {"--finish", "--max-updates", "1002"} <= set(words)
    again = train(X, y, model="logistic", scale=False, method="bgd", finish=True, max_updates=1002)
    assert [again.bias, *again.weights] == run.state.parameters.tolist()

"""Files that releases have written. They must open for ever: add a file for a new version, and change none."""

import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from perceptron_gui import load_weights, read_data, train
from perceptron_gui.api.results import Weights
from perceptron_gui.files.project import load_project
from perceptron_gui.session.commands import Load, Seek
from perceptron_gui.session.player import Player
from perceptron_gui.session.restoring import replay_miss, restore
from tests.gui.conftest import start, themed  # noqa: F401
from tests.making import XOR

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "answers-1.json").read_text())  # a small table, and the first release's scores for it
X = np.array(ANSWERS["X"])


def recorded(name):
    return pytest.approx(np.array(ANSWERS["scores"][name]), rel=1e-8)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["Perceptron", "Perceptron-rbf", "Adaline", "LogisticRegression", "LinearRegression"])
def test_a_pickled_estimator_predicts_and_refits_as_it_did(name):
    stored = pickle.loads((HERE / f"{name}-1.pickle").read_bytes())
    is_regression = name == "LinearRegression"
    refitted = clone(stored).fit(X, ANSWERS["quantity" if is_regression else "classes"])
    for estimator in (stored, refitted, pickle.loads(pickle.dumps(stored))):
        assert (estimator.predict if is_regression else estimator.decision_function)(X[:3]) == recorded(name)
        assert estimator.n_updates_ == refitted.n_updates_
    if hasattr(stored, "partial_fit"):
        before = stored.term_coef_
        stored.set_params(lr=1e-12).partial_fit(X, ANSWERS["quantity" if is_regression else "classes"])
        assert stored.term_coef_ == pytest.approx(before)


def test_weights_of_three_classes_with_products():
    assert load_weights(HERE / "weights-1-softmax.json").scores(X[:3]) == recorded("weights-1-softmax")


@pytest.mark.parametrize("name", ["project-1-kernel", "project-1-softmax"])
def test_a_project_replays_to_the_weights_that_it_holds(name):
    saved, player = load_project(HERE / f"{name}.perceptron"), Player()
    assert saved.project.pins[0].model.scores(X[:3]) == recorded(name)
    player.obey([Load(saved.project, saved.run)])
    last = player.report().frame.state.updates
    for update in (0, last - 1):
        player.obey([Seek(update)])
        while player.work() is not None:
            pass
    player.lanes[0].run.advance(updates=1)
    player.lanes[0].run.finish()
    assert player.report().frame.model.scores(X[:3]) == recorded(name)


@pytest.mark.parametrize("name", ["weights-1.json", "weights-1.npz"])
def test_weights(name):
    found = load_weights(HERE / name)
    assert (found.bias, found.weights.tolist()) == (-1, [1, 1, 1, -6, 1])
    assert found.predict(XOR[0]).tolist() == XOR[1]


@pytest.mark.parametrize("name", ["weights-2.json", "weights-2.npz"])
def test_weights_with_terms_of_encoded_and_filled_columns(name):
    """They were fitted to price = 2 area² [kind is house] + 3 √area + 1, and the median area was 4."""
    table = pd.DataFrame({"kind": ["house", "flat", "house"], "floor area": [9, 9, np.nan]})
    assert load_weights(HERE / name).predict(table) == pytest.approx([172, 10, 39])


def test_weights_with_their_tables_codes_and_columns():
    """They were fitted to y = a + 30 [gene is Aa] + 5 [gene is aa], on a table with an id first. The median a was 4."""
    rows = [[7, "aa", 1], [8, "Aa", -999], [9, "AA", 2]]
    assert load_weights(HERE / "weights-3.json").predict(rows) == pytest.approx([6, 34, 2])


def test_kernel_weights():
    assert load_weights(HERE / "weights-1-rbf.json").predict(XOR[0]).tolist() == XOR[1]


def test_points():
    data = read_data(HERE / "points-1.csv")
    assert (data.X.tolist(), data.classes, data.values.tolist()) == (XOR[0], ("same", "different"), XOR[1])


def test_a_project_opens_whole_and_replays():
    saved, player = load_project(HERE / "project-1.perceptron"), Player()
    project = saved.project
    assert (len(project.data), len(project.pins), project.settings.keep) == (120, 1, "pocket")
    assert project.note.startswith("The classes overlap")
    player.obey([Load(project, saved.run)])
    for update in (0, 20):
        player.obey([Seek(update)])
        while player.work() is not None:
            pass
    frame = player.report().frame
    assert (frame.head.updates, frame.test.score.rows) == (36, 30)
    assert pytest.approx(saved.run.shown.parameters) == frame.state.parameters
    assert frame.model.W[0] == pytest.approx([0.3915491086264771, 1.1598895893121857, -0.7734160249475333])


@pytest.mark.parametrize("name", ["project-1", "project-1-kernel", "project-1-softmax", "project-2"])
def test_a_replay_reaches_what_was_saved_unless_the_rate_differs(name):
    saved = load_project(HERE / f"{name}.perceptron")
    data, settings = saved.project.data, saved.project.resolved
    assert replay_miss(restore(data, settings, saved.run)) == ""
    assert "does not reach" in replay_miss(restore(data, replace(settings, lr=0.0123), saved.run))


def test_a_project_with_edits_opens_at_the_moment_shown():
    saved = load_project(HERE / "project-2.perceptron")
    run = restore(saved.project.data, saved.project.resolved, saved.run)
    inputs = [(len(each.problem.data), each.problem.settings.lr, each.end.updates) for each in run.stretches]
    assert inputs == [(3, None, 7), (4, None, 9), (4, 0.5, 19)]
    assert (run.stretch, run.state.updates, saved.model.W.tolist()) == (run.stretches[1], 8, [[-4, -1, -1]])


def test_a_project_with_a_run_set_aside():
    saved = load_project(HERE / "project-2-previous.perceptron")
    assert (saved.run, saved.project.settings.lr, saved.model.W.tolist()) == (None, 0.5, [[-3, 1, 1]])
    assert (saved.previous.project.settings.lr, saved.previous.run.end.updates) == (None, 7)


def test_preferences(start, home):  # noqa: F811
    home.mkdir()
    shutil.copy(HERE / "preferences-1.ini", home / "preferences.ini")
    window = start().window
    assert (window.appearance.choice, window.store.state.view.tab, window.table.isVisible()) == (
        "dark",
        "Results",
        True,
    )
    assert [path.name for path in window.preferences.recent] == ["homework.perceptron", "points.csv"]


def test_a_network_of_three_classes():
    wanted = pytest.approx(np.array(json.loads((HERE / "answers-2.json").read_text())["network"]), rel=1e-8)
    assert load_weights(HERE / "weights-2-network.json").scores(X[:3]) == wanted
    saved = load_project(HERE / "project-2-network.perceptron")
    assert saved.model.scores(X[:3]) == wanted
    assert replay_miss(restore(saved.project.data, saved.project.resolved, saved.run)) == ""
    assert train(saved.project.data, hidden=(4, 3), epochs=20, batch_size=8).scores(X[:3]) == wanted


def test_a_project_of_version_3_has_its_experiments_and_homework():
    saved = load_project(Path(__file__).with_name("project-3.perceptron"))
    assert [(each.design.seed(0, 0), each.done) for each in saved.experiments] == [(0, 2), (1, 2)]
    assert (saved.homework, saved.arrangement.bands.of_others, saved.run.end.outcome) == (
        ("1 2 3", False),
        True,
        "converged",
    )


def test_a_finished_run_and_weights_by_newtons_method():
    """Both fit y = 3 a − 2 b + 1 with min-max scaling."""
    saved = load_project(HERE / "project-3-finished.perceptron")
    assert (saved.project.resolved.finish, saved.run.end.finish_from, saved.run.end.updates) == (True, 1000, 1001)
    assert replay_miss(restore(saved.project.data, saved.project.resolved, saved.run)) == ""
    assert load_weights(HERE / "weights-3-newton.json").predict([[2, 5]]) == pytest.approx([-3])


def test_several_targets():
    saved = load_project(HERE / "project-3-targets.perceptron")
    run = restore(saved.project.data, saved.project.resolved, saved.run)
    assert (saved.project.data.targets, saved.project.data.y.tolist()) == (("o1", "o2"), [[0.01, 0.99]])
    assert run.problem.layers(run.state.parameters)[1][0, 1] == pytest.approx(0.35891648)
    weights = load_weights(HERE / "weights-3-targets.json")
    assert weights.targets == ["a", "b"]
    assert weights.predict([[2]])[0] == pytest.approx([5, 8])


def test_a_stored_project_is_not_finished():
    for path in HERE.glob("project-[12]*.perceptron"):
        assert not load_project(path).project.resolved.finish


def test_a_project_with_a_recipe_of_version_3():
    """It was fitted to y = a + 30 [gene is Aa] + 5 [gene is aa] + 2 hours, where a had -999 and the median 4."""
    saved = load_project(HERE / "project-3-recipe.perceptron")
    data, rows = saved.project.data, pd.DataFrame({"at": ["2:30 PM", "1:00"], "gene": ["aa", "Aa"], "a": [1, -999]})
    assert (data.unseen_rows, data.is_test.sum(), data.inputs) == (1, 2, saved.model.encoding)
    assert Weights(saved.model).predict(rows) == pytest.approx([35, 36])
    assert replay_miss(restore(data, saved.project.resolved, saved.run)) == ""


def test_the_books_outputs_of_version_3():
    assert load_weights(HERE / "weights-3-step.json").predict(XOR[0]).tolist() == XOR[1]
    saved = load_project(HERE / "project-3-sigmoid.perceptron")
    settings = saved.project.resolved
    assert (settings.output_activation, settings.fixed_bias, saved.run.end.updates) == ("sigmoid", True, 3)
    assert replay_miss(restore(saved.project.data, settings, saved.run)) == ""


def test_a_project_of_pictures():
    saved = load_project(HERE / "project-3-pictures.perceptron")
    data, settings = saved.project.data, saved.project.resolved
    assert (data.image_shape, settings.scaling, data.X.max(), saved.run.end.outcome) == (
        (8, 8),
        "shared",
        16,
        "converged",
    )
    assert Weights(saved.model).predict(data.X).tolist() == data.y.tolist()
    assert replay_miss(restore(data, settings, saved.run)) == ""


def test_a_project_with_a_recording():
    saved = load_project(HERE / "project-3-recording.perceptron")
    assert saved.project.race.recording.weights.tolist() == [[1, 3, 3], [0, 2, 2], [-2, 1, 1]]
    assert saved.race_moment == 3

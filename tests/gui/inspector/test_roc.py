import csv
import json

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn import metrics

from perceptron_gui import load_weights
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.cli.main import main
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session.events import documents
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.unsaved import snapshot
from tests.gui import painted
from tests.gui.user import LEFT, PLAIN, pump, until
from tests.making import lopsided, through_the_shell


def results(user, rows=200, **settings):
    data = as_dataset(*lopsided(rows), None, "perceptron")
    user.do(documents.open_document, Saved(Project(data, Settings(**{"order": "file", "epochs": 20} | settings))))
    user.settle()
    user.train()
    user.press(user.window.cards.inspector.buttons["Results"])
    panel = user.window.cards.inspector.results
    user.press(panel.roc.fold)
    user.settle()
    return panel


def cells(grid):
    model = grid.cells
    return [[model.index(r, c).data() for c in range(len(model.header))] for r in range(model.rows)]


def drag(plot, *places):
    points = [plot.position_of(*place).toPoint() for place in places]
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, points[0])
    for point in points[1:]:
        QTest.mouseMove(plot.viewport(), point)
        pump()
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, points[-1])


@pytest.mark.parametrize("rows", [200, 9000])
def test_a_drag_changes_the_matrix_and_is_one_undo_step(user, rows):
    panel = results(user, rows, model="logistic", test_size=0.25)
    state, before = user.frame.state, cells(panel.confusion)
    drag(panel.roc.plot, (0.1, 0.6), (0.3, 0.9), (0.6, 1))
    held, model = user.frame.problem.test.index, user.frame.model
    y, p = user.data.values[held], model.probabilities(model.scores(user.data.X[held]))[:, 1]
    wanted = metrics.confusion_matrix(y, p > user.project.threshold)
    assert wanted[0, 1] / wanted[0].sum() == pytest.approx(0.6, abs=0.08)
    assert [line[1:] for line in cells(panel.confusion)] == [[f"{n:,}" for n in line] for line in wanted]
    assert {line[0]: line[2] for line in cells(panel.scores)}["AUC"] == f"{metrics.roc_auc_score(y, p):.3f}"
    panel.confusion.setCurrentIndex(corner := panel.confusion.cells.index(0, 2))
    QTest.mouseClick(panel.confusion.viewport(), LEFT, PLAIN, panel.confusion.visualRect(corner).center())
    user.settle()
    assert f"Highlighted {wanted[0, 1]:,} points" in user.status
    user.keys("Ctrl+Z")
    assert (user.project.threshold, cells(panel.confusion)) == (None, before)
    assert user.frame.state is state


def test_a_typed_threshold_is_saved_and_exported(user, tmp_path, capsys):
    panel = results(user, model="logistic")
    user.type(panel.roc.field, "3")
    assert "must be a probability" in user.status
    user.type(panel.roc.field, "0,125")
    user.type(panel.roc.field, "0.15")
    user.export("export_weights", tmp_path / "w.json")
    assert load_weights(tmp_path / "w.json").threshold == 0.15
    user.export("export_points", tmp_path / "points.csv")
    user.press(panel.file)
    user.name_file(tmp_path / "points.csv")
    user.name_file(tmp_path / "said.csv")
    said = list(csv.DictReader((tmp_path / "said.csv").read_text("utf-8-sig").splitlines()))
    assert [row["prediction"] == "1" for row in said] == [float(row["probability of 1"]) > 0.15 for row in said]
    accuracy = np.mean([int(row["prediction"]) for row in said] == user.data.values)
    save_project(snapshot(user.state), tmp_path / "p.perceptron")
    saved = load_project(tmp_path / "p.perceptron")
    assert (saved.project.threshold, saved.model.threshold) == (0.15, 0.15)
    user.menu("copy_command")
    for words in (through_the_shell(QApplication.clipboard().text()), ["train", str(tmp_path / "p.perceptron")]):
        main([*words, "--json"])
        assert json.loads(capsys.readouterr().out)["train"]["accuracy"] == pytest.approx(accuracy)
    user.set(model="Perceptron")
    assert user.project.threshold is None


@pytest.mark.parametrize("fix", ["Use logistic", "Keep the average"])
def test_worse_than_the_baseline_is_said_and_fixed(user, fix):
    panel = results(user)
    assert "worse than the baseline" in user.status
    assert panel.warning.isVisible()
    user.press(user.window.status.fixes[fix])
    until(lambda: user.state.is_settled and not user.playing)
    assert user.frame.train.score.accuracy > (user.data.values == 0).mean()
    assert "baseline" not in user.status
    assert not panel.warning.isVisible()


def test_there_is_no_curve_for_three_classes(user):
    panel = results(user)
    user.sample("Iris")
    user.train()
    assert panel.confusion.isVisible()
    assert not panel.roc.isVisible()


@pytest.mark.parametrize("rows", [200, 9000])
def test_the_rings_and_the_status_follow_the_threshold(user, rows):
    panel = results(user, rows, model="logistic")
    user.type(panel.roc.field, "0.02")
    user.settle()
    for _ in ("at the end", "rewound"):
        model, sample = user.frame.model, user.frame.sample
        wrong = (model.probabilities(model.scores(user.data.X))[:, 1] > 0.02) != user.data.values
        assert f"threshold of 0.02 misclassifies {wrong.sum():,} of {rows:,} points" in user.status
        assert "worse than the baseline" in user.status
        assert np.array_equal(painted.marks(user.canvas, "misclassified"), user.data.X[sample[wrong[sample]]])
        user.keys("Left")

import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.files.project import load_project
from perceptron_gui.session.events import documents
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from tests.gui.user import LEFT, RIGHT


def test_keys_choose_the_class_and_the_right_button_the_other(user):
    user.keys("2")
    user.click(1, 1)
    user.click(2, 2, RIGHT)
    assert user.data.y.tolist() == ["Class B", "Class A"]


def test_dragging_a_point_is_one_undo_step(user):
    user.draw()
    before = user.data
    user.drag((-3, 2), (-3, 1), (-3, 0), (-3, -2))
    assert user.data.X[0] == pytest.approx([-3, -2], abs=0.05)
    user.keys("Ctrl+Z")
    assert user.data is before


def test_dragging_the_background_pans(user):
    left = user.canvas.shown_rect.left
    user.drag((0, 0), (1, 0))
    assert (len(user.data), user.canvas.shown_rect.left) == (0, pytest.approx(left - 1, abs=0.05))


def test_brush_and_eraser(user):
    user.keys("B")
    user.drag(*((x, 0) for x in range(-3, 4)))
    assert len(user.data) >= 7
    user.keys("E")
    user.drag((-4, 0.2), (4, 0.2), (4, -0.2), (-4, -0.2))
    assert len(user.data) == 0
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert not user.can_undo


def test_a_box_selects_to_relabel_move_and_delete(user):
    user.draw()
    user.keys("M")
    user.drag((-4, 4), (-0.5, 1))
    user.keys("2")
    assert user.data.counts == [1, 5]
    assert user.status == 'Moved 2 selected points to "Class B".'
    user.drag((-3, 2), (-3, 1))
    assert user.data.X[:3, 1] == pytest.approx([1, 2, 0.2], abs=0.06)
    user.keys("Delete")
    assert user.data.ids.tolist() == [3, 4, 5, 6]


def test_the_table_takes_exact_values_and_shares_the_selection(user):
    user.draw()
    user.keys("Ctrl+T")
    grid = user.window.table.grid
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.cells.index(1, 1)).center())
    assert user.state.selection.tolist() == [1]
    QTest.keyClick(grid, Qt.Key.Key_F2)
    user.type(QApplication.focusWidget(), "0,125")
    user.settle()
    assert user.data.X[1, 0] == 0.125


def test_names_stay_text(user):
    user.draw()
    user.keys("F2")
    user.dialog.classes[0].setText("<=50K & <b>")
    user.dialog.features[0].setText("age<30")
    user.accept()
    user.canvas.grab()
    assert user.window.classes.rows[0].text() == "<=50K && <b>"
    assert user.canvas.x_axis.label.toPlainText().strip() == "age<30"


def test_regression_places_samples_and_gives_the_classes_back(user):
    user.draw()
    classes = user.data.y.tolist()
    user.set(model="Regression")
    user.click(3, 1)
    assert (user.data.X[-1, 0], user.data.y[-1]) == pytest.approx((3, 1), abs=0.05)
    user.set(model="Adaline")
    assert user.data.y.tolist()[:6] == classes


def test_a_table_whose_rows_are_all_deleted_can_change_to_regression(user, tmp_path):
    (tmp_path / "table.csv").write_text("a,b,c,label\n1,5,2,0\n3,1,7,1\n2,2,9,0\n8,4,1,1\n")
    user.open(tmp_path / "table.csv")
    user.accept()
    user.keys("Ctrl+A", "Delete")
    user.set(model="Regression")
    assert (len(user.data), user.data.classes, user.project.axes) == (0, None, (0, 3))


def test_a_regression_table_whose_rows_are_all_deleted_can_change_to_a_classifier(user, tmp_path):
    (tmp_path / "table.csv").write_text("a,b,c,label\n1,5,2,0\n3,1,7,1\n2,2,9,0\n8,4,1,1\n")
    user.open(tmp_path / "table.csv")
    user.accept()
    user.set(model="Regression")
    user.canvas.setFocus()
    user.keys("Ctrl+A", "Delete")
    assert len(user.data) == 0
    user.set(model="Adaline")
    assert user.data.classes == ("0", "1")
    user.export("save", tmp_path / "work")
    assert load_project(tmp_path / "work.perceptron").project.data.classes == ("0", "1")


def test_a_test_files_points_stay_test_points_through_regression_and_back(user, tmp_path):
    (tmp_path / "test.csv").write_text("x₁,x₂,class\n1,1,Class A\n2,-2,Class B\n", "utf-8")
    user.draw()
    user.export("open_test_points", tmp_path / "test.csv")
    held = user.data.test_ids.tolist()
    assert len(held) == 2
    user.set(model="Regression")
    assert user.data.test_ids.tolist() == held
    user.click(3, 1)
    user.set(model="Adaline")
    assert user.data.test_ids.tolist() == held
    user.export("save", tmp_path / "work")
    assert load_project(tmp_path / "work.perceptron").project.data.test_ids.tolist() == held


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_and_as_many_undos_change_nothing(user, seed):
    dice, projects = random.Random(seed), [user.project]
    for _ in range(40):
        user.keys(dice.choice("PPBBME12"))
        if dice.random() < 0.15:
            user.menu(dice.choice(["add_class", "clear_points", "delete_selection"]))
        if user.project is not projects[-1]:
            projects.append(user.project)
        rect = user.canvas.shown_rect  # some drags pan the view, and a press outside it would do nothing
        shares = np.random.default_rng(dice.getrandbits(32)).uniform(0.2, 0.8, (dice.randint(1, 3), 2))
        user.drag(*((rect.left, rect.bottom) + shares * (rect.right - rect.left, rect.top - rect.bottom)))
        if user.project is not projects[-1]:
            projects.append(user.project)
    assert len(projects) > 10, "too few of the gestures made an edit"
    assert max(len(project.data) for project in projects) > 10
    seen = [user.project]
    while user.can_undo:
        user.keys("Ctrl+Z")
        seen.append(user.project)
    assert [project for project in reversed(seen) if project in projects] == projects
    user.keys(*["Ctrl+Y"] * len(seen))
    assert user.project is projects[-1]


def test_large_data_is_binned_and_edited_once_a_stroke(user):
    X = np.vstack([np.random.default_rng(0).uniform(-1, 1, (60_000, 2)), [[3, 3], [-3, -3]]])
    user.do(documents.open_document, Saved(Project(as_dataset(X, X[:, 0] > 0, None, None))))
    user.settle()
    image = user.canvas.grab().toImage()
    assert image.pixelColor(user.at(3, 3)).blue() < 200, "a lone point stays visible"
    assert user.canvas.rows_near(np.array([3.0, 3.0])).tolist() == [60_000]
    edits = set()
    user.store.watch(lambda: edits.add(user.data), lambda screen: (screen.state.project,))
    user.click(2, -2)
    user.click(2.5, -2)
    user.drag((3, 3), (3, 2.5), (3, 2))
    user.keys("E")
    user.drag((-2, 0), (0, 0), (2, 0))
    user.settle()
    assert user.data.X[-4:] == pytest.approx(np.array([[3, 2], [-3, -3], [2, -2], [2.5, -2]]), abs=0.05)
    assert np.abs(user.data.X[:, 1]).min() > 0.1
    assert len(edits) == 1 + 4
    user.keys(*["Ctrl+Z"] * 4)
    assert (len(user.data), user.can_undo) == (60_002, False)


def test_homework_is_typed_row_after_row(user):
    user.keys("Ctrl+T")
    for text in "3\t3\t1\n4\t30\t\t1\toops\n1\t-1\n":
        key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(text, text)
        QTest.keyClick(QApplication.focusWidget(), key)
        user.settle()
    assert (user.data.X.tolist(), user.data.values.tolist()) == ([[3, 3], [4, 30], [1, 1]], [1, 0, 0])
    assert user.canvas.shown_rect.top > 30

"""What the panels say about the books' examples."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui import read_data, train
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.files.export.points import save_points
from perceptron_gui.session.events import editing
from tests.gui import painted
from tests.gui.user import LEFT, PLAIN, pump


def cells(grid):
    return [[grid.cells.cell(row, at) for at in range(len(grid.cells.header))] for row in range(grid.cells.rows)]


@pytest.fixture
def four_features(start, tmp_path):
    save_points(SAMPLES["Iris"].load(), tmp_path / "all.csv")
    save_points(read_data(tmp_path / "all.csv", classes=["versicolor", "virginica"]), tmp_path / "two.csv")
    user = start(tmp_path / "two.csv")
    user.accept()
    return user


def test_adams_working_fits_the_enlarged_panel(four_features):
    user, inspector = four_features, four_features.window.cards.inspector
    user.do(editing.set_settings, {"model": "logistic", "optimizer": "adam", "method": "sgd"})
    user.keys("Right", "Right", "Right")
    user.press(user.window.stage.corners[inspector])
    user.settle()
    assert not inspector.working.working.visibleRegion().isEmpty()
    assert inspector.working.verticalScrollBar().maximum() == 0


def test_enlarged_results_do_not_spread_across_the_screen(li):
    inspector = li.window.cards.inspector
    li.train()
    li.menu("results")
    li.press(li.window.stage.corners[inspector])
    li.settle()
    results = inspector.results
    assert 400 < results.scores.width() <= 640


def test_the_error_curve_has_room(start):
    assert start(None, (1440, 900)).window.cards.curve.plot.box.height() > 200


def test_mistakes_per_epoch_follow_the_run_and_a_click_goes_there(user):
    user.example("Raschka's mistakes per epoch")
    plot = user.window.cards.curve.plot
    user.train()
    assert painted.lines(plot, "mistakes")[0][:, 1].tolist() == [2, 2, 3, 2, 1, 0]
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, plot.position_of(3, 1).toPoint())
    user.settle()
    assert user.frame.state.updates == 7
    user.keys("Left")
    assert painted.lines(plot, "mistakes")[0][:, 1].tolist() == [2, 2, 2]
    user.set(model="Adaline")
    assert (painted.lines(plot, "mistakes"), plot.y_axis.shown.title) == ([], "loss")


@pytest.mark.parametrize("model", ["Perceptron", "Logistic"])
def test_the_table_fits_four_features(four_features, model):
    user = four_features
    user.window.resize(1440, 900)
    user.set(model=model, lr=0.001, epochs=300)
    user.menu("reset_layout")
    user.train()
    pump()
    table = user.window.cards.inspector.working.table
    assert table.cells.header[:8] == ["#", "epoch", "point", "w₁", "w₂", "w₃", "w₄", "b"]
    assert table.horizontalHeader().length() <= table.viewport().width()
    shown = [float(text.replace("−", "-")) for text in cells(table)[-1][3:8]]
    assert shown == pytest.approx([*user.frame.model.W[0, 1:], user.frame.model.W[0, 0]], rel=0.01, abs=5e-4)


def test_the_dual_form_is_hang_lis(user):
    user.example("Hang Li's dual form")
    user.train()
    panel = user.window.cards.inspector.working
    assert panel.table.cells.header == ["#", "epoch", "point", "α₁", "α₂", "α₃", "b", "wrong"]
    assert cells(panel.table)[-1] == ["7", "5", "3", "2", "0", "5", "−3", "0"]
    user.press(panel.gram.fold)
    assert cells(panel.gram.grid) == [["1", "18", "21", "6"], ["2", "21", "25", "7"], ["3", "6", "7", "2"]]
    assert user.canvas.shown.importance.tolist() == [0.4, 0, 1]
    user.click(0, 2)
    user.keys("Right")
    assert "α₄" in panel.table.cells.header
    assert cells(panel.table)[0][3:7] == ["1", "0", "0", ""]


def test_results_list_the_bias_and_say_which_class_is_positive(four_features, tmp_path):
    user = four_features
    user.set(epochs=20)
    user.train()
    user.keys("Ctrl+8")
    values = user.window.cards.inspector.results.values
    assert values.signs.text() == '"virginica" is y = +1, and "versicolor" is y = −1.'
    assert "y = +1" in user.window.classes.counts[1].text()
    user.press(values.copy)
    names, numbers = zip(*(line.split("\t") for line in QApplication.clipboard().text().splitlines()), strict=True)
    result = train(read_data(tmp_path / "two.csv"), epochs=20)
    assert names[0] == "bias"
    assert list(map(float, numbers)) == pytest.approx([result.bias, *result.weights], rel=1e-7)

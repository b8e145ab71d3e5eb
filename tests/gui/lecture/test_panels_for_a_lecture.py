"""Enlarging, the presentation's panels, and what the panels say about the books' examples."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui import read_data, train
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.files.export.points import save_points
from perceptron_gui.session.events import editing
from tests.gui import painted
from tests.gui.user import LEFT, PLAIN, pump, until


def cells(grid):
    return [[grid.cells.cell(row, at) for at in range(len(grid.cells.header))] for row in range(grid.cells.rows)]


@pytest.fixture
def four_features(start, tmp_path):
    save_points(SAMPLES["Iris"].load(), tmp_path / "all.csv")
    save_points(read_data(tmp_path / "all.csv", classes=["versicolor", "virginica"]), tmp_path / "two.csv")
    user = start(tmp_path / "two.csv")
    user.accept()
    return user


def test_each_card_is_enlarged_by_a_click_and_returns_to_its_size(li):
    window = li.window
    li.train()
    inside = {window.data_card: li.canvas, window.error_card: window.error_card.plot}
    inside[window.inspector] = window.inspector.panels["Update"]
    for card, shown in inside.items():
        size = shown.size()
        li.press(window.enlarger.buttons[card])
        li.settle()
        assert shown.width() > 900
        assert shown.height() > 400
        assert [each for each in inside.values() if each.isVisible()] == [shown]
        li.keys("Escape")
        until(lambda shown=shown, size=size: shown.size() == size, 10)


def test_a_races_card_does_not_stay_large_after_the_race(li):
    li.menu("sweep_rate")
    li.press(li.window.enlarger.buttons[li.window.race_cards[0]])
    li.menu("end_race")
    assert li.canvas.isVisible()


def test_adams_working_fits_the_enlarged_panel(four_features):
    user, inspector = four_features, four_features.window.inspector
    user.do(editing.set_settings, {"model": "logistic", "optimizer": "adam", "method": "sgd"})
    user.keys("Right", "Right", "Right")
    user.press(user.window.enlarger.buttons[inspector])
    user.settle()
    assert not inspector.panels["Update"].working.visibleRegion().isEmpty()
    assert inspector.panels["Update"].verticalScrollBar().maximum() == 0


def test_enlarged_results_do_not_spread_across_the_screen(li):
    inspector = li.window.inspector
    li.train()
    li.menu(("panel", "Results"))
    li.press(li.window.enlarger.buttons[inspector])
    li.settle()
    results = inspector.panels["Results"]
    assert 500 < results.scores.width() < 0.7 * results.width()


def test_the_error_curve_has_room(start):
    assert start(None, (1440, 900)).window.error_card.plot.box.height() > 200


def test_a_presentation_shows_the_chosen_panels_and_remembers_them(start):
    user = start()
    window = user.window
    user.example("Hang Li's three points")
    size = user.canvas.size()
    user.keys("Right", "F5")
    assert window.data_card.class_legend.isVisible()
    assert window.data_card.class_legend.entries == ["−1 (y = −1)", "+1 (y = +1)"]
    for part in ("Weights", "Error", "Data"):
        user.menu(("presented", part))
    user.keys("Right")
    panels = window.inspector.panels
    assert [each.isVisible() for each in (*panels.values(), window.error_card, user.canvas)] == [1, 1, 0, 0]
    assert panels["Update"].title.text().startswith("Update 2")
    user.menu("presentation")
    assert [each.isVisible() for each in (*panels.values(), window.error_card, user.canvas)] == [1, 0, 1, 1]
    window.resize(1280, 720)  # with no window manager, leaving the full screen may not do this
    user.settle()
    pump()
    assert user.canvas.width() == size.width()
    assert start().window.presentation.chosen == {"Update", "Weights", "Legend"}


def test_mistakes_per_epoch_follow_the_run_and_a_click_goes_there(user):
    user.example("Raschka's mistakes per epoch")
    plot = user.window.error_card.plot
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
    user.set(model=model, lr=0.001, epochs=300)
    user.train()
    pump()
    table = user.window.inspector.panels["Update"].table
    assert table.cells.header[:8] == ["#", "epoch", "point", "w₁", "w₂", "w₃", "w₄", "b"]
    assert table.horizontalHeader().length() <= table.viewport().width()
    shown = [float(text.replace("−", "-")) for text in cells(table)[-1][3:8]]
    assert shown == pytest.approx([*user.frame.model.W[0, 1:], user.frame.model.W[0, 0]], rel=0.01, abs=5e-4)


def test_the_dual_form_is_hang_lis(user):
    user.example("Hang Li's dual form")
    user.train()
    panel = user.window.inspector.panels["Update"]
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
    user.keys("Ctrl+4")
    values = user.window.inspector.panels["Results"].values
    assert values.signs.text() == '"virginica" is y = +1, and "versicolor" is y = −1.'
    assert "y = +1" in user.window.classes.counts[1].text()
    user.press(values.copy)
    names, numbers = zip(*(line.split("\t") for line in QApplication.clipboard().text().splitlines()), strict=True)
    result = train(read_data(tmp_path / "two.csv"), epochs=20)
    assert names[0] == "bias"
    assert list(map(float, numbers)) == pytest.approx([result.bias, *result.weights], rel=1e-7)


def test_the_examples_are_grouped_by_subject(user):
    menu = user.window.menu_actions["example", "Overfitting"].parent()
    groups = " ".join("|" if each.isSeparator() else each.text() for each in menu.actions()).split(" | ")
    assert [group.split()[0] for group in groups] == ["AND,", "A", "Step", "XOR"]


def test_asking_for_a_panel_ends_the_enlargement_of_another(li):
    li.press(li.window.enlarger.buttons[li.window.error_card])
    li.menu(("panel", "Results"))
    assert li.window.inspector.panels["Results"].isVisible()


def test_the_legend_leaves_out_what_does_not_fit(user):
    user.example("The perceptron's line against the SVM's")
    user.keys("Right", "Right", "F5")
    user.store.redraw()
    legend = user.window.data_card.legend
    assert legend.text()
    assert legend.sizeHint().width() <= legend.width()

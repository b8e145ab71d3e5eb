import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import documents
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from tests.gui.user import LEFT, PLAIN, until
from tests.making import cloud


def panel(user, name):
    cards = user.window.cards
    if name in cards.inspector.buttons:
        user.press(cards.inspector.buttons[name])
        user.settle()
        return cards.inspector.working if name == "Update" else cards.inspector.results
    user.press(user.window.stage.thumbnails.buttons[name].beside)
    user.settle()
    return cards.of(name)


def click_plot(plot, x, y):
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, plot.position_of(x, y).toPoint())


def test_clicking_the_curve_goes_there_and_the_table_is_copied(li):
    li.train()
    click_plot(li.window.cards.curve.plot, 4, 20)
    li.settle()
    assert li.frame.state.updates == 4
    li.press(panel(li, "Update").copy)
    li.settle()
    assert [line.split("\t")[2] for line in QApplication.clipboard().text().splitlines()] == ["point", *"1333"]


def test_a_click_in_weight_space_starts_from_there(user):
    user.sample("Noisy line")
    user.train()
    space = panel(user, Pane.CONTOURS).space
    until(lambda: space.surface)
    click_plot(space, 0.2, 0.9)
    user.settle()
    assert user.settings.init == pytest.approx((0.2, 0.9), abs=0.03)
    assert user.playing or user.frame.state.updates


def test_typed_weights_and_a_dragged_line(li):
    cells = panel(li, Pane.NEURON).weights.cells
    for at, text in enumerate(["-5", "1", "1"]):
        cells.setData(cells.index(0, at), text)
        li.settle()
    assert (li.frame.model.W.tolist(), li.frame.train.score.wrong) == ([[-5, 1, 1]], 0)
    li.keys("M")
    li.drag((2.9, 2.1), (2.4, 1.6))
    li.settle()
    assert li.frame.model.scores(np.array([[2.4, 1.6]]))[0, 0] == pytest.approx(0, abs=0.05)


def test_results_highlight_and_predict(user):
    user.sample("Iris")
    user.set(model="Adaline", test_size="20")
    user.train()
    results = panel(user, "Results")
    assert results.scores.cells.cell(0, 2) == "30"
    grid = results.confusion
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.cells.index(0, 1)).center())
    user.settle()
    assert user.data.y[user.state.selection].tolist() == ["setosa"] * 10
    user.type(results.point, "5, 3.4, 1.5, 0.2")
    assert results.prediction.text().startswith('Predicted "setosa"')


def test_the_score_view_takes_over_where_a_slice_misleads(user):
    user.sample("Palmer penguins")
    user.set(epochs=2)
    assert not user.canvas.shown.by_score
    user.train()
    assert user.canvas.shown.by_score
    assert (user.canvas.shown.xy[1] < 0).sum() == user.frame.train.score.wrong > 0
    user.pick(user.window.cards.data.views, "Slice")
    assert not user.canvas.shown.by_score


def test_the_slice_stays_where_the_hidden_features_do_not_matter(user):
    X, y = cloud(features=2, noise=0)
    user.do(documents.open_document, Saved(Project(as_dataset(np.column_stack([X, np.ones(40)]), y, None, None))))
    user.train()
    assert user.canvas.shown.plane.hidden == 1
    assert user.canvas.boundary
    assert not user.canvas.shown.by_score


def test_pins_are_named_by_what_differs(user):
    user.sample("Noisy line")
    user.set(lr=0.01, epochs=30)
    user.train()
    user.keys("Ctrl+P")
    user.set(lr=0.02)
    assert user.window.compare.names == ["rate 0.01"]
    user.menu("unpin_all")
    user.menu("race_methods")
    user.keys("Shift+Right")
    user.keys("Ctrl+P")
    assert user.window.compare.names == ["BGD", "SGD", "Mini-batch"]
    assert user.window.cards.curve.view.by_epoch


def test_only_the_models_own_settings_are_shown(user):
    user.press(user.window.settings.folds["More settings"])
    fields = user.window.settings.fields
    assert (fields["tie"].isVisible(), fields["l2"].isVisible()) == (True, False)
    user.set(model="Logistic")
    user.press(user.window.settings.folds["Optimiser and penalties"])
    assert (fields["tie"].isVisible(), fields["l2"].isVisible()) == (False, True)


def test_the_weights_plot_of_a_network_with_one_input_and_no_bias(user):
    user.draw()
    user.window.settings.fields["bias"].click()
    user.set(terms="x1", hidden="2")
    weights = panel(user, Pane.CONTOURS)
    assert user.frame.problem.is_bias.tolist()[:4] == [True, False, True, False]
    assert (weights.plane.across.value, weights.plane.up.value) == (1, 3)

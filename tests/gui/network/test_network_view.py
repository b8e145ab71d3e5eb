"""A network in the window, with real mouse and key events."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from perceptron_gui.session.events import editing, viewing
from perceptron_gui.views.network.diagram import Unit, flat_weights
from tests.gui import painted
from tests.gui.user import LEFT, PLAIN, until


@pytest.fixture
def xor(user):
    user.sample("XOR gate")
    user.set(hidden="2", epochs="30")
    user.keys("Alt+4")
    return user


def panel_of(user):
    return user.window.cards.network


def on_edge(canvas, index):
    return QPointF(*canvas.diagram.curves[canvas.diagram.edges == index][0, 5]).toPoint()


def test_the_caption_says_that_the_numbers_are_those_of_scaled_features(xor):
    panel = panel_of(xor)
    until(lambda: panel.canvas.diagram.has_numbers and "standardised units" in panel.caption.text())
    QTest.keyClick(xor.window.settings.fields["scale"], Qt.Key.Key_Space)
    until(lambda: not xor.frame.settings.scale and "standardised" not in panel.caption.text())


def test_the_network_may_leave_the_stage_with_the_mouse_on_a_unit(xor):
    canvas = panel_of(xor).canvas
    tile = canvas.diagram.tiles[Unit(1, 0)]
    QTest.mouseMove(canvas, QPointF(tile.x, tile.y).toPoint())
    assert xor.state.view.hovered_unit == Unit(1, 0)
    xor.keys("N")
    until(lambda: xor.state.view.hovered_unit is None)
    assert (canvas.isVisible(), xor.window.cards.curve.isVisible()) == (False, True)


def test_plus_and_minus_grow_the_neuron_and_take_it_back(user):
    user.sample("XOR gate")
    user.keys("Alt+4")
    neuron = user.window.cards.neuron
    user.press(neuron.grow)
    user.settle()
    assert (user.frame.settings.hidden, user.frame.settings.model) == ((4,), "logistic")
    assert "now Logistic" in user.status
    panel = panel_of(user)
    for control, hidden in [
        (panel.more, (4, 4)),
        (panel.canvas.more[1], (4, 5)),
        (panel.canvas.fewer[0], (3, 5)),
        (panel.fewer, (3,)),
    ]:
        user.press(control)
        user.settle()
        assert user.frame.settings.hidden == hidden
        assert len(panel.canvas.pictures) == 2 + sum(hidden) + 1
    user.press(panel.fewer)
    user.settle()
    assert neuron.diagram.isVisible()
    assert not panel.isVisible()
    user.keys("Ctrl+Z")
    assert panel.canvas.isVisible()
    user.set(model="Perceptron")
    assert user.frame.settings.hidden is None
    assert "layers are removed" in user.status


def test_a_perceptrons_threshold_does_not_become_a_probability(user):
    user.sample("XOR gate")
    user.do(editing.apply, replace(user.project, threshold=-2.0))
    user.set(hidden="2")
    assert user.project.threshold is None


def test_pointing_at_a_unit_shows_it_on_the_data_plot(xor):
    canvas, response = panel_of(xor).canvas, lambda: painted.named(xor.canvas, "unit 2 of layer 1")
    QTest.mouseMove(canvas, QPointF(*canvas.diagram.tiles[Unit(1, 1)][:2]).toPoint())
    until(response)
    rect, (bias, across, up) = xor.canvas.shown_rect, xor.frame.model.hidden[0][1]
    corner = np.tanh(bias + across * rect.left + up * rect.top)
    assert response()[0].pixels[-1, 0, 3] == pytest.approx(abs(corner) * 101.6, abs=2)
    assert "layer" in xor.window.cards.data.legend.accessibleDescription()
    QTest.mouseMove(canvas, QPoint(1, 1))
    until(lambda: not response())
    xor.press(panel_of(xor).lines)
    assert "first-layer" in xor.window.cards.data.legend.accessibleDescription()


def test_a_clicked_weight_can_be_typed_and_undone(xor):
    panel, before = panel_of(xor), xor.frame.kept
    QTest.mouseClick(panel.canvas, LEFT, PLAIN, on_edge(panel.canvas, 4))
    assert xor.state.view.selected_weight == 4
    xor.type(panel.weight, "0,25")
    xor.settle()
    assert xor.frame.kept == pytest.approx([*before[:4], 0.25, *before[5:]])
    xor.type(panel.weight, "heavy")
    assert "heavy" in xor.status
    assert xor.frame.kept[4] == pytest.approx(0.25)
    xor.keys("Ctrl+Z")
    assert xor.frame.kept == pytest.approx(before)
    xor.set(hidden="1")
    assert xor.state.view.selected_weight is None


def test_a_layer_is_typed_in_the_table_without_waiting(xor):
    panel = panel_of(xor)
    xor.pick(panel.pages, "Weights")
    xor.pick(panel.table.layer, "Into the output")
    fields = panel.table.fields
    for at, text in enumerate(["0.6", "0.4", "-0.45"], 1):
        fields.cells.setData(fields.cells.index(0, at), text)
    xor.settle()
    assert xor.frame.model.W.tolist() == [[0.6, 0.4, -0.45]]


def test_a_weight_typed_into_a_large_network_leaves_the_others_unwritten(xor):
    xor.set(hidden="40, 40")
    panel, expected = panel_of(xor), flat_weights(xor.frame.model)
    xor.do(viewing.choose, selected_weight=200)
    xor.type(panel.weight, "0.25")
    xor.settle()
    expected[200] = 0.25
    assert xor.settings.init == tuple(expected)
    assert flat_weights(xor.frame.model) == pytest.approx(expected)
    assert xor.window.settings.fields["init"].text() == "1,801 weights"


@pytest.mark.parametrize("keys", [(), ("F5",)])
def test_a_weights_working_comes_beside_the_network(xor, keys):
    panel = panel_of(xor)
    xor.keys("Right", *keys)
    QTest.mouseClick(panel.canvas, LEFT, PLAIN, on_edge(panel.canvas, 7))
    xor.press(panel.working)
    assert (panel.isVisible(), xor.window.cards.inspector.working.isVisible()) == (True, True)
    assert (xor.state.view.selected_weight, xor.state.view.presenting) == (7, bool(keys))


def test_the_other_panels_suit_a_network(xor, tmp_path):
    window = xor.window
    xor.train()
    xor.keys("Ctrl+8", "Ctrl+P")
    assert not window.cards.inspector.results.bars.isVisible()
    assert not window.menu_actions["weight_vector"].isVisible()
    trained = flat_weights(xor.frame.model)
    xor.export("export_weights", tmp_path / "w.json")
    xor.keys("Ctrl+3")
    space = window.cards.contours.space
    QTest.mouseClick(space.viewport(), LEFT, PLAIN, space.view.box.center().toPoint())
    until(lambda: xor.state.is_settled and not xor.playing)
    assert xor.settings.init[3:] == pytest.approx(trained[3:], rel=1e-5)
    xor.set(hidden="3,2")
    assert next(iter(xor.store.screen.pins)).startswith("hidden 2")
    xor.menu("load_weights")
    xor.name_file(tmp_path / "w.json")
    assert flat_weights(xor.frame.model) == pytest.approx(trained)


def test_an_edit_in_mid_run_keeps_the_weights_and_is_saved(xor, tmp_path):
    xor.keys("Right", "Right")
    before = flat_weights(xor.frame.model)
    xor.click(0.5, 0.4)
    xor.settle()
    assert len(xor.frame.data) == 5
    assert flat_weights(xor.frame.model) == pytest.approx(before)
    xor.keys("Right")
    after, picture = flat_weights(xor.frame.model), panel_of(xor).canvas.pictures[Unit(2, 0)]
    xor.export("save", tmp_path / "net.perceptron")
    xor.keys("Ctrl+N")
    xor.open(tmp_path / "net.perceptron")
    until(lambda: xor.frame)
    assert np.array_equal(flat_weights(xor.frame.model), after)
    assert np.abs(panel_of(xor).canvas.pictures[Unit(2, 0)].astype(int) - picture).max() <= 3


def test_leaving_a_presentation_never_makes_the_window_outgrow_the_screen(xor):
    xor.keys("Right", "F5")
    xor.window.toggle_presentation()
    assert xor.window.minimumWidth() <= 1280

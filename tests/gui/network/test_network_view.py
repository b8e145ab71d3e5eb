"""A network in the window, with real mouse and key events."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from perceptron_gui.session.events import editing, viewing
from perceptron_gui.views.network.diagram import Unit, flat_weights
from tests.gui import painted
from tests.gui.user import LEFT, PLAIN, pump, until


@pytest.fixture
def xor(user):
    user.sample("XOR gate")
    user.set(hidden="2", epochs="30")
    user.keys("Ctrl+3")
    return user


def panel_of(user):
    return user.window.inspector.panels["Neuron"].network


def on_edge(canvas, index):
    return QPointF(*canvas.diagram.curves[canvas.diagram.edges == index][0, 5]).toPoint()


def test_the_caption_says_that_the_numbers_are_not_those_of_scaled_features(xor):
    panel = panel_of(xor)
    until(lambda: panel.canvas.diagram.has_numbers and "before it is scaled" in panel.caption.text())
    QTest.keyClick(xor.window.settings.fields["scale"], Qt.Key.Key_Space)
    until(lambda: not xor.frame.settings.scale and "scaled" not in panel.caption.text())


def test_enlarging_the_network_with_the_mouse_on_a_unit_moves_no_card_while_its_column_is_hiding(user):
    """Qt would go on to hide the card's deleted handle, and crash."""
    user.sample("Noisy line")
    user.set(hidden="2")
    user.keys("Ctrl+3")
    canvas, curve = panel_of(user).canvas, user.window.error_card
    tile, homes = canvas.diagram.tiles[Unit(1, 0)], []
    QTest.mouseMove(canvas, QPointF(tile.x, tile.y).toPoint())
    assert user.state.view.hovered_unit == Unit(1, 0)

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Hide:
                homes.append(curve.parentWidget())
            return False

    usual, watcher = curve.parentWidget(), Watcher()
    user.window.inspector.installEventFilter(watcher)
    user.keys("N")
    until(lambda: user.state.view.hovered_unit is None)
    assert homes == [usual]
    assert curve.parentWidget() is not usual


def test_plus_and_minus_grow_the_neuron_and_take_it_back(user):
    user.sample("XOR gate")
    user.keys("Ctrl+3")
    neuron = user.window.inspector.panels["Neuron"]
    user.press(neuron.grow)
    user.settle()
    assert (user.frame.settings.hidden, user.frame.settings.model) == ((4,), "logistic")
    assert "now Logistic" in user.status
    panel = neuron.network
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
    assert "layer" in xor.window.data_card.legend.text()
    QTest.mouseMove(canvas, QPoint(1, 1))
    until(lambda: not response())
    xor.press(panel_of(xor).lines)
    assert "first-layer" in xor.window.data_card.legend.text()


def test_a_clicked_weight_can_be_typed_and_undone(xor):
    panel, before = panel_of(xor), flat_weights(xor.frame.model)
    QTest.mouseClick(panel.canvas, LEFT, PLAIN, on_edge(panel.canvas, 4))
    assert xor.state.view.selected_weight == 4
    xor.type(panel.weight, "0,25")
    xor.settle()
    assert flat_weights(xor.frame.model) == pytest.approx([*before[:4], 0.25, *before[5:]])
    assert xor.settings.init[4] == 0.25
    xor.type(panel.weight, "heavy")
    assert "heavy" in xor.status
    assert xor.settings.init[4] == 0.25
    xor.keys("Ctrl+Z")
    assert flat_weights(xor.frame.model) == pytest.approx(before)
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


def test_the_network_goes_beside_the_data_and_back(xor):
    window = xor.window
    xor.press(panel_of(xor).place)
    pump()
    large = window.stage.panel
    assert large.canvas.width() > 450
    assert window.error_card.isVisible()
    assert not window.inspector.isVisible()
    xor.keys("F5")
    assert large.canvas.isVisible()
    xor.keys("Escape")
    QTest.mouseClick(large.canvas, LEFT, PLAIN, on_edge(large.canvas, 7))
    xor.press(large.working)
    assert window.inspector.panels["Update"].isVisible()
    assert window.error_card.isVisible()
    assert xor.state.view.selected_weight == 7


def test_the_other_panels_suit_a_network(xor, tmp_path):
    window = xor.window
    xor.train()
    xor.keys("Ctrl+4", "Ctrl+P")
    assert not window.inspector.panels["Results"].bars.isVisible()
    assert not window.menu_actions["weight_vector"].isVisible()
    trained = flat_weights(xor.frame.model)
    xor.export("export_weights", tmp_path / "w.json")
    xor.keys("Ctrl+2")
    space = window.inspector.panels["Weights"].space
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


def test_a_presentation_keeps_its_chosen_panels_beside_the_large_network(xor):
    window = xor.window
    xor.keys("N", "Right", "F5")
    shown = xor.canvas, window.stage.panel.canvas, window.error_card, window.inspector.panels["Update"]
    assert [each.isVisible() for each in shown] == [True] * 4
    QTest.mouseClick(shown[1], LEFT, PLAIN, on_edge(shown[1], 7))
    xor.press(window.stage.panel.working)
    assert window.appearance.presenting
    xor.menu(("presented", "Error"))
    xor.menu(("presented", "Data"))
    assert [each.isVisible() for each in shown] == [False, True, False, True]
    xor.keys("Escape", "N")
    assert [each.isVisible() for each in shown[:3]] == [True, False, True]


def test_a_note_and_the_table_leave_room_for_the_data_beside_the_large_network(user):
    user.example("XOR with two hidden units")
    user.keys("N")
    pump()
    assert user.canvas.box.height() > 200
    assert user.window.error_card.isVisible()
    user.press(user.window.note.dismiss)
    user.keys("Ctrl+T")
    until(lambda: user.window.error_card.parentWidget() is not user.window.table.parentWidget(), 10)
    assert user.window.height() == 720


def test_leaving_a_presentation_never_makes_the_window_outgrow_the_screen(xor):
    xor.keys("N", "Right", "F5")
    xor.window.present(False)
    assert xor.window.minimumWidth() <= 1280

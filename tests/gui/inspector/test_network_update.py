"""A network in the Update tab, and a long seek in the status line."""

from perceptron_gui.session.events import editing, viewing
from tests.gui.user import until


def test_the_working_follows_the_chosen_weight(user):
    user.example("XOR with two hidden units")
    user.keys("Right", "Right", "Ctrl+7")
    panel = user.window.cards.inspector.working
    assert ("a¹[2] = " in panel.working.text(), panel.chooser.isVisible()) == (True, False)
    user.press(panel.parts["Backward"])
    assert "δ¹[2] = " in panel.working.text()
    user.press(panel.parts["Weight"])
    user.pick(panel.chooser.unit, "unit 2")
    assert (user.state.view.selected_weight, "w¹[2,1] ←" in panel.working.text()) == (4, True)
    user.pick(panel.chooser.layer, "Output")
    assert (user.state.view.selected_weight, "w²[1,1] ←" in panel.working.text()) == (7, True)
    user.press(panel.parts["Forward"])
    user.do(viewing.choose, selected_weight=3)  # as a click in the diagram does
    assert (panel.chooser.source.currentText(), "b¹[2] ←" in panel.working.text()) == ("bias", True)
    user.example("Hang Li's three points")
    user.keys("Right")
    assert not panel.parts["Forward"].isVisible()


def test_a_long_seek_can_be_cancelled(user):
    user.example("Linear units add nothing")
    user.do(editing.set_settings, {"epochs": 10**9, "tol": 0.0})
    user.keys("Right")
    user.type(user.window.transport.number, 10**9)
    until(user.window.status.cancel.isVisible)
    user.press(user.window.status.cancel)
    user.settle()
    assert user.frame.state.updates == 1
    until(lambda: not user.window.status.cancel.isVisible())


def test_cancel_just_after_the_work_has_ended_leaves_a_run_playing(user):
    user.example("Linear units add nothing")
    user.do(editing.set_settings, {"epochs": 10**9, "tol": 0.0})
    user.press(user.window.transport.train)
    until(lambda: user.state.is_settled and user.frame.playing)
    user.window.status.cancel.click()  # the button stays until the progress bar is next refreshed
    assert user.playing
    assert "Pause" in user.window.transport.train.text()

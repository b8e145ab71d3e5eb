from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.user import LEFT


def enter(text):
    """Type wherever the focus is."""
    QTest.keyClicks(QApplication.focusWidget(), text)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)


def test_a_refused_value_can_be_typed_again_at_once(user):
    user.draw()
    user.focus()
    field = user.window.settings.fields["epochs"]
    QTest.mouseClick(field, LEFT)
    enter("x")
    assert "Epoch limit" in user.status
    enter("20")
    assert user.settings.epochs == 20
    assert not field.hasFocus()


def test_a_double_click_selects_the_whole_test_share(user):
    user.draw()
    user.focus()
    QTest.mouseDClick(user.window.settings.fields["test_size"], LEFT)
    enter("20")
    assert user.settings.test_size == 0.2


def test_a_control_shows_its_old_value_when_training_refuses_the_new(li, monkeypatch):
    monkeypatch.setattr("perceptron_gui.core.support.limits.POCKET_ROWS", 2)
    li.set(keep="Best (pocket)")
    assert ("at most 2" in li.status, li.window.settings.fields["keep"].currentText()) == (True, "Last weights")

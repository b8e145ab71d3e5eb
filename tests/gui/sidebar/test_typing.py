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
    assert user.document.settings.epochs == 20
    assert not field.hasFocus()


def test_a_double_click_selects_the_whole_test_share(user):
    user.draw()
    user.focus()
    QTest.mouseDClick(user.window.settings.fields["test_size"], LEFT)
    enter("20")
    assert user.document.settings.test_size == 0.2

"""The window without a mouse, and as a screen reader hears it."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.test_usability import controls


def tab_round(user, key=Qt.Key.Key_Tab):
    user.keys()
    seen = [QApplication.focusWidget()]
    while len(seen) < 200:
        QTest.keyClick(seen[-1], key)
        if QApplication.focusWidget() in seen:
            break
        seen.append(QApplication.focusWidget())
    return seen


def test_tab_reaches_every_control_and_the_model_soon(user):
    assert tab_round(user).index(user.window.settings.fields["model"]) <= 7
    user.example("Iris, all three species")
    user.keys("Right")
    user.keys("Ctrl+M", "Ctrl+T")
    for keys in ("Ctrl+1", "Ctrl+8", "Alt+4", "Alt+3"):
        user.keys(keys)
        seen = tab_round(user)
        missed = [each for each in controls(user.window) if each.isEnabled() and each not in seen]
        assert [each.accessibleName() or each.text() for each in missed] == []
    assert tab_round(user, Qt.Key.Key_Backtab)[1:] == seen[:0:-1]


def test_points_are_placed_moved_and_removed_by_keyboard(user):
    user.keys("K", "Return", "Right", "Right", "Up", "2", "Return")
    (x, y), step = user.data.X[1], user.data.X[1, 1]
    assert (user.data.X[0].tolist(), x, user.data.values.tolist()) == ([0, 0], 2 * step, [0, 1])
    assert y > 0
    assert "picks up point 2" in user.status
    user.keys("Return", "Down", "Down", "Return")
    assert user.data.X[1].tolist() == [x, -step]
    user.keys("Delete")
    assert len(user.data) == 1
    user.keys("Ctrl+Z", "Escape", "Right")
    assert (len(user.data), user.frame.state.updates) == (2, 1)


def test_each_picture_says_what_it_shows_now(li):
    cards = li.window.cards
    li.keys("Right")
    assert li.canvas.accessibleDescription().endswith("; at update 1, 1 of 3 training points is misclassified.")
    li.train()
    for keys, name in ((2, "curve"), (3, "contours"), (4, "neuron"), (5, "confusion")):
        li.keys(f"Ctrl+{keys}")
        card = getattr(cards, name)
        picture = getattr(card, "plot", None) or getattr(card, "space", None) or card.diagram
        assert picture.accessibleDescription().endswith("at update 7, 0 of 3 training points are misclassified.")

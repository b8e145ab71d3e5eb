import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QTableView,
    QWidget,
)

from perceptron_gui.catalog.examples import SUBJECTS
from tests.gui import painted
from tests.gui.screens import at_rest, look

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QTableView)


def controls(root):
    found = (each for each in root.findChildren(QWidget) if isinstance(each, CONTROLS) and each.isVisible())
    return [each for each in found if not isinstance(each.parent(), QAbstractSpinBox)]


def check_controls(root):
    for each in controls(root):
        name = each.accessibleName() or (isinstance(each, QAbstractButton) and each.text())
        assert name, each
        assert each.toolTip(), name
        assert each.focusPolicy() & Qt.FocusPolicy.TabFocus, name


def test_every_control_has_a_name_a_tooltip_and_a_tab_stop(user):
    user.example("Iris, all three species")
    user.train()
    for fold in user.window.settings.folds.values():
        fold.click()
    user.keys("Ctrl+T", "Ctrl+P", "B")
    for entry in (
        *(("pane", pane) for pane in user.state.panes),
        "results",
        "add_slide",
        "presentation",
        "select_none",
    ):
        user.menu(entry)
        check_controls(user.window)
    QApplication.clipboard().setText("a,b\n1,x\n2,y\n")
    for entry in ("gallery", "generate", "export_figure", "rename", "paste_table"):
        user.menu(entry)
        check_controls(user.dialog)
        user.dialog.reject()


def test_space_presses_a_button_that_was_tabbed_to(user):
    user.draw()
    user.keys()
    for _ in range(100):
        if QApplication.focusWidget() is not user.window.transport.step:
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    user.settle()
    assert (user.playing, user.frame.state.updates) == (False, 1)


def test_space_trains_after_a_button_was_clicked(user):
    user.sample("XOR gate")
    user.keys()
    user.press(user.window.transport.step)
    user.settle()
    assert QApplication.focusWidget() is user.window.transport.step
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    assert user.playing


def test_help_lists_every_command(user):
    user.keys("F1")
    listed = user.dialog.text.toPlainText()
    assert all(action.text() in listed for action in user.window.menu_actions.values())
    assert "Ctrl+Shift+E" in listed


def test_the_theme_reaches_the_plots_and_is_remembered(start):
    def brightness(user):
        return user.canvas.grab().toImage().pixelColor(2, 2).lightness()

    user = start()
    assert brightness(user) == 255
    user.menu(("theme", "dark"))
    assert brightness(user) < 60
    assert start().window.appearance.choice == "dark"


def test_a_presentation_has_large_text_and_no_settings(user):
    window, size = user.window, user.window.transport.total.font().pixelSize()
    user.keys("F5")
    assert window.transport.total.font().pixelSize() > 1.3 * size
    assert [each.isVisible() for each in (window.settings, window.menuBar(), window.transport.export)] == [False] * 3
    assert user.canvas.x_axis.size().height() > 48
    assert window.minimumSizeHint().width() <= 1280
    user.keys("Escape")
    assert (window.settings.isVisible(), window.table.isVisible()) == (True, False)


@pytest.mark.parametrize("subject", SUBJECTS)
def test_an_example_opens_whole_at_1280_by_720(user, subject):
    for name, example in SUBJECTS[subject].items():
        user.example(name)
        user.train()
        at_rest(user)
        assert look(user, name, (1280, 720)) == []
        assert user.window.note.text.text() == example.note
        assert (user.state.stage, user.state.view.tool) == (example.arrangement.stage, example.arrangement.tool)
        assert not user.window.isWindowModified()
        user.keys("Ctrl+1")
        frame = user.frame
        has_a_line = not frame.data.classes or len(set(frame.model.decide(frame.scores))) > 1
        assert user.status.startswith(frame.verdict.headline) if frame.verdict else user.settings.has_threshold_units
        if not frame.data.image:  # whose pictures take the plot's place
            assert bool(user.canvas.boundary) == has_a_line
            assert len(painted.marks(user.canvas, "misclassified")) == len(frame.wrong)


def test_trying_an_examples_settings_asks_nothing_but_new_points_do(user):
    user.example("XOR needs a product")
    user.set(degree=2)
    assert not user.window.isWindowModified()
    user.click(0.5, 0.5)
    assert user.window.isWindowModified()

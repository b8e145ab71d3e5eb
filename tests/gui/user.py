"""Drives a window with real mouse and key events."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox

from perceptron_gui.gui.style import theme
from perceptron_gui.gui.window import Window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def pump():
    QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def until(condition, seconds=90):
    """Process events until the condition holds. The time limit is generous, since the first run may compile."""
    end = time.monotonic() + seconds
    pump()
    while not condition():
        assert time.monotonic() < end, "the window never got there"
        time.sleep(0.001)
        pump()


class User:
    def __init__(self, file=None, size=(1280, 720)):
        with theme.styled_afterwards(QApplication.instance()):
            self.window = window = Window()
        self.store, self.canvas = window.store, window.cards.data.canvas
        self.do, self.jobs = window.store.do, window.store.jobs
        window.resize(*size)
        window.show()
        QTest.qWaitForWindowExposed(window)
        window.start(file and str(file))
        self.settle()

    @property
    def state(self):
        return self.store.state

    @property
    def project(self):
        return self.state.project

    @property
    def settings(self):
        return self.state.settings

    @property
    def playing(self):
        return self.state.transport.playing

    @property
    def can_undo(self):
        return self.window.menu_actions["undo"].isEnabled()

    @property
    def frame(self):
        return self.state.frame

    @property
    def data(self):
        return self.project.data

    @property
    def status(self):
        return self.window.status.text

    @property
    def dialog(self):
        dialogs = self.window.findChildren(QDialog, options=Qt.FindChildOption.FindDirectChildrenOnly)
        return next((each for each in reversed(dialogs) if each.isVisible()), None)

    def settle(self):
        """Wait until the worker has carried out every command, and no job is running."""
        until(lambda: self.state.is_settled and not self.jobs.running)

    def close(self):
        while self.dialog:
            self.dialog.reject()
        self.window.close_without_asking()
        self.window.deleteLater()
        pump()

    def press(self, widget):
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT)

    def focus(self):
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            QTest.qWaitForWindowActive(self.window)

    def keys(self, *sequences):
        self.focus()
        self.canvas.setFocus()
        for sequence in sequences:
            QTest.keySequence(self.canvas, sequence)
        self.settle()

    def menu(self, action_id):
        self.window.menu_actions[action_id].trigger()
        self.settle()

    def sample(self, name):
        self.menu(("sample", name))

    def example(self, name):
        self.menu(("example", name))

    def at(self, x, y):
        return self.canvas.position_of(x, y).toPoint()

    def click(self, x, y, button=LEFT):
        QTest.mouseClick(self.canvas.viewport(), button, PLAIN, self.at(x, y))

    def drag(self, *places, button=LEFT):
        viewport, points = self.canvas.viewport(), [self.at(*place) for place in places]
        QTest.mousePress(viewport, button, PLAIN, points[0])
        for point in points[1:]:
            QTest.mouseMove(viewport, point)
            pump()
        QTest.mouseRelease(viewport, button, PLAIN, points[-1])

    def draw(self, first=((-3, 2), (-1, 3), (-2, 0.2)), second=((-1, -1), (2, 2), (0.4, 2.5))):
        for places, button in ((first, LEFT), (second, RIGHT)):
            for place in places:
                self.click(*place, button)
        self.settle()

    def scribble(self, *strokes):
        """On the drawing pad, whose square is from 0 to 1 with y downwards."""
        card = self.window.cards.pad
        square = card.pad.square
        for stroke in strokes:
            side = square.right - square.left
            points = [QPoint(round(square.left + x * side), round(square.top + y * side)) for x, y in stroke]
            QTest.mousePress(card.sheet, LEFT, PLAIN, points[0])
            for point in points[1:]:
                QTest.mouseMove(card.sheet, point)
            QTest.mouseRelease(card.sheet, LEFT, PLAIN, points[-1])
        pump()

    def type(self, field, text):
        field.selectAll()
        QTest.keyClicks(field, str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)

    def pick(self, choice, text):
        """With the arrow keys, which choose without opening the list."""
        wanted = choice.findText(text)
        assert wanted >= 0
        choice.blockSignals(True)
        choice.setCurrentIndex(wanted - 1 if wanted else 1)
        choice.blockSignals(False)
        QTest.keyClick(choice, Qt.Key.Key_Down if wanted else Qt.Key.Key_Up)

    def set(self, **texts):
        for name, text in texts.items():
            field = self.window.settings.fields[name]
            (self.type if isinstance(field, QLineEdit) else self.pick)(field, text)
        self.settle()

    def train(self, speed="Unthrottled"):
        self.pick(self.window.transport.speed, speed)
        self.press(self.window.transport.train)
        until(lambda: self.state.is_settled and not self.playing)
        self.settle()

    def answer(self, text):
        until(lambda: isinstance(self.dialog, QMessageBox))
        self.press(next(each for each in self.dialog.buttons() if each.text() == text))
        self.settle()

    def name_file(self, path):
        until(lambda: isinstance(self.dialog, QFileDialog))
        self.type(self.dialog.findChild(QLineEdit, "fileNameEdit"), path)
        self.settle()

    def accept(self):
        until(lambda: self.dialog)
        self.settle()
        QTest.keyClick(self.dialog, Qt.Key.Key_Return)
        self.settle()

    def open(self, path):
        self.keys("Ctrl+O")
        self.name_file(path)

    def export(self, action_id, path):
        self.menu(action_id)
        self.name_file(path)

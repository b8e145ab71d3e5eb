"""Decides whether Space and the arrow keys control the run or the focused widget."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QSlider, QWidget

_SIDEWAYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


class Keyboard(QObject):
    """These keys are shortcuts for the run, unless the user reached a control with Tab and the control needs them."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._focused_by_tab = self._tab_pressed = False
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focus_changed)

    def _focus_changed(self) -> None:
        self._focused_by_tab, self._tab_pressed = self._tab_pressed, False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            self._tab_pressed = event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            focus = QApplication.focusWidget()
            presses = event.key() == Qt.Key.Key_Space and isinstance(focus, QAbstractButton | QComboBox)
            slides = event.key() in _SIDEWAYS and isinstance(focus, QSlider | QAbstractItemView)
            if self._focused_by_tab and (presses or slides):
                event.accept()
                return True
        return False

"""Who gets Space and the arrows: the run, unless the user has tabbed to a control that needs them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QSlider, QWidget

_SIDEWAYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


class Keyboard(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._tabbed = self._tabbing = False
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._moved)

    def _moved(self) -> None:
        self._tabbed, self._tabbing = self._tabbing, False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            self._tabbing = event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            focus = QApplication.focusWidget()
            presses = event.key() == Qt.Key.Key_Space and isinstance(focus, QAbstractButton | QComboBox)
            slides = event.key() in _SIDEWAYS and isinstance(focus, QSlider | QAbstractItemView)
            if self._tabbed and (presses or slides):
                event.accept()
                return True
        return False

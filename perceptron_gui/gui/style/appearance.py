"""The choice of light or dark, and the presentation mode."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLayout, QMainWindow, QWidget

from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.style import theme

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_PRESENTATION_ZOOM = 1.5
_SETTLING_MS = 100  # for Qt to lay out what has been shown and hidden


class Appearance(QObject):
    def __init__(self, window: QMainWindow, preferences: Preferences, refresh: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._preferences, self._refresh = window, preferences, refresh
        self.choice = chosen if (chosen := preferences.get("theme", "")) in THEMES else "system"
        self.presenting = False
        self.hidden_in_presentation: list[QWidget] = []
        self._hidden: list[QWidget] = []
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        theme.change(self._look())

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._preferences.set("theme", choice)
        self._apply()

    def hold_size(self) -> None:
        """Half way into or out of a presentation the parts need more than a small screen, and the window would grow."""
        if layout := self._window.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
            usual = partial(layout.setSizeConstraint, QLayout.SizeConstraint.SetDefaultConstraint)
            QTimer.singleShot(_SETTLING_MS, self, usual)

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        if presenting:
            self._hidden = [each for each in self.hidden_in_presentation if not each.isHidden()]
        for each in self._hidden:
            each.setVisible(not presenting)
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if presenting else state & ~full)
        self._apply()

    def _look(self) -> theme.Look:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.choice == "system" else self.choice == "dark"
        return theme.Look(dark, _PRESENTATION_ZOOM if self.presenting else 1.0)

    def _apply(self) -> None:
        theme.change(self._look())
        self._refresh()

"""The choice of light or dark, and the presentation mode."""

from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLayout, QMainWindow

from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_PRESENTATION_ZOOM, _LEAST_PRESENTED = 1.35, 16  # the second in pixels
_SETTLING_MS = 100  # for Qt to lay out what has been shown and hidden


class Appearance(QObject):
    def __init__(self, window: QMainWindow, preferences: Preferences, store: Store) -> None:
        super().__init__(window)
        self._window, self._preferences, self._store = window, preferences, store
        self.choice = chosen if (chosen := preferences.get("theme", "")) in THEMES else "system"
        self._presenting = False
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        theme.change(self._look())
        store.watch(self._present, lambda screen: (screen.state.view.presenting,))

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._preferences.update({"theme": choice})
        self._apply()

    def _present(self) -> None:
        presenting = self._store.state.view.presenting
        if presenting == self._presenting:
            return
        self._presenting = presenting
        if layout := self._window.layout():  # half way, the parts need more than a small screen, and it would grow
            layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
            self._window.setMinimumSize(0, 0)
            usual = partial(layout.setSizeConstraint, QLayout.SizeConstraint.SetDefaultConstraint)
            QTimer.singleShot(_SETTLING_MS, self, usual)
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if presenting else state & ~full)
        self._apply()

    def _look(self) -> theme.Look:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.choice == "system" else self.choice == "dark"
        if not self._presenting:
            return theme.Look(dark, theme.system_zoom)
        screen = self._window.screen().size()  # a larger screen shows the same, larger
        scale = min(max(min(screen.width() / 1280, screen.height() / 720), 1), 3)
        return theme.Look(dark, _PRESENTATION_ZOOM * scale, _LEAST_PRESENTED)

    def _apply(self) -> None:
        theme.change(self._look())
        self._store.redraw()

"""The names of the pinned runs, under the data plot. A presentation hides the sidebar, so they must be here too."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import coloured
from perceptron_gui.views.styles import PIN_COLOURS

_UNBROKEN = str.maketrans(" -", "\N{NO-BREAK SPACE}\N{NON-BREAKING HYPHEN}")  # keeps a short name on one line


class PinLegend(QLabel):
    def __init__(self, store: Store) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setObjectName("muted")
        self.setMinimumWidth(1)
        self.hide()
        self._store = store
        store.watch(self._refresh, lambda screen: (screen.pins,))

    def _refresh(self) -> None:
        entries = []
        for name, ink in zip(self._store.screen.pins, PIN_COLOURS, strict=False):
            words = name.translate(_UNBROKEN) if len(name) <= 40 else shorten(name, 90)
            entries.append(f"{coloured('━', ink)}&nbsp;{html.escape(words)}")
        self.setText("&nbsp;&nbsp; ".join(entries))
        self.setVisible(bool(entries))

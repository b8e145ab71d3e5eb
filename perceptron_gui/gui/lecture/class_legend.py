"""The classes' markers and names under the data plot, for a presentation, which hides the sidebar."""

from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from perceptron_gui.core.support.text import shorten
from perceptron_gui.explain.summary import class_targets
from perceptron_gui.gui.data_plot.points import class_icon
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Elided, clear, row

_MOST_CLASSES = 10


class ClassLegend(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.entries: list[str] = []
        self._look = theme.look
        self._row = row(spacing=2)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        store.watch(self._refresh, lambda screen: (screen.state.data, screen.state.settings), while_shown=self)

    def _refresh(self) -> None:
        names = self._store.state.data.names
        targets = class_targets(self._store.state.settings.loss, len(names))
        entries = [
            shorten(name, 24) + (f" ({target})" if target else "") for name, target in zip(names, targets, strict=True)
        ]
        if (entries, theme.look) == (self.entries, self._look):
            return
        self.entries, self._look = entries, theme.look
        clear(self._row)
        for code, entry in enumerate(entries[:_MOST_CLASSES]):
            marker = QLabel()
            marker.setPixmap(class_icon(code).pixmap(round(16 * theme.look.zoom)))
            self._row.addWidget(marker)
            self._add_text(entry)
        if len(entries) > _MOST_CLASSES:
            self._add_text(f"and {len(entries) - _MOST_CLASSES} more")
        self._row.addStretch(1)

    def _add_text(self, entry: str) -> None:
        """As wide as it needs if there is room, and otherwise cut short."""
        text = Elided(text=entry)
        text.setMaximumWidth(round(self.fontMetrics().horizontalAdvance(entry) + 16 * theme.look.zoom))
        self._row.addWidget(text, 100 * len(entry))

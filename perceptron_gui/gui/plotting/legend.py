"""The key to everything that a plot draws."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.core.support import shorten
from perceptron_gui.gui.plotting.painter import paint_key
from perceptron_gui.gui.style import theme
from perceptron_gui.views.layers import Layer, keys

_KEY_WIDTH, _GAP = 20, 10  # pixels


def _looks(entries: dict[str, Layer]) -> list[object]:
    parts = "style", "marker", "colour"
    return [(name, *(getattr(each, part, None) for part in parts)) for name, each in entries.items()]


class Legend(QWidget):
    """Entries come and go during a run. It keeps the lines that it has needed, so the plot holds still."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[str, Layer] = {}
        self.in_its_place = ""
        self._lines, self._sized_for = 1, tuple[object, ...]()
        self.setAccessibleName("Legend")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_keys(self, layers: Iterable[Layer], subject: object = None) -> None:
        """Spare lines are given back when the `subject` is another."""
        entries, sized_for = keys(layers), (subject, theme.look, self.width())
        if _looks(entries) != _looks(self.entries) or sized_for != self._sized_for:
            self.entries = entries
            self.setAccessibleDescription(", ".join(entries))
            self._fit(sized_for)

    def say(self, text: str) -> None:
        """In place of the entries, until this is called with no text."""
        if text != self.in_its_place:
            self.in_its_place = text
            self.update()

    def _fit(self, sized_for: tuple[object, ...]) -> None:
        needed = 1 + max((line for line, *_ in self._placed()), default=0)
        self._lines = max(needed, self._lines if sized_for == self._sized_for else 1)
        self._sized_for = sized_for
        self.setFixedHeight(self._lines * self._line_height)
        self.update()

    @property
    def _line_height(self) -> int:
        return QFontMetrics(theme.font(12)).height() + 2

    def _placed(self) -> Iterator[tuple[int, float, str, Layer]]:
        """Each entry's line, left edge and text."""
        metrics, zoom, line, left = QFontMetrics(theme.font(12)), theme.look.zoom, 0, 0.0
        for name, layer in self.entries.items():
            room = int(self.width() - _KEY_WIDTH * zoom)
            text = metrics.elidedText(shorten(name, 90), Qt.TextElideMode.ElideRight, room)
            width = _KEY_WIDTH * zoom + metrics.horizontalAdvance(text)
            if left and left + width > self.width():
                line, left = line + 1, 0
            yield line, left, text, layer
            left += width + _GAP * zoom

    def sizeHint(self) -> QSize:
        return QSize(10, self._lines * self._line_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit((*(self._sized_for[:1] or [None]), theme.look, self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        height, key_width = self._line_height, _KEY_WIDTH * theme.look.zoom
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            baseline = 1 + painter.fontMetrics().ascent()
            if self.in_its_place:
                painter.setPen(theme.colour(theme.MUTED))
                text = painter.fontMetrics().elidedText(self.in_its_place, Qt.TextElideMode.ElideRight, self.width())
                return painter.drawText(0, baseline, text)
            for line, left, text, layer in self._placed():
                paint_key(painter, layer, QPointF(left + 0.4 * key_width, (line + 0.5) * height))
                painter.setPen(theme.colour(theme.MUTED))
                painter.drawText(QPointF(left + key_width, line * height + baseline), text)

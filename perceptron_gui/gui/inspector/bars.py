"""Weights as labelled bars."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.support.text import number
from perceptron_gui.gui.style import theme
from perceptron_gui.views.styles import NEGATIVE_WEIGHT, POSITIVE_WEIGHT

_ROW_HEIGHT = 19
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Weights as bars")
        self.bars: list[tuple[str, float, float]] = []

    def show_bars(self, bars: list[tuple[str, float, float]]) -> None:
        """Each bar is a name, the weight to print beside it, and its signed length."""
        self.bars = bars
        self.setFixedHeight(round(_ROW_HEIGHT * theme.look.zoom) * len(bars))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        tall, numbers = round(_ROW_HEIGHT * theme.look.zoom), 70 * theme.look.zoom
        names, half = 0.38 * self.width(), (0.62 * self.width() - numbers - 6) / 2
        zero = names + 6 + half
        longest = max((abs(length) for *_, length in self.bars), default=0) or 1
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            painter.fillRect(QRectF(zero, 0, 1, self.height()), theme.colour(theme.LINE))
            for at, (name, weight, length) in enumerate(self.bars):
                bar = QRectF(zero, at * tall + 4, half * length / longest, tall - 8).normalized()
                painter.fillRect(bar, theme.colour(POSITIVE_WEIGHT if length > 0 else NEGATIVE_WEIGHT))
                name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, int(names))
                painter.drawText(QRectF(0, at * tall, names, tall), _RIGHT, name)
                painter.drawText(
                    QRectF(self.width() - numbers - 2, at * tall, numbers, tall), _RIGHT, number(weight, 3)
                )

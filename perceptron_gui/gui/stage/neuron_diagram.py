"""The model drawn as a neuron."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import number
from perceptron_gui.gui.plotting.painter import polygon
from perceptron_gui.gui.style import theme
from perceptron_gui.views.layers import Lines
from perceptron_gui.views.styles import NEGATIVE_WEIGHT, POSITIVE_WEIGHT, Dash, LineStyle

_LEFT, _CENTRE = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROW, _WIDTH, _TEXT = 38, 300, 11  # pixels: the least that it needs, before it is scaled to fill the card
KEYS = [
    Lines([], LineStyle(POSITIVE_WEIGHT, 2.5), name="positive weight"),
    Lines([], LineStyle(NEGATIVE_WEIGHT, 2, Dash.DASHED), name="negative weight"),
]


@dataclass(frozen=True)
class Signals:
    """The values at each stage of the neuron, for one point."""

    inputs: list[tuple[str, float | None, float | None]]  # name, value, weight; None in the "n more" row
    total: float  # the weighted sum
    activation: str  # step, sigmoid, softmax, highest or identity
    output: str
    ink: str  # the output's colour
    words: dict[int, str] = field(default_factory=dict)  # by input: a category or a date, shown for its value


def _activation_sketch(activation: str, x: Floats) -> Floats:
    """The shape of an activation function, for its icon. Both x and the result run from -1 to 1."""
    if activation == "identity":
        return x
    if activation in ("sigmoid", "softmax", "tanh"):
        return np.tanh(3 * x)
    return np.where(x > 0, 1.0, -1.0)


class NeuronDiagram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Neuron")
        self.signals: Signals | None = None

    def show_signals(self, signals: Signals | None) -> None:
        self.signals = signals
        self.update()

    @property
    def scale(self) -> float:
        """As large as fits, within reason."""
        tall = max(140, _ROW * len(self.signals.inputs if self.signals else ()))
        return max(0.5, min(self.width() / _WIDTH, self.height() / tall, 1.5 * theme.look.zoom))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.signals:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                font = painter.font()
                font.setPixelSize(_TEXT)
                font.setHintingPreference(font.HintingPreference.PreferNoHinting)
                painter.setFont(font)
                painter.scale(self.scale, self.scale)
                self._paint(painter, self.signals)

    def _paint(self, painter: QPainter, signals: Signals) -> None:
        width, height = self.width() / self.scale, self.height() / self.scale
        middle, row_height = height / 2, min(height / max(1, len(signals.inputs)), 2.2 * _ROW)
        texts = [*(name for name, _, _ in signals.inputs), *signals.words.values(), "−0.0000"]
        left = min(max(map(painter.fontMetrics().horizontalAdvance, texts)) + 14, 0.45 * width)
        total, gate = QPointF(left + 0.52 * (width - left), middle), QPointF(left + 0.8 * (width - left), middle)

        def write(text: str, box: QRectF, ink: str, align: Qt.AlignmentFlag = _CENTRE) -> None:
            painter.setPen(theme.colour(ink))
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
            painter.drawText(box, align, text)

        heaviest = max((abs(weight or 0) for _, _, weight in signals.inputs), default=0) or 1
        rows = len(signals.inputs)
        starts = [QPointF(left, middle + (at + 0.5 - rows / 2) * row_height) for at in range(rows)]
        for start, (_, _, weight) in zip(starts, signals.inputs, strict=True):
            ink = theme.FAINT if not weight else POSITIVE_WEIGHT if weight > 0 else NEGATIVE_WEIGHT
            style = Qt.PenStyle.DashLine if (weight or 0) < 0 else Qt.PenStyle.SolidLine
            painter.setPen(QPen(theme.colour(ink), 1 + 4 * abs(weight or 0) / heaviest, style, Qt.PenCapStyle.FlatCap))
            painter.drawLine(start, total)
        for row, (start, (name, value, weight)) in enumerate(zip(starts, signals.inputs, strict=True)):
            painter.setPen(QPen(theme.colour(theme.MUTED), 1.2))
            painter.setBrush(theme.colour(theme.PAPER))
            painter.drawEllipse(start, 5, 5)
            write(name, QRectF(0, start.y() - 14, left - 10, 14), theme.MUTED, _RIGHT)
            shown = "" if value is None else signals.words.get(row, number(value))
            write(shown, QRectF(0, start.y(), left - 10, 14), theme.INK, _RIGHT)
            if weight is not None:
                text, at = f"× {number(weight, 3)}", start + (total - start) * 0.36
                room = painter.fontMetrics().horizontalAdvance(text) + 8
                box = QRectF(at.x() - room / 2, at.y() - 8, room, 16)
                painter.setPen(theme.colour(theme.LINE))
                painter.drawRoundedRect(box, 4, 4)
                write(text, box, theme.INK)

        painter.setPen(QPen(theme.colour(theme.MUTED), 1.4))
        painter.drawLine(total, gate)
        painter.drawLine(gate, gate + QPointF(0, 38))
        painter.setBrush(theme.colour(theme.GROUND))
        painter.drawEllipse(total, 18, 18)
        painter.drawRoundedRect(QRectF(gate.x() - 21, middle - 18, 42, 36), 6, 6)
        write("Σ", QRectF(total.x() - 18, middle - 18, 36, 36), theme.INK)
        sum_box = QRectF(total.x() - 22, middle - 36, gate.x() - total.x() + 60, 16)
        write(f"a = {number(signals.total, 3)}", sum_box, theme.INK, _LEFT)
        self._paint_activation(painter, gate, signals)
        write(signals.activation, QRectF(gate.x() - 18, middle - 50, width - gate.x() + 18, 14), theme.MUTED, _LEFT)
        room = min(painter.fontMetrics().horizontalAdvance(signals.output) + 14, int(0.45 * width))
        box = QRectF(min(gate.x() - room / 2, width - room - 1), middle + 38, room, 22)
        painter.setPen(QPen(theme.colour(signals.ink), 1.6))
        painter.setBrush(theme.colour(theme.PAPER))
        painter.drawRoundedRect(box, 6, 6)
        write(signals.output, box.adjusted(4, 0, -4, 0), theme.INK)

    @staticmethod
    def _paint_activation(painter: QPainter, centre: QPointF, signals: Signals) -> None:
        x = np.append(np.linspace(-1, 1, 40), np.tanh(signals.total / 4))  # the last x marks this point
        y = _activation_sketch(signals.activation, x)
        places = np.column_stack([centre.x() + 15 * x, centre.y() - 10 * y])
        painter.setPen(QPen(theme.colour(theme.INK), 1.4))
        painter.drawPolyline(polygon(places[:-1]))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(theme.ACCENT))
        painter.drawEllipse(QPointF(*places[-1]), 3.2, 3.2)

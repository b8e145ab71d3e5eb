"""What every live plot shares."""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QApplication, QGraphicsPathItem

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.geometry import Rect
from perceptron_gui.core.text import number, shorten
from perceptron_gui.gui import theme

DASHED, DOTTED = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


def pen(colour: str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine, alpha: int = 255) -> QPen:
    ink = QColor(colour)
    ink.setAlpha(alpha)
    screen = QApplication.primaryScreen()
    made = QPen(ink, width * (screen.devicePixelRatio() if screen else 1), style)  # a cosmetic pen ignores the scale
    made.setCosmetic(True)
    return made


def path_of(lines: Iterable[Floats]) -> QPainterPath:
    path = QPainterPath()
    for line in lines:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in line.tolist()]))
    return path


class Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.whole = False  # it counts something
        self.log_floor: float | None = None  # on a log axis, the exponent at which zero is drawn
        self.is_log = False
        self.enableAutoSIPrefix(False)
        self.setPen(pen(theme.MUTED, alpha=0))
        self.setTickPen(pen(theme.MUTED))
        self.setTextPen(pen(theme.MUTED))
        font = QApplication.font()
        font.setPixelSize(11)
        self.setStyle(tickFont=font, maxTickLevel=0, maxTextLevel=0, tickTextOffset=4, hideOverlappingLabels=False)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        longest = max(len(number(low, 3)), len(number(high, 3)))
        room = (
            34 if self.orientation == "left" and size < 250 else 60 if self.orientation == "left" else 30 + 8 * longest
        )
        rough = abs(high - low) / max(1.5, size / room)
        if not 0 < rough < np.inf:
            return []
        unit = 10.0 ** np.floor(np.log10(rough))
        spacing = unit * next(step for step in (1, 2, 5, 10) if step * unit >= 0.8 * rough)
        return [(max(spacing, 1) if self.whole or (self.is_log and abs(high - low) > 1.5) else spacing, 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.is_log:
            zero = -np.inf if self.log_floor is None else self.log_floor
            return ["0" if abs(at - zero) < 1e-9 else "" if at < zero else _short(10.0**at, 2) for at in values]
        digits = int(np.clip(np.log10(max(map(abs, values), default=1) / spacing + 1) + 2, 3, 12))
        return [_short(round(value / spacing) * spacing, digits) for value in values]

    def name(self, text: str) -> None:
        text = html.escape(shorten(text, 50))
        if text != self.labelText:
            self.setLabel(text, color=theme.MUTED, **{"font-size": "12px"})


def _short(value: float, digits: int) -> str:
    for size, suffix in ((1e12, ""), (1e9, "B"), (1e6, "M"), (1e4, "k")):
        if abs(value) >= size:
            return (
                number(value / (1e3 if suffix == "k" else size), max(digits, 3)) + suffix
                if suffix
                else number(value, digits)
            )
    return number(value, digits if abs(value) < 1 else max(digits, 4))


class Plot(pg.PlotWidget):
    """Its range changes only when told to, and its axes keep their size, so nothing moves under the mouse."""

    def __init__(self, name: str, left: int = 58) -> None:
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        axes = {"bottom": self.x_axis, "left": self.y_axis}
        super().__init__(background=theme.PAPER, axisItems=axes, enableMenu=False)
        self.setAccessibleName(name)
        self.setAntialiasing(True)
        self.box = self.getViewBox()
        self.box.disableAutoRange()
        self.box.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 8, 14, 2)
        self.y_axis.setWidth(left)
        self.x_axis.setHeight(36)
        self.showGrid(True, True, 0.1)

    def sizeHint(self) -> QSize:
        return QSize(200, 110)  # pyqtgraph asks for 600 x 480, which would make the panels scroll

    @property
    def shown_rect(self) -> Rect:
        (left, right), (bottom, top) = self.box.viewRange()
        return Rect(float(left), float(right), float(bottom), float(top))

    def show_rect(self, rect: Rect) -> None:
        self.box.setRange(xRange=rect[:2], yRange=rect[2:], padding=0)

    def name_axes(self, x: str, y: str) -> None:
        self.x_axis.name(x)
        self.y_axis.name(y)

    @property
    def pixel(self) -> Floats:
        """The size of a pixel, in the plot's units."""
        rect, size = self.shown_rect, self.box.size()
        return np.array(
            [(rect.right - rect.left) / max(size.width(), 1), (rect.top - rect.bottom) / max(size.height(), 1)]
        )

    def place_of(self, position: QPointF) -> Floats:
        rect, box = self.shown_rect, self.box.mapRectToScene(self.box.rect())
        return np.asarray((rect.left, rect.top) + self.pixel * (position.x() - box.left(), box.top() - position.y()))

    def position_of(self, x: float, y: float) -> QPointF:
        rect, box, pixel = self.shown_rect, self.box.mapRectToScene(self.box.rect()), self.pixel
        return QPointF(box.left() + (x - rect.left) / pixel[0], box.top() + (rect.top - y) / pixel[1])

    def covers(self, position: QPointF) -> bool:
        """False over the axes."""
        return bool(self.box.mapRectToScene(self.box.rect()).contains(position))

    def add(self, item: Any, z: float) -> Any:
        item.setZValue(z)
        self.box.addItem(item, ignoreBounds=True)
        return item

    def add_path(self, z: float, outline: QPen | None = None) -> QGraphicsPathItem:
        item = QGraphicsPathItem()
        item.setPen(outline or QPen(Qt.PenStyle.NoPen))
        self.add(item, z)
        return item

    def add_marks(self, z: float, size: float, outline: QPen | None, fill: str | None = None, symbol: str = "o") -> Any:
        return self.add(pg.ScatterPlotItem(size=size, pen=outline, brush=fill, symbol=symbol, antialias=True), z)

    def add_curve(self, z: float, outline: QPen) -> Any:
        curve = pg.PlotCurveItem(pen=outline, antialias=True, skipFiniteCheck=True)
        curve.setSegmentedLineMode("on")  # or a wide, noisy line costs half a second a frame
        return self.add(curve, z)


def set_places(marks: Any, places: Floats) -> None:
    if len(places) or len(marks.data):
        marks.setData(x=places[:, 0], y=places[:, 1])

"""The base classes of the live pictures: a plot with its axes, and a sheet without any."""

import html
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats, number
from perceptron_gui.gui.plotting.painter import View, blank_pixmap, paint
from perceptron_gui.gui.style import theme
from perceptron_gui.views.layers import Axis, Chart, Layer
from perceptron_gui.views.ticks import log_ticks, short

_GRID_Z = -5


class AxisItem(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.shown = Axis("")
        self._labels: dict[float, str] = {}
        self.enableAutoSIPrefix(False)
        self.setPen(pg.mkPen(None))
        self.setTickPen(pg.mkPen(None))
        self.setStyle(maxTickLevel=0, maxTextLevel=0, tickTextOffset=4, hideOverlappingLabels=False, tickAlpha=0)

    def apply_theme(self) -> None:
        """Apply the theme's colours and fonts, and shorten the title to fit."""
        self.setTextPen(theme.colour(theme.MUTED))
        self.setTickFont(theme.font(11))
        room = self.size().height() + 16 if self.orientation == "left" else self.size().width()
        title = QFontMetrics(theme.font(12)).elidedText(self.shown.title, Qt.TextElideMode.ElideMiddle, int(room))
        style = {"color": theme.shade(theme.MUTED), "font-size": f"{theme.font(12).pixelSize()}px"}
        self.setLabel(html.escape(title), **style)
        self.resizeEvent()  # centres the title

    def ticks(self) -> list[float]:
        size = self.size().height() if self.orientation == "left" else self.size().width()
        return [value for _, values in self.tickValues(self.range[0], self.range[1], size) for value in values]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self.shown.scale:
            is_left = self.orientation == "left"
            ticks = self.shown.scale.ticks(low, high, max(3, int(size / theme.look.zoom / (50 if is_left else 120))))
            self._labels = {at: text if is_left else text.replace("\n", " ") for at, text in ticks}
            return [(1, list(self._labels))]
        if not (floor := self.shown.floor):
            return list(super().tickValues(low, high, size))
        zero = np.log10(floor) if self.shown.has_zero else None
        self._labels = dict(log_ticks(low, high, max(4, int(size / theme.look.zoom / 40)), zero))
        return [(1, list(self._labels))]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        """Space the ticks by 1, 2 or 5 times a power of ten, leaving room for their labels. Called by pyqtgraph."""
        vertical, size = self.orientation == "left", size / theme.look.zoom
        room = min(60, 18 + size / 8) if vertical else 30 + 8 * max(len(number(low, 3)), len(number(high, 3)))
        rough = abs(high - low) / max(3.6 if vertical else 2.5, size / room)
        if not 0 < rough < np.inf:
            return []
        unit = 10.0 ** np.floor(np.log10(rough))
        spacing = unit * next(step for step in (1, 2, 5, 10) if step * unit >= 0.7 * rough)
        return [(max(spacing, 1) if self.shown.counts else spacing, 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.shown.floor or self.shown.scale:
            return [self._labels.get(value, "") for value in values]
        digits = int(np.clip(np.log10(max(map(abs, values), default=1) / spacing + 1) + 2, 3, 12))
        return [short(round(value / spacing) * spacing, digits) for value in values]


class Plot(pg.PlotWidget):
    """pyqtgraph's view and axes, cached as a backdrop image, with layers painted on top.

    The range never changes automatically and the axes have a fixed size, so the plot does not shift under the mouse.
    """

    picked = Signal(object)  # the clicked place, or what a subclass finds there
    hovered = Signal(object)  # what a subclass finds under the mouse, or None

    def __init__(self, name: str, left: int = 58, grid: str = "xy") -> None:
        """`left` is the width of the vertical axis, and `grid` names the axes that have grid lines."""
        self.x_axis, self.y_axis = AxisItem("bottom"), AxisItem("left")
        self._groups: dict[str, Sequence[Layer]] = {}
        self._view: View | None = None
        self._grid: tuple[list[QLineF], list[QLineF]] = [], []  # in pixels: the ordinary lines, and those at zero
        self.between: dict[float, Callable[[QPainter, View], None]] = {}  # by z, what is painted from a cache
        self._left, self._gridded = left, grid
        self._backdrop, self._backdrop_key = QPixmap(), tuple[object, ...]()
        super().__init__(background=None, axisItems={"bottom": self.x_axis, "left": self.y_axis}, enableMenu=False)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # so that a drop reaches the window
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.box = self.getViewBox()
        self.box.disableAutoRange()
        self.box.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 8, 14, 2)
        self._size_axes()
        self.between[_GRID_Z] = self._paint_grid

    def _size_axes(self) -> None:
        self.y_axis.setWidth((self._left + (40 if self.y_axis.shown.scale else 0)) * theme.look.zoom)
        self.x_axis.setHeight(36 * theme.look.zoom)
        self.plotItem.layout.invalidate()
        self.plotItem.layout.activate()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.between:  # the zoom of the text may have changed
            self._size_axes()

    def sizeHint(self) -> QSize:
        return QSize(200, 110)  # pyqtgraph asks for 600 x 480, which would make the panels scroll

    @property
    def shown_rect(self) -> Rect:
        (left, right), (bottom, top) = self.box.state["viewRange"]
        return Rect(float(left), float(right), float(bottom), float(top))

    @property
    def view(self) -> View:
        wanted = View(self.shown_rect, self.box.geometry(), self.devicePixelRatioF(), bool(self.y_axis.shown.floor))
        self._view = self._view if self._view and self._view == wanted else wanted  # the old one has done its sums
        return self._view

    @property
    def layers(self) -> list[Layer]:
        return [layer for group in self._groups.values() for layer in group]

    def show_layers(self, layers: Sequence[Layer], group: str = "") -> None:
        """Replace one group of layers, and schedule a repaint."""
        if layers or self._groups.get(group):
            self._groups[group] = layers
            self.viewport().update()

    def show_chart(self, chart: Chart) -> None:
        self.show_axes(chart.x, chart.y)
        rect = chart.rect
        self.show_rect(Rect(rect.left, rect.right, *np.log10(rect[2:]).tolist()) if chart.y.floor else rect)
        self.show_layers(chart.layers)

    def show_axes(self, x: Axis, y: Axis) -> None:
        before = self.x_axis.shown, self.y_axis.shown
        if (x, y) != before:
            self.x_axis.shown, self.y_axis.shown = x, y
            self.setAccessibleDescription(self.accessibleDescription() or f"A plot of {y.title} against {x.title}.")
            self.x_axis.picture = self.y_axis.picture = None  # pyqtgraph's own cache of the labels
            if y.scale != before[1].scale:
                self._size_axes()
            self.viewport().update()

    def show_rect(self, rect: Rect) -> None:
        if rect != self.shown_rect:
            self.box.setRange(xRange=rect[:2], yRange=rect[2:], padding=0)

    @property
    def pixel(self) -> Floats:
        """The size of a pixel, in the plot's units."""
        (left, right, bottom, top), box = self.shown_rect, self.box.geometry()
        return np.array([(right - left) / max(box.width(), 1), (top - bottom) / max(box.height(), 1)])

    def place_of(self, position: QPointF) -> Floats:
        """Convert a position in the widget, in pixels, to the plot's units."""
        rect, box = self.shown_rect, self.box.geometry()
        return np.asarray((rect.left, rect.top) + self.pixel * (position.x() - box.left(), box.top() - position.y()))

    def position_of(self, x: float, y: float) -> QPointF:
        """Convert from the plot's units to a position in the widget, in pixels."""
        return QPointF(*self.view.pixels(np.array([x, y])))

    def covers(self, position: QPointF) -> bool:
        """Whether a position is inside the plotting area, rather than over the axes."""
        return self.view.box.contains(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.covers(event.position()):
            self.picked.emit(self.place_of(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """pyqtgraph must not hear of a release whose press it never had."""

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.view
        axes = [(axis.shown, axis.geometry()) for axis in (self.x_axis, self.y_axis)]
        wanted = view, self.viewport().size(), theme.look, axes
        if wanted != self._backdrop_key:
            self._backdrop_key, self._backdrop = wanted, self._draw_backdrop(view)
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setClipRect(view.box.toRect())
            layers = sorted(self.layers, key=attrgetter("z"))
            for z, paint_cached in sorted(self.between.items()):
                below = bisect(layers, z, key=attrgetter("z"))
                paint(painter, view, layers[:below])
                paint_cached(painter, view)
                layers = layers[below:]
            paint(painter, view, layers)

    def _paint_grid(self, painter: QPainter, view: View) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for lines, alpha in zip(self._grid, (26, 56), strict=True):
            if lines:
                painter.setPen(theme.colour(theme.MUTED, alpha))
                painter.drawLines(lines)

    def _draw_backdrop(self, view: View) -> QPixmap:
        pixmap, box = blank_pixmap(self.viewport().size(), view.ratio, theme.PAPER), view.box
        ordinary_lines, zero_lines = self._grid = [], []
        view, whole = replace(view, log=False), QRectF(self.viewport().rect())  # a log axis's ticks are exponents
        for along, axis in enumerate((self.x_axis, self.y_axis)):
            axis.apply_theme()
            for tick in axis.ticks() if "xy"[along] in self._gridded else ():
                at = round(view.pixels(np.full(2, tick))[along])
                line = QLineF(box.left(), at, box.right(), at) if along else QLineF(at, box.top(), at, box.bottom())
                is_zero = tick == 0 and not (axis.shown.floor or axis.shown.scale)
                (zero_lines if is_zero else ordinary_lines).append(line)
        with QPainter(pixmap) as painter:
            self.scene().render(painter, whole, whole)
        return pixmap


class Sheet(QWidget):
    """Paints layers that are laid out in its own pixels. It calls `resized` to have them laid out again."""

    pressed, dragged = Signal(QPointF), Signal(QPointF)

    def __init__(self, name: str, resized: Callable[[], None], least_height: int = 120) -> None:
        super().__init__()
        self.layers: Sequence[Layer] = ()
        self._resized = resized
        self.setAccessibleName(name)
        self.setMinimumHeight(least_height)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def view(self) -> View:
        return View(Rect(0, self.width(), self.height(), 0), QRectF(self.rect()), self.devicePixelRatioF())

    def show_layers(self, layers: Sequence[Layer]) -> None:
        self.layers = layers
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(theme.PAPER))
            paint(painter, self.view, sorted(self.layers, key=attrgetter("z")))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.dragged.emit(event.position())

"""The network drawn as units and edges, with a plus and a minus over each hidden layer."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QHideEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from perceptron_gui.core.support.limits import HIDDEN_LAYERS, HIDDEN_UNITS
from perceptron_gui.gui.network import editing
from perceptron_gui.gui.plotting.items import paint_segments, polygon
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import button
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.network.diagram import LINE_HEIGHT, Diagram, Label, Tile, Unit, bias_index, layer_sizes
from perceptron_gui.views.network.pictures import Pixels, tile_pictures

_BUTTON = 19  # pixels


def round_button(sign: str, tip: str, callback: Callable[[], object]) -> QPushButton:
    made = button(sign, tip, callback, "round")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still trains after a click
    return made


class NetworkCanvas(QWidget):
    """The edges are slow to draw, so they are a cached layer. In a fast run they change less often than the units."""

    pointed = Signal()  # the mouse moved to another edge, or off one
    typing_wanted = Signal()  # the selected weight was double-clicked

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.setAccessibleName("Network")
        self.setMouseTracking(True)
        self.setMinimumHeight(170)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.diagram: Diagram | None = None
        self.pictures: dict[Unit, Pixels] = {}
        self.hovered_edge: int | None = None
        self._frame: Frame | None = None  # the one whose edges are shown
        self._diagram_key: tuple[object, ...] = ()
        self._backdrop: QPixmap | None = None
        self.fewer = [self._button("−", "Remove a unit from", layer, -1) for layer in range(HIDDEN_LAYERS)]
        self.more = [self._button("+", "Add a unit to", layer, 1) for layer in range(HIDDEN_LAYERS)]

    def _button(self, sign: str, words: str, layer: int, more: int) -> QPushButton:
        change = partial(editing.change_units, self._context, layer, more)
        made = round_button(sign, f"{words} layer {layer + 1}.", change)
        made.setParent(self)
        made.hide()
        return made

    def refresh(self) -> None:
        scene, zoom = self._context.view.run_scene, theme.look.zoom
        frame = scene.frame if scene else None
        if not (scene and frame and frame.model and frame.model.hidden):
            return
        key = (frame.problem, layer_sizes(frame.model), scene.plane.axes, self.size(), theme.look)
        if key != self._diagram_key:
            top = (_BUTTON + 5) * zoom
            self.diagram = Diagram.of(frame.model, scene.plane.axes, self.width(), self.height(), top, zoom)
            self._diagram_key, self.hovered_edge, self._frame = key, None, None
            self.pictures = {}
            self._place_buttons(self.diagram)
        if frame is not self._frame:
            self._frame, self._backdrop = frame, None
        self.refresh_pictures()

    def refresh_pictures(self) -> None:
        view = self._context.view
        scene, frame = view.run_scene, view.run_scene.frame if view.run_scene else None
        if self.diagram and scene and frame and frame.model and layer_sizes(frame.model) == self.diagram.sizes:
            self.pictures = tile_pictures(scene, view.rect, self.diagram.tiles, theme.shade)
            self.update()

    def _place_buttons(self, diagram: Diagram) -> None:
        side = round(min(_BUTTON * diagram.zoom, (diagram.columns[1] - diagram.columns[0]) / 2 - 2))
        for layer, (fewer, more) in enumerate(zip(self.fewer, self.more, strict=True), 1):
            exists = layer < len(diagram.sizes) - 1
            for each, shift in ((fewer, -side), (more, 1)):
                each.setVisible(exists)
                if exists:
                    each.setGeometry(round(diagram.columns[layer]) + shift, 0, side, round(_BUTTON * diagram.zoom))
            more.setEnabled(exists and diagram.sizes[layer] < HIDDEN_UNITS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._backdrop = None
        self.refresh()

    def _point_at(self, position: QPointF | None) -> None:
        unit, edge = None, None
        if self.diagram and position is not None:
            unit = self.diagram.unit_at(position.x(), position.y())
            edge = None if unit else self.diagram.edge_at(position.x(), position.y())
        clickable = edge is not None or (unit and unit.layer)
        self.setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        self._context.view.hover_unit(unit)
        if edge != self.hovered_edge:
            self.hovered_edge = edge
            self.pointed.emit()
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_away()

    def hideEvent(self, event: QHideEvent) -> None:
        self._point_away()

    def _point_away(self) -> None:
        """Not at once: Qt may be part way through hiding a splitter's children, which a refresh can rearrange."""
        QTimer.singleShot(0, self, partial(self._point_at, None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """An edge selects its weight, and a unit its bias."""
        self._point_at(event.position())
        view = self._context.view
        unit = view.hovered_unit
        view.select_weight(
            bias_index(self.diagram.sizes, unit) if self.diagram and unit and unit.layer else self.hovered_edge
        )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self._context.view.selected_weight is not None:
            self.typing_wanted.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        diagram, frame, view = self.diagram, self._frame, self._context.view
        with QPainter(self) as painter:
            if not (diagram and frame and frame.model):
                painter.fillRect(self.rect(), theme.colour(theme.PAPER))
                return
            self._backdrop = self._backdrop or self._draw_edges(diagram, frame)
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for index, ink in ((self.hovered_edge, theme.MUTED), (view.selected_weight, theme.INK)):
                for curve in diagram.curves[diagram.edges == index]:
                    for colour, width in ((theme.PAPER, 7), (ink, 3)):
                        painter.setPen(QPen(theme.colour(colour), width * diagram.zoom))
                        painter.drawPolyline(polygon(curve))
            for unit, pixels in self.pictures.items():
                selected = unit.layer > 0 and view.selected_weight == bias_index(diagram.sizes, unit)
                marked = selected or unit == view.hovered_unit
                _paint_tile(painter, diagram.tiles[unit], pixels, self.devicePixelRatioF(), marked=marked)
            for label in diagram.numbers(frame.model):
                self._write(painter, label, theme.INK)

    def _draw_edges(self, diagram: Diagram, frame: Frame) -> QPixmap:
        pixmap = QPixmap(self.size() * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(theme.colour(theme.PAPER))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour(theme.LINE))
            for curve in diagram.curves[frame.kept[diagram.edges] == 0]:
                paint_segments(painter, curve)
            for curve, style in diagram.strokes(frame):
                # Opaque, because an edge's segments overlap, and would show their joints.
                painter.setPen(QPen(theme.on_paper(style.colour, style.alpha / 255), style.width))
                paint_segments(painter, curve)
            for label in diagram.labels:
                self._write(painter, label, theme.MUTED)
        return pixmap

    def _write(self, painter: QPainter, label: Label, ink: str) -> None:
        painter.setFont(theme.font(11))
        text = painter.fontMetrics().elidedText(label.text, Qt.TextElideMode.ElideMiddle, int(label.room))
        width, height = painter.fontMetrics().horizontalAdvance(text) + 4, LINE_HEIGHT * theme.look.zoom
        left = label.x - width * {"left": 0, "center": 0.5, "right": 1}[label.align]
        box = QRectF(max(-2, min(left, self.width() - width + 2)), label.y - height / 2, width, height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(theme.PAPER, 235))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(theme.colour(ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _paint_tile(painter: QPainter, tile: Tile, pixels: Pixels, ratio: float, *, marked: bool) -> None:
    side = max(1, round(tile.side))
    box = QRect(round(tile.x - side / 2), round(tile.y - side / 2), side, side)
    rows = np.ascontiguousarray(pixels[::-1])
    image = QImage(rows.data, rows.shape[1], rows.shape[0], QImage.Format.Format_RGBX8888)
    painter.drawImage(box.adjusted(1, 1, -1, -1), image.convertToFormat(QImage.Format.Format_RGB32))
    painter.drawPixmap(box.topLeft(), _border(side, theme.look, ratio, marked=marked))


@lru_cache(maxsize=16)
def _border(side: int, look: theme.Look, ratio: float, *, marked: bool) -> QPixmap:
    """A rounded frame that covers a picture's corners, which is much faster than clipping the picture."""
    pixmap = QPixmap(QSize(side, side) * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    width = 2.4 * look.zoom if marked else 1.0
    outline, corners = QPainterPath(), QPainterPath()
    outline.addRoundedRect(QRectF(width / 2, width / 2, side - width, side - width), side / 8, side / 8)
    corners.addRect(0, 0, side, side)
    corners.addPath(outline)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(corners, theme.colour(theme.PAPER))
        painter.strokePath(outline, QPen(theme.colour(theme.INK if marked else theme.MUTED), width))
    return pixmap

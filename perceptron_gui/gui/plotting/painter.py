"""Paints layers with Qt. GUI thread only.

They go straight onto the widget, because pyqtgraph's own items are too slow to keep 60 frames a second on large data
while training runs. The `plot_items` benchmark compares the two. Colours are looked up here, so they follow the theme.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats
from perceptron_gui.gui.style import theme
from perceptron_gui.views.layers import Area, Bars, Form, Image, Layer, Lines, Marks, Text
from perceptron_gui.views.styles import Dash, LineStyle, MarkerStyle, Shape

PEN_STYLES = {Dash.SOLID: Qt.PenStyle.SolidLine, Dash.DASHED: Qt.PenStyle.DashLine, Dash.DOTTED: Qt.PenStyle.DotLine}
# pyqtgraph's name for each shape, and a factor that makes all of them look equally large.
SYMBOLS = {
    Shape.CIRCLE: ("o", 1.0),
    Shape.TRIANGLE: ("t1", 1.1),
    Shape.SQUARE: ("s", 0.9),
    Shape.DIAMOND: ("d", 1.25),
    Shape.TRIANGLE_DOWN: ("t", 1.1),
    Shape.PLUS: ("+", 1.25),
    Shape.STAR: ("star", 1.25),
    Shape.PENTAGON: ("p", 1.25),
}
_FAR = 1e6  # coordinates are clipped to this many pixels, because much larger ones overflow in Qt
_JAGGED = 3000  # a trace that is more pixels long than this is drawn thin, which is clearer and faster
_SMOOTH_EDGES, _SMOOTH_IMAGES = QPainter.RenderHint.Antialiasing, QPainter.RenderHint.SmoothPixmapTransform


@dataclass(frozen=True)
class View:
    """The mapping from the plot's units to pixels: the range `rect` fills the area `box` of the widget."""

    rect: Rect
    box: QRectF
    ratio: float  # physical pixels per logical pixel
    log: bool = False  # the heights of `rect` are powers of ten

    @cached_property
    def _mapping(self) -> list[Floats]:
        """The top left in the plot's units, the pixels in a unit, and the top left in pixels."""
        rect, box = self.rect, self.box
        scale = box.width() / (rect.right - rect.left), box.height() / (rect.bottom - rect.top)
        return list(np.array([(rect.left, rect.top), scale, (box.left(), box.top())]))

    def pixels(self, places: Floats) -> Floats:
        origin, scale, corner = self._mapping
        if self.log:
            places = np.stack([places[..., 0], np.log10(places[..., 1])], axis=-1)
        return np.minimum(np.maximum((places - origin) * scale + corner, -_FAR), _FAR)


def paint(painter: QPainter, view: View, layers: Iterable[Layer]) -> None:
    """In the order given."""
    painter.setRenderHint(_SMOOTH_EDGES)
    for layer in layers:
        match layer:
            case Marks():
                _paint_marks(painter, view, layer.places, layer.style)
            case Lines():
                _paint_lines(painter, view, layer)
            case Area():
                _paint_area(painter, view, layer)
            case Bars():
                _paint_bars(painter, view, layer)
            case Image():
                _paint_image(painter, view, layer)
            case Text():
                _paint_text(painter, view, layer)


def paint_key(painter: QPainter, layer: Layer, centre: QPointF) -> None:
    """A sample of the layer, for a legend."""
    half, device = 8 * theme.look.zoom, painter.device()
    box = QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)
    view, middle = View(Rect(-1, 1, -1, 1), box, device.devicePixelRatioF() if device else 1), np.zeros((1, 2))
    sample: list[Layer] = []
    if isinstance(layer, Lines):
        stroke = [[0, -0.7], [0, 0.7]] if layer.form is Form.HAIRS else [[-0.9, 0], [0.9, 0]]
        head = [np.array([[0.3, 0.4], [0.9, 0], [0.3, -0.4]])] if layer.form is Form.ARROW else []
        sample.append(Lines([np.array(stroke), *head], layer.style._replace(width=min(3, layer.style.width))))
    if marker := layer.style if isinstance(layer, Marks) else layer.marker if isinstance(layer, Lines) else None:
        sample.append(Marks(middle, marker._replace(size=min(12, max(7, marker.size)))))
    if isinstance(layer, Area | Bars | Image):
        opacity = 0.45 if isinstance(layer, Image) else max(0.25, layer.opacity)
        sample.append(Area([Rect(-0.7, 0.7, -0.7, 0.7).corners], layer.colour, opacity))
    paint(painter, view, sample)


def blank_pixmap(size: QSize, ratio: float, ink: str | None = None) -> QPixmap:
    """See-through, unless it has a colour."""
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.colour(ink) if ink else Qt.GlobalColor.transparent)
    return pixmap


def polygon(pixels: Floats) -> QPolygonF:
    if len(pixels) < 12:
        return QPolygonF([QPointF(x, y) for x, y in pixels.tolist()])
    made: QPolygonF = pg.functions.arrayToQPolygonF(pixels[:, 0], pixels[:, 1])
    return made


@cache
def _array(kind: type, fields: int, bits: int) -> tuple[Floats, Any, object]:
    """Room for 2 ** bits of Qt's lines or fragments: NumPy's view of it, Qt's pointer to it, and its owner.

    It is reused, since making one takes longer than drawing a short line.
    """
    array = PrimitiveArray(kind, fields)
    array.resize(2**bits)
    return array.ndarray(), array.drawargs()[0], array


def _paint_lines(painter: QPainter, view: View, layer: Lines) -> None:
    style, form = layer.style, layer.form
    if form is Form.HAIRS:
        ends = view.pixels(np.asarray(layer.lines))
        painter.setRenderHint(_SMOOTH_EDGES, False)
        painter.setPen(_pen(style._replace(width=0), theme.look))
        _paint_segments(painter, ends[:, 0], ends[:, 1])
        return painter.setRenderHint(_SMOOTH_EDGES)
    for line in layer.lines:
        pixels = view.pixels(line)
        length = np.abs(pixels[1:] - pixels[:-1]).sum() if form is Form.TRACE else 0
        if 0 < length < len(pixels):  # most of its steps are too short to see
            moved = (np.rint(pixels[1:]) != np.rint(pixels[:-1])).any(axis=1)
            pixels = pixels[np.concatenate([[True], moved[:-1], [True]])]
        if form is Form.OPAQUE:
            painter.setPen(QPen(theme.on_paper(style.colour, style.alpha / 255), style.width))
        else:
            painter.setPen(_pen(style._replace(width=0) if length > _JAGGED else style, theme.look))
        if (style.dash is Dash.SOLID and not layer.marker) or len(line) == 2:
            _paint_segments(painter, pixels[:-1], pixels[1:])
        else:
            painter.drawPolyline(polygon(pixels))
        if layer.marker:
            _paint_marks(painter, view, line, layer.marker)


@lru_cache(maxsize=128)
def _pen(style: LineStyle, look: theme.Look) -> QPen:
    """A width of 0 is one pixel whatever the zoom, and much faster."""
    colour = theme.colour(style.colour, style.alpha)
    return QPen(colour, style.width * look.zoom, PEN_STYLES[style.dash], Qt.PenCapStyle.SquareCap)


def _paint_segments(painter: QPainter, starts: Floats, ends: Floats) -> None:
    """With a wide pen, Qt draws separate segments over ten times as fast as a polyline."""
    fields, pointer, _ = _array(QLineF, 4, len(starts).bit_length())
    fields[: len(starts), :2], fields[: len(starts), 2:] = starts, ends
    painter.drawLines(pointer, len(starts))


def _paint_area(painter: QPainter, view: View, layer: Area) -> None:
    path = QPainterPath()
    for ring in layer.rings:
        path.addPolygon(polygon(view.pixels(ring)))
    colour = theme.tint(layer.colour) if layer.is_ground else theme.colour(layer.colour, round(255 * layer.opacity))
    painter.setRenderHint(_SMOOTH_EDGES, not layer.outlined)
    painter.fillPath(path, colour)
    painter.setRenderHint(_SMOOTH_EDGES)


def _paint_bars(painter: QPainter, view: View, layer: Bars) -> None:
    colour = theme.colour(layer.colour, round(255 * layer.opacity))
    for (left, right), height in zip(pairwise(layer.edges), layer.heights, strict=True):
        if height:
            (x1, top), (x2, bottom) = view.pixels(np.array([[left, height], [right, 0]])).tolist()
            tall = max(2.0, bottom - top)  # a bar of one run among thousands must still be seen
            painter.fillRect(QRectF(x1 + 0.5, bottom - tall, x2 - x1 - 1, tall), colour)


def _paint_image(painter: QPainter, view: View, layer: Image) -> None:
    rect, rows = layer.rect, np.ascontiguousarray(layer.pixels[::-1])
    (left, top), (right, bottom) = view.pixels(np.array([[rect.left, rect.top], [rect.right, rect.bottom]])).tolist()
    image = QImage(rows.data, rows.shape[1], rows.shape[0], QImage.Format.Format_RGBA8888)
    painter.setRenderHint(_SMOOTH_IMAGES, layer.smooth)
    if layer.border:
        x, y, side = round(left), round(top), max(1, round(right - left))
        painter.drawImage(QRect(x + 1, y + 1, side - 2, side - 2), image.convertToFormat(QImage.Format.Format_RGB32))
        painter.drawPixmap(x, y, _border(side, layer.border, theme.look, view.ratio))
    else:
        target = QRectF(left, top, right - left, bottom - top)
        painter.drawImage(target, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
    painter.setRenderHint(_SMOOTH_IMAGES, False)


@lru_cache(maxsize=16)
def _border(side: int, style: LineStyle, look: theme.Look, ratio: float) -> QPixmap:
    """A rounded frame that covers a picture's corners, which is much faster than clipping the picture."""
    pixmap, width = blank_pixmap(QSize(side, side), ratio), style.width
    outline, corners = QPainterPath(), QPainterPath()
    outline.addRoundedRect(QRectF(width / 2, width / 2, side - width, side - width), side / 8, side / 8)
    corners.addRect(0, 0, side, side)
    corners.addPath(outline)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(_SMOOTH_EDGES)
        painter.fillPath(corners, theme.colour(theme.PAPER))
        painter.strokePath(outline, QPen(theme.colour(style.colour), width))
    return pixmap


@lru_cache(maxsize=256)
def marker_pixmap(mark: MarkerStyle, look: theme.Look, ratio: float) -> QPixmap:
    """A marker, drawn once and cached. `look` is an argument so that each theme has its own cache entries."""
    symbol, stretch = SYMBOLS[mark.shape]
    size, width = (length * look.zoom * ratio for length in (mark.size * stretch, mark.edge_width))
    side = int(size * 1.1 + width) + 2
    pixmap = blank_pixmap(QSize(side, side), 1)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(_SMOOTH_EDGES)
        painter.setOpacity(mark.opacity)
        painter.translate(side / 2, side / 2)
        painter.scale(size, size)
        painter.setPen(QPen(theme.colour(mark.edge), width / size) if mark.edge else Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(mark.fill) if mark.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(Symbols[symbol])
    return pixmap


def _paint_marks(painter: QPainter, view: View, places: Floats, mark: MarkerStyle) -> None:
    """Copy a marker's pixmap to each of the (n, 2) places, in one call to Qt."""
    pixmap, count = marker_pixmap(mark, theme.look, view.ratio), len(places)
    fields, pointer, _ = _array(QPainter.PixmapFragment, 10, count.bit_length())
    side, scale = pixmap.width(), 1 / view.ratio
    fields[:count, :2] = view.pixels(places)
    fields[:count, 2:] = 0, 0, side, side, scale, scale, 0, 1  # source rectangle, scale, rotation and opacity
    painter.drawPixmapFragments(pointer, count, pixmap)


def _paint_text(painter: QPainter, view: View, layer: Text) -> None:
    """On a patch of paper, and moved to stay inside the plot."""
    (x, y), within = view.pixels(np.array(layer.place)).tolist(), view.box
    if not within.adjusted(-1, -1, 1, 1).contains(x, y):
        return
    painter.setFont(theme.font(layer.size))
    metrics, is_level = painter.fontMetrics(), layer.lift is None
    text = metrics.elidedText(layer.text, Qt.TextElideMode.ElideMiddle, int(layer.room))
    width, height = metrics.horizontalAdvance(text) + (4 if is_level else 8), metrics.height() + 2 * is_level
    if layer.lift is not None:
        lift = layer.lift * theme.look.zoom + height / 2
        y += -lift if y - lift - height / 2 >= within.top() else lift
    left = x - width * {"left": 0, "center": 0.5, "right": 1}[layer.align]
    box = QRectF(max(within.left() - 2, min(left, within.right() - width + 2)), y - height / 2, width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(theme.PAPER, 235 if is_level else 215))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(theme.colour(layer.colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

"""The lines, markers and images that are drawn inside a plot's axes.

These paint straight onto the widget, because pyqtgraph's own items are too slow to keep 60 frames a second on large
data while training runs. The `plot_items` benchmark compares the two.

Coordinates are in the plot's units. Colours are looked up at paint time, so they follow the theme.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.gui.style import theme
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
NOWHERE = np.empty((0, 2))
_FAR = 1e6  # coordinates are clipped to this many pixels, because much larger ones overflow in Qt


class View(NamedTuple):
    """The mapping from the plot's units to pixels: the range `rect` fills the area `box` of the widget."""

    rect: Rect
    box: QRectF
    ratio: float  # physical pixels per logical pixel

    def pixels(self, places: Floats) -> Floats:
        rect, box = self.rect, self.box
        scale = box.width() / (rect.right - rect.left), box.height() / (rect.bottom - rect.top)
        found: Floats = (places - (rect.left, rect.top)) * scale + (box.left(), box.top())
        return np.minimum(np.maximum(found, -_FAR), _FAR)


def polygon(pixels: Floats) -> QPolygonF:
    if len(pixels) < 12:
        return QPolygonF([QPointF(x, y) for x, y in pixels.tolist()])
    made: QPolygonF = pg.functions.arrayToQPolygonF(pixels[:, 0], pixels[:, 1])
    return made


class Item:
    """Something drawn in a plot. Items with a higher `z` are on top. Each subclass says what its content is."""

    def __init__(self, z: float) -> None:
        self.z = z
        self.changed: Callable[[], None] = lambda: None
        self.content: Any = ()

    def show(self, content: Any) -> None:
        """Replace the content, and schedule a repaint. Empty content hides the item."""
        if len(content) or len(self.content):
            self.content = content
            self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        raise NotImplementedError


class Lines(Item):
    """Content: a list of polylines, each (n, 2)."""

    def __init__(self, z: float, style: LineStyle) -> None:
        super().__init__(z)
        self.style = style

    def pen(self, *, thin: bool = False) -> QPen:
        """A thin pen is one pixel wide whatever the zoom, and much faster."""
        style = self.style
        width = 0 if thin else style.width * theme.look.zoom
        return QPen(theme.colour(style.colour, style.alpha), width, PEN_STYLES[style.dash], Qt.PenCapStyle.SquareCap)

    def paint(self, painter: QPainter, view: View) -> None:
        painter.setPen(self.pen())
        for line in self.content:
            if self.style.dash is Dash.SOLID or len(line) == 2:
                paint_segments(painter, view.pixels(line))
            else:
                painter.drawPolyline(polygon(view.pixels(line)))


def paint_segments(painter: QPainter, pixels: Floats) -> None:
    """Draw a polyline as separate segments, which Qt does over ten times as fast for a wide pen."""
    segments = PrimitiveArray(QLineF, 4)
    segments.resize(len(pixels) - 1)
    segments.ndarray()[:, :2], segments.ndarray()[:, 2:] = pixels[:-1], pixels[1:]
    painter.drawLines(*segments.drawargs())


class Curve(Lines):
    """Content: one (n, 2) polyline. A very jagged one is drawn thin, which is clearer and faster."""

    def paint(self, painter: QPainter, view: View) -> None:
        pixels = view.pixels(self.content)
        painter.setPen(self.pen(thin=bool(np.abs(np.diff(pixels, axis=0)).sum() > 3000)))
        paint_segments(painter, pixels)


class Segments(Lines):
    """Content: (n, 2, 2) separate segments, which are drawn thin."""

    def paint(self, painter: QPainter, view: View) -> None:
        pixels = view.pixels(self.content.reshape(-1, 2))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.strokePath(pg.arrayToQPath(pixels[:, 0], pixels[:, 1], "pairs", False), self.pen(thin=True))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class Region(Item):
    """Content: a list of (n, 2) polygons to fill. A polygon inside another is a hole."""

    def __init__(self, z: float, ink: str) -> None:
        super().__init__(z)
        self._ink = ink

    def paint(self, painter: QPainter, view: View) -> None:
        path = QPainterPath()
        for ring in self.content:
            path.addPolygon(polygon(view.pixels(ring)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # not needed: the boundary hides the edge
        painter.fillPath(path, theme.tint(self._ink))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class Grid(Item):
    """Content: two lists of QLineF in pixels, for the ordinary grid lines and for the darker ones at zero."""

    def paint(self, painter: QPainter, view: View) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for lines, alpha in zip(self.content, (26, 56), strict=True):
            painter.setPen(theme.colour(theme.MUTED, alpha))
            painter.drawLines(lines)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class Image(Item):
    """Content: a Rect, and the (height, width, RGBA) array that fills it, bottom row first."""

    def paint(self, painter: QPainter, view: View) -> None:
        paint_image(painter, view, *self.content, smooth=True)


def paint_image(painter: QPainter, view: View, rect: Rect, rgba: NDArray[np.uint8], *, smooth: bool) -> None:
    rows = np.ascontiguousarray(rgba[::-1])
    image = QImage(rows.data, rows.shape[1], rows.shape[0], QImage.Format.Format_RGBA8888)
    corners = view.pixels(np.array([[rect.left, rect.top], [rect.right, rect.bottom]]))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    target = QRectF(QPointF(*corners[0]), QPointF(*corners[1]))
    painter.drawImage(target, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


@lru_cache(maxsize=256)
def marker_pixmap(mark: MarkerStyle, look: theme.Look, ratio: float) -> QPixmap:
    """A marker, drawn once and cached. `look` is an argument so that each theme has its own cache entries."""
    symbol, stretch = SYMBOLS[mark.shape]
    size, width = (length * look.zoom * ratio for length in (mark.size * stretch, mark.edge_width))
    side = int(size * 1.1 + width) + 2
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(size, size)
        painter.setPen(QPen(theme.colour(mark.edge), width / size) if mark.edge else Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(mark.fill) if mark.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(Symbols[symbol])
    return pixmap


def paint_marks(painter: QPainter, view: View, places: Floats, mark: MarkerStyle) -> None:
    """Copy a marker's pixmap to each of the (n, 2) places, in one call to Qt."""
    pixmap = marker_pixmap(mark, theme.look, view.ratio)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(places))
    fields = fragments.ndarray()  # centre, source rectangle, scale, rotation and opacity
    fields[:, :2] = view.pixels(places)
    fields[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), 1 / view.ratio, 1 / view.ratio, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), pixmap)  # type: ignore[call-arg]


class Marks(Item):
    """Content: the (n, 2) positions of markers, which all have one style."""

    def __init__(self, z: float, mark: MarkerStyle) -> None:
        super().__init__(z)
        self.mark = mark

    def paint(self, painter: QPainter, view: View) -> None:
        paint_marks(painter, view, self.content, self.mark)


class Strokes(Item):
    """Content: a dict whose values are each (n, 2) positions and a marker style."""

    def paint(self, painter: QPainter, view: View) -> None:
        for places, mark in self.content.values():
            paint_marks(painter, view, places[:: 1 + len(places) // 2000], mark)


class TextLabel(Item):
    """Content: a text and a position. The text is drawn `lift` pixels above it, and moved to stay inside the plot."""

    def __init__(self, z: float, ink: str, lift: float) -> None:
        super().__init__(z)
        self._ink, self._lift = ink, lift

    def paint(self, painter: QPainter, view: View) -> None:
        text, place = self.content
        (x, y), within = view.pixels(np.array(place)), view.box
        if not within.adjusted(-1, -1, 1, 1).contains(x, y):
            return
        painter.setFont(theme.font(12))
        box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-4, 0, 4, 0)
        lift = self._lift * theme.look.zoom + box.height() / 2
        x = min(max(x, within.left() + box.width() / 2), within.right() - box.width() / 2)
        box.moveCenter(QPointF(x, y - lift if y - lift - box.height() / 2 >= within.top() else y + lift))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(theme.PAPER, 215))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(theme.colour(self._ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

"""The data itself: markers, or an image where there are too many. It is drawn when it changes, not every frame."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem

from perceptron_gui.core.arrays import Bools, Floats, Ints
from perceptron_gui.core.scene import colour, marker, rgb
from perceptron_gui.core.sketching import inside
from perceptron_gui.gui import theme
from perceptron_gui.gui.plots.base import Plot, pen

MOST_MARKERS = 6000
_SYMBOLS = {
    "circle": "o",
    "triangle": "t1",
    "square": "s",
    "diamond": "d",
    "down": "t",
    "plus": "+",
    "star": "star",
    "pentagon": "p",
}
_STRETCH = {"circle": 1.0, "square": 0.9, "triangle": 1.1, "down": 1.1}  # so that all look equally large


def class_icon(code: int) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(16, 16)
        painter.scale(*[22 * _STRETCH.get(marker(code), 1.25)] * 2)
        painter.fillPath(Symbols[_SYMBOLS[marker(code)]], QColor(colour(code)))
    return QIcon(pixmap)


class Points:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._markers: dict[tuple[int, bool], Any] = {}
        self._image = plot.add(pg.ImageItem(axisOrder="row-major"), 10)
        self._x = self._y = np.empty(0)
        self._codes, self._hollow = np.empty(0, np.int64), np.empty(0, bool)
        self._weights: Floats | None = None

    @property
    def depends_on_view(self) -> bool:
        return len(self._x) > MOST_MARKERS

    def show(self, x: Floats, y: Floats, codes: Ints, hollow: Bools, weights: Floats | None = None) -> None:
        """`weights`, from 0 to 1, size the markers."""
        self._x, self._y, self._codes, self._hollow, self._weights = x, y, codes, hollow, weights
        self.redraw()

    def redraw(self) -> None:
        rows = inside(self._x, self._y, self._plot.shown_rect) if self.depends_on_view else np.arange(len(self._x))
        dense = len(rows) > MOST_MARKERS
        self._image.setVisible(dense)
        if dense:
            self._draw_density(rows)
        self._draw_markers(rows[:0] if dense else rows)

    def _draw_markers(self, rows: Ints) -> None:
        size = 11 if len(rows) <= 300 else 8 if len(rows) <= 1500 else 5
        groups = 2 * self._codes[rows] + self._hollow[rows]
        present = {(group // 2, bool(group % 2)) for group in np.unique(groups).tolist()}
        for code, hollow in present - self._markers.keys():
            outline, fill = (pen(colour(code), 1.6), theme.PAPER) if hollow else (pen(theme.PAPER, 0.7), colour(code))
            item = self._plot.add_marks(10 + hollow, size, outline, fill, _SYMBOLS[marker(code)])
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            self._markers[code, hollow] = item
        for (code, hollow), item in self._markers.items():
            item.setVisible((code, hollow) in present)
            mine = rows[groups == 2 * code + hollow]
            base = (size - 2 * hollow) * _STRETCH.get(marker(code), 1.25)
            sizes = base if self._weights is None else np.round(base * (0.6 + 1.6 * np.sqrt(self._weights[mine])))
            if len(mine):
                item.setData(x=self._x[mine], y=self._y[mine], size=sizes)

    def _draw_density(self, rows: Ints) -> None:
        """Each cell mixes its classes' colours. A lone point keeps enough ink to be seen."""
        rect, size = self._plot.shown_rect, self._plot.box.size()
        width, height = max(1, int(size.width() / 3)), max(1, int(size.height() / 3))
        across = ((self._x[rows] - rect.left) * ((width - 1e-6) / (rect.right - rect.left))).astype(np.int64)
        up = ((self._y[rows] - rect.bottom) * ((height - 1e-6) / (rect.top - rect.bottom))).astype(np.int64)
        classes = int(self._codes.max()) + 1
        cells = (up * width + across) * classes + self._codes[rows]
        counts = np.bincount(cells, minlength=width * height * classes).reshape(-1, classes).astype(np.float32)
        total = counts.sum(axis=1)
        image = np.empty((width * height, 4), np.uint8)
        image[:, :3] = (
            counts @ np.array([rgb(code) for code in range(classes)], np.float32) / np.maximum(total, 1)[:, None]
        )
        image[:, 3] = (total > 0) * (120 + 135 * np.log(np.maximum(total, 1)) / np.log(total.max() + 1))
        self._image.setImage(image.reshape(height, width, 4), autoLevels=False)
        self._image.setRect(QRectF(rect.left, rect.bottom, rect.right - rect.left, rect.top - rect.bottom))

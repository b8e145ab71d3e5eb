"""The loss over two weights, with the paths taken; and each weight against time."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.geometry import Rect
from perceptron_gui.core.scene import PIN_COLOURS, colour
from perceptron_gui.core.surface import Surface
from perceptron_gui.gui import theme
from perceptron_gui.gui.plots.base import Plot, path_of, pen, set_places

_NOWHERE = np.empty((0, 2))


class WeightSpace(Plot):
    picked = Signal(object)  # a place

    def __init__(self) -> None:
        super().__init__("Loss over two weights", left=54)
        self.showGrid(False, False)
        self.setMinimumHeight(170)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self._image = self.add(pg.ImageItem(axisOrder="row-major"), -2)
        self._contours = self.add_path(-1, pen(theme.MUTED, 0.8, alpha=110))
        self._pins = [self.add_curve(1, pen(ink, 1.4)) for ink in PIN_COLOURS]
        self._later, self.path = (
            self.add_curve(2, pen(theme.ACCENT, 1, alpha=70)),
            self.add_curve(3, pen(theme.ACCENT, 1.8)),
        )
        self.optimum = self.add_marks(4, 15, pen(theme.PAPER), theme.GOOD, "star")
        self._here = self.add_marks(5, 10, pen(theme.PAPER), theme.INK)
        self.surface: Surface | None = None

    def show_surface(self, surface: Surface | None) -> None:
        self.surface = surface
        self._image.setVisible(surface is not None)
        self._contours.setPath(path_of(surface.contours if surface else []))
        if surface:
            heights, rect = surface.heights[:, :, None], surface.rect
            shades = np.array([255, 255, 255]) - heights * np.array([105, 98, 70])
            self._image.setImage(np.where(heights == 0, (160, 224, 184), shades).astype(np.uint8), autoLevels=False)
            self._image.setRect(QRectF(rect.left, rect.bottom, rect.right - rect.left, rect.top - rect.bottom))

    def show_paths(self, past: Floats, later: Floats, pins: list[Floats], optimum: Floats) -> None:
        """Each is (n, 2)."""
        rect = np.array(self.shown_rect).reshape(2, 2)
        reach = 20 * np.diff(rect, axis=1)[:, 0]
        lines = [past, later, *pins, *[_NOWHERE] * (len(self._pins) - len(pins))]
        for item, line in zip([self.path, self._later, *self._pins], lines, strict=True):
            item.setData(*line.clip(rect[:, 0] - reach, rect[:, 1] + reach).T)
        set_places(self._here, past[-1:].clip(rect[:, 0] - reach, rect[:, 1] + reach))
        set_places(self.optimum, optimum)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.covers(event.position()):
            self.picked.emit(self.place_of(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass


class WeightHistory(Plot):
    MOST = 7

    def __init__(self) -> None:
        super().__init__("Each weight against time", left=54)
        self.setMinimumHeight(110)
        self.x_axis.whole = True
        self.name_axes("update", "weight")
        self._lines = [self.add_curve(1, pen(colour(at), 1.4)) for at in range(self.MOST)]
        self._cursor = self.add_path(2, pen(theme.INK, alpha=150))

    def show_weights(self, updates: Floats, weights: Floats, here: int) -> None:
        for at, line in enumerate(self._lines):
            line.setData(*((updates, weights[:, at]) if at < weights.shape[1] else _NOWHERE.T))
        rect = Rect.around(np.append(updates, (0, 10)), weights.ravel(), 0.04)
        self.show_rect(rect)
        self._cursor.setPath(path_of([np.array([[here, rect.bottom], [here, rect.top]])]))

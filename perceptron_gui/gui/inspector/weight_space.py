"""The two plots of the Weights panel: the paths over the loss surface, and each weight against time."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.gui.plotting.items import NOWHERE, Curve, Image, Lines, Marks
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.views import styles
from perceptron_gui.views.weights.forces import Forces
from perceptron_gui.views.weights.paths import MOST_LINES, Paths
from perceptron_gui.views.weights.surface import Surface


class WeightSpace(Plot):
    picked = Signal(object)  # the two weights at the clicked position

    def __init__(self) -> None:
        super().__init__("Loss over two weights", left=54)
        self.x_axis.has_grid = self.y_axis.has_grid = False
        self.setMinimumHeight(220)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self._image = self.add(Image(-2))
        self._contours = self.add(Lines(-1, styles.CONTOUR))
        self._pins = [self.add(Curve(1, style)) for style in styles.PINNED_RUNS]
        self._later = self.add(Curve(2, styles.WEIGHT_PATH._replace(width=1, alpha=70)))
        self._path = self.add(Curve(3, styles.WEIGHT_PATH))
        self.forces = {
            key: self.add(Lines(3 + at / 10, style)) for at, (key, style) in enumerate(styles.FORCES.items())
        }
        self.optimum = self.add(Marks(4, styles.OPTIMUM))
        self._here = self.add(Marks(5, styles.CURRENT_WEIGHTS))
        self.surface: Surface | None = None

    def show_surface(self, surface: Surface | None) -> None:
        self.surface = surface
        self._contours.show(surface.contours if surface else [])
        self._image.show((surface.rect, surface.image) if surface else ())

    def show_paths(self, paths: Paths) -> None:
        rect = np.array(self.shown_rect).reshape(2, 2)
        # A diverging path is clipped some way outside the view, because Qt draws huge coordinates wrongly.
        reach = 20 * np.diff(rect, axis=1)[:, 0]
        lines = [paths.past, paths.later, *paths.pins, *[NOWHERE] * (len(self._pins) - len(paths.pins))]
        for item, line in zip([self._path, self._later, *self._pins], lines, strict=True):
            item.show(line.clip(rect[:, 0] - reach, rect[:, 1] + reach))
        self._here.show(paths.past[-1:])
        self.optimum.show(paths.optimum)

    def show_forces(self, forces: Forces) -> None:
        for key, item in self.forces.items():
            item.show(forces[key][1] if key in forces else [])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.covers(event.position()):
            self.picked.emit(self.place_of(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass


class WeightHistory(Plot):
    def __init__(self) -> None:
        super().__init__("Each weight against time", left=54)
        self.setMinimumHeight(100)
        self.x_axis.integer_ticks = True
        self.name_axes("update", "weight")
        self._lines = [self.add(Curve(1, styles.weight_line(at))) for at in range(MOST_LINES)]
        self._cursor = self.add(Lines(2, styles.LineStyle(theme.INK, alpha=150)))

    def show_weights(self, updates: Floats, weights: Floats, here: int) -> None:
        for at, line in enumerate(self._lines):
            line.show(np.column_stack([updates, weights[:, at]]) if at < weights.shape[1] else NOWHERE)
        self.show_rect(Rect.around(np.append(updates, (0, 10)), weights.ravel(), 0.04))
        self._cursor.show(self.vertical_lines([here]))

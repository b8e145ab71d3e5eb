"""What the error curves of a run and of a race share: time runs to the right, and a click or a drag goes there."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.views.series import Extent


class TimePlot(Plot):
    """A subclass emits `picked` from its `mouseMoveEvent`."""

    picked = Signal(object)  # the update or the moment that was clicked

    def __init__(self, name: str) -> None:
        super().__init__(name, left=54)
        self.x_axis.integer_ticks = True
        self.x_axis.has_grid = False

    def fit(self, extent: Extent, right: float, *, log: bool, steady: bool) -> Rect:
        """Set the range of the axes. If `steady`, it changes in steps, so that the axes are seldom redrawn."""
        self.y_axis.is_log = log
        self.y_axis.log_floor = np.log10(extent.floor) if log and extent.has_zero else None
        bottom, top = np.log10([extent.bottom, extent.top]) if log else (0.0, extent.top)
        if steady:
            bottom, right = np.floor(4 * bottom) / 4, 1.3 ** np.ceil(np.log(right) / np.log(1.3))
        pad = 0.06 * (top - bottom)
        rect = Rect(-0.015 * right, 1.03 * right, bottom - pad, top + pad)
        self.show_rect(rect)
        return rect

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.covers(event.position()):
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

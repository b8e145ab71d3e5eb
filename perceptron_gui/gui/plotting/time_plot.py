"""What the error curves of a run and of a race share: time runs to the right, and a click or a drag goes there."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.gui.plotting.plot import Plot


class TimePlot(Plot):
    """A subclass emits `picked` from its `mouseMoveEvent`."""

    picked = Signal(object)  # the update or the moment that was clicked

    def __init__(self, name: str) -> None:
        super().__init__(name, left=54, grid="y")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.covers(event.position()):
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

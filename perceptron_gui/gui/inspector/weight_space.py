"""The two plots of the Weights panel: the paths over the loss surface, and each weight against time."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.gui.plotting.plot import Plot, SurfacePlot
from perceptron_gui.views import styles
from perceptron_gui.views.layers import Lines, upright
from perceptron_gui.views.weights.forces import Forces, force_layers
from perceptron_gui.views.weights.paths import Paths, history_chart


class WeightSpace(SurfacePlot):
    picked = Signal(object)  # the two weights at the clicked position

    def __init__(self) -> None:
        super().__init__("Loss over two weights")
        self.setMinimumHeight(220)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.has_optimum = False

    def show_paths(self, paths: Paths) -> None:
        self.has_optimum = bool(len(paths.optimum))
        self.show_layers(paths.layers(self.shown_rect))

    def show_forces(self, forces: Forces) -> None:
        self.show_layers(force_layers(forces), "forces")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.covers(event.position()):
            self.picked.emit(self.place_of(event.position()))


class WeightHistory(Plot):
    def __init__(self) -> None:
        super().__init__("Each weight against time", left=54)
        self.setMinimumHeight(100)

    def show_weights(self, updates: Floats, weights: Floats, here: int) -> None:
        chart = history_chart(updates, weights)
        self.show_chart(chart.plus([Lines(upright([here], chart.rect), styles.CURSOR, z=2)]))

"""A plot against time, for a run or a race. A click or a drag goes to that moment."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.views.layers import NOWHERE, Chart, Lines, upright
from perceptron_gui.views.styles import Dash, LineStyle


class TimePlot(Plot):
    picked = Signal(object)  # an update, or a race's moment
    hovered = Signal(object)  # the index of a stop, or None

    def __init__(self) -> None:
        super().__init__("Error curve", left=54, grid="y")
        self._stops, self._snaps, self._rect = NOWHERE, False, self.shown_rect

    def show_timeline(self, chart: Chart, stops: Floats, *, snaps: bool = False) -> None:
        """`stops` has an x and its moment in each row. A click goes between two, unless it `snaps` to the nearest."""
        if bool(chart.y.floor) != bool(self.y_axis.shown.floor):  # the pointer's foot may have no logarithm
            self.show_layers([], "pointer")
        self._stops, self._snaps, self._rect = stops, snaps, chart.rect
        self.show_chart(chart)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.covers(event.position()):
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        (xs, moments), x = self._stops.T, self.place_of(event.position())[0]
        if not len(xs):
            return
        nearest = int(np.abs(xs - x).argmin())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(round(float(moments[nearest] if self._snaps else np.interp(x, xs, moments))))
        self.hovered.emit(nearest)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def point_at(self, stop: int | None) -> None:
        xs = self._stops[stop : stop + 1, 0] if stop is not None else np.empty(0)
        self.show_layers([Lines(upright(xs, self._rect), LineStyle(theme.MUTED, dash=Dash.DOTTED), z=5)], "pointer")

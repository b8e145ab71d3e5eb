"""The plot of the error or loss against time. Clicking it goes to that update."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.timeline import curve
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Pin
from perceptron_gui.session.racetrack import RaceFrame
from perceptron_gui.views import race
from perceptron_gui.views.layers import Lines, upright
from perceptron_gui.views.series import CurveView, live_chart
from perceptron_gui.views.styles import Dash, LineStyle

_MOST_POINTS = 400  # in each line: about one for each pixel of the plot's width


class ErrorPlot(Plot):
    picked = Signal(object)  # the update, or the race's moment, that was clicked
    hovered = Signal(object)  # a sample of the curve, or None

    def __init__(self) -> None:
        super().__init__("Error curve", left=54, grid="y")
        self._samples, self._curve_view = np.empty((0, curve.PATH)), CurveView(errors=True)
        self._rect, self._is_race = self.shown_rect, False

    def show_run(self, frame: Frame | None, pins: tuple[Pin, ...], view: CurveView) -> None:
        self._samples, self._curve_view = frame.curve if frame and frame.head.updates else self._samples[:0], view
        chart = live_chart(frame, [("", pin) for pin in pins], view, _MOST_POINTS)
        if view.log != bool(self.y_axis.shown.floor):  # the pointer's foot may have no logarithm
            self.show_layers([], "pointer")
        self._rect = chart.rect
        self.show_chart(chart)

    def show_race(self, frame: RaceFrame | None, view: CurveView, *, steady: bool) -> None:
        self._is_race = True
        if frame:
            self.show_chart(race.curves_chart(frame, view, steady=steady, right=frame.head))
        else:
            self.show_layers([])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.covers(event.position()):
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        samples, x = self._samples, self.place_of(event.position())[0]
        if self._is_race and event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(round(float(x)))
        if not len(samples):
            return
        xs = samples[:, self._curve_view.x_column]
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(round(float(np.interp(x, xs, samples[:, curve.UPDATE]))))
        nearest = int(np.abs(xs - x).argmin())
        style = LineStyle(theme.MUTED, dash=Dash.DOTTED)
        self.show_layers([Lines(upright([xs[nearest]], self._rect), style, z=5)], "pointer")
        self.hovered.emit(samples[nearest])

    def leaveEvent(self, event: QEvent) -> None:
        self.show_layers([], "pointer")
        self.hovered.emit(None)

"""The plot of the error or loss against time. Clicking it goes to that update."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.timeline import curve
from perceptron_gui.gui.plotting.time_plot import TimePlot
from perceptron_gui.gui.style import theme
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Pin
from perceptron_gui.views.layers import Lines, upright
from perceptron_gui.views.series import CurveView, live_chart
from perceptron_gui.views.styles import Dash, LineStyle

_MOST_POINTS = 400  # in each line: about one for each pixel of the plot's width


class ErrorPlot(TimePlot):
    hovered = Signal(object)  # a sample of the curve, or None

    def __init__(self) -> None:
        super().__init__("Error curve")
        self._samples, self._curve_view = np.empty((0, curve.PATH)), CurveView(errors=True)
        self._rect = self.shown_rect

    def show_run(self, frame: Frame | None, pins: tuple[Pin, ...], view: CurveView) -> None:
        self._samples, self._curve_view = frame.curve if frame and frame.head.updates else self._samples[:0], view
        chart = live_chart(frame, [("", pin) for pin in pins], view, _MOST_POINTS)
        if view.log != bool(self.y_axis.shown.floor):  # the pointer's foot may have no logarithm
            self.show_layers([], "pointer")
        self._rect = chart.rect
        self.show_chart(chart)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        samples, x = self._samples, self.place_of(event.position())[0]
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

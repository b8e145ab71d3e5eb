"""The histogram or the curves of an experiment. A click picks a run."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from perceptron_gui.core.experiments.results import Results
from perceptron_gui.gui.plotting.items import Item, Lines, View, paint_marks, polygon
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.views.experiment import Curves, Histogram, axis_title
from perceptron_gui.views.styles import Dash, LineStyle, MarkerStyle
from perceptron_gui.views.ticks import Scale


@dataclass(frozen=True)
class _Values(Scale):
    """The varied values, evenly spaced."""

    labels: tuple[str, ...] = ()

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        step = 1 + len(self.labels) // (2 * most + 1)
        return [(float(at), text) for at, text in enumerate(self.labels)][::step]


class _Bars(Item):
    """Content: a list of one Histogram."""

    def paint(self, painter: QPainter, view: View) -> None:
        histogram = self.content[0]
        for (left, right), height in zip(pairwise(histogram.edges), histogram.heights, strict=True):
            if height:
                (x1, top), (x2, bottom) = view.pixels(np.array([[left, height], [right, 0]])).tolist()
                tall = max(2.0, bottom - top)  # a bar of one run among thousands must still be seen
                painter.fillRect(QRectF(x1 + 0.5, bottom - tall, x2 - x1 - 1, tall), theme.colour(theme.ACCENT, 170))


class _Spreads(Item):
    """Content: a list of Series."""

    def paint(self, painter: QPainter, view: View) -> None:
        drawn = [series for series in self.content if len(series.means)]
        for series in drawn:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(series.colour, 40))
            painter.drawPolygon(polygon(view.pixels(series.band)))
            painter.setOpacity(0.35)
            paint_marks(painter, view, series.dots, MarkerStyle(4, series.colour))
            painter.setOpacity(1)
        for series in drawn:
            painter.setPen(Lines(0, LineStyle(series.colour, 1.8)).pen())
            painter.drawPolyline(polygon(view.pixels(series.means)))
            paint_marks(painter, view, series.means, MarkerStyle(10, series.colour, theme.PAPER, 1.5))


class ExperimentPlot(Plot):
    picked = Signal(object)  # a group and a run
    hovered = Signal(object)  # the same, or None

    def __init__(self) -> None:
        super().__init__("Experiment", left=54)
        self.x_axis.has_grid = False
        self._bars, self._spreads = self.add(_Bars(1)), self.add(_Spreads(1))
        self._mean = self.add(Lines(2, LineStyle(theme.INK, 1.4, Dash.DASHED)))
        self.chart: Histogram | Curves | None = None
        self._group = 0

    def show_histogram(self, results: Results, measure: str, group: int) -> None:
        self.chart = histogram = Histogram.of(results, group, measure)
        self._group, self.y_axis.integer_ticks = group, True
        self.x_axis.integer_ticks = measure in ("updates", "epochs")
        self.mark_axes(None, None)
        self.name_axes(axis_title(results.design, measure), "runs")
        self.show_rect(histogram.rect)
        self._spreads.show([])
        self._bars.show([histogram])
        self._mean.show(self.vertical_lines([] if histogram.mean is None else [histogram.mean]))

    def show_curves(self, results: Results, measure: str) -> Curves:
        self.chart = curves = Curves.of(results, measure)
        self.x_axis.integer_ticks = self.y_axis.integer_ticks = False
        self.mark_axes(_Values(labels=curves.ticks) if curves.ticks else None, None)
        self.name_axes(curves.titles[0], curves.titles[1].partition(" (")[0])  # the unit would not fit
        self.show_rect(curves.rect)
        self._bars.show([])
        self._mean.show([])
        self._spreads.show(curves.series)
        return curves

    def _run_at(self, position: QPointF) -> tuple[int, int] | None:
        if self.chart is None or not self.covers(position):
            return None
        place = self.place_of(position)
        if isinstance(self.chart, Curves):
            return self.chart.run_at(place, self.pixel)
        run = self.chart.run_at(*place)
        return None if run is None else (self._group, run)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (found := self._run_at(event.position())):
            self.picked.emit(found)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first press has already picked the run."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._run_at(event.position())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        self.hovered.emit(found)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

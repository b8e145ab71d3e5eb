"""The histogram or the curves of an experiment. A click picks a run."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.experiments.results import Results
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.views.experiment import Curves, Histogram


class ExperimentPlot(Plot):
    picked = Signal(object)  # a group and a run
    hovered = Signal(object)  # the same, or None

    def __init__(self) -> None:
        super().__init__("Experiment", left=54, grid="y")
        self.chart: Histogram | Curves | None = None
        self._group = 0

    def show_histogram(self, results: Results, measure: str, group: int) -> None:
        self.chart, self._group = Histogram.of(results, group, measure), group
        self.show_chart(self.chart.chart(results.design, measure))

    def show_curves(self, results: Results, measure: str) -> None:
        self.chart = Curves.of(results, measure)
        self.show_chart(self.chart.chart())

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

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._run_at(event.position())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        self.hovered.emit(found)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

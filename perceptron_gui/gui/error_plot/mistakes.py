"""The plot of the perceptron's mistakes in each epoch. Clicking an epoch goes to its last update."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.timeline import mistakes
from perceptron_gui.core.timeline.mistakes import COUNT, EPOCH, LAST_UPDATE, Tally
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.series import mistakes_chart

_MOST_POINTS = 400


class MistakesPlot(Plot):
    picked = Signal(object)  # the number of an update
    changed = Signal()  # the count has gone further, or the mouse is over another epoch

    def __init__(self, jobs: Jobs) -> None:
        super().__init__("Mistakes per epoch", left=54, grid="y")
        self._job = Latest(jobs)
        self._tally: Tally | None = None
        self._counted: Frame | None = None  # the frame that the last job was given
        self._epochs = np.empty((0, 3))
        self._hovered: float | None = None
        self._open_epoch = 0  # the one under way, if any

    @property
    def readout(self) -> str:
        if not len(self._epochs):
            return ""
        epoch = self._epochs[-1] if self._hovered is None else self._nearest(self._hovered)
        so_far = " so far" if epoch[EPOCH] == self._open_epoch else ""
        return f"epoch {epoch[EPOCH]:,.0f}: <b>{epoch[COUNT]:,.0f}</b>{so_far}"

    def show_run(self, frame: Frame | None) -> None:
        self._epochs = self._epochs[:0]
        if frame and frame.head.visits and not frame.withheld:
            tally = self._tally if self._tally and self._tally.resumes_at(frame.stretches) is not None else None
            self._count(frame, tally)
            if tally:
                # While the count lags behind the run, the line ends where the count does.
                shown = frame.state if tally.end.epoch >= frame.state.epoch else tally.end
                self._epochs, self._open_epoch = tally.until(shown), shown.epoch + 1
        self.show_chart(mistakes_chart(self._epochs, _MOST_POINTS))

    def stop(self) -> None:
        self._job.cancel()
        self._counted = None

    def _count(self, frame: Frame, tally: Tally | None) -> None:
        """Start a job for the epochs that are new. One for another run is cancelled."""
        if self._counted and all(each.start is not self._counted.stretches[-1].start for each in frame.stretches):
            self.stop()
        is_new = self._counted is None or self._counted.head is not frame.head or tally is None
        if is_new and not self._job.is_running and (tally is None or tally.end.epoch < frame.head.epoch):
            self._counted = frame
            self._job.start(lambda progress: mistakes.count(frame.stretches, progress, tally), self._take)

    def _take(self, tally: Tally) -> None:
        self._tally = tally
        self.changed.emit()

    def _nearest(self, x: float) -> Floats:
        return np.asarray(self._epochs[np.abs(self._epochs[:, EPOCH] - x).argmin()])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.covers(event.position()) and len(self._epochs):
            self.picked.emit(int(self._nearest(self.place_of(event.position())[0])[LAST_UPDATE]))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = float(self.place_of(event.position())[0])
        self.changed.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.changed.emit()

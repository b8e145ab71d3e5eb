"""Counts the perceptron's mistakes in each epoch, in the background, as the run goes on."""

from collections.abc import Callable

import numpy as np

from perceptron_gui.core.timeline import mistakes
from perceptron_gui.core.timeline.mistakes import COUNT, EPOCH, Tally
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.session.frame import Frame


class MistakeCounter:
    def __init__(self, jobs: Jobs, changed: Callable[[], object]) -> None:
        self._job, self._changed = Latest(jobs), changed
        self._tally: Tally | None = None
        self._counted: Frame | None = None  # the frame that the last job was given
        self.epochs = np.empty((0, 3))  # the rows of the tally, up to the frame that is followed
        self._open_epoch = 0  # the one under way, if any

    def readout(self, at: int | None) -> str:
        """For this row of `epochs`, or else the last."""
        if not len(self.epochs):
            return ""
        epoch = self.epochs[-1 if at is None else min(at, len(self.epochs) - 1)]
        so_far = " so far" if epoch[EPOCH] == self._open_epoch else ""
        return f"epoch {epoch[EPOCH]:,.0f}: <b>{epoch[COUNT]:,.0f}</b>{so_far}"

    def follow(self, frame: Frame | None) -> None:
        self.epochs = self.epochs[:0]
        if frame and frame.head.visits and not frame.withheld:
            tally = self._tally if self._tally and self._tally.resumes_at(frame.stretches) is not None else None
            self._count(frame, tally)
            if tally:
                # While the count lags behind the run, the line ends where the count does.
                shown = frame.state if tally.end.epoch >= frame.state.epoch else tally.end
                self.epochs, self._open_epoch = tally.until(shown), shown.epoch + 1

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
        self._changed()

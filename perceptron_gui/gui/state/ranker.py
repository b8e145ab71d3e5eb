"""Ranks the rows by their scores, for the ROC curve and the threshold. Large data is ranked in a background job."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from perceptron_gui.gui.threads.jobs import Job, Jobs
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import roc


class Ranker(QObject):
    changed = Signal()  # the exact rankings have replaced an estimate

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._job: Job | None = None
        self._frame: Frame | None = None
        self._found: roc.Rankings | None = None

    def rankings(self, frame: Frame) -> roc.Rankings:
        """For a frame with weights for two classes. It answers at once, if need be from a sample."""
        last = self._frame
        if not (self._found and last and last.problem is frame.problem and last.state is frame.state):
            if self._job:
                self._job.cancel()
            self._frame, self._found, self._job = frame, roc.sampled(frame), None
        if self._found.estimated and not (self._job or frame.playing or frame.estimated):
            self._job = self._jobs.start(partial(roc.exact, frame), self._finish)
        return self._found

    def forget(self) -> None:
        """Let go of the last frame, and so of its data."""
        if self._job:
            self._job.cancel()
        self._frame = self._found = self._job = None

    def _finish(self, found: roc.Rankings) -> None:
        self._found, self._job = found, None
        self.changed.emit()

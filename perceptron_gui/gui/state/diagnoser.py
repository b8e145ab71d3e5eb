"""Diagnoses the current problem in a background job: whether it is separable, its optimum, and so on."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.core.diagnosis.findings import Diagnosis, diagnose, is_quick
from perceptron_gui.core.timeline.run import since_edit
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.explain.advice import Advice, advise
from perceptron_gui.explain.baseline import Remedy, remedies, shortfall
from perceptron_gui.gui.state.playback import Playback
from perceptron_gui.gui.threads.jobs import Job, Jobs


class Diagnoser(QObject):
    changed = Signal()

    def __init__(self, playback: Playback, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._found: Diagnosis | None = None
        self._playback, self._jobs = playback, jobs
        self._problem: Problem | None = None
        self._job: Job | None = None
        self._advised: State | None = None  # the end of a run, which `_advice` is or will be about
        self._advice: Advice | None = None
        self._advice_job: Job | None = None
        self._judged: State | None = None  # the end of a run that is worse than the baseline
        self._remedies: list[Remedy] = []
        self._remedy_job: Job | None = None
        self._timer = QTimer(self, singleShot=True, interval=120)  # waits for a pause in the edits
        self._timer.timeout.connect(self._start_if_quick)
        playback.changed.connect(self._on_new_frame)
        playback.changed.connect(self._try_remedies)

    @property
    def found(self) -> Diagnosis | None:
        """For the training rows on screen. Others may hear of a new frame, and ask, before this object does."""
        return self._found if self._has_same_rows else None

    @property
    def _has_same_rows(self) -> bool:
        frame = self._playback.frame
        return (frame.problem.train if frame else None) is (self._problem.train if self._problem else None)

    @property
    def awaits_request(self) -> bool:
        """Whether there is no diagnosis and none is coming, as when a slow one waits for the user to ask."""
        idle = self._job is None or self._job.cancelled
        return self._problem is not None and self.found is None and idle and not self._timer.isActive()

    @property
    def advice(self) -> Advice | None:
        """For the run on screen, once it has ended and the fixes have been tried."""
        frame = self._playback.current
        return self._advice if frame and frame.verdict and frame.state is self._advised else None

    @property
    def shortfall(self) -> str:
        """A sentence, if the run on screen has ended and is worse than the baseline. It needs no diagnosis."""
        frame = self._playback.current
        if not (frame and frame.verdict and frame.train) or frame.estimated or frame.state.outcome == "diverged":
            return ""
        return shortfall(frame.problem, frame.train.score, frame.test.score if frame.test else None)

    @property
    def remedies(self) -> list[Remedy]:
        """For that run, once they have been tried."""
        frame = self._playback.current
        return self._remedies if frame and frame.state is self._judged else []

    def request(self) -> None:
        if self._problem and self.awaits_request:
            self._job = self._jobs.start(partial(diagnose, self._problem), self._finish, "Diagnosing")
            self.changed.emit()

    def _on_new_frame(self) -> None:
        """Discard the diagnosis, and schedule another, if the training rows have changed."""
        if self._has_same_rows:
            return self._advise()
        if self._job:
            self._job.cancel()
        self._problem = self._playback.frame.problem if self._playback.frame else None
        self._job, self._found = None, None
        self._timer.start()
        return self._advise()

    def _advise(self) -> None:
        frame, found = self._playback.frame, self.found
        ended = frame.state if frame and frame.verdict and found else None
        if ended is self._advised:
            return
        if self._advice_job:
            self._advice_job.cancel()
        self._advised, self._advice, self._advice_job = ended, None, None
        if frame and found and ended:
            work = partial(advise, frame.problem, ended, found, samples=since_edit(frame.stretches, frame.curve))
            self._advice_job = self._jobs.start(work, self._show_advice)

    def _try_remedies(self) -> None:
        frame = self._playback.current
        ended = frame.state if frame and self.shortfall else None
        if ended is self._judged:
            return
        if self._remedy_job:
            self._remedy_job.cancel()
        self._judged, self._remedies, self._remedy_job = ended, [], None
        if frame and ended:
            self._remedy_job = self._jobs.start(partial(remedies, frame.problem, ended), self._show_remedies)

    def _show_remedies(self, found: list[Remedy]) -> None:
        self._remedies, self._remedy_job = found, None
        self.changed.emit()

    def _show_advice(self, advice: Advice) -> None:
        self._advice, self._advice_job = advice, None
        self.changed.emit()

    def _start_if_quick(self) -> None:
        if self._problem:
            if is_quick(self._problem):
                self._job = self._jobs.start(partial(diagnose, self._problem), self._finish)
            self.changed.emit()

    def _finish(self, found: Diagnosis) -> None:
        self._found, self._job = found, None
        self._advise()
        self.changed.emit()

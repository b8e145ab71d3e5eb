"""Background jobs for slow work that would freeze the window: reading, saving, exporting and diagnosing."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from perceptron_gui.core.support import InputError, Progress
from perceptron_gui.core.support.errors import Cancelled

T = TypeVar("T")
Work = Callable[[Progress], T]
Done = Callable[[T], object]
Failed = Callable[[InputError], object]
STACK_BYTES = 16 * 2**20  # macOS gives a thread 512 KB, which NumPy's linear algebra overflows


class Job(QThread):
    """One function, run on its own thread. Create it with `Jobs.start`."""

    def __init__(self, work: Work[T], done: Done[T], failed: Failed, label: str, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self.on_cancel: Callable[[], object] = self.cancel  # what the status line's Cancel does
        self.label, self.progress, self.cancelled = label, 0.0, False
        self.writes: Path | None = None  # the user's file that it makes, if any
        self.afterwards: list[Callable[[], object]] = []  # called after `done`, unless it was cancelled
        self._work, self._done, self._failed = work, done, failed
        self._result: Any = None
        self._error: Exception | None = None

    def cancel(self) -> None:
        """Discard the result, and stop the work at its next progress report. Call on the GUI thread.

        If that is too late to stop a file being written, `done` is still called, so that the user is told.
        """
        self.cancelled = True

    def run(self) -> None:
        """Runs on the job's thread."""
        try:
            if self.writes:
                self._report(0)
            self._result = self._work(self._report)
        except MemoryError:
            self._error = InputError("There is not enough memory for that.")
        except Exception as error:
            self._error = error

    def _report(self, share: float) -> None:
        """Record the progress, from 0 to 1. The work calls this on the job's thread."""
        self.progress = share
        if self.cancelled:
            raise Cancelled

    def deliver(self) -> None:
        """Pass the result or the error to its callback. Call on the GUI thread, after the job has finished."""
        result, error, done, failed = self._result, self._error, self._done, self._failed
        del self._result, self._error, self._work, self._done, self._failed  # they may hold a table; the Job lives on
        if self.cancelled and (error or not self.writes):
            return
        if error is None:
            done(result)
            for action in () if self.cancelled else self.afterwards:
                action()
        elif isinstance(error, InputError):
            failed(error)
        else:
            failed(InputError("That stopped on an unexpected error."))
            sys.excepthook(type(error), error, error.__traceback__)


class Jobs(QObject):
    """Runs each job on a thread of its own, and calls back on the GUI thread."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._closed = False

    def start(
        self, work: Work[T], done: Done[T], label: str = "", failed: Failed | None = None, writes: Path | None = None
    ) -> Job:
        """Run `work` on a new thread, and then `done` or `failed` on the GUI thread. Call on the GUI thread.

        `work` must not touch any Qt object. A job with a label appears in the status line, with its progress and
        Cancel. `writes` is the file that it makes for the user: closing the window asks before it stops such a job.
        """
        job = Job(work, done, failed or (lambda error: self.failed.emit(str(error))), label, self)
        job.writes = writes
        if not self._closed:
            job.finished.connect(self._collect)
            self.running.append(job)
            job.start()
            self.changed.emit()
        return job

    @property
    def shown(self) -> Job | None:
        """The job that the status line shows: the newest with a label."""
        return next((job for job in reversed(self.running) if job.label and not job.cancelled), None)

    @property
    def writing(self) -> list[Job]:
        return [job for job in self.running if job.writes and not job.cancelled]

    def cancel_shown(self) -> None:
        if job := self.shown:
            job.on_cancel()
            self.changed.emit()

    def _collect(self) -> None:
        job = self.sender()
        if isinstance(job, Job) and job in self.running:
            job.wait()
            self.running.remove(job)
            job.deleteLater()
            self.changed.emit()
            job.deliver()

    def close(self) -> None:
        """Cancel the jobs and wait for them, because Qt aborts if a thread outlives its object."""
        self._closed = True
        for job in self.running:
            job.cancel()
        while self.running:
            self.running.pop().wait()


class Latest:
    """One job at a time, for a panel that wants only its newest result."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._job: Job | None = None

    @property
    def is_running(self) -> bool:
        return self._job in self._jobs.running

    def start(self, work: Work[T], done: Done[T], label: str = "", failed: Failed | None = None) -> None:
        self.cancel()
        self._job = self._jobs.start(work, done, label, failed)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

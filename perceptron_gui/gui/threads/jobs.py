"""Work that must not hold up the window: reading, saving, exporting, diagnosing."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from perceptron_gui.core.support.errors import Cancelled, InputError
from perceptron_gui.core.support.progress import Progress

T = TypeVar("T")


class Job(QThread):
    def __init__(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[InputError], object],
        label: str,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.label, self.share, self.cancelled = label, 0.0, False
        self.must_finish = False
        self._work, self._done, self._failed = work, done, failed
        self._result: Any = None
        self._error: Exception | None = None

    def cancel(self) -> None:
        """Its result will never be delivered."""
        self.cancelled = True

    def run(self) -> None:
        try:
            self._result = self._work(self._report)
        except MemoryError:
            self._error = InputError("There is not enough memory for that.")
        except Exception as error:
            self._error = error

    def _report(self, share: float) -> None:
        self.share = share
        if self.cancelled:
            raise Cancelled

    def deliver(self) -> None:
        """On the GUI thread."""
        result, error, self._result, self._error = self._result, self._error, None, None
        if self.cancelled:
            return
        if error is None:
            self._done(result)
        elif isinstance(error, InputError):
            self._failed(error)
        else:
            self._failed(InputError("That stopped on an unexpected error."))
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
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        label: str = "",
        failed: Callable[[InputError], object] | None = None,
    ) -> Job:
        """A job with a label is shown with its progress and Cancel. `work` must touch no Qt object."""
        job = Job(work, done, failed or (lambda error: self.failed.emit(str(error))), label, self)
        if not self._closed:
            job.finished.connect(self._collect)
            self.running.append(job)
            job.start()
            self.changed.emit()
        return job

    @property
    def shown(self) -> Job | None:
        return next((job for job in reversed(self.running) if job.label and not job.cancelled), None)

    def cancel_shown(self) -> None:
        if job := self.shown:
            job.cancel()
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
        """Qt aborts if a thread outlives its object. A file that the user asked for is still written."""
        self._closed = True
        for job in self.running:
            job.cancelled = job.cancelled or not job.must_finish
        while self.running:
            self.running.pop().wait()

"""Saves unsaved work every few seconds, so that it can be recovered after a crash."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.files.project import Saved
from perceptron_gui.gui.io.saving import Saving, moment
from perceptron_gui.gui.io.slots import Slot
from perceptron_gui.gui.state.context import Context

INTERVAL = 3000  # ms
_REST = 20  # while training, wait this many times as long as the last autosave took, or large data would slow the run


class Autosave(QObject):
    failed = Signal(str)  # why unsaved work has no autosave; empty once it has one, or is saved

    def __init__(self, context: Context, snapshot: Callable[[], Saved], saving: Saving, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._snapshot, self._saving = context, snapshot, saving
        self._slot = Slot.new()
        self._writing: Slot | None = None
        self._project: object = None  # as last written
        self._moment: object = None  # of the run, as last written
        self._rested_at, self._failure = 0.0, ""
        self._timer = QTimer(self, interval=INTERVAL)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        context.document.replaced.connect(self._start_over)
        context.document.changed.connect(self._drop_if_saved)

    def take_over(self, slot: Slot) -> None:
        """Go on using the file of recovered work, so that the work is on disk at every moment."""
        old, self._slot = self._slot, slot
        if old is not self._writing:
            old.discard()

    def save(self) -> None:
        """Write the document in a background job, if the project or the run has moved on since the last autosave."""
        document, playback = self._context.document, self._context.playback
        if self._writing or not document.modified:
            return
        if playback.current is None and not playback.settled and self._slot.path.exists():
            return  # the run is still on its way to the window, and the file would lose it
        began, now = time.monotonic(), moment(playback)
        resting = playback.playing and began < self._rested_at
        if document.project is self._project and (now == self._moment or resting):
            return
        self._slot.claim()
        self._writing, self._project, self._moment = self._slot, document.project, now
        self._context.jobs.start(
            partial(self._slot.write, self._snapshot(), document.path, self._saving.stamp),
            lambda _: self._finish(began, None),
            failed=partial(self._finish, began),
        )

    def _finish(self, began: float, error: InputError | None) -> None:
        slot, self._writing = self._writing, None
        self._rested_at = time.monotonic() + _REST * (time.monotonic() - began)
        if slot and slot is not self._slot:  # another document was opened meanwhile
            return slot.discard()
        if error:
            self._project = None
        self._report(str(error or ""))
        return self._drop_if_saved()

    def _report(self, failure: str) -> None:
        if failure and not self._failure:
            self._context.refused.emit(f"Autosave is not working, so save your work yourself. {failure}")
        if failure != self._failure:
            self._failure = failure
            self.failed.emit(failure)

    def _start_over(self) -> None:
        """Each document has a file of its own, so that one's work is never recovered under another's name."""
        self._project = None
        self.take_over(Slot.new())

    def _drop_if_saved(self) -> None:
        if not self._context.document.modified and not self._writing:
            self._project = None
            self._slot.discard()
            self._report("")

    def close(self) -> None:
        """Delete the autosave on a normal exit. Call after the jobs have stopped, or one could write it again."""
        self._timer.stop()
        for slot in filter(None, (self._slot, self._writing)):
            slot.discard()

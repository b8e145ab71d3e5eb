"""Saves unsaved work every few seconds, so that it can be recovered after a crash."""

import time
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.io.slots import Slot
from perceptron_gui.gui.store import Store
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.unsaved import autosave_due

INTERVAL = 3000  # ms
_REST = 20  # while training, wait this many times as long as the last autosave took, or large data would slow the run


class Autosave(QObject):
    failed = Signal(str)  # why unsaved work has no autosave; empty once it has one, or is saved

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._slot, self._generation = store, Slot.new(), store.state.file.generation
        self._writing: Slot | None = None
        self._written: Saved | None = None
        self._rested_at, self._failure = 0.0, ""
        self._timer = QTimer(self, interval=INTERVAL)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        store.watch(self._follow, lambda screen: (screen.state.file, screen.is_modified))

    def take_over(self, slot: Slot) -> None:
        """Go on using the file of recovered work, so that the work is on disk at every moment."""
        old, self._slot = self._slot, slot
        if old is not self._writing:
            old.discard()

    def save(self) -> None:
        """Write the document in a background job, if it has moved on since the last autosave."""
        state, began = self._store.state, time.monotonic()
        is_resting = (state.transport.playing or state.running is not None) and began < self._rested_at
        saved = None if self._writing else autosave_due(state, self._written, is_resting=is_resting)
        if saved:
            self._slot.claim()
            self._writing, self._written = self._slot, saved
            write = partial(self._slot.write, saved, state.file.path, state.file.stamp)
            self._store.jobs.start(write, lambda _: self._finish(began, None), failed=partial(self._finish, began))

    def _finish(self, began: float, error: InputError | None) -> None:
        slot, self._writing = self._writing, None
        self._rested_at = time.monotonic() + _REST * (time.monotonic() - began)
        if slot and slot is not self._slot:  # another document was opened meanwhile
            return slot.discard()
        if error:
            self._written = None
        self._report(str(error or ""))
        return self._follow()

    def _report(self, failure: str) -> None:
        if failure and not self._failure:
            self._store.refuse(f"Autosave is not working, so save your work yourself. {failure}")
        if failure != self._failure:
            self._failure = failure
            self.failed.emit(failure)

    def _follow(self) -> None:
        """Each document has a file of its own, so that one's work is never recovered under another's name."""
        if self._generation != self._store.state.file.generation:
            self._generation, self._written = self._store.state.file.generation, None
            self.take_over(Slot.new())
        if not self._store.screen.is_modified and not self._writing:
            self._written = None
            self._slot.discard()
            self._report("")

    def close(self) -> None:
        """Delete the autosave on a normal exit. Call after the jobs have stopped, or one could write it again."""
        self._timer.stop()
        for slot in filter(None, (self._slot, self._writing)):
            slot.discard()

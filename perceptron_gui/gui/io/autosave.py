"""Saves unsaved work every few seconds, so that it can be recovered after a crash."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.files.project import SUFFIX, Saved, save_project
from perceptron_gui.gui.io.preferences import home
from perceptron_gui.gui.state.context import Context

INTERVAL = 3000  # ms


class Slot:
    """One window's autosave file. Its lock is held while the window is open, and becomes stale if the process dies."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # a lock is stale only if its process is gone, however old it is

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


class Autosave(QObject):
    def __init__(self, context: Context, snapshot: Callable[[], Saved], parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._snapshot = context, snapshot
        self._folder = home() / "autosave"
        self._slot = Slot(self._folder / (uuid.uuid4().hex + SUFFIX))
        self._written: tuple[object, ...] = ()
        self._busy = self._warned = False
        self._timer = QTimer(self, interval=INTERVAL)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        context.document.changed.connect(self._drop_if_saved)

    def find_abandoned(self) -> Slot | None:
        """The newest autosave left by a crashed window. It is locked, so that no other window offers it too."""
        with suppress(OSError):
            for path in sorted(self._folder.glob("*" + SUFFIX), key=lambda path: -path.stat().st_mtime):
                if path != self._slot.path and (slot := Slot(path)).claim():
                    return slot
        return None

    def take_over(self, slot: Slot) -> None:
        """Go on using the file of recovered work, so that the work is on disk at every moment."""
        self._slot.discard()
        self._slot = slot

    def save(self) -> None:
        """Write the document in a background job, if it has changed since the last autosave."""
        document, playback = self._context.document, self._context.playback
        paused_at = None if playback.playing or not playback.current else playback.current.state.visits
        if self._busy or not document.modified or self._written == (document.project, paused_at):
            return
        with suppress(OSError):  # if this fails, so does the write below, which reports it
            self._folder.mkdir(parents=True, exist_ok=True)
        self._slot.claim()
        self._busy, self._written = True, (document.project, paused_at)
        self._context.jobs.start(
            partial(save_project, self._snapshot(), self._slot.path), self._done, failed=self._failed
        )

    def _done(self, _: None) -> None:
        self._busy = False
        self._drop_if_saved()

    def _failed(self, error: InputError) -> None:
        self._busy, self._written = False, ()
        if not self._warned:
            self._warned = True
            self._context.refused.emit(f"Autosave is not working, so save your work yourself. {error}")

    def _drop_if_saved(self) -> None:
        if not self._context.document.modified and not self._busy:
            self._written = ()
            self._slot.discard()

    def close(self) -> None:
        """Delete the autosave on a normal exit. Call after the jobs have stopped, or one could write it again."""
        self._timer.stop()
        self._slot.discard()

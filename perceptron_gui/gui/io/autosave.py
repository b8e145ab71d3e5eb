"""Saves unsaved work every few seconds, in a slot for each document, and offers it back after a crash."""

import json
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.support import InputError, Progress, count
from perceptron_gui.files.atomic import Stamp, replacing, stamp
from perceptron_gui.files.project import SUFFIX, load_project, save_project
from perceptron_gui.gui.dialogs.base import Answers, ask
from perceptron_gui.gui.io.preferences import home
from perceptron_gui.gui.io.saving import Saving
from perceptron_gui.gui.store import Store
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.unsaved import autosave_due

INTERVAL = 3000  # ms
_REST = 20  # while training, wait this many times as long as the last autosave took, or large data would slow the run


class Slot:
    """One document's autosave. Its lock is held while the window is open, and becomes stale if the process dies."""

    def __init__(self, name: str | None = None) -> None:
        self.path = _folder() / ((uuid.uuid4().hex if name is None else name) + SUFFIX)
        self._origin = self.path.with_suffix(".json")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # a lock is stale only if its process is gone, however old it is

    def claim(self) -> bool:
        with suppress(OSError):  # if this fails, so does any write, which reports it
            self.path.parent.mkdir(parents=True, exist_ok=True)
        if self._lock.isLocked() or self._lock.tryLock(0):
            return True
        # Qt cannot judge a lock that is empty or names another machine. The system lets go of a dead process's hold
        # on the file, though, and while a live one holds it, it cannot be removed.
        return self._lock.removeStaleLockFile() and self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, saved: Saved, path: Path | None, seen: Stamp | None, progress: Progress) -> None:
        """Store the work, the path of its own file, and that file's stamp. Call on a job's thread."""
        with replacing(self._origin) as file:
            file.write(json.dumps({"path": path and str(path.absolute()), "stamp": seen}).encode())
        save_project(saved, self.path, progress)

    def read(self, progress: Progress) -> tuple[Saved, float]:
        """The work, and when it was written."""
        return load_project(self.path, progress), self.path.stat().st_mtime

    def origin(self) -> tuple[Path | None, Stamp | None]:
        """The path and the stamp that were written with the work, if any."""
        try:
            content = json.loads(self._origin.read_bytes())
            written, size = content["stamp"]
            return Path(content["path"]), (written, size)
        except (OSError, ValueError, TypeError, KeyError):
            return None, None

    def set_aside(self) -> Path:
        """Keep a file that cannot be read, under a name that is not offered again. Returns where it is."""
        kept = self.path
        with suppress(OSError):
            kept = self.path.replace(self.path.with_suffix(".unreadable"))
        self.release()
        return kept

    def discard(self) -> None:
        for path in (self.path, self._origin):
            with suppress(OSError):
                path.unlink()
        self.release()


def abandoned() -> list[Slot]:
    """The work left by crashed windows, newest first, and claimed so that no other window offers it too.

    Whatever else those windows left, such as a half-written file, is deleted.
    """
    found: dict[str, list[Path]] = {}
    with suppress(OSError):
        for path in _folder().iterdir():
            if path.suffix in (SUFFIX, ".json", ".lock", ".part"):
                found.setdefault(path.name.lstrip(".").partition(".")[0], []).append(path)
    slots = []
    for name, paths in found.items():
        if not (slot := Slot(name)).claim():
            continue
        for path in paths:
            if path.suffix == ".part":
                with suppress(OSError):
                    path.unlink()
        if stamp(slot.path):
            slots.append(slot)
        else:
            slot.discard()
    return sorted(slots, key=lambda slot: stamp(slot.path) or (0, 0), reverse=True)


def _folder() -> Path:
    return home() / "autosave"


class Autosave(QObject):
    failed = Signal(str)  # why unsaved work has no autosave; empty once it has one, or is saved

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._slot, self._generation = store, Slot(), store.state.file.generation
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
            self.take_over(Slot())
        if not self._store.screen.is_modified and not self._writing:
            self._written = None
            self._slot.discard()
            self._report("")

    def close(self) -> None:
        """Delete the autosave on a normal exit. Call after the jobs have stopped, or one could write it again."""
        self._timer.stop()
        for slot in filter(None, (self._slot, self._writing)):
            slot.discard()


class Recovery:
    def __init__(self, window: QWidget, store: Store, saving: Saving, restore: Callable[[Slot, Saved], None]) -> None:
        self._window, self._store, self._saving, self._restore = window, store, saving, restore
        self._waiting: list[Slot] = []
        self._total = 0
        self._otherwise: Callable[[], object] | None = None

    def offer(self, otherwise: Callable[[], object]) -> None:
        """Ask about each document. Calls `otherwise` at the end, if none was restored."""
        self._waiting, self._otherwise = abandoned(), otherwise
        self._total = len(self._waiting)
        self._read_next()

    def close(self) -> None:
        """Leave what has not been answered for the next launch."""
        while self._waiting:
            self._waiting.pop().release()

    def _read_next(self) -> None:
        if self._waiting:
            self._store.jobs.start(self._waiting[0].read, lambda found: self._ask(*found), failed=self._unreadable)
        elif self._otherwise:
            self._otherwise()

    def _ask(self, saved: Saved, written: float) -> None:
        slot, later = self._waiting[0], partial(self._answered, Slot.release)
        path = slot.origin()[0]
        when = datetime.fromtimestamp(written).strftime("%d %B, %H:%M")
        what = f"{path or saved.title or 'Untitled'}, {count(len(saved.project.data), 'point')}, {when}"
        which = f" ({self._total - len(self._waiting) + 1} of {self._total})" if self._total > 1 else ""

        def restore(slot: Slot) -> None:
            self._otherwise = None
            self._restore(slot, saved)

        answers: Answers = {
            "Restore": lambda: self._saving.after_offering(partial(self._answered, restore), later),
            "Discard": partial(self._answered, Slot.discard),
            "Ask next time": later,
        }
        ask(self._window, f"The app was not closed properly, and unsaved work was kept{which}:\n{what}.", answers)

    def _unreadable(self, error: InputError) -> None:
        def set_aside(slot: Slot) -> None:
            self._store.refuse(f"Unsaved work could not be restored, and is kept as {slot.set_aside()}. {error}")

        self._answered(set_aside)

    def _answered(self, deal_with: Callable[[Slot], None]) -> None:
        if self._waiting:
            deal_with(self._waiting.pop(0))
            self._read_next()

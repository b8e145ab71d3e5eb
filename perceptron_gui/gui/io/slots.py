"""The autosave folder: a slot for each unsaved document."""

import json
import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from perceptron_gui.core.support.progress import Progress
from perceptron_gui.files.atomic import Stamp, replacing, stamp
from perceptron_gui.files.project import SUFFIX, save_project
from perceptron_gui.gui.io.preferences import home
from perceptron_gui.session.saved import Saved


class Slot:
    """One document's autosave. Its lock is held while the window is open, and becomes stale if the process dies."""

    def __init__(self, name: str) -> None:
        self.path = _folder() / (name + SUFFIX)
        self._origin = self.path.with_suffix(".json")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # a lock is stale only if its process is gone, however old it is

    @staticmethod
    def new() -> "Slot":
        return Slot(uuid.uuid4().hex)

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

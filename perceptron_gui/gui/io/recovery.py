"""Offers back the work of windows that crashed, one document after another."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count
from perceptron_gui.files.project import load_project
from perceptron_gui.gui.dialogs.base import Answers, ask
from perceptron_gui.gui.io.saving import Saving
from perceptron_gui.gui.io.slots import Slot, abandoned
from perceptron_gui.gui.store import Store
from perceptron_gui.session.saved import Saved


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
            path = self._waiting[0].path
            self._store.jobs.start(
                lambda progress: (load_project(path, progress), path.stat().st_mtime),
                lambda found: self._ask(*found),
                failed=self._unreadable,
            )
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

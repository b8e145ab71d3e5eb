"""The current Project, its undo history and its file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.files.project import Saved
from perceptron_gui.session.project import Project

UNDO_STEPS, UNDO_BYTES = 1000, 1_000_000_000


class Document(QObject):
    edited = Signal(object)  # carries the gesture that made the edit, or None
    replaced = Signal(object)  # another document was opened; carries its Saved
    changed = Signal()  # after an edit, a replacement or a save
    refused = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project()
        self.path: Path | None = None
        self.title = ""
        self.generation = 0  # goes up when a document is opened, so that a job can tell if its result is stale
        self._stored: Project | None = self.project  # as last saved or opened; None if there is no such copy
        self._undo: list[Project] = []
        self._redo: list[Project] = []
        self._gesture: object = None

    @property
    def data(self) -> Dataset:
        return self.project.data

    @property
    def settings(self) -> Settings:
        """The settings, resolved for the current data as training will use them."""
        return self.project.resolved

    @property
    def modified(self) -> bool:
        """Whether there are changes that the user should be asked to save."""
        stored = self._stored
        # An example (a project with a note) invites changes to its settings, so those alone do not count.
        only_example_settings = stored and stored.note and (stored.data, stored.pins) == (self.data, self.project.pins)
        worth_keeping = self.path is not None or (len(self.data) > 0 and not only_example_settings)
        return self.project is not self._stored and worth_keeping

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def apply(self, project: Project, gesture: object = None) -> None:
        """Replace the project, as an undoable edit. Consecutive edits with the same `gesture` are one undo step."""
        if gesture is None or gesture is not self._gesture:
            self._undo.append(self.project)
            self._forget_oldest()
        self._redo.clear()
        self._show(project, gesture)

    def set_data(self, data: Dataset, gesture: object = None) -> None:
        project = replace(self.project, data=data)
        self.apply(project if len(data.names) == len(self.data.names) else project.without_typed_start(), gesture)

    def set_settings(self, changes: dict[str, Any], gesture: object = None) -> None:
        try:
            self.apply(self.project.with_settings(**changes), gesture)
        except InputError as error:
            self.changed.emit()  # makes the controls show the unchanged settings again
            self.refused.emit(str(error))

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self.project)
            self._show(self._undo.pop(), None)

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self.project)
            self._show(self._redo.pop(), None)

    def open(self, saved: Saved, path: Path | None = None, *, stored: bool = True) -> None:
        """Replace the document, and clear the undo history. `stored` is False for recovered work, which is unsaved."""
        self.project, self.path, self.title = saved.project, path, path.name if path else saved.title
        self._stored, self._undo, self._redo, self._gesture = saved.project if stored else None, [], [], None
        self.generation += 1
        self.replaced.emit(saved)
        self.changed.emit()

    def mark_saved(self, project: Project, path: Path) -> None:
        self._stored, self.path, self.title = project, path, path.name
        self.changed.emit()

    def mark_trained(self) -> None:
        """Count training as an unsaved change, but only if there is a project file, since that stores the run."""
        if self.path and self._stored:
            self._stored = None
            self.changed.emit()

    def _show(self, project: Project, gesture: object) -> None:
        self.project, self._gesture = project, gesture
        self.edited.emit(gesture)
        self.changed.emit()

    def _forget_oldest(self) -> None:
        """Trim the undo history to its limits. An array that several steps share is counted once."""
        sizes: dict[int, int] = {}
        for kept, project in enumerate(reversed(self._undo)):
            if kept == UNDO_STEPS or (kept > 1 and sum(sizes.values()) > UNDO_BYTES):
                del self._undo[:-kept]
                return
            data = project.data
            if data.X.nbytes > 100_000:
                sizes |= {id(array): array.nbytes for array in (data.X, data.values, data.ids)}

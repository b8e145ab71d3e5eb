"""The current Project, its undo history and its file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.training.state import State
from perceptron_gui.files.project import Saved
from perceptron_gui.session.project import Project, SavedRun
from perceptron_gui.session.undo import UndoStep, trimmed

LONG_RUN = 5.0  # seconds of computing, after which a run is worth saving for its own sake
_NO_GRADIENT = "the perceptron's step has no gradient to send back."


class Document(QObject):
    edited = Signal(object)  # carries the gesture that made the edit, or None
    returning = Signal(object)  # Undo or Redo has set the project, and `edited` follows; carries the UndoStep
    replaced = Signal(object)  # another document was opened; carries its Saved
    changed = Signal()  # after an edit, a replacement or a save
    refused = Signal(str)
    informed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project()
        self.path: Path | None = None
        self.title = ""
        self.generation = 0  # goes up when a document is opened, so that a job can tell if its result is stale
        self._stored: Project | None = self.project  # as last saved or opened; None if there is no such copy
        self.run_on_screen: Callable[[], SavedRun | None] = lambda: None  # Playback supplies this
        self.undo_steps: list[UndoStep] = []
        self.redo_steps: list[UndoStep] = []
        self._gesture: object = None
        self._last_run: UndoStep | None = None  # the newest step that took a run with it
        self._before_edit: tuple[list[UndoStep], list[UndoStep]] = [], []  # both lists, for `retract`
        self._run = self._stored_run = _mark(None)  # of the run on screen, and of the one last saved or opened
        self._long_run_unsaved = False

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
        has_new_note = self.project.own_note != (stored.own_note if stored else "")
        worth_keeping = self.path is not None or has_new_note or (len(self.data) > 0 and not only_example_settings)
        worth_keeping |= self.project.experiment is not None
        # A short run is quickly made again, so it counts only where a project file would have stored it.
        trained = self._long_run_unsaved or (self.path is not None and self._run != self._stored_run)
        return trained or (self.project is not self._stored and worth_keeping)

    @property
    def can_undo(self) -> bool:
        return bool(self.undo_steps)

    @property
    def can_redo(self) -> bool:
        return bool(self.redo_steps)

    def apply(self, project: Project, gesture: object = None) -> None:
        """Replace the project, as an undoable edit. Consecutive edits with the same `gesture` are one undo step."""
        if gesture is None or gesture is not self._gesture:
            self._before_edit = self.undo_steps, self.redo_steps
            self.undo_steps = trimmed([*self.undo_steps, self._here()])
        self.redo_steps = []
        self._show(project, gesture)

    def set_data(self, data: Dataset, gesture: object = None) -> None:
        project = replace(self.project, data=data)
        self.apply(project if len(data.names) == len(self.data.names) else project.without_typed_start(), gesture)

    def set_settings(self, changes: dict[str, Any], gesture: object = None) -> None:
        before = self.settings
        try:
            self.apply(self.project.with_settings(**changes), gesture)
        except InputError as error:
            self.changed.emit()  # makes the controls show the unchanged settings again
            self.refused.emit(str(error))
        if before.is_perceptron and self.settings.hidden:
            self.informed.emit(f"The model is now {self.settings.loss.label}: {_NO_GRADIENT}")
        elif before.hidden and self.settings.is_perceptron:
            removed = f"The hidden layers are removed: {_NO_GRADIENT}"
            self.informed.emit(removed if "model" in changes else "With no hidden layer, it is the perceptron again.")

    def undo(self) -> None:
        self._travel(self.undo_steps, self.redo_steps)

    def redo(self) -> None:
        self._travel(self.redo_steps, self.undo_steps)

    def keep_run(self) -> None:
        """Put the run under Undo, before Reset or Train again discards it."""
        step = self._here(run_only=True)
        if step.run:
            self.undo_steps, self._gesture = trimmed([*self.undo_steps, step]), None
            self.changed.emit()

    def retract(self) -> None:
        """Take back the last edit, which training refused, and leave no trace of it in Undo or Redo."""
        step = self.undo_steps[-1]
        self.undo_steps, self.redo_steps = self._before_edit
        self._return_to(step)

    def snapshot(self) -> Saved:
        """What to save. While nothing is trained, that includes the last run, so that saving never erases one."""
        run, last = self.run_on_screen(), self._last_run
        if run is None and last and last.run:
            return Saved(
                self.project, None, last.run.model, title=self.title, previous=UndoStep(last.project, last.run)
            )
        return Saved(self.project, run, run.model if run else None, title=self.title)

    def open(self, saved: Saved, path: Path | None = None, *, stored: bool = True) -> None:
        """Replace the document, and its undo history. `stored` is False for recovered work, which is unsaved."""
        self.project, self.path, self.title = saved.project, path, path.name if path else saved.title
        self._stored, self._gesture = saved.project if stored else None, None
        self.undo_steps = [replace(saved.previous, run_only=True)] if saved.previous else []
        self.redo_steps, self._before_edit, self._last_run = [], ([], []), saved.previous
        self._run = self._stored_run = _mark(saved.run.end if saved.run else None)
        self._long_run_unsaved = False
        self.generation += 1
        self.replaced.emit(saved)
        self.changed.emit()
        if saved.warning:
            self.refused.emit(saved.warning)

    def mark_saved(self, project: Project, path: Path, run: SavedRun | None) -> None:
        """`project` and `run` are what was written. Edits and training may have gone on since."""
        self._stored, self.path, self.title = project, path, path.name
        self._stored_run, self._long_run_unsaved = _mark(run.end if run else None), False
        self.changed.emit()

    def mark_trained(self, head: State | None, seconds: float) -> None:
        """Note how far the run on screen has been trained, and how long that took."""
        was, self._run = self.modified, _mark(head)
        self._long_run_unsaved |= seconds >= LONG_RUN and self._run != self._stored_run
        if self.modified != was:
            self.changed.emit()

    def _here(self, *, run_only: bool = False) -> UndoStep:
        step = UndoStep(self.project, self.run_on_screen(), run_only)
        if step.run and (step.run.model or not self._last_run):
            self._last_run = step
        return step

    def _travel(self, source: list[UndoStep], opposite: list[UndoStep]) -> None:
        if source:
            step = source.pop()
            opposite[:] = trimmed([*opposite, self._here(run_only=step.run_only)])
            self._return_to(step)

    def _return_to(self, step: UndoStep) -> None:
        self.project = step.project
        self.returning.emit(step)
        self._show(step.project, None)

    def _show(self, project: Project, gesture: object) -> None:
        self.project, self._gesture = project, gesture
        self.edited.emit(gesture)
        self.changed.emit()


def _mark(head: State | None) -> tuple[int, bytes]:
    """Tells one run from another, by where it has got to."""
    return (head.updates, head.parameters.tobytes()) if head and head.updates else (0, b"")

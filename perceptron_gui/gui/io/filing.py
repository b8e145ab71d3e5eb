"""New, Open, samples and recovered work: everything that replaces the document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.catalog.examples import EXAMPLES, Example
from perceptron_gui.catalog.samples import SAMPLES, STARTER
from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.files.atomic import Stamp, stamp
from perceptron_gui.files.project import SUFFIX, Saved, load_project
from perceptron_gui.files.weights.stored import holds_other_arrays, load_model
from perceptron_gui.gui.dialogs.base import choose_file
from perceptron_gui.gui.dialogs.generate import GenerateDialog
from perceptron_gui.gui.io.autosave import Autosave
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.io.recovery import Recovery
from perceptron_gui.gui.io.saving import Saving
from perceptron_gui.gui.io.slots import Slot
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.threads.jobs import Job
from perceptron_gui.session.loaded_weights import with_loaded_weights
from perceptron_gui.session.project import Project

if TYPE_CHECKING:  # importing these loads pandas, which would slow start-up
    from perceptron_gui.files.tables.choice import Choice
    from perceptron_gui.files.tables.layout import Format
    from perceptron_gui.gui.io.importing import Attempt

TABLES = "*.csv *.tsv *.txt *.dat *.data *.all-data *.xlsx *.xlsm *.xls *.ods"
TABLES += " *.arff *.libsvm *.svm *.svmlight *.mat *.npy *.npz *.tab *.gz *.zip"


class Filing(QObject):
    def __init__(self, window: QWidget, context: Context, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._context, self._preferences = window, context, preferences
        self._document = context.document
        self._reading: Job | None = None
        self._source: Attempt | None = None  # how the data was read, without the table itself
        self._recipe = Recipe()
        self.saving = Saving(window, context, preferences, self.snapshot)
        self.autosave = Autosave(context, self.snapshot, self.saving, self)
        self.recovery = Recovery(window, context, self.saving, self._restore)

    def snapshot(self) -> Saved:
        """Everything that a project file stores, as it is now. It is immutable, so a job can write it."""
        view = self._context.view
        rect = None if view.scene.by_score else view.rect
        moment = self._context.racing.moment
        return replace(self._document.snapshot(), rect=rect, view=view.mode.value, race_moment=moment)

    def new(self) -> None:
        self.saving.after_offering(lambda: self._replace(Saved(Project())))

    def open(self) -> None:
        filters = [f"Tables and projects ({TABLES} *{SUFFIX})", "All files (*)"]
        choose_file(self._window, "Open", self._preferences.folder, filters, self.open_path)

    def open_path(self, path: Path) -> None:
        self._preferences.remember_folder(path)
        if path.suffix.lower() in (".json", ".npz"):
            return self._start(
                lambda _: None if holds_other_arrays(path) else load_model(path),
                lambda model: self._read(path) if model is None else self._apply_weights(model),
                f"Opening {path.name}",
            )
        if path.suffix.lower() != SUFFIX:
            return self._read(path)

        def opened(found: tuple[Stamp | None, Saved]) -> None:
            seen, saved = found
            self._preferences.remember(path)
            # Answering Save may write this very file, and then what was read is out of date.
            self.saving.after_offering(
                lambda: self._replace(saved, path, seen) if stamp(path) == seen else self.open_path(path)
            )

        return self._start(lambda progress: (stamp(path), load_project(path, progress)), opened, f"Opening {path.name}")

    def load_weights(self) -> None:
        choose_file(self._window, "Load weights", self._preferences.folder, ["Weights (*.json *.npz)"], self.open_path)

    def _apply_weights(self, model: Model) -> None:
        try:
            project, message = with_loaded_weights(model, self._document.project)
        except InputError as error:
            return self._context.refused.emit(str(error))
        self._document.apply(project)
        if not model.kernel:
            self._context.playback.reset()
        return self._context.informed.emit(message)

    def example(self, name: str, opened: Callable[[Example], object]) -> None:
        def show(project: Project) -> None:
            self._replace(Saved(project, title=name))
            opened(EXAMPLES[name])

        self._start(
            EXAMPLES[name].project, lambda made: self.saving.after_offering(partial(show, made)), f"Preparing {name}"
        )

    def source_of(self, data: Dataset) -> "tuple[Path, Format, Choice] | None":
        """The file and options that give this data, or None if it was edited or did not come from a file."""
        source = self._source
        if source and source.data is not None and data.same_points(source.data) and isinstance(source.origin, Path):
            return source.origin.absolute(), source.format, source.choice
        return None

    def paste(self) -> None:
        if text := QApplication.clipboard().text().strip("\r\n"):
            self._read(text)
        else:
            self._context.refused.emit("The clipboard holds no text. Copy some cells in a spreadsheet first.")

    def choose_columns(self) -> None:
        if self._source is None:
            self._context.refused.emit("These points were not read from a table, so there are no columns to choose.")
        else:
            self._read(self._source.origin, self._source)

    def sample(self, name: str) -> None:
        sample = SAMPLES[name]
        self._start(lambda _: sample.load(), lambda data: self._open_data(data, name, sample.credit), f"Loading {name}")

    def starter(self) -> None:
        """Load the sample behind the "Try a sample" button."""
        self.sample(STARTER if self._document.data.classes else "Noisy line")

    def generate(self) -> None:
        def make(recipe: Recipe) -> None:
            self._recipe = recipe
            self._start(lambda _: generate(recipe), lambda data: self._open_data(data, recipe.shape), "Generating")

        GenerateDialog(self._window, self._recipe, make).open()

    def save(self) -> None:
        self.saving.save()

    def save_as(self) -> None:
        self.saving.save_as()

    def close(self) -> None:
        """Call after the jobs have stopped."""
        self.autosave.close()
        self.recovery.close()

    def _restore(self, slot: Slot, saved: Saved) -> None:
        self._replace(saved, *slot.origin(), stored=False)
        self.autosave.take_over(slot)

    def _start(self, work: Callable[[Progress], Any], done: Callable[[Any], object], label: str) -> None:
        """Start a job that opens something, and cancel any earlier one."""
        if self._reading:
            self._reading.cancel()
        self._reading = self._context.jobs.start(work, done, label)

    def _read(self, origin: Path | str, before: "Attempt | None" = None) -> None:
        """Read a table from a file or from pasted text, and show the preview. `before` supplies earlier choices."""
        title = origin.name if isinstance(origin, Path) else "pasted table"

        def work(progress: Progress) -> "Attempt":
            from perceptron_gui.files.tables.choice import Choice
            from perceptron_gui.files.tables.layout import Format
            from perceptron_gui.gui.io.importing import attempt

            return attempt(
                origin, before.format if before else Format(), before.choice if before else Choice(), None, progress
            )

        def take(found: "Attempt") -> None:
            assert found.data is not None
            if isinstance(origin, Path):
                self._preferences.remember(origin)
            self._open_data(found.data, title, "", replace(found, table=None, roles=None))

        def preview(found: "Attempt") -> None:
            from perceptron_gui.gui.dialogs.preview import PreviewDialog

            PreviewDialog(self._window, title, found, self._context.jobs, take).open()

        self._start(work, preview, f"Reading {title}")

    def _open_data(self, data: Dataset, title: str, credit: str = "", source: "Attempt | None" = None) -> None:
        def show() -> None:
            self._replace(Saved(self._document.project.with_data(data), title=title))
            self._source = source
            if credit:
                self._context.informed.emit(f"{credit} Press Train.")

        self.saving.after_offering(show)

    def _replace(
        self, saved: Saved, path: Path | None = None, seen: Stamp | None = None, *, stored: bool = True
    ) -> None:
        self._source, self.saving.stamp = None, seen
        self._document.open(saved, path, stored=stored)

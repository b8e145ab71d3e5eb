"""New, Open, samples and recovered work: everything that replaces the document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.catalog.samples import SAMPLES, STARTER
from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support import Progress
from perceptron_gui.files.atomic import Stamp, stamp
from perceptron_gui.files.project import SUFFIX, load_project
from perceptron_gui.files.weights.stored import holds_other_arrays, load_model, load_start
from perceptron_gui.gui.dialogs.base import choose_file
from perceptron_gui.gui.dialogs.generate import GenerateDialog
from perceptron_gui.gui.io.autosave import Autosave, Recovery, Slot
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.io.saving import Saving
from perceptron_gui.gui.io.source import Source, TestPoints
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.threads.jobs import Latest
from perceptron_gui.session.arrangement import Arrangement, Pane
from perceptron_gui.session.events import documents, editing, visits
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.unsaved import snapshot

if TYPE_CHECKING:  # importing these loads pandas, which would slow start-up
    from perceptron_gui.gui.io.importing import Attempt

_TABLES = "*.csv *.tsv *.txt *.dat *.data *.all-data *.xlsx *.xlsm *.xls *.ods"
_TABLES += " *.arff *.libsvm *.svm *.svmlight *.mat *.npy *.npz *.tab *ubyte *.idx *.gz *.bz2 *.xz *.zip"
TABLE_FILTERS = [f"Tables ({_TABLES})", "All files (*)"]


class Filing(QObject):
    def __init__(self, window: QWidget, store: Store, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self._reading = Latest(store.jobs)  # opening one thing cancels the opening of another
        self.test_points = TestPoints(window, store)
        self._recipe = Recipe()
        self.saving = Saving(window, store, preferences)
        self.autosave = Autosave(store, self)
        self.recovery = Recovery(window, store, self.saving, self._restore)

    def new(self) -> None:
        self.saving.after_offering(self._store.doing(documents.open_document, Saved(Project())))

    def open(self) -> None:
        self._choose("Open", [f"Tables and projects ({_TABLES} *{SUFFIX})", "All files (*)"], self.open_path)

    def open_folder(self) -> None:
        self._choose("Open a folder with a subfolder for each class", [], self.open_path)

    def _choose(self, title: str, filters: list[str], chosen: Callable[[Path], object]) -> None:
        choose_file(self._window, title, self._preferences.folder, filters, chosen)

    def open_path(self, path: Path) -> None:
        self._preferences.remember_folder(path)
        if path.suffix.lower() in (".json", ".npz"):
            return self._reading.start(
                lambda _: None if holds_other_arrays(path) else load_model(path),
                lambda model: self._read(path) if model is None else self._store.do(editing.load_weights, model),
                f"Opening {path.name}",
            )
        if path.suffix.lower() != SUFFIX:
            return self._read(path)

        def opened(found: tuple[Stamp | None, Saved]) -> None:
            seen, saved = found
            self._preferences.remember(path)
            # Answering Save may write this very file, and then what was read is out of date.
            show = self._store.doing(documents.open_document, saved, path, seen)
            self.saving.after_offering(lambda: show() if stamp(path) == seen else self.open_path(path))

        self._reading.start(
            lambda progress: (stamp(path), load_project(path, progress)), opened, f"Opening {path.name}"
        )

    def load_weights(self) -> None:
        self._choose("Load weights", ["Weights (*.json *.npz *.mat)"], self.open_weights)

    def open_weights(self, path: Path) -> None:
        self._preferences.remember_folder(path)
        self._reading.start(
            lambda _: load_start(path), self._store.taking(editing.load_weights), f"Opening {path.name}"
        )

    def example(self, name: str) -> None:
        def show(project: Project) -> None:
            self._make_room(lambda: self._bring(EXAMPLES[name].document(project, name)))

        self._reading.start(EXAMPLES[name].project, show, f"Preparing {name}")

    def _make_room(self, then: Callable[[], None]) -> None:
        if self._store.state.slides:
            then()
        else:
            self.saving.after_offering(then)

    def _bring(self, saved: Saved) -> None:
        """An example or other data: as a new document or, if there are slides, as one edit of this one."""
        if self._store.state.slides:
            self._store.do(documents.bring_in, saved)
            self._store.inform("Your slides are kept, and Add makes another. Undo brings back the earlier points.")
        else:
            self._store.do(documents.open_document, saved)

    def open_test_points(self) -> None:
        def chosen(path: Path) -> None:
            self._preferences.remember_folder(path)
            self.test_points.open(path)

        if len(self._store.state.data):
            self._choose("Open test points", TABLE_FILTERS, chosen)
        else:
            self._store.refuse("Open or draw the training points first.")

    def paste(self) -> None:
        if text := QApplication.clipboard().text().strip("\r\n"):
            self._read(text)
        else:
            self._store.refuse("The clipboard holds no text. Copy some cells in a spreadsheet first.")

    def choose_columns(self) -> None:
        if source := Source.of(snapshot(self._store.state).project):
            self._store.do(visits.go_back)
            self._read(source.reading.origin, source)
        else:
            self._store.refuse("To choose columns, open the table that the points come from.")

    def sample(self, name: str) -> None:
        sample = SAMPLES[name]
        show = partial(self._open_data, title=name, credit=sample.credit)
        self._reading.start(lambda _: sample.load(), show, f"Loading {name}")

    def starter(self) -> None:
        """Load the sample behind the "Try a sample" button."""
        self.sample(STARTER if self._store.state.data.classes else "Noisy line")

    def generate(self) -> None:
        def make(recipe: Recipe) -> None:
            self._recipe = recipe
            self._reading.start(lambda _: generate(recipe), partial(self._open_data, title=recipe.shape), "Generating")

        GenerateDialog(self._window, self._recipe, make).open()

    def close(self) -> None:
        """Call after the jobs have stopped."""
        self.autosave.close()
        self.recovery.close()

    def _restore(self, slot: Slot, saved: Saved) -> None:
        self._store.do(documents.open_document, saved, *slot.origin(), stored=False)
        self.autosave.take_over(slot)

    def _read(self, origin: Path | str, before: Source | None = None) -> None:
        """Read a table from a file or from pasted text, and show the preview. `before` supplies earlier choices."""
        title = origin.name if isinstance(origin, Path) else "pasted table"

        def work(progress: Progress) -> "Attempt":
            from perceptron_gui.files.tables.choice import Choice
            from perceptron_gui.files.tables.text.layout import Format
            from perceptron_gui.gui.io.importing import attempt

            format, choice = (before.reading.format, before.reading.choice) if before else (Format(), Choice())
            return attempt(origin, format, choice, None, progress)

        def take(found: "Attempt") -> None:
            assert found.data is not None
            if isinstance(origin, Path):
                self._preferences.remember(origin)
            source = Source(found.without_table(), found.data)
            if before is None or before is not self._store.state.project.source:
                self._open_data(found.data, title, "", source)
            else:
                self._store.do(documents.choose_columns, before.reading.data, found.data, source)

        def preview(found: "Attempt") -> None:
            from perceptron_gui.gui.preview.dialog import PreviewDialog

            PreviewDialog(self._window, title, found, self._store.jobs, take).open()

        self._reading.start(work, preview, f"Reading {title}")

    def _open_data(self, data: Dataset, title: str, credit: str = "", source: Source | None = None) -> None:
        def show() -> None:
            own = snapshot(self._store.state)
            project = replace(own.project.with_data(data), source=source)
            arrangement = Arrangement() if own.project.is_example else Arrangement(tab=own.arrangement.tab)
            if data.image and not len(data):
                arrangement = Arrangement(stage=(Pane.DATA, Pane.PAD))
            self._bring(Saved(project, title=title, homework=own.homework, arrangement=arrangement))
            if credit:
                self._store.inform(f"{credit} Press Train.")

        self._make_room(show)

"""Where the points came from, and the test file that goes with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QWidget

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support import InputError, Progress, count, shorten
from perceptron_gui.core.support.errors import MissingColumnsError
from perceptron_gui.core.support.text import without_flags
from perceptron_gui.files.atomic import Stamp, stamp
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.threads.jobs import Latest
from perceptron_gui.gui.widgets.basic import label, named
from perceptron_gui.session.events import points
from perceptron_gui.session.project import Project

if TYPE_CHECKING:  # importing these loads pandas, which would slow start-up
    from perceptron_gui.files.export.command import Inputs
    from perceptron_gui.gui.io.importing import Attempt


@dataclass(frozen=True, eq=False)
class Source:
    """It is part of the project, so Undo brings it back with the points."""

    reading: "Attempt"  # without the table itself
    data: Dataset  # as the files gave it
    test_file: tuple[Path, Stamp | None] | None = None
    test_sheet: str | None = None

    @staticmethod
    def of(project: Project) -> "Source | None":
        return project.source if isinstance(project.source, Source) else None

    def inputs_of(self, data: Dataset) -> "Inputs | None":
        """The files and options that give this data. None if it was edited, or its file has changed or never was."""
        from perceptron_gui.files.export.command import Inputs

        reading, test = self.reading, self.test_file
        path = reading.origin
        if not (isinstance(path, Path) and data.same_points(self.data) and stamp(path) == reading.seen):
            return None
        test_path = test[0] if test and stamp(test[0]) == test[1] else None
        test_sheet = self.test_sheet if test_path else None
        return Inputs(path.absolute(), reading.format, reading.choice, test_path, test_sheet)


class TestPoints:
    def __init__(self, window: QWidget, store: Store) -> None:
        self._window, self._store, self._job = window, store, Latest(store.jobs)

    def open(self, path: Path) -> None:
        """Read a second table as the test points, in place of any there are. If it has several sheets, ask which."""

        def work(progress: Progress) -> tuple[str, ...]:
            from perceptron_gui.files.tables.formats.opening import sheets_of

            return sheets_of(path, progress)

        def choose(sheets: tuple[str, ...]) -> None:
            if len(sheets) > 1:
                SheetDialog(self._window, path.name, sheets, partial(self._read, path)).open()
            else:
                self._read(path, None)

        self._job.start(work, choose, f"Reading {path.name}", self._fail)

    def _read(self, path: Path, sheet: str | None) -> None:
        project = self._store.state.project
        source, data = Source.of(project), project.data

        def work(progress: Progress) -> tuple[Stamp | None, Dataset, Dataset]:
            from perceptron_gui.files.tables.choice import Choice
            from perceptron_gui.files.tables.reading import read_test_file
            from perceptron_gui.files.tables.text.layout import Format

            reading = source and source.reading
            choice, format = (reading.choice, reading.format) if reading else (Choice(), Format())
            seen, test = stamp(path), read_test_file(data, path, sheet, format, choice, progress)
            return seen, test, data.with_test_rows(test)

        self._job.start(work, lambda found: self._take(path, sheet, data, *found), f"Reading {path.name}", self._fail)

    def remove(self) -> None:
        project = self._store.state.project
        source, rest = Source.of(project), project.data.without_test_file()
        if source and (first := source.reading.data) is not None and project.data.same_points(source.data):
            source = Source(source.reading, first)
            rest = replace(rest, X=first.X, values=first.values, more_values=first.more_values)
        if project.data.test_rows:
            self._store.do(points.set_test_points, rest, source)
        else:
            self._store.refuse("No test points came with the data.")

    def _take(
        self, path: Path, sheet: str | None, old: Dataset, seen: Stamp | None, test: Dataset, joined: Dataset
    ) -> None:
        project = self._store.state.project
        source = Source.of(project)
        if source and old.same_points(source.data):
            source = Source(source.reading, joined, (path.absolute(), seen), sheet)
        if project.data is not old:
            self._store.refuse(f"The points changed while {path.name} was being read. Open it again.")
        elif self._store.do(points.set_test_points, joined, source):
            opened = f"Opened {count(len(test), 'test point')}, drawn hollow. Press Train."
            self._store.inform(without_flags(" ".join([opened, *test.notes])))

    def _fail(self, error: InputError) -> None:
        has_no_target = isinstance(error, MissingColumnsError)
        hint = " For rows with no target, use Export > Predictions for a file." if has_no_target else ""
        self._store.refuse(without_flags(str(error)) + hint)


class SheetDialog(Dialog):
    """Asking which of a file's sheets holds the test points."""

    def __init__(self, parent: QWidget, file: str, sheets: Sequence[str], chosen: Callable[[str], None]) -> None:
        super().__init__(parent, "Open test points", "Open")
        self.sheets = named(QComboBox(), "Sheet", "The sheet or array to score on.")
        self.sheets.addItems(sheets)
        self.sheets.setCurrentIndex(next((at for at, name in enumerate(sheets) if "test" in name.lower()), 0))
        self.fill(label(f"Which part of {shorten(file, 40)} holds the test points?"), self.sheets, self.buttons())
        self.accepted.connect(lambda: chosen(self.sheets.currentText()))

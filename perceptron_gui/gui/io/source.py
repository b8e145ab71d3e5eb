"""Where the points came from, and the test file that goes with them."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support.errors import InputError, MissingColumnsError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import count, without_flags
from perceptron_gui.files.atomic import Stamp, stamp
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.threads.jobs import Job

if TYPE_CHECKING:  # importing these loads pandas, which would slow start-up
    from perceptron_gui.files.export.command import Inputs
    from perceptron_gui.gui.io.importing import Attempt


class Source:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.reading: Attempt | None = None  # how the data was read, without the table itself
        # The unedited data with each test file. An entry lasts as long as Undo can bring that data back.
        self._test_files: WeakKeyDictionary[Dataset, tuple[Path, Stamp | None]] = WeakKeyDictionary()
        self._job: Job | None = None
        context.document.replaced.connect(self._forget)

    def inputs_of(self, data: Dataset) -> "Inputs | None":
        """The files and options that give this data. None if it was edited, or its file has changed or never was."""
        from perceptron_gui.files.export.command import Inputs

        reading, test = self.reading, self._test_file_of(data)
        if not (reading and isinstance(reading.origin, Path) and self._is_unedited(data)):
            return None
        if stamp(reading.origin) != reading.seen:
            return None
        test_path = test[0] if test and stamp(test[0]) == test[1] else None
        return Inputs(reading.origin.absolute(), reading.format, reading.choice, test_path)

    def open_test_points(self, path: Path) -> None:
        """Read a second table as the test points, in place of any there are."""
        context, reading, data = self._context, self.reading, self._context.editor.data

        def work(progress: Progress) -> tuple[Stamp | None, Dataset, Dataset]:
            from perceptron_gui.files.tables.choice import Choice
            from perceptron_gui.files.tables.reading import read_test_file
            from perceptron_gui.files.tables.text.layout import Format

            choice, format = (reading.choice, reading.format) if reading else (Choice(), Format())
            # A test file with no header borrows the first file's, unless a column has been renamed since.
            header = reading.header if reading and {*data.inputs.names, data.target} <= {*reading.header} else ()
            seen, test = stamp(path), read_test_file(data, path, choice, list(header), format, progress)
            return seen, test, data.with_test_rows(test)

        if self._job:
            self._job.cancel()
        self._job = context.jobs.start(work, partial(self._take, path, data), f"Reading {path.name}", failed=self._fail)

    def remove_test_points(self) -> None:
        data = self._context.editor.data
        if not data.test_rows:
            self._context.refused.emit("There are no points from a test file.")
            return
        rest = data.without_test_file()
        if self.reading and self.reading.data is not None and self._is_unedited(data):  # it is the file's data again
            rest = replace(rest, X=self.reading.data.X, values=self.reading.data.values)
        self._start_again(rest)

    def _take(self, path: Path, before: Dataset, found: tuple[Stamp | None, Dataset, Dataset]) -> None:
        seen, test, joined = found
        if self._context.editor.data is not before:
            self._context.refused.emit(f"The points changed while {path.name} was being read. Open it again.")
            return
        if self._is_unedited(before):
            self._test_files[joined] = path.absolute(), seen
        self._start_again(joined)
        opened = f"Opened {count(len(test), 'test point')}, drawn hollow. Press Train."
        self._context.informed.emit(without_flags(" ".join([opened, *test.notes])))

    def _fail(self, error: InputError) -> None:
        has_no_target = isinstance(error, MissingColumnsError)
        hint = " For rows with no target, use Export > Predictions for a file." if has_no_target else ""
        self._context.refused.emit(without_flags(str(error)) + hint)

    def _start_again(self, data: Dataset) -> None:
        """As after a change of the test share. Undo brings back the run."""
        self._context.editor.edit(lambda _: data)
        self._context.playback.reset()

    def _test_file_of(self, data: Dataset) -> tuple[Path, Stamp | None] | None:
        return next((file for joined, file in self._test_files.items() if data.same_points(joined)), None)

    def _is_unedited(self, data: Dataset) -> bool:
        first = self.reading.data if self.reading else None
        return first is not None and (data.same_points(first) or self._test_file_of(data) is not None)

    def _forget(self) -> None:
        self.reading = None
        self._test_files.clear()
        if self._job:
            self._job.cancel()

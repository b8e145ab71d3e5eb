"""The Export menu. Each export captures what is on screen when it is chosen, and is written by a background job."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import InputError, Progress, quoted
from perceptron_gui.core.timeline.history import table
from perceptron_gui.figures.picture import Page, Picture
from perceptron_gui.files.atomic import stamp
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.project import SUFFIX
from perceptron_gui.files.weights.writers import save_weights
from perceptron_gui.gui.dialogs.base import choose_file
from perceptron_gui.gui.dialogs.figure import FORMATS, FigureDialog, HandoutDialog, rendered
from perceptron_gui.gui.io.filing import TABLE_FILTERS
from perceptron_gui.gui.io.preferences import Preferences
from perceptron_gui.gui.io.source import Source
from perceptron_gui.gui.store import Store
from perceptron_gui.lessons import handout
from perceptron_gui.lessons.page import save_page
from perceptron_gui.lessons.worksheet import key_of, save_worksheet
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.unsaved import snapshot

Write = Callable[[Path, Progress], str | None]  # it may have something to tell the user
_NEEDS_ONE_RUN = "That is for one run, and a race has several. End the race first."
_CSV = ["CSV (*.csv)"]
_WEIGHTS = ["JSON, which opens again (*.json)", *_CSV, "NumPy arrays (*.npz)", "Python module (*.py)"]


class Exporting:
    def __init__(self, window: QWidget, store: Store, preferences: Preferences, picture: Callable[[], Picture]) -> None:
        self._window, self._store, self._preferences, self._picture = window, store, preferences, picture
        self._pages = {False: (Page(), ".png"), True: (Page(), ".gif")}  # the last choices, by `animated`
        self._exported: tuple[Dataset, Path] | None = None
        self._handout = handout.Handout()  # the choices that were last copied

    def weights(self) -> None:
        if model := self._model():
            self.export("weights.json", _WEIGHTS, lambda path, _: save_weights(model, path))

    def figure(self, *, animated: bool = False) -> None:
        picture = self._picture()

        def save(page: Page, suffix: str) -> None:
            def write(path: Path, progress: Progress) -> None:
                from perceptron_gui.figures.saving import save_figure

                save_figure(picture, page, path, progress)

            self._pages[animated] = page, suffix
            self.export(("run" if animated else "figure") + suffix, [f"{FORMATS[suffix]} (*{suffix})"], write)

        if picture.race and animated and not picture.race.moment:
            self._store.refuse("There is no race to export yet. Press Train first.")
        elif not animated or picture.race or self._trained():
            page, suffix = self._pages[animated]
            page = Page("race") if picture.race and page == Page() else page
            FigureDialog(self._window, self._store.jobs, picture, page, suffix, save, self.copy_figure).open()

    def web_page(self) -> None:
        saved = snapshot(self._store.state)
        if not (len(saved.project.data) or saved.project.slides):
            return self._store.refuse("There is nothing to play yet. Place some points, or open a file.")
        return self.export("lesson.html", ["Web page (*.html)"], partial(save_page, saved))

    def worksheet(self) -> None:
        def write(path: Path, progress: Progress) -> str:
            assert frame
            if key_of(path).exists() and not path.exists():  # so nobody was asked about replacing it
                raise InputError(f"The key would replace {quoted(key_of(path).name)}. Choose another name.")
            return save_worksheet(frame, path, progress)

        if frame := self._trained():
            self.export("worksheet.pdf", ["PDF (*.pdf)", "LaTeX (*.tex)", "Markdown (*.md)"], write)

    def copy_figure(self, page: Page | None = None, picture: Picture | None = None) -> None:
        shown = picture or self._picture()
        chosen = page or Page("race" if shown.race else "data" if shown.obstacle("both") else "both")

        def done(png: bytes) -> None:
            QApplication.clipboard().setImage(QImage.fromData(png))
            self._store.inform("Copied the figure.")

        self._store.jobs.start(lambda progress: rendered(shown, chosen, progress), done, "Drawing the figure")

    def copy_equation(self, formatter: Callable[[Model], str]) -> None:
        if model := self._model():
            self._store.copy(formatter(model), "Copied the equation.")

    def copy_handout(self) -> None:
        def copy() -> None:
            self._handout = dialog.chosen
            self._store.copy(dialog.preview.toPlainText() + "\n", f"Copied, as {dialog.chosen.markup}.")

        frame = None if self._store.state.is_racing else self._store.state.frame
        if frame is None or not handout.parts(frame):
            return self._store.refuse((frame and frame.withheld) or "There is no update to copy. Press Step.")
        dialog = HandoutDialog(self._window, self._store, frame, self._handout)
        dialog.accepted.connect(copy)
        return dialog.open()

    def copy_command(self) -> None:
        from perceptron_gui.files.export import command

        frame = self._trained()
        if frame is None:
            return None
        if self._store.state.visit and frame.data is not snapshot(self._store.state).project.data:
            return self._store.refuse("This run is on the experiment's own points, which no file holds.")
        origin, exported = Source.of(self._store.state.project), self._exported
        source = origin and origin.inputs_of(frame.data)
        saved = exported[1] if exported and exported[0] is frame.data else None
        threshold = self._store.state.project.threshold_in_effect
        try:
            inputs = source or command.saved_points(frame.data, saved or Path("points.csv"))
            words = command.arguments(frame, inputs, threshold)
        except InputError as error:
            return self._store.refuse(str(error))
        line = command.for_this_system(["perceptron-gui", *words])
        missing = "" if source or saved else " It reads points.csv: write that with Export > Points as CSV."
        untested = " It leaves out the test points." if frame.data.test_rows and not inputs.test_path else ""
        return self._store.copy(line.text, f"Copied the command, for {line.shell}.{missing}{untested}")

    def history(self) -> None:
        if frame := self._trained():
            rows = partial(table, frame.stretches, frame.state.updates)
            self.export("updates.csv", _CSV, lambda path, progress: write_csv(path, rows(progress), progress))

    def points(self) -> None:
        data = snapshot(self._store.state).project.data

        def write(path: Path, progress: Progress) -> None:
            from perceptron_gui.files.export.points import save_points

            save_points(data, path, progress)
            self._exported = data, path

        if len(data):
            notes = ["The test points are not in it."] if data.test_rows else []
            self.export("points.csv", _CSV, write, notes)
        else:
            self._store.refuse("There are no points to save.")

    def predictions(self) -> None:
        model = self._model()
        if model is None:
            return

        def read(source: Path) -> None:
            def predict(progress: Progress) -> tuple[Write, list[str]]:
                from perceptron_gui.files.export.predictions import Predictions
                from perceptron_gui.files.tables.reading import read_rows_to_predict
                from perceptron_gui.files.tables.text.layout import Format

                rows = read_rows_to_predict(model, source, Format(), progress)
                found = Predictions(model, rows, probabilities=model.has_probabilities)
                return lambda path, report: write_csv(path, found.rows(report), report), found.notes

            self._preferences.remember_folder(source)
            self._store.jobs.start(predict, lambda made: self.export("predictions.csv", _CSV, *made), "Predicting")

        choose_file(self._window, "Rows to predict", self._preferences.folder, TABLE_FILTERS, read)

    def export(self, name: str, filters: list[str], write: Write, notes: list[str] | None = None) -> None:
        """Ask where to save, and then call `write` on a job's thread."""

        def start(path: Path) -> None:
            self._preferences.remember_folder(path)

            def done(said: str | None) -> None:
                self._store.inform(" ".join(filter(None, [f"Saved {path}.", said, *(notes or ())])))

            self._store.jobs.start(partial(write, path), done, f"Writing {path.name}", writes=path)

        title = self._store.state.file.title
        name = f"{Path(title).stem}-{name}" if title else name
        choose_file(
            self._window, "Export", self._preferences.folder / name, filters, start, save=True, may=self._may_write
        )

    def _may_write(self, path: Path) -> bool:
        own = self._store.state.file.path
        is_project = path.suffix.lower() == SUFFIX or bool(own and stamp(own) and stamp(path) and path.samefile(own))
        if is_project:
            self._store.refuse(f"{quoted(path.name)} is the name of a project. Choose another name for the export.")
        return not is_project

    def _trained(self) -> Frame | None:
        """The current frame if training has begun. Otherwise tells the user, and returns None."""
        frame = self._store.state.frame
        if self._store.state.is_racing:
            self._store.refuse(_NEEDS_ONE_RUN)
        elif frame is None or not frame.state.updates:
            self._store.refuse("There is no run to export yet. Press Train first.")
        else:
            return frame
        return None

    def _model(self) -> Model | None:
        """The current model if it has usable weights. Otherwise tells the user, and returns None."""
        frame = self._store.state.frame
        if self._store.state.is_racing:
            self._store.refuse(_NEEDS_ONE_RUN)
        elif frame and (frame.state.outcome == "diverged" or frame.model is None):
            self._store.refuse("The run diverged, so it has no weights. Step back, or train with a lower rate.")
        elif frame is None or not frame.has_weights:
            self._store.refuse("There are no weights yet. Press Train first.")
        else:
            return self._store.state.predictor
        return None

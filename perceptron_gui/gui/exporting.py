"""Exports. Each takes the moment on screen when it is asked for, and is written off the GUI thread."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.frame import Frame
from perceptron_gui.core.model import Model
from perceptron_gui.core.progress import Progress
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.weights import save_weights
from perceptron_gui.gui.context import Context
from perceptron_gui.gui.dialogs.base import choose_file
from perceptron_gui.gui.filing import TABLES
from perceptron_gui.gui.panels.data_card import DataCard
from perceptron_gui.gui.panels.error_card import ErrorCard
from perceptron_gui.gui.preferences import Preferences

_CSV = ["CSV (*.csv)"]
_FIGURES = ["PNG image (*.png)", "SVG drawing (*.svg)", "PDF (*.pdf)"]


class Exporting:
    def __init__(
        self, window: QWidget, context: Context, data: DataCard, error: ErrorCard, preferences: Preferences
    ) -> None:
        self._window, self._context, self._data, self._error, self._preferences = (
            window,
            context,
            data,
            error,
            preferences,
        )

    def weights(self) -> None:
        if model := self._model():
            self._export("weights.json", ["JSON (*.json)"], lambda path, _: save_weights(model, path))

    def figure(self, *, data: bool, error: bool) -> None:
        if error and not self._context.pins and not self._trained():
            return
        canvas, pins = self._data.canvas, self._context.pins
        scene, rect, view = canvas.shown, canvas.shown_rect if data else None, self._error.view if error else None

        def write(path: Path, progress: Progress) -> None:
            from perceptron_gui.figures.plots import Picture, save_figure

            save_figure(Picture(scene, rect, view, pins), path)

        self._export("plots.png" if data and error else "plot.png" if data else "errors.png", _FIGURES, write)

    def history(self) -> None:
        if frame := self._trained():
            from perceptron_gui.core.history import table

            self._export(
                "updates.csv",
                _CSV,
                lambda path, progress: write_csv(path, table(frame.stretches, frame.state.updates, progress)),
            )

    def points(self) -> None:
        data = self._context.playback.data

        def write(path: Path, progress: Progress) -> None:
            from perceptron_gui.files.points import save_points

            save_points(data, path, progress)

        if len(data):
            self._export("points.csv", _CSV, write)
        else:
            self._context.refused.emit("There are no points to save.")

    def predictions(self) -> None:
        model = self._model()
        if model is None:
            return

        def read(source: Path) -> None:
            def predict(progress: Progress) -> tuple[Callable[[Path, Progress], object], list[str]]:
                from perceptron_gui.files.layout import Format
                from perceptron_gui.files.predictions import Predictions
                from perceptron_gui.files.table import read_table

                found = Predictions(model, read_table(source, Format(), progress, verbatim=True))
                return lambda path, _: write_csv(path, found.rows()), found.notes

            self._preferences.remember_folder(source)
            self._context.jobs.start(predict, lambda made: self._export("predictions.csv", _CSV, *made), "Predicting")

        choose_file(
            self._window, "Rows to predict", self._preferences.folder, [f"Tables ({TABLES})", "All files (*)"], read
        )

    def _trained(self) -> Frame | None:
        frame = self._context.playback.frame
        if frame is None or not frame.state.updates:
            self._context.refused.emit("There is no run to export yet. Press Train first.")
            return None
        return frame

    def _model(self) -> Model | None:
        frame = self._context.playback.frame
        if frame and (frame.state.outcome == "diverged" or frame.model is None):
            self._context.refused.emit("The run diverged, so it has no weights. Step back, or train with a lower rate.")
        elif frame is None or not frame.has_weights:
            self._context.refused.emit("There are no weights yet. Press Train first.")
        else:
            return frame.model
        return None

    def _export(
        self, name: str, filters: list[str], write: Callable[[Path, Progress], object], notes: list[str] | None = None
    ) -> None:
        def start(path: Path) -> None:
            self._preferences.remember_folder(path)
            said = " ".join([f"Saved {path}.", *(notes or ())])
            job = self._context.jobs.start(
                lambda progress: write(path, progress),
                lambda _: self._context.informed.emit(said),
                f"Writing {path.name}",
            )
            job.must_finish = True

        title = self._context.document.title
        name = f"{Path(title).stem}-{name}" if title else name
        choose_file(self._window, "Export", self._preferences.folder / name, filters, start, save=True)

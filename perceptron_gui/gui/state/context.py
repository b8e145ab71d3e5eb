"""The objects that hold one window's state, and the signals that refresh its panels."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.models.model import Model
from perceptron_gui.gui.race.controls import Controls
from perceptron_gui.gui.race.racing import Racing
from perceptron_gui.gui.state.data_view import DataView
from perceptron_gui.gui.state.diagnoser import Diagnoser
from perceptron_gui.gui.state.document import Document
from perceptron_gui.gui.state.editor import Editor
from perceptron_gui.gui.state.playback import Playback
from perceptron_gui.gui.state.quiz import Quiz
from perceptron_gui.gui.state.ranker import Ranker
from perceptron_gui.gui.threads.jobs import Jobs
from perceptron_gui.session import compare
from perceptron_gui.session.project import Pin
from perceptron_gui.views.annotations import Extras


class Context(QObject):
    moved = Signal()  # a new frame of a fast run, for which only the data plot is redrawn
    informed = Signal(str)  # a message for the status line
    refused = Signal(str)  # an error for the status line

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.jobs = Jobs(self)
        self.playback = Playback(self.document, self.jobs, self)
        self.racing = Racing(self.document, self.playback, self)
        self.controls = Controls(self.playback, self.racing)
        self.quiz = Quiz(self.playback, self.jobs, self)
        self.diagnoser = Diagnoser(self.playback, self.jobs, self)
        self.ranker = Ranker(self.jobs, self)
        self.editor = Editor(self.document, self.playback, self.jobs, self)
        self.view = DataView(self.document, self.playback, self.racing, self.editor, self)
        self.run_lines: tuple[Model, ...] = ()  # an experiment's runs, while they are drawn over the data
        self.stop_experiment: Callable[[], None] | None = None  # while one runs. Its finished runs join the project.
        self._watchers: dict[Callable[[], None], float] = {}  # each with the time of its next refresh in a fast run
        self._pins: tuple[object, dict[str, Pin]] = None, {}
        for signal in (self.document.changed, self.diagnoser.changed, self.view.changed, self.racing.switched):
            signal.connect(self.refresh)
        self.ranker.changed.connect(self.refresh)
        self.quiz.changed.connect(self.refresh)
        self.document.replaced.connect(self.quiz.drop)
        self.document.replaced.connect(self.ranker.forget)
        self.racing.switched.connect(self.quiz.drop)
        self.playback.changed.connect(self._on_new_frame)
        self.editor.informed.connect(self.informed)
        self.document.informed.connect(self.informed)
        for signal in (self.document.refused, self.playback.refused, self.jobs.failed):
            signal.connect(self.refused)

    def watch(self, refresh: Callable[[], None]) -> None:
        """Register a function to be called after each change of the document, frame, diagnosis or view."""
        self._watchers[refresh] = 0.0

    def refresh(self) -> None:
        self.view.update_scenes()
        for watcher in list(self._watchers):
            watcher()

    def _on_new_frame(self) -> None:
        """Refresh everything or, in a fast run, only the data plot and the one panel that has waited longest.

        A panel that is slow to refresh waits longer for its next turn, which keeps the frame rate up.
        """
        frame, began = self.playback.frame, time.perf_counter()
        if not (frame and frame.page is None and (frame.playing or self.playback.catching_up)):
            return self.refresh()
        self.view.update_scenes()
        self.moved.emit()
        watcher = min(self._watchers, key=self._watchers.__getitem__)
        if self._watchers[watcher] <= began:
            watcher()
            self._watchers[watcher] = began + max(0.08, 20 * (time.perf_counter() - began))
        return None

    @property
    def pins(self) -> dict[str, Pin]:
        """The pinned runs, each named by the settings in which it differs. A race hides them."""
        project = self.document.project
        if self._pins[0] is not project:
            self._pins = project, compare.named(() if project.race else project.pins, self.document.settings)
        return self._pins[1]

    @property
    def threshold(self) -> float | None:
        """The user's threshold, if it suits the frame on screen, which may still be of another model."""
        frame, document = self.playback.frame, self.document
        suits = frame and frame.settings.model == document.settings.model
        return document.project.threshold_in_effect if suits else None

    @property
    def predictor(self) -> Model | None:
        """The weights on screen, with the user's threshold."""
        frame = self.playback.frame
        return frame.model.with_threshold(self.threshold) if frame and frame.model else None

    @property
    def extras(self) -> Extras:
        """What the data plot shows besides the points and the current run."""
        view, question = self.view, self.quiz.question
        return Extras(
            self.pins,
            self.diagnoser.found,
            view.show_margin,
            view.show_vector,
            self.threshold,
            view.show_band,
            view.show_unit_lines,
            view.hovered_unit,
            self.run_lines,
            lanes=tuple(each.model for each in self.racing.frame.standings) if self.racing.frame else (),
            asked=question.points if question else None,
        )

    def toggle_margin(self) -> None:
        """Show or hide the widest margin. Showing it may need a diagnosis, or a word on why there is none."""
        self.view.toggle_margin()
        if not self.view.show_margin:
            return
        if self.diagnoser.found and self.diagnoser.found.widest is None:
            self.informed.emit("There is a margin to draw only for two classes that a line separates.")
        else:
            self.diagnoser.request()

    def close(self) -> None:
        self.playback.close()
        self.racing.close()
        self.jobs.close()

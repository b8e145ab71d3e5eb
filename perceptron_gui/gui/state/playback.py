"""The window's side of a run: it sends commands to the worker, and holds the frame on screen."""

import math
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.files.project import Saved
from perceptron_gui.gui.state.document import Document
from perceptron_gui.gui.threads.commands import (
    CancelSeek,
    Command,
    Edit,
    Load,
    Pause,
    Play,
    Reset,
    Seek,
    SetSpeed,
    Step,
    StepEpoch,
)
from perceptron_gui.gui.threads.jobs import Jobs
from perceptron_gui.gui.threads.worker import Report, Worker
from perceptron_gui.session.foresight import without_future
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.player import warm_up
from perceptron_gui.session.project import Project, SavedRun
from perceptron_gui.session.restoring import keep
from perceptron_gui.session.undo import UndoStep

REACTION_TIME = 0.35  # seconds; a click this soon after a run ends was meant as Pause
_WHEN_MISSED = "The saved weights are kept. Earlier updates are replayed, so they may differ from the saved run."


class _Trial(NamedTuple):
    """A change of settings that is taken back if training refuses it."""

    project: Project
    step: UndoStep  # the one that the change added
    plays: bool  # whether the run goes on afterwards


class Playback(QObject):
    changed = Signal()  # `frame` was replaced, possibly by None
    commanded = Signal()  # the user pressed Train, Step, Reset or the like
    refused = Signal(str)

    def __init__(self, document: Document, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self.obstacle = ""  # why there is no frame
        self.playing = self.catching_up = False
        self.holds_step: Callable[[], bool] = lambda: False  # Quiz supplies this, to ask before an update is made
        self._hides_future = False
        self._document, self._jobs = document, jobs
        self._inputs = document.data, document.settings
        # Commands are numbered. Comparing these serial numbers shows whether a frame is out of date.
        self._last_sent = 0  # the last command sent
        self._last_done = 0  # the last one that the worker has carried out
        self._last_edit = 0  # the last Edit or Load
        self._last_load = 0  # the last one that made earlier frames impossible to draw
        self._last_move = 0  # the last Play, Pause, Step or Seek
        self._last_rewind = 0  # the last request to go back
        self._last_restore = 0  # the last Load
        self._last_train_request = 0  # the last request to train
        self._last_swap = 0  # the last one after which the run on screen is no longer the run
        self._coming: SavedRun | None = None  # the run that follows that command, where it is known beforehand
        self._report: Report | None = None
        self._trial: _Trial | None = None
        self._worker = Worker(self)
        # The next frame is requested only after the event loop has painted this one and taken the user's input.
        self._drawing = QTimer(self, singleShot=True, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._drawing.timeout.connect(self._drawn)
        self._ended_at = -math.inf  # when a run last ended by itself
        self._worker.reported.connect(self._receive)
        self._worker.crashed.connect(self._crashed)
        document.edited.connect(self._edit)
        document.returning.connect(self._return_to)
        document.replaced.connect(self._open)
        document.run_on_screen = self.saved_run
        self._send(Load(*self._inputs, None))

    def start(self) -> None:
        """Once the window is on screen."""
        self._worker.start()
        self._jobs.start(_warm_up, lambda _: None)

    def close(self) -> None:
        self._worker.stop()

    @property
    def settled(self) -> bool:
        """True when the frame reflects every command so far."""
        return self._last_done == self._last_sent

    @property
    def current(self) -> Frame | None:
        """The frame, or None if it does not include the latest edit yet."""
        return self.frame if self._last_done >= self._last_edit else None

    @property
    def data(self) -> Dataset:
        """The points on screen. After a rewind to before an edit, these are the points as they were then."""
        frame = self.current
        return frame.data if frame and frame.is_past and not self._document.project.race else self._document.data

    def saved_run(self) -> SavedRun | None:
        """The run that goes with the document. None if nothing is trained, or if an edit's effect is not known yet."""
        if self._last_done < self._last_swap:
            return self._coming
        report = self._report
        return keep(report.frame, replays=report.replays, seconds=report.seconds) if report and report.frame else None

    def toggle(self) -> None:
        """Play or pause. A click just after a run ends was meant as Pause, so it does not restart the run."""
        if self.playing or time.monotonic() - self._ended_at < REACTION_TIME:
            self._command(Pause())
        else:
            self.play()

    def play(self) -> None:
        """Start or resume. A run that is shown at its end goes under Undo, and training begins again."""
        run = self.saved_run() if self._last_done >= self._last_move else None
        if run and run.shown.outcome and not run.edits_ago:
            self._discard_run()
        self._command(Play())

    def reset(self) -> None:
        self._discard_run()
        self.commanded.emit()

    def step(self, updates: int, *, asks: bool = True) -> None:
        if updates == 1 and asks and self.holds_step():
            return
        self._command(Step(updates))
        if updates < 0:
            self._last_rewind = self._last_sent

    def step_epoch(self) -> None:
        self._command(StepEpoch())

    def seek(self, update: int) -> None:
        self._command(Seek(update))
        if self.frame and update < self.frame.head.updates:
            self._last_rewind = self._last_sent

    @property
    def seek_progress(self) -> float | None:
        """The share done, while a seek is under way."""
        return self._worker.seek_progress

    def cancel_seek(self) -> None:
        if self.seek_progress is not None:
            self._command(CancelSeek())

    def seek_end(self) -> None:
        self.seek(self.frame.head.updates if self.frame else 0)

    def set_speed(self, speed: float | None) -> None:
        self._send(SetSpeed(speed))

    def hide_future(self, hides: bool) -> None:
        """Leave the updates after the one on screen out of the table and the curves, or put them back."""
        self._hides_future = hides
        if self.frame and self._report:
            self.frame = self._as_shown(self._report.frame)

    def _as_shown(self, frame: Frame | None) -> Frame | None:
        return without_future(frame) if frame and self._hides_future else frame

    def _command(self, command: Command) -> None:
        self.playing = isinstance(command, Play)
        if self._trial:
            self._trial = self._trial._replace(plays=self.playing)
        self._send(command)
        self._last_move = self._last_sent
        if isinstance(command, Play | Step | StepEpoch):
            self._last_train_request = self._last_sent
        self.commanded.emit()

    def _send(self, command: Command) -> None:
        self._last_sent, self._ended_at = self._last_sent + 1, -math.inf
        self._worker.send(self._last_sent, command)

    def _swap(self, command: Command, coming: SavedRun | None) -> None:
        """Send a command that replaces or changes the run."""
        self._send(command)
        self._last_swap, self._coming = self._last_sent, coming

    def _discard_run(self) -> None:
        self._document.keep_run()
        self.playing, self._trial = False, None
        self._swap(Reset(), None)

    def _edit(self, gesture: object) -> None:
        document, (old, settings) = self._document, self._inputs
        if document.data is old and settings == document.settings:
            return
        could_train = self.current is not None or self._coming is not None
        is_trial = could_train and document.data is old and gesture is None and document.can_undo
        self._trial = _Trial(document.project, document.undo_steps[-1], self.playing) if is_trial else None
        coming = self.saved_run() if self._only_names_differ() else None
        seen = None if self._last_done < self._last_restore else self.frame
        self._swap(Edit(document.data, document.settings, seen, gesture), coming)
        self._take_inputs()

    def _return_to(self, step: UndoStep) -> None:
        """Undo and Redo bring back the step's run. Without one, they are edits like any other."""
        self._trial = None
        if step.run_only or (step.run and not self._only_names_differ() and not self._plays_on_from(step.run)):
            self._load(step.run)
        else:
            self._edit(None)
            self._trial = None

    def _only_names_differ(self) -> bool:
        data, settings = self._inputs
        return data.same_points(self._document.data) and settings == self._document.settings

    def _plays_on_from(self, run: SavedRun) -> bool:
        """Whether training is going on from `run` with the same settings, so that Undo need not interrupt it."""
        frame = self.current if self.playing and self._last_done >= self._last_swap else None
        if frame is None or self._inputs[1] != self._document.settings:
            return False
        return any(each.start is run.start and each.end.updates >= run.end.updates for each in frame.stretches)

    def _open(self, saved: Saved) -> None:
        self._load(saved.run)
        self._discard_frames()

    def _load(self, run: SavedRun | None) -> None:
        self.playing, self._trial = False, None
        self._swap(Load(self._document.data, self._document.settings, run), run)
        self._last_restore = self._last_sent
        self._take_inputs()

    def _take_inputs(self) -> None:
        """Note that the last command gave the worker the document's data and settings."""
        old, data = self._inputs[0], self._document.data
        self._inputs, self._last_edit = (data, self._document.settings), self._last_sent
        if (len(data.features), len(data.names)) != (len(old.features), len(old.names)):
            self._discard_frames()

    def _discard_frames(self) -> None:
        """Drop the current frame and any still on their way, because they do not match the new data."""
        self._last_load, self.frame, self.obstacle = self._last_sent, None, ""

    def _receive(self, report: Report) -> None:
        try:
            if report.serial < self._last_load or self._takes_back(report):
                return
            before, frame = self.frame, self._as_shown(report.frame)
            was_told = bool(self._report and self._report.miss) and self._last_done >= self._last_restore
            answers_rewind = self._last_done < self._last_rewind <= report.serial
            self._report = report
            answers_train_request = self._last_done < self._last_train_request <= report.serial
            self.frame, self.obstacle, self._last_done = frame, report.obstacle, report.serial
            self.catching_up = report.catching_up
            if self.settled and self.playing and before and before.playing and frame and frame.verdict:
                self._ended_at = time.monotonic()
            if self.settled:
                self.playing = bool(frame and frame.playing)
            if report.serial >= self._last_swap:
                self._coming = None
                self._document.mark_trained(frame.head if frame else None, report.seconds)
            self.changed.emit()
            if answers_train_request and frame is None:
                self.refused.emit(report.obstacle)
            if report.miss and (answers_rewind or not was_told):
                self.refused.emit(f"{report.miss} {_WHEN_MISSED}")
        finally:
            self._drawing.start()

    def _takes_back(self, report: Report) -> bool:
        """Retract a change of settings if the report shows that training refused it, and return whether it did."""
        trial, document = self._trial, self._document
        if trial is None or report.serial < self._last_edit:
            return False
        self._trial = None
        if report.frame or document.project is not trial.project or document.undo_steps[-1:] != [trial.step]:
            return False
        document.retract()
        if trial.plays:
            self._command(Play())
        self.refused.emit(report.obstacle)
        return True

    def _drawn(self) -> None:
        self._worker.frame_drawn()

    def _crashed(self, error: Exception) -> None:
        sys.excepthook(type(error), error, error.__traceback__)


def _warm_up(progress: Progress) -> None:
    for method in ("sgd", "minibatch"):
        for model in ("perceptron", "adaline"):
            progress(0)
            warm_up(model, method)

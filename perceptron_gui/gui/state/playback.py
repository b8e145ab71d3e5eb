"""The window's side of a run: it sends commands to the worker, and holds the frame on screen."""

import math
import sys
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.files.project import Saved
from perceptron_gui.gui.state.document import Document
from perceptron_gui.gui.threads.commands import Command, Edit, Load, Pause, Play, Reset, Seek, SetSpeed, Step, StepEpoch
from perceptron_gui.gui.threads.jobs import Jobs
from perceptron_gui.gui.threads.worker import Report, Worker
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.player import warm_up
from perceptron_gui.session.project import SavedRun

_REACTION_TIME = 0.35  # seconds; a click this soon after a run ends was meant as Pause


class Playback(QObject):
    changed = Signal()  # `frame` was replaced, possibly by None
    commanded = Signal()  # the user pressed Train, Step, Reset or the like
    refused = Signal(str)

    def __init__(self, document: Document, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self.obstacle = ""  # why there is no frame
        self.playing = self.catching_up = False
        self._document, self._jobs = document, jobs
        self._inputs = document.data, document.settings
        # Commands are numbered. Comparing these serial numbers shows whether a frame is out of date.
        self._last_sent = 0  # the last command sent
        self._last_done = 0  # the last one that the worker has carried out
        self._last_edit = 0  # the last Edit or Load
        self._last_load = 0  # the last one that made earlier frames impossible to draw
        self._last_train_request = 0  # the last request to train
        self._worker = Worker(self)
        # The next frame is requested only after the event loop has painted this one and taken the user's input.
        self._drawing = QTimer(self, singleShot=True, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._drawing.timeout.connect(self._drawn)
        self._ended_at = -math.inf  # when a run last ended by itself
        self._worker.reported.connect(self._receive)
        self._worker.crashed.connect(self._crashed)
        document.edited.connect(self._edit)
        document.replaced.connect(self._load)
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
        return frame.data if frame and frame.is_past else self._document.data

    def saved_run(self) -> SavedRun | None:
        frame = self.current
        if frame is None or not frame.head.updates:
            return None
        last = frame.stretches[-1]
        shown = last.end if frame.is_past else frame.state
        return SavedRun(last.start, shown, last.end, last.cause, last.problem.split, last.problem.pipeline, frame.curve)

    def toggle(self) -> None:
        """Play or pause. A click just after a run ends was meant as Pause, so it does not restart the run."""
        just_ended = time.monotonic() - self._ended_at < _REACTION_TIME
        self._command(Pause() if self.playing or just_ended else Play())

    def play(self) -> None:
        self._command(Play())

    def reset(self) -> None:
        self._command(Reset())

    def step(self, updates: int) -> None:
        self._command(Step(updates))

    def step_epoch(self) -> None:
        self._command(StepEpoch())

    def seek(self, update: int) -> None:
        self._command(Seek(update))

    def seek_end(self) -> None:
        self.seek(self.frame.head.updates if self.frame else 0)

    def set_speed(self, speed: float | None) -> None:
        self._send(SetSpeed(speed))

    def _command(self, command: Command) -> None:
        self.playing = isinstance(command, Play)
        self._send(command)
        if isinstance(command, Play | Step | StepEpoch):
            self._last_train_request = self._last_sent
        self.commanded.emit()

    def _send(self, command: Command) -> None:
        self._last_sent, self._ended_at = self._last_sent + 1, -math.inf
        self._worker.send(self._last_sent, command)

    def _edit(self, gesture: object) -> None:
        (old, settings), data = self._inputs, self._document.data
        if data is old and settings == self._document.settings:
            return
        self._inputs = data, self._document.settings
        self._send(Edit(*self._inputs, self.frame, gesture))
        self._last_edit = self._last_sent
        if (len(data.features), len(data.names)) != (len(old.features), len(old.names)):
            self._discard_frames()

    def _load(self, saved: Saved) -> None:
        self._inputs, self.playing = (self._document.data, self._document.settings), False
        self._send(Load(*self._inputs, saved.run))
        self._last_edit = self._last_sent
        self._discard_frames()

    def _discard_frames(self) -> None:
        """Drop the current frame and any still on their way, because they do not match the new data."""
        self._last_load, self.frame, self.obstacle = self._last_sent, None, ""

    def _receive(self, report: Report) -> None:
        try:
            if report.serial < self._last_load:
                return
            before, frame = self.frame, report.frame
            answers_train_request = self._last_done < self._last_train_request <= report.serial
            self.frame, self.obstacle, self._last_done = frame, report.obstacle, report.serial
            self.catching_up = report.catching_up
            if self.settled and self.playing and before and before.playing and frame and frame.verdict:
                self._ended_at = time.monotonic()
            if self.settled:
                self.playing = bool(frame and frame.playing)
            if before and frame and before.head.updates != frame.head.updates:
                self._document.mark_trained()
            self.changed.emit()
            if answers_train_request and frame is None:
                self.refused.emit(report.obstacle)
        finally:
            self._drawing.start()

    def _drawn(self) -> None:
        self._worker.frame_drawn()

    def _crashed(self, error: Exception) -> None:
        sys.excepthook(type(error), error, error.__traceback__)


def _warm_up(progress: Progress) -> None:
    for method in ("sgd", "minibatch"):
        for model in ("perceptron", "adaline"):
            progress(0)
            warm_up(model, method)

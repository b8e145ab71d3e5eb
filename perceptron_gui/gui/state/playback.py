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
from perceptron_gui.session.project import SavedRun

_REACTION = 0.35  # seconds


class Playback(QObject):
    changed = Signal()  # a new frame, or none
    commanded = Signal()  # the user told it to do something
    refused = Signal(str)

    def __init__(self, document: Document, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self.obstacle = ""
        self.playing = self.catching_up = False
        self.warm = False  # the loops are compiled
        self._document, self._jobs = document, jobs
        self._inputs = document.data, document.settings
        # Serial numbers of commands: the last sent, obeyed, edit, change of data set, and request to train.
        self._sent = self._obeyed = self._edited = self._loaded = self._asked = 0
        self._worker = Worker(self)
        # The next frame is asked for only after the event loop has painted this one and taken the user's input.
        self._drawing = QTimer(self, singleShot=True, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._drawing.timeout.connect(self._drawn)
        self._ended = -math.inf  # when a run last ended by itself
        self._worker.reported.connect(self._receive)
        self._worker.crashed.connect(self._crashed)
        document.edited.connect(self._edit)
        document.replaced.connect(self._load)
        self._send(Load(*self._inputs, None))

    def start(self) -> None:
        """Once the window is on screen."""
        self._worker.start()
        self._jobs.start(_warm_up, self._warmed)

    def close(self) -> None:
        self._worker.stop()

    @property
    def settled(self) -> bool:
        """True when the frame reflects every command so far."""
        return self._obeyed == self._sent

    @property
    def current(self) -> Frame | None:
        """The frame, unless an edit has overtaken it."""
        return self.frame if self._obeyed >= self._edited else None

    @property
    def data(self) -> Dataset:
        """The points on screen: rewound past an edit, as they then were."""
        frame = self.current
        return frame.data if frame and frame.is_past else self._document.data

    def saved_run(self) -> SavedRun | None:
        frame = self.current
        if frame is None or not frame.head.updates:
            return None
        last = frame.stretches[-1]
        shown, basis = last.end if frame.is_past else frame.state, last.problem.basis
        return SavedRun(last.start, shown, last.end, last.cause, basis.held_out, basis.scaling, frame.curve)

    def toggle(self) -> None:
        """A Pause that comes just after the run ended by itself must not start it again."""
        just_ended = time.monotonic() - self._ended < _REACTION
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
            self._asked = self._sent
        self.commanded.emit()

    def _send(self, command: Command) -> None:
        self._sent, self._ended = self._sent + 1, -math.inf
        self._worker.send(self._sent, command)

    def _edit(self, gesture: object) -> None:
        (old, settings), data = self._inputs, self._document.data
        if data is old and settings == self._document.settings:
            return
        self._inputs = data, self._document.settings
        self._send(Edit(*self._inputs, self.frame, gesture))
        self._edited = self._sent
        if (len(data.features), len(data.names)) != (len(old.features), len(old.names)):
            self._forget()

    def _load(self, saved: Saved) -> None:
        self._inputs, self.playing = (self._document.data, self._document.settings), False
        self._send(Load(*self._inputs, saved.run))
        self._edited = self._sent
        self._forget()

    def _forget(self) -> None:
        """Frames from before now cannot be drawn over this data."""
        self._loaded, self.frame, self.obstacle = self._sent, None, ""

    def _receive(self, report: Report) -> None:
        try:
            if report.serial < self._loaded:
                return
            before, frame = self.frame, report.frame
            asked = self._obeyed < self._asked <= report.serial
            self.frame, self.obstacle, self._obeyed = frame, report.obstacle, report.serial
            self.catching_up = report.catching_up
            if self.settled and self.playing and before and before.playing and frame and frame.verdict:
                self._ended = time.monotonic()
            if self.settled:
                self.playing = bool(frame and frame.playing)
            if before and frame and before.head.updates != frame.head.updates:
                self._document.mark_trained()
            self.changed.emit()
            if asked and frame is None:
                self.refused.emit(report.obstacle)
        finally:
            self._drawing.start()

    def _drawn(self) -> None:
        self._worker.frame_drawn()

    def _crashed(self, error: Exception) -> None:
        sys.excepthook(type(error), error, error.__traceback__)

    def _warmed(self, _: None) -> None:
        self.warm = True


def _warm_up(progress: Progress) -> None:
    from perceptron_gui.session.player import warm_up

    for method in ("sgd", "minibatch"):
        for model in ("perceptron", "adaline"):
            progress(0)
            warm_up(model, method)

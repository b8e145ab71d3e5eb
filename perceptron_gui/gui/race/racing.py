"""The window's side of a race: it keeps the clock, asks the worker for moments, and holds the one on screen."""

import math
import sys
import time
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from perceptron_gui.files.project import Saved
from perceptron_gui.gui.race.worker import Answer, Inputs, RaceWorker, Request
from perceptron_gui.gui.state.document import Document
from perceptron_gui.gui.state.playback import REACTION_TIME, Playback
from perceptron_gui.session.player import automatic_pace
from perceptron_gui.session.race import Race
from perceptron_gui.session.racetrack import RaceFrame
from perceptron_gui.views.race import summary

_FRAME_INTERVAL = 1 / 64  # seconds
_TRAINING = 0.003  # seconds of each frame that go to training, when the speed allows more
_TEXT_INTERVAL = 0.12  # seconds between changes of the table and the transport in a moving race


class Racing(QObject):
    """A race is on while the project has one. It takes the same commands as `Playback`, in its own unit of time."""

    switched = Signal()  # the first frame of new contenders has come
    moved = Signal()  # `frame` was replaced
    changed = Signal()  # the same, but seldom enough for text
    commanded = Signal()

    def __init__(self, document: Document, playback: Playback, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: RaceFrame | None = None
        self.playing = False
        self.goal = 0  # the moment wanted
        self._document, self._playback = document, playback
        self._inputs: Inputs | None = None
        self._pending: Request | None = None  # the newest request, until it is answered
        self._speed: float | None = None
        self._stride = 1  # the most moments that a frame has time to train
        self._played = self._due = self._ticked = self._asked = self._told = 0.0
        self._ended_at = -math.inf
        self._worker = RaceWorker(self)
        self._worker.answered.connect(self._receive)
        self._worker.crashed.connect(self._crashed)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        document.edited.connect(self._follow)
        document.replaced.connect(self._open)
        playback.changed.connect(self._park_own_run)

    @property
    def is_on(self) -> bool:
        return self._document.project.race is not None

    @property
    def moment(self) -> int:
        """The one on screen or, before the first frame, the one that is coming."""
        return self.frame.moment if self.frame else self.goal

    @property
    def settled(self) -> bool:
        """True when the race is playing, or shows the moment wanted."""
        return self.playing or (self._pending is None and not self._timer.isActive())

    @property
    def is_fast(self) -> bool:
        """True while the race moves on by a step or more in every frame."""
        return self._timer.isActive() and (not self.playing or self._pace * _FRAME_INTERVAL > 0.75)

    @property
    def _pace(self) -> float:
        if self._speed is not None:
            return min(self._speed, 1e18)
        return (self.frame.haste if self.frame else 1) * automatic_pace(self._played)

    @property
    def text(self) -> str:
        frame = self.frame
        if frame is None:
            return "Preparing the race…" if self._pending else "The race stopped on an unexpected error."
        if frame.moment or frame.is_over:
            return summary(frame)
        return f"Ready to race. Press Train, or Step for one {frame.unit}."

    def begin(self, race: Race) -> None:
        self.goal = 0
        if race == self._document.project.race:
            self.reset()
        else:
            self._document.apply(replace(self._document.project, race=race))
        self.play()

    def end(self) -> None:
        if self.is_on:
            self._document.apply(replace(self._document.project, race=None))

    def close(self) -> None:
        self._timer.stop()
        self._inputs = None
        self._worker.stop()

    # The transport's commands

    def toggle(self) -> None:
        if self.playing or time.monotonic() - self._ended_at < REACTION_TIME:
            self.seek(self.moment)
        else:
            self.play()

    def play(self) -> None:
        """Start or resume. A race that is shown at its end begins again."""
        frame = self.frame
        if frame and self._pending is None:
            self.goal = 0 if frame.is_over else frame.moment
        elif frame:
            self.goal = min(self.goal, frame.head)
        self.playing, self._played, self._due, self._ticked = True, 0.0, 0.0, time.perf_counter()
        self._command()

    def reset(self) -> None:
        self.seek(0)

    def step(self, moments: int) -> None:
        self.seek(self.goal + moments)

    def step_epoch(self) -> None:
        """Where the clock counts updates, to the end of the first epoch that any contender completes."""
        frame, steps = self.frame, [1]
        if frame and not frame.by_epoch:
            running = [(each.contender.problem, each.state) for each in frame.standings if not each.outcome]
            steps = [
                1 if problem.is_perceptron else math.ceil((len(problem.train) - state.position) / problem.batch)
                for problem, state in running
                if problem and state
            ]
        self.step(min(steps, default=1))

    def seek(self, moment: int) -> None:
        self.playing, self.goal = False, max(0, moment)
        self._command()

    def seek_end(self) -> None:
        self.seek(self.frame.head if self.frame else 0)

    def set_speed(self, speed: float | None) -> None:
        self._speed = speed

    def _command(self) -> None:
        self._ended_at = -math.inf
        self._ask()
        self.commanded.emit()

    # Keeping up with the document and the worker

    def _open(self, saved: Saved) -> None:
        self.playing, self.goal, self.frame, self._inputs = False, saved.race_moment, None, None
        self._take(None)
        self._follow()

    def _follow(self) -> None:
        """After an edit the race is run again, as far as it had got."""
        project, old = self._document.project, self._inputs
        new = Inputs(project.data, project.settings, project.race) if project.race else None
        if new == old:
            return
        if not (new and old and new.race == old.race and len(new.data.features) == len(old.data.features)):
            self.frame, self.playing = None, False
        self._take(new)
        self._park_own_run()

    def _take(self, inputs: Inputs | None) -> None:
        self._inputs, self._stride, self._pending = inputs, 1, None
        self._timer.stop()
        if inputs:
            self._worker.start()  # does nothing if it is running
            self._ask()
        elif self._worker.isRunning():  # to let go of the last race
            self._worker.send(Request(None, 0))

    def _park_own_run(self) -> None:
        """The window's own run waits out of sight."""
        if self.is_on and self._playback.playing:
            self._playback.toggle()

    def _ask(self) -> None:
        """Request the goal or, if much training lies before it, a moment on the way."""
        if self._inputs:
            self._timer.stop()
            reach = self.frame.head + self._stride if self.frame else self.goal
            self._pending = Request(self._inputs, min(self.goal, reach))
            self._asked = time.perf_counter()
            self._worker.send(self._pending)

    def _tick(self) -> None:
        if self.playing:
            now = time.perf_counter()
            elapsed, self._ticked = min(now - self._ticked, 0.25), now
            self._played += elapsed
            whole, self._due = divmod(self._due + elapsed * self._pace, 1)
            if not whole:
                return self._timer.start(round(1000 * _FRAME_INTERVAL))
            self.goal += min(int(whole), self._stride)
        return self._ask()

    def _receive(self, answer: Answer) -> None:
        before, frame, request = self.frame, answer.frame, answer.request
        if not (self._inputs and request.inputs and request.inputs.race == self._inputs.race):
            return
        if request.inputs is not self._inputs and before is None:
            return
        self.frame = frame
        if request is self._pending:
            self._pending = None
            self._go_on(answer, request.moment - before.moment if before else 0)
        if frame is None or before is None or frame.start is not before.start:
            self.switched.emit()
        self.moved.emit()
        now = time.perf_counter()
        if not self._timer.isActive() or now - self._told > _TEXT_INTERVAL:
            self._told = now
            self.changed.emit()

    def _go_on(self, answer: Answer, advanced: int) -> None:
        """Fit the stride to the time that this answer took, and have the next frame asked for if there is one."""
        frame = answer.frame
        if answer.training > max(_TRAINING, answer.measuring):
            self._stride = max(1, int(0.7 * self._stride))
        elif advanced >= self._stride:
            self._stride += 1 + self._stride // 2
        if frame is None or frame.is_over:
            self._ended_at = time.monotonic() if self.playing else -math.inf
            self.playing, self.goal = False, frame.moment if frame else 0
        elif self.playing or frame.moment < self.goal:
            # At least a millisecond, in which the event loop paints this frame and takes the user's input.
            self._timer.start(max(1, int(1000 * (self._asked + _FRAME_INTERVAL - time.perf_counter()))))

    def _crashed(self, error: Exception) -> None:
        sys.excepthook(type(error), error, error.__traceback__)

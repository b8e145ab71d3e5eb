"""Holds the window's state: it feeds events to `update`, carries out their effects, and has the panels redrawn."""

import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.experiments.results import Results
from perceptron_gui.core.support import InputError, Progress
from perceptron_gui.gui.scheduler import Scheduler
from perceptron_gui.gui.threads.jobs import Job, Jobs
from perceptron_gui.gui.threads.worker import Worker
from perceptron_gui.session.commands import Report
from perceptron_gui.session.events import answers, documents, experiments, transport, viewing
from perceptron_gui.session.player import warm_up
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Answer, Request
from perceptron_gui.session.update import Cancel, Effect, Event, update
from perceptron_gui.tasks import perform
from perceptron_gui.views.screen import Screen

P = ParamSpec("P")
Change = Callable[Concatenate[WindowState, P], WindowState]


class Store(QObject):
    _shared = Signal(object)  # an experiment's results so far, from its job's thread

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = documents.first_state()
        self.screen = Screen.of(self.state)
        self.jobs, self.worker, self.scheduler = Jobs(self), Worker(self), Scheduler(self, self.screen)
        self.watch = self.scheduler.watch
        self._events: deque[Event] = deque()
        self._is_busy = False
        self._requested: dict[Request, Job] = {}
        # The next frame is requested only after the event loop has painted this one and taken the user's input.
        self._drawing = QTimer(self, singleShot=True, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._drawing.timeout.connect(self.worker.frame_drawn)
        self.worker.reported.connect(self._receive)
        self.worker.crashed.connect(self._crashed)
        self.jobs.failed.connect(self.refuse)
        self._shared.connect(self._take_results)

    def start(self) -> None:
        """Once the window is on screen."""
        self.worker.start()
        self.jobs.start(_warm_up, lambda _: None)

    def close(self) -> None:
        self.worker.stop()
        self.jobs.close()

    def do(self, change: Change[P], *arguments: P.args, **keywords: P.kwargs) -> bool:
        """Have an event happen, and return False if it was refused. One that a redraw causes waits its turn."""
        self._events.append(Event(change, arguments, keywords, time.monotonic()))
        if self._is_busy:
            return True
        before, self._is_busy = self.state.notice, True
        try:
            while self._events:
                self.state, effects = update(self.state, self._events.popleft())
                for effect in effects:
                    self._carry_out(effect)
                if not self._events:
                    self.screen = Screen.of(self.state, self.screen)
                    self.scheduler.show(self.screen)
        finally:
            self._is_busy = False
        notice = self.state.notice
        return not (notice and notice is not before and notice.is_error)

    def doing(self, change: Change[P], *arguments: P.args, **keywords: P.kwargs) -> Callable[[], bool]:
        """A callback for a button or a menu."""
        return lambda: self.do(change, *arguments, **keywords)

    def taking(self, change: Callable[..., WindowState], *arguments: Any) -> Callable[..., bool]:
        """A callback for a signal, whose values are the event's last arguments."""
        return lambda *values: self.do(change, *arguments, *values)

    def inform(self, text: str) -> None:
        self.do(viewing.inform, text)

    def refuse(self, text: str) -> None:
        self.do(viewing.refuse, text)

    def copy(self, text: str, message: str) -> None:
        QApplication.clipboard().setText(text)
        self.inform(message)

    def redraw(self) -> None:
        """Every panel, as after a change of theme or size."""
        self.scheduler.forget()
        self.do(viewing.choose)

    def _carry_out(self, effect: Effect) -> None:
        if isinstance(effect, Request):
            work, answer = partial(perform, effect, self._shared.emit), partial(self._answer, effect)
            job = self._requested[effect] = self.jobs.start(work, answer, effect.label, partial(answer, None))
            job.on_cancel = self.doing(answers.cancel, effect.task)
        elif isinstance(effect, Cancel):
            if cancelled := self._requested.pop(effect.request, None):
                cancelled.cancel()
        else:
            self.worker.send(effect)

    def _answer(self, request: Request, value: Any, error: InputError | None = None) -> None:
        del self._requested[request]
        self.do(answers.take, request, Answer(value, error))

    def _take_results(self, results: Results) -> None:
        self.do(experiments.take, results)

    def _receive(self, report: Report) -> None:
        try:
            self.do(transport.receive, report)
        finally:
            self._drawing.start()

    def _crashed(self, error: Exception) -> None:
        sys.excepthook(type(error), error, error.__traceback__)


def _warm_up(progress: Progress) -> None:
    for method in ("sgd", "minibatch"):
        for model in ("perceptron", "adaline"):
            progress(0)
            warm_up(model, method)

"""The thread that trains the contenders."""

import queue
import time
from typing import NamedTuple

from PySide6.QtCore import QObject, QThread, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.errors import Cancelled
from perceptron_gui.session.race import Race, contenders
from perceptron_gui.session.racetrack import RaceFrame, Racetrack

_PATIENCE = 0.05  # seconds for which a request is pursued after a newer one has come, so that a drag shows frames


class Inputs(NamedTuple):
    data: Dataset
    settings: Settings  # unresolved
    race: Race


class Request(NamedTuple):
    inputs: Inputs | None  # None ends the race, and frees its memory
    moment: int


class Answer(NamedTuple):
    request: Request
    frame: RaceFrame | None  # None after an unexpected error
    training: float = 0.0  # seconds spent on reaching the moment...
    measuring: float = 0.0  # ...and on making its frame


class RaceWorker(QThread):
    """Answers the newest request with a frame. The GUI thread calls `send` and `stop`; the rest is the worker's."""

    answered = Signal(object)
    crashed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
        self._track: tuple[Inputs, Racetrack] | None = None
        self._began = 0.0

    def send(self, request: Request) -> None:
        self._requests.put(request)

    def stop(self) -> None:
        self.requestInterruption()
        self.send(Request(None, 0))
        self.wait()

    def run(self) -> None:
        while not self.isInterruptionRequested():
            request = self._requests.get()
            while not self._requests.empty():
                request = self._requests.get()
            try:
                self._answer(request)
            except Cancelled:
                continue
            except Exception as error:
                self._track = None
                self.answered.emit(Answer(request, None))
                self.crashed.emit(error)

    def _answer(self, request: Request) -> None:
        inputs, self._began = request.inputs, time.perf_counter()
        if self._track and self._track[0] is not inputs:
            self._track = None
        if inputs is None:
            return
        if self._track is None:
            self._track = inputs, Racetrack(inputs.race, contenders(*inputs, self._heed))
        track = self._track[1]
        track.go_to(request.moment, self._heed)
        reached = time.perf_counter()
        frame = track.frame()
        self.answered.emit(Answer(request, frame, reached - self._began, time.perf_counter() - reached))

    def _heed(self, _: float) -> None:
        if not self._requests.empty() and time.perf_counter() - self._began > _PATIENCE:
            raise Cancelled

"""The window without Qt: the same state, events and worker, all on the caller's thread."""

from collections.abc import Callable
from typing import Any

from perceptron_gui.core.support import InputError, Progress
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.session.events import answers, documents, transport
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project, first_axes
from perceptron_gui.session.restoring import keep
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Answer, Request, Task
from perceptron_gui.session.update import Cancel, Event, update
from perceptron_gui.tasks import perform

_DRAWN = Task.DIAGNOSIS, Task.FRESH_FITS, Task.DEGREES, Task.GRADIENTS  # the slow work whose answers a lesson shows


def saved_run(run: Run, threshold: float | None = None) -> Saved:
    """A project for a run that was made without one."""
    data, settings = run.problem.data, run.problem.settings
    return Saved(
        Project(data, settings, first_axes(data), threshold=threshold), keep(Framer(run).frame(), replays=True)
    )


class Rehearsal:
    def __init__(self, saved: Saved, progress: Progress) -> None:
        self.state, self._player, self._progress = documents.first_state(), Player(), progress
        self.do(documents.open_document, saved, stored=False)

    def do(self, change: Callable[..., WindowState], *arguments: Any, **keywords: Any) -> WindowState:
        """Send an event, and wait for all that follows from it."""
        self._send(change, *arguments, **keywords)
        while self._player.work() is not None:
            self._progress(0)
        while self._player.changed:
            self._send(transport.receive, self._player.report())
        for task in filter(self.state.is_waiting_for, _DRAWN):
            try:
                answer = Answer(perform(self.state.requests[task], lambda _: None, self._progress))
            except InputError as error:
                answer = Answer(error=error)
            self._send(answers.take, self.state.requests[task], answer)
        return self.state

    def _send(self, change: Callable[..., WindowState], *arguments: Any, **keywords: Any) -> None:
        self.state, effects = update(self.state, Event(change, arguments, keywords))
        self._player.obey([each for each in effects if not isinstance(each, Request | Cancel)])

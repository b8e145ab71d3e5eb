"""The one way in which the window's state changes: `update(state, event)` gives the next state, and its effects."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from perceptron_gui.core.support import InputError
from perceptron_gui.session import requests
from perceptron_gui.session.commands import Command
from perceptron_gui.session.events import experiments, points, quiz, slides, transport
from perceptron_gui.session.state import Notice, WindowState
from perceptron_gui.session.tasks import Request


class Event(NamedTuple):
    """A pure function of `session.events`, and its arguments after the state."""

    change: Callable[..., WindowState]
    arguments: tuple[Any, ...] = ()
    keywords: dict[str, Any] = {}  # noqa: RUF012
    time: float = 0.0


class Cancel(NamedTuple):
    request: Request


Effect = Command | Request | Cancel  # for the worker; to start in the background; to stop there, if not yet done

# What follows once an answer is in, or the worker has caught up. Each returns the same state if nothing does.
_CONSEQUENCES = (
    points.apply_queued,
    experiments.arrive,
    experiments.hide_stale_lines,
    quiz.skip_if_nothing_to_ask,
    slides.keep_changes,
)


def update(state: WindowState, event: Event) -> tuple[WindowState, list[Effect]]:
    """An event that raises InputError changes nothing but the notice, which says why."""
    new = replace(state, now=event.time)
    try:
        new = event.change(new, *event.arguments, **event.keywords)
    except InputError as error:
        new = replace(new, notice=Notice(str(error), is_error=True))
    new = _with_requests(new)
    for consequence in _CONSEQUENCES:
        if (following := consequence(new)) is not new:
            new = _with_requests(following)
    return new, _effects(state, new)


def _with_requests(state: WindowState) -> WindowState:
    wanted = requests.wanted(state)
    if wanted == state.requests:
        return state
    answers = {task: answer for task, answer in state.answers.items() if wanted.get(task) is state.requests[task]}
    return replace(state, requests=wanted, answers=answers)


def _effects(old: WindowState, new: WindowState) -> list[Effect]:
    dropped = [Cancel(request) for task, request in old.requests.items() if new.requests.get(task) is not request]
    added = [request for task, request in new.requests.items() if old.requests.get(task) is not request]
    return [*transport.sent_since(old, new), *dropped, *added]

"""The end of work in the background. An answer that comes for a request no longer wanted changes nothing."""

from dataclasses import replace

from perceptron_gui.session.events import comparing, experiments, transport
from perceptron_gui.session.events.viewing import choose, refuse
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Answer, Request, Task


def take(state: WindowState, request: Request, answer: Answer) -> WindowState:
    if state.requests.get(request.task) is not request:
        return state
    state = replace(state, answers={**state.answers, request.task: answer})
    is_shown_elsewhere = request.task is Task.HOMEWORK
    return refuse(state, str(answer.error)) if answer.error and not is_shown_elsewhere else state


def cancel(state: WindowState, task: Task) -> WindowState:
    """The user pressed Cancel beside the task's progress."""
    if task is Task.EXPERIMENT:
        return experiments.stop(state)
    return choose(state, lines_of=None) if task is Task.LINES else choose(state, diagnosed=None)


def cancel_worker(state: WindowState) -> WindowState:
    """Cancel, beside the worker's progress. A new race has no moment to go back to, so it ends."""
    is_new_race = state.is_racing and state.transport.race is None and not state.transport.race_moment
    return comparing.end_race(state) if is_new_race else transport.cancel_seek(state)

"""Pins and races."""

import math
from dataclasses import replace

from perceptron_gui.core.settings import DEFAULTS
from perceptron_gui.core.support import InputError
from perceptron_gui.core.training.state import Recording
from perceptron_gui.session import compare
from perceptron_gui.session.events import editing, transport
from perceptron_gui.session.events.viewing import choose, inform
from perceptron_gui.session.project import Project
from perceptron_gui.session.race import Race, suggested
from perceptron_gui.session.state import WindowState

NO_POINTS = "There are no points to race on. Click on the plot to add some, or open a file."


def pin(state: WindowState) -> WindowState:
    """Pin the run on screen, or end the race and pin its runs."""
    if state.is_racing:
        return _pin_contenders(state)
    frame, project = state.current, state.project
    if frame is None or not frame.state.updates:
        raise InputError("There is no run to pin yet. Press Train first.")
    if len(project.pins) >= compare.MOST_PINS:
        raise InputError(f"At most {compare.MOST_PINS} runs can be pinned. Remove one first.")
    state = editing.apply(state, replace(project, pins=(*project.pins, compare.pin(frame))))
    return inform(state, "Pinned. Change a setting and train again, to compare the two.")


def _pin_contenders(state: WindowState) -> WindowState:
    frame = state.transport.race
    if frame is None or not frame.moment:
        raise InputError("There are no runs to pin yet. Press Train first.")
    every = (*state.project.pins, *frame.pins())
    state = editing.apply(state, replace(state.project, pins=every[-compare.MOST_PINS :], race=None))
    state = choose(state, by_epoch=frame.by_epoch)  # methods differ in how much work one update is
    if len(every) > compare.MOST_PINS:
        return inform(state, f"Only {compare.MOST_PINS} runs stay pinned. Undo brings back the older ones.")
    return state


def unpin(state: WindowState, at: int | None = None) -> WindowState:
    """One pin, or else all."""
    pins = state.project.pins
    rest = () if at is None else pins[:at] + pins[at + 1 :]
    return state if rest == pins else editing.apply(state, replace(state.project, pins=rest))


def rate_in_use(state: WindowState) -> float:
    return min(max(state.frame.problem.schedule.first if state.frame else 0.1, 1e-300), 1e11)


def race_usual_values(state: WindowState, setting: str) -> WindowState:
    project = state.project
    if not len(project.data):
        raise InputError(NO_POINTS)
    values = suggested(project.data, project.settings, setting, rate_in_use(state))
    return begin_race(state, Race.of(setting, [value for value in values if value != "newton"]))  # the descents alone


def begin_race(state: WindowState, race: Race) -> WindowState:
    if race == state.project.race:
        return transport.play(transport.reset(state))
    return transport.play(editing.apply(state, replace(state.project, race=race)))


def watch(state: WindowState, recording: Recording, moment: int) -> WindowState:
    """Play the user's own run beside ours, as Check my work ran it, and go to this moment."""
    project = beside(state.project.with_settings(**state.homework.overrides), recording)
    return transport.seek(editing.apply(state, project), moment)


def beside(project: Project, recording: Recording) -> Project:
    """Unless a limit was chosen, our run is as long as the recording."""
    settings, last = project.resolved, int(recording.moments[-1])
    if project.settings.epochs == DEFAULTS.epochs and (recording.by_epoch or not settings.is_perceptron):
        batch = {"sgd": 1, "minibatch": settings.batch_size}.get(settings.method, len(project.data))
        epochs = last if recording.by_epoch else math.ceil(last / math.ceil(len(project.data) / batch))
        project = project.with_settings(epochs=epochs)
    return replace(project, race=Race.beside(recording))


def end_race(state: WindowState) -> WindowState:
    return editing.apply(state, state.project.without_race())

"""Changes of the project, and Undo."""

from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.family import Objective, family_of, objective_of
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, InputError, count, quoted
from perceptron_gui.core.support.limits import HIDDEN_LAYERS, HIDDEN_UNITS, LISTED_WEIGHTS, MAGNITUDE
from perceptron_gui.session.arrangement import Mode, Pane
from perceptron_gui.session.commands import Edit
from perceptron_gui.session.events import staging, transport, visits
from perceptron_gui.session.events.viewing import choose, inform
from perceptron_gui.session.loaded_weights import Matrices, with_loaded_weights
from perceptron_gui.session.project import Project, with_axis
from perceptron_gui.session.racetrack import FINISH
from perceptron_gui.session.state import Trial, WindowState
from perceptron_gui.session.undo import UndoStep, trimmed

_NO_GRADIENT = "the perceptron's step has no gradient to send back."
ONLY_VISITING = "This is a run of the experiment, and is not saved. Go back to your project, or keep this run, first."
_FIRST_UNITS = 4


def apply(state: WindowState, project: Project, gesture: object = None) -> WindowState:
    """Replace the project, as an edit that Undo takes back. Consecutive edits with the same `gesture` are one step."""
    old, before = state.project, state.history
    if project is old:
        return state
    is_run = state.visit and state.visit.design
    if is_run and (project.data, project.pins, project.own_note) != (old.data, old.pins, old.own_note):
        raise InputError(ONLY_VISITING)
    step, is_same_drag = state.here(), gesture is not None and gesture is before.gesture
    if is_same_drag and before.undo and before.undo[-1].run and project.resolved != old.resolved:
        # The drag may end on the settings that it began with, and yet have started the run again.
        before = replace(before, undo=(*before.undo[:-1], replace(before.undo[-1], is_exact=True)))
    history = replace(before if is_same_drag else before.after(step), project=project, redo=(), gesture=gesture)
    could_train = state.current is not None or step.run is not None
    state = transport.follow_edit(replace(state, history=history, notice=None), old, gesture)
    if could_train and project.data is old.data and gesture is None and not project.trains_like(old):
        trial = Trial(before, step, history, state.transport.playing)
        state = replace(state, transport=replace(state.transport, trial=trial))
    return state


def undo(state: WindowState) -> WindowState:
    """With nothing left to take back in a visit, it returns from the visit."""
    history = state.history
    if state.queued:  # the last edit has not been made yet
        return replace(state, queued=state.queued[:-1])
    if not history.undo:
        return visits.go_back(state)
    here = _opposite_of(state, history.undo[-1])
    history = replace(history.left_at(here), undo=history.undo[:-1], redo=trimmed([*history.redo, here]))
    return _go_to(replace(state, history=history), state.history.undo[-1])


def redo(state: WindowState) -> WindowState:
    if not state.history.redo:
        return state
    *rest, step = state.history.redo
    history = replace(state.history.after(_opposite_of(state, step)), redo=tuple(rest))
    return _go_to(replace(state, history=history), step)


def _opposite_of(state: WindowState, step: UndoStep) -> UndoStep:
    is_untrained = state.transport.run is None and not state.transport.awaits(Edit)
    gets_a_run = step.run is not None and not step.project.trains_like(state.project)
    here = state.here(is_exact=step.is_exact or (is_untrained and gets_a_run))
    return replace(here, experiment=step.experiment, experiment_at=step.experiment_at)


def _go_to(state: WindowState, step: UndoStep) -> WindowState:
    if step.experiment:
        others = tuple(each for each in state.experiments if each is not step.experiment)
        was_there, at = len(others) < len(state.experiments), step.experiment_at
        state = replace(state, experiments=others if was_there else (*others[:at], step.experiment, *others[at:]))
        state = choose(state, experiment=step.experiment.design, lines_of=None)
    old, history = state.project, replace(state.history, project=step.project, gesture=None)
    return transport.return_to(replace(state, history=history, notice=None), step, old)


def set_settings(state: WindowState, changes: dict[str, Any], gesture: object = None) -> WindowState:
    before, old = state.settings, state.project.data
    state = apply(state, state.project.with_settings(**changes), gesture)
    if len(old) and (old.classes is None) != (state.project.data.classes is None):
        return inform(state, _converted(old, state.project.data))
    if state.settings.has_threshold_units and not before.has_threshold_units and not state.is_racing:
        return inform(staging.share(state, Pane.NEURON) if Pane.NEURON in state.panes else state, transport.BY_HAND)
    if objective_of(before) is Objective.ERRORS and state.settings.hidden:
        return inform(state, f"The model is now {state.settings.loss.label}: {_NO_GRADIENT}")
    if before.hidden and objective_of(state.settings) is Objective.ERRORS:
        removed = f"The hidden layers are removed: {_NO_GRADIENT}"
        return inform(state, removed if "model" in changes else "With no hidden layer, it is the perceptron again.")
    return state


def _converted(old: Dataset, new: Dataset) -> str:
    """What a change between classes and regression did to the points."""
    target = quoted(new.target)
    if not old.drawn:
        if new.classes is None:
            return f"Regression takes the classes of {target} as numbers, so their order and spacing now matter."
        return f"Each value of {target} is now a class, which makes {count(len(new.names), 'class')}."
    if new.classes is None:
        return "Regression predicts each point's height, so the classes are set aside until you choose a classifier."
    if len(new.present_names) > 1:
        return "The points have their classes again."
    return f"Every point is in {quoted(new.present_names[0])}. Add points of another class to train."


def adjust(state: WindowState, name: str, value: Any, gesture: object = None) -> WindowState:
    """A move of one of the view's controls."""
    if value == getattr(state.settings, name):
        return state
    changed = set_settings(state, {name: value}, gesture)
    return replace(show_exact_fit(changed), notice=changed.notice)


def show_exact_fit(state: WindowState) -> WindowState:
    """Newton's method is over in a few updates, and is chosen for where it ends."""
    return transport.seek(state, FINISH) if state.settings.method == "newton" and not state.is_racing else state


def train_with(state: WindowState, changes: dict[str, Any]) -> WindowState:
    return transport.play(set_settings(state, changes))


def start_again_with(state: WindowState, changes: dict[str, Any]) -> WindowState:
    return transport.reset(set_settings(state, changes))


def set_axis(state: WindowState, axis: int, column: int) -> WindowState:
    """Show a column on the horizontal (0) or vertical (1) axis. If the other axis has it, the two swap."""
    project = state.project
    return choose(apply(state, replace(project, axes=with_axis(project.axes, axis, column))), mode=Mode.SLICE)


def set_threshold(state: WindowState, threshold: float | None, gesture: object = None) -> WindowState:
    project = state.project
    return state if threshold == project.threshold else apply(state, replace(project, threshold=threshold), gesture)


def write_note(state: WindowState, text: str) -> WindowState:
    return state if text == state.project.shown_note else apply(state, state.project.with_own_note(text))


def set_start(state: WindowState, W: Floats, gesture: object = None, digits: int = 12) -> WindowState:
    """Make W, which is in the data's units, the starting weights. They are rounded if the sidebar lists them."""
    if not np.abs(W).max() <= MAGNITUDE:
        return state
    start = tuple(W.ravel().tolist())
    if len(start) <= LISTED_WEIGHTS:
        start = tuple(float(f"{value:.{digits}g}") for value in start)
    if start == state.settings.init and gesture is None:
        return transport.reset(state)
    return set_settings(state, {"init": start}, gesture)


def type_weight(state: WindowState, index: int, value: float, gesture: object = None) -> WindowState:
    """Start again from the weights on screen, with the one at this flat index changed."""
    model, start = state.frame.model if state.frame else None, state.settings.init
    if model is None or not family_of(model.settings).has_own_weights or model.settings.hidden != state.settings.hidden:
        return state
    weights = np.concatenate([layer.ravel() for layer in model.layers])
    # The frame may not include the previous typed weight yet. If so, build on the settings, which do.
    if state.transport.pending and isinstance(start, tuple) and len(start) == len(weights):
        weights = np.array(start)
    if state.frame and model.hidden and index < model.layers[0].size:  # a network is shown in the units trained in
        trained = state.frame.problem.from_data_units(weights[None]).copy()
        trained[0, index] = value
        return set_start(state, state.frame.problem.to_data_units(trained), gesture, digits=17)
    weights[index] = value
    return set_start(state, weights, gesture)


def load_weights(state: WindowState, model: Model | Matrices) -> WindowState:
    project, message = with_loaded_weights(model, state.project)
    state = apply(state, project)
    is_pinned = isinstance(model, Model) and not model.family.has_own_weights
    return inform(state if is_pinned or state.is_racing else transport.reset(state), message)  # a race is run again


def add_layer(state: WindowState) -> WindowState:
    """It is as wide as the one before."""
    hidden = state.settings.hidden or ()
    wider = (*hidden, hidden[-1] if hidden else _FIRST_UNITS)
    return set_settings(state, {"hidden": wider}) if len(hidden) < HIDDEN_LAYERS else state


def remove_layer(state: WindowState) -> WindowState:
    hidden = state.settings.hidden
    return set_settings(state, {"hidden": hidden[:-1] or None}) if hidden else state


def change_units(state: WindowState, layer: int, more: int) -> WindowState:
    """`layer` counts the hidden ones from 0. One that loses its last unit goes."""
    hidden = list(state.settings.hidden or ())
    if layer >= len(hidden) or hidden[layer] + more > HIDDEN_UNITS:
        return state
    hidden[layer] += more
    return set_settings(state, {"hidden": tuple(filter(None, hidden)) or None})

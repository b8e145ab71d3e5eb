"""Edits of the points and the classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.drawing import as_row, hand_of
from perceptron_gui.core.support import Floats, InputError, count, quoted
from perceptron_gui.session.events import editing, transport
from perceptron_gui.session.events.viewing import choose, inform, refuse, select
from perceptron_gui.session.state import Change, QueuedEdit, WindowState
from perceptron_gui.session.tasks import Task

_QUICKLY_COPIED = 2_000_000  # bytes
_REWOUND = "You changed the points as they were here, so the later edits are gone. Undo restores them."


def edit(state: WindowState, change: Change, gesture: object = None) -> WindowState:
    """Change the points on screen, which after a rewind may be older than the project's."""
    data = change(state.data)
    if data is state.data:
        return state
    edited = _set_data(state, data, gesture)
    return edited if state.data.same_points(state.project.data) else inform(edited, _REWOUND)


def edit_all(state: WindowState, change: Change) -> WindowState:
    """Change the project's data as a whole, whichever moment is on screen."""
    return _set_data(state, change(state.project.data))


def _set_data(state: WindowState, data: Dataset, gesture: object = None) -> WindowState:
    project = replace(state.project, data=data)
    project = project if project.shape == state.project.shape else project.without_typed_start()
    state = editing.apply(state, project, gesture)
    return select(state, data.locate(state.view.selected) if len(state.view.selected) else None)  # ids may be reused


def edit_later(state: WindowState, change: Change, gesture: object) -> WindowState:
    """As `edit`, on another thread. Edits are made in the order asked, each on the points as they are by then."""
    if state.visit and state.visit.design:
        raise InputError(editing.ONLY_VISITING)
    return replace(state, queued=(*state.queued, QueuedEdit(gesture, change, _columns(state))))


def apply_queued(state: WindowState) -> WindowState:
    """The first is dropped if the features or the classes are no longer those that it was meant for."""
    if Task.EDIT not in state.answers:
        return state
    data, fits = state.result(Task.EDIT), state.queued[0].fits == _columns(state)
    state = replace(state, queued=state.queued[1:])
    try:
        return edit(state, lambda _: data) if data is not None and fits else state
    except InputError as error:
        return refuse(state, str(error))


def _columns(state: WindowState) -> tuple[object, ...]:
    return state.data.features, state.data.classes


def add_drawing(state: WindowState, strokes: Sequence[Floats]) -> WindowState:
    """As a picture of the chosen class."""
    form, code = state.data.image, np.array([float(state.code)])
    if not (form and state.data.classes and strokes):
        return state
    row = as_row(strokes, form, hand_of(state.data))[None]
    said = f"Added the drawing to {quoted(state.data.names[state.code])}."
    make = edit_later if state.data.X.nbytes > _QUICKLY_COPIED else edit
    return inform(make(select(state, None), lambda data: data.added(row, code), None), said)


def choose_class(state: WindowState, code: int) -> WindowState:
    """Choose the class to draw, and relabel any selected points with it."""
    data, rows = state.data, state.selection
    if code >= len(data.names):
        return state
    state, moved = choose(state, code=code), int((data.values[rows] != code).sum())
    if not moved:
        return state
    state = edit(state, lambda data: data.assigned(rows, {len(data.features): float(code)}))
    return inform(state, f"Moved {count(moved, 'selected point')} to {quoted(data.names[code])}.")


def add_class(state: WindowState) -> WindowState:
    if state.data.classes is None:
        raise InputError("Regression has no classes. Choose another model first.")
    return choose(edit_all(select(state, None), Dataset.with_new_class), code=len(state.data.names))


def remove_class(state: WindowState, code: int | None = None) -> WindowState:
    gone = state.code if code is None else code
    if len(state.data.names) <= max(2, gone):
        raise InputError("A class can be removed only while there are three or more.")
    return edit_all(state, lambda data: data.without_class(gone))


def rename(state: WindowState, features: list[str], target: str, classes: list[str]) -> WindowState:
    old = state.project.data
    new = old.renamed(features, target, classes)
    is_same = (new.features, new.target, new.names) == (old.features, old.target, old.names)
    return state if is_same else _set_data(state, new)


def delete_selection(state: WindowState) -> WindowState:
    rows = state.selection
    return edit(state, lambda data: data.without(rows)) if len(rows) else state


def clear(state: WindowState) -> WindowState:
    def emptied(data: Dataset) -> Dataset:
        return replace(data.without(np.arange(len(data))), dropped_rows=0, notes=(), target_line=None)

    return edit_all(state, emptied) if len(state.project.data) else state


def dismiss_warnings(state: WindowState) -> WindowState:
    return edit_all(state, lambda data: replace(data, notes=tuple(n for n in data.notes if n not in data.warnings)))


def set_test_points(state: WindowState, data: Dataset, source: object) -> WindowState:
    """`data` is the project's with other test rows. As after a change of the test share, the run starts again."""
    return transport.reset(select(editing.apply(state, replace(state.project, data=data, source=source)), None))

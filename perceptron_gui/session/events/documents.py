"""Opening and saving, as far as the state goes. The reading and the writing happen elsewhere."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.session.events import editing, staging, transport, visits
from perceptron_gui.session.events.viewing import choose, inform, refuse, select
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.state import File, Framing, Stamp, ViewOptions, WindowState
from perceptron_gui.session.undo import History, UndoStep

_READ_AGAIN = "The table was read again, without your edits or any test points. Undo brings those back."


def first_state() -> WindowState:
    """Before any event. The worker begins with the same empty project."""
    saved = Saved(Project())
    return WindowState(History(saved.project), file=File(stored=saved))


def open_document(
    state: WindowState, saved: Saved, path: Path | None = None, stamp: Stamp | None = None, *, stored: bool = True
) -> WindowState:
    """Replace the document, and its Undo. `stored` is False for recovered work, which is unsaved."""
    undo = (replace(saved.previous, is_exact=True),) if saved.previous else ()
    old = state.view
    file = File(path, path.name if path else saved.title, stamp, saved if stored else None, state.file.generation + 1)
    opened = WindowState(
        History(saved.project, undo, last_run=saved.previous),
        experiments=saved.experiments,
        homework=saved.homework,
        file=file,
        transport=state.transport,
        view=ViewOptions(presenting=old.presenting, shows_working=old.shows_working, brush_radius=old.brush_radius),
        now=state.now,
    )
    opened = staging.arrange(opened, saved.arrangement, saved.usable_rect, saved.predicts)
    step = UndoStep(saved.project, saved.run, race_moment=saved.race_moment, race_head=saved.race_head)
    opened = transport.without_frames(transport.load(opened, step))
    opened = editing.show_exact_fit(opened) if saved.arrangement.controls and path is None and stored else opened
    return refuse(opened, saved.warning) if saved.warning else opened


def bring_in(state: WindowState, saved: Saved) -> WindowState:
    """In a project with slides, an example or other data is one edit, so that the next slide can show it."""
    state = visits.go_back(state)
    project = replace(saved.project, slides=state.slides)
    history = replace(state.history.after(state.here(is_exact=True)), project=project, redo=(), last_run=None)
    state = staging.arrange(replace(state, history=history, queued=()), saved.arrangement, saved.usable_rect, False)
    state = visits.show(state, UndoStep(project))
    return editing.show_exact_fit(state) if saved.arrangement.controls else state


def choose_columns(state: WindowState, as_before: Dataset | None, data: Dataset, source: object) -> WindowState:
    """The project's table, read again. Unless that gives what it gave before, it is one edit."""
    if as_before is not None and _is_same_table(data, as_before):
        return state
    state = visits.go_back(state)
    old = state.project
    fresh = replace(old.with_data(data), own_note=old.own_note, slides=old.slides, source=source)
    if (data.features, data.names, data.more_targets) == (old.data.features, old.data.names, old.data.more_targets):
        fresh = replace(old, data=data, source=source)
    state = choose(select(transport.reset(editing.apply(state, fresh)), None), framing=Framing())
    was_edited = as_before is None or not old.data.same_points(as_before)
    return inform(state, _READ_AGAIN) if was_edited else state


def _is_same_table(new: Dataset, old: Dataset) -> bool:
    if (new.features, new.targets, new.classes, new.encoding) != (old.features, old.targets, old.classes, old.encoding):
        return False
    is_grouped_alike = new.grouped_by == old.grouped_by
    return is_grouped_alike and np.array_equal(new.X, old.X) and np.array_equal(new.all_values, old.all_values)


def mark_saved(state: WindowState, saved: Saved, generation: int, path: Path, stamp: Stamp | None) -> WindowState:
    """`saved` is what was written. Edits and training may have gone on since, or another document been opened."""
    if generation != state.file.generation:
        return state
    return replace(state, file=File(path, path.name, stamp, saved, generation))

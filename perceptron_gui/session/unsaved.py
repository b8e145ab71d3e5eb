"""What Save writes, and whether there is work that it has not written."""

from dataclasses import replace

from perceptron_gui.core.training.state import State
from perceptron_gui.session.commands import Edit
from perceptron_gui.session.project import SavedRun
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.undo import UndoStep


def snapshot(state: WindowState) -> Saved:
    """The user's own project, even during a visit. While nothing is trained it has the last run, so none is erased."""
    own = state.visit or state.left()
    saved, last = own.saved(), own.history.last_run
    if last and saved.run is None:
        saved = replace(saved, previous=UndoStep(last.project, last.run), model=last.run.model if last.run else None)
    experiments = tuple(each for each in state.experiments if each.done)
    return replace(saved, title=state.file.title, experiments=experiments, homework=state.homework)


def is_modified(state: WindowState) -> bool:
    """Whether there are changes that the user should be asked to save."""
    stored = state.file.stored
    if stored is None or state.queued or state.running:
        return True
    now = snapshot(state)
    if state.file.path:
        return state.file.has_long_run or work_in(now) != work_in(stored)
    # Without a file, what is quickly made again does not count: a short run, or anything tried on an example's points.
    project, first = now.project, stored.project
    if (now.experiments, project.own_note, project.slides) != (stored.experiments, first.own_note, first.slides):
        return True
    is_example = first.is_example and first.data in (project.data, project.shelved)
    is_new = (project is not first or state.file.has_long_run) and not is_example
    return (is_new or now.homework.text != stored.homework.text) and bool(len(project.data) or project.pins)


def autosave_due(state: WindowState, written: Saved | None, *, is_resting: bool = False) -> Saved | None:
    """What to autosave, if anything is new since `written`. While resting, only an edit counts."""
    if not is_modified(state):
        return None
    now = snapshot(state)
    if written is None:
        return now
    if now.run is None and state.transport.awaits(Edit) and not state.visit:
        return None  # the run is still on its way to the window, and the file would lose it
    if is_resting and now.project is written.project:
        return None
    return None if (work_in(now), _shown(now)) == (work_in(written), _shown(written)) else now


def _shown(saved: Saved) -> tuple[object, ...]:
    return saved.race_moment, saved.run and (_mark(saved.run.shown), saved.run.shown.outcome)


def work_in(saved: Saved) -> tuple[object, ...]:
    """Equal for two snapshots that differ only in where the user was looking."""
    progress = progress_of(saved.run, saved.race_head)
    return saved.project, saved.experiments, saved.homework, saved.arrangement.bands, progress


def progress_of(run: SavedRun | None, race_head: int) -> tuple[object, ...]:
    """Tells one run or race from another, by where it has got to."""
    return race_head, run and _mark(run.end)


def _mark(head: State) -> tuple[int, bytes]:
    return head.updates, head.parameters[:: 1 + len(head.parameters) // 1000].tobytes()

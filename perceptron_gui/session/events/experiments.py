"""Running an experiment, and looking into it. Its results are never a step of Undo."""

from dataclasses import replace

from perceptron_gui.core.experiments.design import Design
from perceptron_gui.core.experiments.results import COLUMNS, Results, empty_table
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.commands import Edit, Load, Move, Reset
from perceptron_gui.session.events import comparing, staging, transport, visits
from perceptron_gui.session.events.viewing import choose
from perceptron_gui.session.saved import MOST_EXPERIMENTS
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Task


def start(state: WindowState, design: Design) -> WindowState:
    state = stop(state)
    state = comparing.end_race(visits.go_back(state) if state.visit and state.visit.design else state)
    state = replace(state, experiments=(*state.experiments, Results(design, empty_table(design))))
    state = replace(state, running=design, opening=None)
    return staging.show(show(state, design), Pane.EXPERIMENT)


def take(state: WindowState, results: Results) -> WindowState:
    """The runs that are done so far."""
    if results.design is not state.running:
        return state
    return replace(state, experiments=tuple(results if e.design is results.design else e for e in state.experiments))


def stop(state: WindowState) -> WindowState:
    """Keep the runs that are done. Past the limit an earlier one goes: the oldest that was stopped, or the oldest."""
    if state.running is None:
        return state
    kept = [each for each in state.experiments if each.done]
    if len(kept) == len(state.experiments) > MOST_EXPERIMENTS:
        earlier = [each for each in kept if each.design is not state.running]
        kept.remove(next((each for each in earlier if each.done < each.planned), earlier[0]))
    return replace(state, running=None, experiments=tuple(kept))


def show(state: WindowState, design: Design | None) -> WindowState:
    return choose(state, experiment=design, lines_of=None)


def remove(state: WindowState) -> WindowState:
    """Remove the one on screen. That is the user's own doing, so Undo brings it back."""
    gone = state.experiment
    if gone is None or gone.design is state.running or gone not in state.experiments:
        return state
    state = visits.go_back(state)
    step = replace(state.here(), run=None, experiment=gone, experiment_at=state.experiments.index(gone))
    history = replace(state.history.after(step), redo=())
    others = tuple(each for each in state.experiments if each is not gone)
    return show(replace(state, history=history, experiments=others, opening=None), None)


def open_run(state: WindowState, group: int, run: int) -> WindowState:
    """Visit a run of the experiment on screen, once its data has been made."""
    return replace(state, opening=(state.experiment, group, run)) if state.experiment else state


def show_lines(state: WindowState, group: int | None) -> WindowState:
    """Draw the group's first runs over the data. Unless they were all trained on that data, visit the first."""
    results, state = state.experiment, choose(state, lines_of=group)
    if results is None or group is None:
        return state
    runs, state = results.measured(group, "updates")[0], staging.share(state, Pane.DATA)
    return open_run(state, group, int(runs[0])) if len(runs) and not _shows_data_of(state, results.design) else state


def _shows_data_of(state: WindowState, design: Design) -> bool:
    is_visiting = state.visit is not None and state.visit.design is design
    return is_visiting or (design.data is not None and design.data.same_points(state.project.data))


def hide_stale_lines(state: WindowState) -> WindowState:
    """Lines belong over the points that they were trained on, and with the card that turns them off."""
    results = state.experiment if state.view.lines_of is not None and not state.opening else None
    is_stale = results and (state.is_racing or not _shows_data_of(state, results.design))
    return choose(state, lines_of=None) if is_stale else state


def arrive(state: WindowState) -> WindowState:
    """What follows when the experiment is over, or the data of the run to visit is ready."""
    if Task.EXPERIMENT in state.answers:
        results = state.result(Task.EXPERIMENT)
        state = stop(take(state, results) if results else state)
    if state.opening is None or Task.VISIT not in state.answers:
        return state
    if state.queued or state.transport.awaits(Load | Edit | Reset | Move):
        return state
    (results, group, run), made = state.opening, state.result(Task.VISIT)
    state = replace(state, opening=None)
    if made is None:
        return state
    state = visits.enter(state, results.design, results.design.run_name(group, run), *made)
    # Past the last update lies the clean epoch that ends the run.
    return transport.seek(state, int(results.table[group, run, COLUMNS.index("updates")]) + 1)

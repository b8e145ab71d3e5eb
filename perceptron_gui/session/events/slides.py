"""A project's slides. One is shown as a visit, while the project waits. The list of them is under Undo."""

from collections.abc import Callable
from dataclasses import replace

from perceptron_gui.core.support import InputError
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.commands import Edit, Load, Reset
from perceptron_gui.session.events import editing, staging, visits
from perceptron_gui.session.events.viewing import choose, inform
from perceptron_gui.session.saved import MOST_SLIDES, Saved
from perceptron_gui.session.state import Visit, WindowState
from perceptron_gui.session.undo import History, UndoStep

Steps = tuple[UndoStep, ...]
_NOT_READY = "The run is catching up with the last change. Try again in a moment."


def _moment(state: WindowState) -> Saved:
    """What is on screen, as a slide."""
    shown, project = state.experiment, replace(state.project, slides=(), source=None)
    experiments = (shown,) if shown and shown.done and Pane.EXPERIMENT in state.stage else ()
    return replace(state.left().saved(), project=project, experiments=experiments)


def _is_changing(state: WindowState) -> bool:
    return bool(state.queued) or state.transport.awaits(Load | Edit | Reset)


def show(state: WindowState, at: int | None) -> WindowState:
    """None goes back to the project."""
    if at is None or not 0 <= at < len(state.slides):
        return visits.go_back(state)
    if state.visit is None and (state.queued or state.transport.awaits(Edit)):
        raise InputError(_NOT_READY)
    slide, visit = state.slides[at], visits.leaving(state)
    visit = replace(visit, design=None, slide=at, unedited=visit.history, is_behind=False)
    state = replace(state, visit=visit, history=History(slide.project), opening=None)
    state = staging.arrange(choose(state, experiment=None), slide.arrangement, slide.usable_rect, slide.predicts)
    return visits.show(state, UndoStep(slide.project, slide.run, False, slide.race_moment, slide.race_head))


def add(state: WindowState) -> WindowState:
    """After the slide on screen, or else at the end. Changes made since that slide was opened go to the new one."""
    if len(state.slides) == MOST_SLIDES:
        raise InputError(f"A project holds at most {MOST_SLIDES} slides.")
    if state.queued or state.transport.pending:
        raise InputError(_NOT_READY)
    visit, here, moment = state.visit, state.slide_at, _moment(state)
    if visit and visit.unedited and here is not None:
        state = replace(state, visit=replace(visit, history=visit.unedited))
    slides, at = state.slides, len(state.slides) if here is None else here + 1
    state = _set(state, (*slides[:at], moment, *slides[at:]), None if here is None else at)
    more = "Page Down and Page Up go through the slides." if here is None else f"Slide {at} is as you found it."
    return inform(state, f"This moment is now slide {at + 1}. {more}")


def retake(state: WindowState) -> WindowState:
    """Have the slide open as the screen is now."""
    if (at := state.slide_at) is None:
        return state
    if state.queued or state.transport.pending:
        raise InputError(_NOT_READY)
    state = _set(state, (*state.slides[:at], _moment(state), *state.slides[at + 1 :]), at)
    return inform(state, f"Slide {at + 1} now opens like this.")


def move(state: WindowState, by: int) -> WindowState:
    at, slides = state.slide_at, list(state.slides)
    if at is None or not 0 <= at + by < len(slides):
        return state
    slides.insert(at + by, slides.pop(at))
    return _set(state, tuple(slides), at + by)


def delete(state: WindowState) -> WindowState:
    if (at := state.slide_at) is None:
        return state
    rest = (*state.slides[:at], *state.slides[at + 1 :])
    return inform(_set(state, rest, min(at, len(rest) - 1)), f"Slide {at + 1} is deleted. Undo brings it back.")


def undo(state: WindowState) -> WindowState:
    return _in_history(state, editing.undo, state.history.undo, state.visit.history.undo if state.visit else ())


def redo(state: WindowState) -> WindowState:
    return _in_history(state, editing.redo, state.history.redo, state.visit.history.redo if state.visit else ())


def _in_history(
    state: WindowState, move: Callable[[WindowState], WindowState], own: Steps, of_project: Steps
) -> WindowState:
    """On a slide with no such step of its own, take the project's if it is one of the slides, and show what changed."""
    before = state.slides
    if own or state.queued or not (state.slide and of_project) or of_project[-1].project.slides == before:
        return move(state)
    state = move(visits.go_back(state))
    changed = (at for at, (old, new) in enumerate(zip(before, state.slides, strict=False)) if old is not new)
    return show(state, min(next(changed, len(before)), len(state.slides) - 1))


def _set(state: WindowState, slides: tuple[Saved, ...], at: int | None) -> WindowState:
    """One edit of the user's project. Then show the slide `at`, or with None stay put."""
    if visit := state.visit:
        state = replace(state, visit=_with_slides(visit, visit.history, slides))
        return state if at is None else show(state, at)
    return editing.apply(state, replace(state.project, slides=slides))


def _with_slides(visit: Visit, history: History, slides: tuple[Saved, ...]) -> Visit:
    """With one step after `history`."""
    project = replace(history.project, slides=slides)
    history = replace(history.after(replace(visit.step, project=history.project)), project=project, redo=())
    return replace(visit, history=history, step=replace(visit.step, project=project))


def keep_changes(state: WindowState) -> WindowState:
    """A change of a slide's points, settings or note goes into the slide, unless it is made in a presentation."""
    visit, slide = state.visit, state.slide
    if not (visit and slide and visit.unedited) or visit.slide is None or visit.design:
        return state
    is_catching_up = visit.is_behind and not _is_changing(state)
    if not is_catching_up and (state.view.presenting or state.project is slide.project):
        return state
    if state.project is visit.unedited.project.slides[visit.slide].project:  # every change has been undone
        step = replace(visit.step, project=visit.unedited.project)
        return replace(state, visit=replace(visit, history=visit.unedited, step=step, is_behind=False))
    if state.view.presenting and state.project is not slide.project:
        return replace(state, visit=replace(visit, is_behind=False))
    slides = list(state.slides)
    slides[visit.slide] = replace(_moment(state), project=state.project, experiments=slide.experiments)
    visit = _with_slides(visit, visit.unedited, tuple(slides))
    return replace(state, visit=replace(visit, is_behind=_is_changing(state)))


def present(state: WindowState, presenting: bool) -> WindowState:
    """What was tried on a slide during a presentation ends with it."""
    slide, is_ending = state.slide, state.view.presenting and not presenting
    if is_ending and slide and state.visit and not state.visit.design and state.project is not slide.project:
        state = show(state, state.slide_at)
    elif is_ending and slide:
        state = replace(state, history=replace(state.history, redo=()))
    return choose(state, presenting=presenting)

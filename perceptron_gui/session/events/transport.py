"""Train, Pause, Step and the rest, for a run or a race, and the worker's reports."""

import math
from dataclasses import replace
from typing import Any

from perceptron_gui.session import commands
from perceptron_gui.session.commands import Command, Edit, Load, Move, Report
from perceptron_gui.session.events.viewing import choose, refuse
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import without_future
from perceptron_gui.session.project import Project, SavedRun
from perceptron_gui.session.state import Quiz, WindowState
from perceptron_gui.session.undo import UndoStep
from perceptron_gui.session.unsaved import progress_of

REACTION_TIME = 0.35  # seconds; a click this soon after a run ends was meant as Pause
LONG_RUN = 5.0  # seconds of computing, after which a run is worth saving for its own sake
BY_HAND = "A step has no gradient, so it cannot be trained. Click an edge of the network, and type its weight."
_WHEN_MISSED = "The saved weights are kept. Earlier updates are replayed, so they may differ from the saved run."


def toggle(state: WindowState) -> WindowState:
    """Play or pause. A click just after a run ends was meant as Pause, so it does not restart the run."""
    if state.transport.playing or state.now - state.transport.ended_at < REACTION_TIME:
        return pause(state)
    return play(state)


def play(state: WindowState) -> WindowState:
    """Start or resume. What is shown at its end goes under Undo, and training begins again."""
    race, run = state.transport.race, state.transport.run
    if _is_set_by_hand(state):
        return refuse(state, BY_HAND)
    if state.is_racing:
        is_over = bool(race and race.is_over and not state.transport.pending)
    else:
        is_over = bool(run and run.shown.outcome and not run.edits_ago and not state.transport.awaits(Move))
    return _move(reset(state) if is_over else state, commands.Play())


def pause(state: WindowState) -> WindowState:
    return _move(state, commands.Pause())


def reset(state: WindowState) -> WindowState:
    """Go back to the starting weights. What was trained goes under Undo."""
    step = state.here(is_exact=True)
    if step.race_moment if state.is_racing else step.run:
        state = replace(state, history=state.history.after(step))
    if state.is_racing:
        return _send(state, commands.Seek(0), playing=False, trial=None, race_moment=0)
    return _send(state, commands.Reset(), playing=False, trial=None, next_run=None)


def step(state: WindowState, moments: int) -> WindowState:
    return refuse(state, BY_HAND) if moments > 0 and _is_set_by_hand(state) else _move(state, commands.Step(moments))


def step_epoch(state: WindowState) -> WindowState:
    return refuse(state, BY_HAND) if _is_set_by_hand(state) else _move(state, commands.StepEpoch())


def _is_set_by_hand(state: WindowState) -> bool:
    return state.settings.has_threshold_units and not state.is_racing


def seek(state: WindowState, moment: int) -> WindowState:
    return _move(state, commands.Seek(moment))


def seek_end(state: WindowState) -> WindowState:
    race, frame = state.transport.race, state.frame
    return seek(state, race.head if race else frame.head.updates if frame and not state.is_racing else 0)


def cancel_seek(state: WindowState) -> WindowState:
    return _move(state, commands.CancelSeek())


def set_speed(state: WindowState, speed: float | None) -> WindowState:
    pending = (*state.transport.pending, commands.SetSpeed(speed))
    return _with(state, pending=pending, speed=speed)


def show_frame_again(state: WindowState) -> WindowState:
    return _with(state, frame=_as_shown(state, state.transport.report.frame)) if state.frame else state


def _as_shown(state: WindowState, frame: Frame | None) -> Frame | None:
    return without_future(frame) if frame and state.quiz.is_on else frame


def _with(state: WindowState, **changes: Any) -> WindowState:
    return replace(state, transport=replace(state.transport, **changes))


def _move(state: WindowState, command: Move) -> WindowState:
    playing, trial = isinstance(command, commands.Play), state.transport.trial
    return _send(state, command, playing=playing, trial=trial and trial._replace(plays=playing))


def _send(state: WindowState, command: Command, **changes: Any) -> WindowState:
    """Any command ends a question, and the last message."""
    transport = replace(state.transport, pending=(*state.transport.pending, command), ended_at=-math.inf, **changes)
    return replace(state, transport=transport, quiz=Quiz(state.quiz.is_on), notice=None)


def sent_since(old: WindowState, new: WindowState) -> tuple[Command, ...]:
    sent = [state.transport.report.done + len(state.transport.pending) for state in (old, new)]
    return new.transport.pending[len(new.transport.pending) - (sent[1] - sent[0]) :]


def follow_edit(state: WindowState, old: Project, gesture: object = None, step: UndoStep | None = None) -> WindowState:
    """Have the run go on with the project that has just replaced `old`. A race is run again as far as it had got."""
    new, transport = state.project, state.transport
    if new.data is old.data and new.trains_like(old) and new.races_like(old):
        return state
    is_same_race = new.race == old.race
    place = step or (transport if is_same_race else UndoStep(new))
    edit = Edit(new, None if transport.awaits(Load) else state.frame, place.race_moment, place.race_head, gesture)
    run = transport.run if new.trains_like(old) else None
    return _without_misfits(_replace_run(state, edit, run, playing=transport.playing and is_same_race), old)


def return_to(state: WindowState, step: UndoStep, old: Project) -> WindowState:
    """Bring back the step's run, and its race's moment. Without a run, going to its project is an edit like others."""
    if step.is_exact or (step.run and not step.project.trains_like(old) and not _plays_on_from(state, step, old)):
        return _without_misfits(load(state, step), old)
    return follow_edit(state, old, step=step)


def load(state: WindowState, step: UndoStep) -> WindowState:
    return _replace_run(state, Load(step.project, step.run, step.race_moment, step.race_head), step.run, playing=False)


def _replace_run(state: WindowState, command: Load | Edit, run: SavedRun | None, *, playing: bool) -> WindowState:
    place = {"race_moment": command.race_moment, "race_head": command.race_head}
    return _send(state, command, playing=playing, trial=None, next_run=run, **place)


def without_frames(state: WindowState) -> WindowState:
    """For a project that has nothing to do with the frames on screen."""
    return _with(choose(state, hovered_unit=None), frame=None, race=None, report=Report(state.transport.report.done))


def _without_misfits(state: WindowState, old: Project) -> WindowState:
    if state.project.shape != old.shape:
        return without_frames(state)
    return state if state.project.race == old.race else _with(state, race=None)


def _plays_on_from(state: WindowState, step: UndoStep, old: Project) -> bool:
    """Whether training is going on from the step's run with the same settings, so that Undo need not interrupt it."""
    transport, frame, run = state.transport, state.frame, step.run
    if not (run and frame and frame.playing and transport.playing) or transport.awaits(Load | Edit | commands.Reset):
        return False
    goes_on = any(each.start is run.start and each.end.updates >= run.end.updates for each in frame.stretches)
    return goes_on and old.resolved == step.project.resolved


def receive(state: WindowState, report: Report) -> WindowState:
    """Show the worker's report, unless commands that it has not heard yet have made it impossible to draw."""
    old = state.transport
    answered, pending = old.pending[: report.done - old.report.done], old.pending[report.done - old.report.done :]
    is_dropped = any(isinstance(each, Load) for each in pending) or not _fits(report, state.project)
    is_current = not any(isinstance(each, Edit) for each in pending)
    is_refused = is_current and old.trial and report.frame is None and state.history is old.trial.after
    if is_dropped or is_refused:
        state = _with(state, pending=pending, report=replace(old.report, done=report.done))
        return state if is_dropped else refuse(_retracted(state), report.obstacle)
    has_ended = not pending and old.playing and old.report.playing and not report.playing
    state = _with(
        state,
        pending=pending,
        report=report,
        frame=_as_shown(state, report.frame),
        race=report.race,
        playing=old.playing if pending else report.playing,
        race_moment=report.race.moment if report.race and not pending else old.race_moment,
        race_head=report.race.head if report.race and not pending else old.race_head,
        trial=None if is_current else old.trial,
        ended_at=state.now if has_ended else old.ended_at,
    )
    frame, selected = report.frame, state.view.selected_weight or 0
    if frame and (_layout(frame) != _layout(old.frame or frame) or selected >= frame.problem.size):
        state = choose(state, selected_weight=None, hovered_unit=None)  # they would mean others
    return _with_news(_with_long_run(state), old.report, answered)


def _layout(frame: Frame) -> tuple[object, ...]:
    return frame.settings.hidden, frame.problem.size


def _fits(report: Report, project: Project) -> bool:
    shown = report.race.start if report.race else report.frame
    is_same_shape = shown is None or shown.data.sizes == project.shape
    return is_same_shape and (report.race is None or report.race.race == project.race)


def _retracted(state: WindowState) -> WindowState:
    """Take back the change of settings that training refused, and leave no trace of it in Undo or Redo."""
    trial = state.transport.trial
    assert trial
    state = load(replace(state, history=trial.before), trial.step)
    return _move(state, commands.Play()) if trial.plays else state


def _with_long_run(state: WindowState) -> WindowState:
    report, file = state.transport.report, state.file
    if file.has_long_run or state.visit or max(report.seconds, report.race_seconds) < LONG_RUN:
        return state
    step, stored = state.here(), file.stored
    is_stored = stored and progress_of(step.run, step.race_head) == progress_of(stored.run, stored.race_head)
    return state if is_stored or state.transport.pending else replace(state, file=file._replace(has_long_run=True))


def _goes_back(command: Command, frame: Frame) -> bool:
    if isinstance(command, commands.Seek):
        return command.moment < frame.head.updates
    return isinstance(command, Load) or (isinstance(command, commands.Step) and command.moments < 0)


def _with_news(state: WindowState, before: Report, answered: tuple[Command, ...]) -> WindowState:
    """Say what the report means for the commands that it answers."""
    report, frame = state.transport.report, state.frame
    if state.is_racing:
        return state
    if frame is None:
        wanted_training = any(isinstance(each, commands.Play | commands.Step | commands.StepEpoch) for each in answered)
        return refuse(state, report.obstacle) if wanted_training else state
    if report.miss and (not before.miss or any(_goes_back(each, frame) for each in answered)):
        return refuse(state, f"{report.miss} {_WHEN_MISSED}")
    has_just_ended = frame.verdict and before.frame and frame.verdict != before.frame.verdict
    if has_just_ended and state.notice and not state.notice.is_error:
        return replace(state, notice=None)  # how a run ended matters more than "Saved"
    return state

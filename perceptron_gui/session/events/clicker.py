"""Page Down and Page Up: through the updates of a slide or an example, and then on to the next.

A slide's updates are those from its own moment to the furthest that its run had reached, if it had a run.
"""

from perceptron_gui.session.commands import Load, Seek
from perceptron_gui.session.events import quiz, slides, stepping, transport
from perceptron_gui.session.events.viewing import inform
from perceptron_gui.session.racetrack import FINISH
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.state import WindowState

SINGLE_STEPS, UNFOLDED_STEPS = 8, 2  # after these, one click covers the rest of the run


def _span(slide: Saved) -> tuple[int, int]:
    if slide.project.race:
        return slide.race_moment, slide.race_head
    return (slide.run.shown.updates, slide.run.end.updates) if slide.run else (0, 0)


def _has_own_span(slide: Saved) -> bool:
    """One that was made before training is gone through as an example is."""
    return bool(slide.run or slide.race_head or slide.experiments)


def _first(state: WindowState) -> int:
    return _span(state.slide)[0] if state.slide else 0


def _here(state: WindowState) -> int:
    """Where the clicks so far lead, since they may come faster than the frames."""
    for command in reversed(state.transport.pending):
        if isinstance(command, Seek | Load):
            return command.moment if isinstance(command, Seek) else _first(state)
    if state.is_racing:
        return state.transport.race_moment
    return state.frame.state.updates if state.frame else _first(state)


def _stays_in_update(state: WindowState, way: int) -> bool:
    is_asking = state.unfolded is not None and state.quiz.is_asking
    return (stepping.has_phase(state, way) or is_asking) and not state.transport.playing


def is_spent(state: WindowState, way: int) -> bool:
    """Whether there is no update left to show in that direction."""
    if _stays_in_update(state, way):
        return False
    if way < 0:
        return _here(state) <= _first(state) and not state.transport.playing
    if state.slide and _has_own_span(state.slide):
        return (_here(state) >= _span(state.slide)[1] and not state.quiz.is_on) or _has_ended(state)
    return _has_ended(state)


def _has_ended(state: WindowState) -> bool:
    race, frame = state.transport.race, state.frame
    has_ended = bool(race and race.is_over) if state.is_racing else frame is None or bool(frame.verdict)
    return has_ended and state.is_settled


def click(state: WindowState, way: int) -> WindowState:
    """`way` is 1 or −1."""
    if state.slides and (state.slide is None or is_spent(state, way)):
        return turn(state, way)
    if is_spent(state, way):
        return state
    here, last_single = _here(state), _first(state) + (UNFOLDED_STEPS if state.is_unfolding else SINGLE_STEPS)
    is_single = here + way <= last_single and not state.transport.playing
    if _stays_in_update(state, way) or (state.is_unfolding and is_single):
        return stepping.step(state, way)
    if way < 0:
        return transport.seek(state, max(_first(state), min(here - 1, last_single)))
    if state.slide and here >= _span(state.slide)[1] > _first(state) and not state.quiz.is_asking:
        return turn(state, way)
    if here < last_single and not state.transport.playing:
        return quiz.step(state) if state.quiz.is_on else transport.seek(state, here + 1)
    if state.slide and _has_own_span(state.slide):
        end = _span(state.slide)[1]
        return transport.seek(state, end) if here < end else turn(state, way)
    return transport.seek(state, FINISH - 1) if state.transport.playing else transport.play(state)


def turn(state: WindowState, way: int) -> WindowState:
    """Straight to the next or the previous slide."""
    at = 0 if state.slide_at is None else state.slide_at + way
    if not 0 <= at < len(state.slides):
        return inform(state, f"This is the {'last' if way > 0 else 'first'} slide.")
    return slides.show(state, at)

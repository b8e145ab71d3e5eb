"""Which pictures are on the stage, and the presentation."""

from dataclasses import replace

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import InputError
from perceptron_gui.session.arrangement import MOST_CONTROLS, Arrangement, Pane
from perceptron_gui.session.events import transport
from perceptron_gui.session.events.viewing import choose, inform
from perceptron_gui.session.state import Framing, Quiz, WindowState


def show(state: WindowState, *panes: Pane) -> WindowState:
    """Give them the stage."""
    if any(pane not in state.panes for pane in panes):
        raise InputError("That view has nothing to show here." if len(state.data) else "That view needs some points.")
    stage = tuple(pane for pane in Pane if pane in panes)
    if state.slide and stage != state.stage and not state.view.presenting:
        state = inform(state, "Retake makes the slide open with these pictures.")
    return choose(state, race_stage=stage) if state.is_racing else choose(state, stage=stage)


def share(state: WindowState, pane: Pane) -> WindowState:
    """Have it on the stage as well. If that is full, it takes the place on the right."""
    return state if pane in state.stage else show(state, state.stage[0], pane)


def toggle_beside(state: WindowState, pane: Pane) -> WindowState:
    rest = [each for each in state.stage if each is not pane]
    return show(state, *rest or [Pane.DATA]) if pane in state.stage else share(state, pane)


def show_tab(state: WindowState, tab: str, has_own_place: bool = True) -> WindowState:
    """`has_own_place` is False while the window has no column for the tabs. They then share the stage."""
    state = choose(state, tab=tab)
    if has_own_place or Pane.WORKING in state.stage:
        return state
    return show(state, Pane.NEURON if tab == "Update" and Pane.NEURON in state.stage else state.stage[0], Pane.WORKING)


def toggle_control(state: WindowState, setting: str) -> WindowState:
    """Keep a setting in a presentation, or stop doing so. Past the limit, the earliest gives way."""
    others = tuple(each for each in state.view.controls if each != setting)
    return choose(state, controls=others if setting in state.view.controls else (*others, setting)[-MOST_CONTROLS:])


def arrange(state: WindowState, arrangement: Arrangement, rect: Rect | None, predicts: bool) -> WindowState:
    """Look at things as another project or slide does. Nothing of the last arrangement stays."""
    view = replace(state.view, **arrangement.choices, framing=Framing(rect), lines_of=None)
    return replace(state, view=view, rect=rect, shows_scores=False, quiz=Quiz(predicts))


def reset(state: WindowState) -> WindowState:
    """As the slide or the project was when it was opened. The margin band is the user's work, and stays."""
    first = state.slide or state.file.stored
    arrangement = replace(first.arrangement if first else Arrangement(), bands=state.view.bands)
    return transport.show_frame_again(arrange(state, arrangement, None, state.quiz.is_on))

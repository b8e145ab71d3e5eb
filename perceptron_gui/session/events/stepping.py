"""Step and Back. While a network's update is unfolded they go through its phases, and otherwise through the updates."""

from dataclasses import replace

from perceptron_gui.explain.phases import Kind
from perceptron_gui.session.arrangement import LAST_PHASE, Page, Pane
from perceptron_gui.session.events import quiz, staging, transport
from perceptron_gui.session.events.viewing import choose
from perceptron_gui.session.state import Quiz, WindowState


def step(state: WindowState, way: int) -> WindowState:
    """`way` is 1 or −1."""
    if not state.is_unfolding:
        return quiz.step(state) if way > 0 else transport.step(state, -1)
    if state.quiz.is_asking and way > 0:
        return quiz.reveal(state)
    if not state.is_settled:  # the update that the last press asked for is still on its way
        return state
    if has_phase(state, way):
        state = go_to(transport.pause(state) if state.transport.playing else state, state.phase + way)
        return replace(state, quiz=Quiz(True, is_asking=True)) if state.quiz.is_on and way > 0 else state
    if way > 0 and state.frame and state.frame.verdict:
        return state
    return choose(transport.step(state, way), phase=0 if way > 0 else LAST_PHASE)


def has_phase(state: WindowState, way: int) -> bool:
    """Whether the update on screen has another in that direction."""
    return state.unfolded is not None and 0 <= state.phase + way < len(state.unfolded.phases)


def go_to(state: WindowState, phase: int) -> WindowState:
    return replace(choose(state, phase=phase), quiz=Quiz(state.quiz.is_on))


def go_to_section(state: WindowState, section: str) -> WindowState:
    phases = state.unfolded.phases if state.unfolded else []
    return next((go_to(state, at) for at, each in enumerate(phases) if each.section == section), state)


def follow(state: WindowState, weight: int, *, to_chain: bool = False) -> WindowState:
    """`to_chain` goes on to that weight's chain rule, unless its new value or a question is on screen."""
    state = choose(state, selected_weight=weight)
    kinds = [each.kind for each in state.unfolded.phases] if state.unfolded else []
    if to_chain and kinds and not state.quiz.is_asking and state.phase < kinds.index(Kind.CHAIN):
        return go_to(state, kinds.index(Kind.CHAIN))
    if not to_chain and (unfolded := state.unfolded) and not state.quiz.is_asking:  # the same part, of its own layer
        wanted = unfolded.phases[state.phase].kind, unfolded.place.layer
        phase = next((at for at, each in enumerate(unfolded.phases) if each[:2] == wanted), state.phase)
        return choose(state, phase=phase)
    return state


def follow_next(state: WindowState, way: int) -> WindowState:
    """For the keyboard: the next weight in the order of the layers."""
    return follow(state, (state.followed_weight + way) % state.frame.problem.size) if state.frame else state


def toggle(state: WindowState) -> WindowState:
    if state.is_unfolding:
        return choose(state, page=Page.DIAGRAM)
    return choose(staging.show(state, Pane.NEURON), page=Page.BACKPROPAGATION, phase=0)

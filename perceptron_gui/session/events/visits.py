"""Looking at a slide or an experiment's run. The user's project waits meanwhile, and is what Save writes."""

from dataclasses import replace

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.experiments.design import Design
from perceptron_gui.core.settings import Settings
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import staging, transport
from perceptron_gui.session.events.viewing import choose, select
from perceptron_gui.session.project import Project, first_axes
from perceptron_gui.session.state import Framing, Visit, WindowState
from perceptron_gui.session.undo import History, UndoStep


def leaving(state: WindowState) -> Visit:
    """Call only when the worker has answered every edit, so that the user's own run is known."""
    return state.visit or state.left()


def enter(state: WindowState, design: Design, name: str, data: Dataset, settings: Settings) -> WindowState:
    visit = replace(leaving(state), design=design, name=name, settings=settings)
    own = visit.step.project
    project = Project(data, settings, first_axes(data), own_note=own.own_note)
    if (data.features, data.names) == (own.data.features, own.data.names):
        project = replace(project, axes=own.axes, pins=own.pins, source=own.source if data is own.data else None)
    state = replace(state, visit=visit, history=History(project))
    return show(choose(staging.share(state, Pane.DATA), framing=Framing()), UndoStep(project))


def go_back(state: WindowState) -> WindowState:
    visit = state.visit
    if visit is None:
        return state
    state = replace(state, visit=None, history=visit.history, opening=None)
    return show(staging.arrange(state, visit.arrangement, visit.rect, visit.predicts), visit.step)


def keep(state: WindowState) -> WindowState:
    """Make the run's data and settings the user's own, as one edit that Undo takes back."""
    visit = state.visit
    if visit is None or not can_keep(state):
        return state
    project = replace(state.project, slides=state.slides)
    history = replace(visit.history.after(replace(visit.step, is_exact=True)), project=project, redo=())
    return replace(state, visit=None, history=history, notice=None)


def can_keep(state: WindowState) -> bool:
    """A fold or a sample of the user's rows would turn the others into a test file, or drop them."""
    design = state.visit.design if state.visit else None
    return design is not None and design.data in (None, state.project.data)


def show(state: WindowState, step: UndoStep) -> WindowState:
    return select(transport.without_frames(transport.load(state, step)), None)


def inputs_for_experiment(state: WindowState) -> tuple[Dataset, Settings]:
    """The data and settings on screen or, in a visit to a run, the user's own with any that were changed since."""
    shown, visit = state.project.settings, state.visit
    if visit is None or visit.design is None:
        return state.project.data, shown
    own, changed = visit.step.project, shown.differences(visit.settings)
    return own.data, replace(own.settings, **{name: getattr(shown, name) for name in changed})

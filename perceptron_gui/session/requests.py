"""Which slow work a state needs. Whatever is no longer needed is cancelled, and its answer is forgotten."""

from collections.abc import Iterator
from dataclasses import replace

from perceptron_gui.core.diagnosis.findings import is_quick
from perceptron_gui.core.models.family import View
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import count
from perceptron_gui.explain.baseline import shortfall
from perceptron_gui.session.arrangement import Page, Pane
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Request, Task

_FEW_ROWS = 500  # with more, many fits would lag far behind a drag


def wanted(state: WindowState) -> dict[Task, Request]:
    """A request that asks what the state has already asked is that same request."""
    found = {}
    for request in _requests(state):
        known = state.requests.get(request.task)
        found[request.task] = known if known and known.asks_the_same_as(request) else request
    return found


def _requests(state: WindowState) -> Iterator[Request]:
    if state.frame:
        yield from _about_the_run(state, state.frame)
    if state.queued:
        inputs = state.queued[0].change, state.data
        yield Request(Task.EDIT, inputs, inputs)
    if design := state.running:
        label = f"Training {count(design.runs * len(design.groups), 'run')}"
        yield Request(Task.EXPERIMENT, (design,), (design,), label)
    if state.opening:
        results, group, run = state.opening
        yield Request(Task.VISIT, (results.design, group, run), (results.design, group, run))
    if state.experiment and state.view.lines_of is not None:
        drawn = state.experiment, state.view.lines_of
        yield Request(Task.LINES, drawn, drawn, "Drawing the lines")
    if not state.is_racing:
        yield from _about_other_fits(state)
    if state.view.checks_homework and state.homework.text.strip() and len(state.project.data):
        data, key = state.project.data, (state.project.data, state.project.settings, state.homework)
        yield Request(Task.HOMEWORK, key, (data, homework_settings(state), state.homework.text))


def _about_other_fits(state: WindowState) -> Iterator[Request]:
    data, settings, generator = state.project.data, state.settings, state.project.generator
    rows = len(data) - data.test_rows
    if not 0 < rows <= _FEW_ROWS:
        return
    if generator and data.classes is None:
        settings = replace(settings, test_size=0.0)
        yield Request(Task.FRESH_FITS, (generator, rows, repr(settings)), (generator, rows, settings))
    is_exact = settings.method == "newton" and settings.uses("degree") and len(data.features) <= 2
    if "degree" in state.view.controls and is_exact and (data.test_rows or settings.test_size):
        shared = replace(state.project.settings, degree=1, init=None)  # type: ignore[arg-type]
        yield Request(Task.DEGREES, (data, repr(shared)), (data, shared))


def homework_settings(state: WindowState) -> Settings:
    return replace(state.project.settings, **state.homework.overrides).resolved(state.project.data)


def _about_the_run(state: WindowState, frame: Frame) -> Iterator[Request]:
    problem, view, moment = frame.problem, state.view, (frame.problem, frame.state)
    known = state.requests.get(Task.DIAGNOSIS)
    is_asked = bool(known and known.key[0] is problem.train)
    if not is_quick(problem):
        if view.diagnosed is problem.train:
            yield Request(Task.DIAGNOSIS, (problem.train,), (problem,), "Diagnosing")
    elif is_asked or not view.dragging:  # a drag changes the rows too often
        yield Request(Task.DIAGNOSIS, (problem.train,), (problem,))
    if state.is_racing:
        return
    if frame.verdict and is_asked and (diagnosis := state.result(Task.DIAGNOSIS)):
        yield Request(Task.ADVICE, moment, (frame, diagnosis))
    if below_baseline(frame):
        yield Request(Task.REMEDIES, moment, moment)
    is_sampled = frame.model and len(frame.data.names) == 2 and len(frame.sample) < len(frame.data)
    shows_results = view.shows_working and view.tab == "Results"
    if is_sampled and (shows_results or state.threshold is not None) and not (frame.playing or frame.estimated):
        yield Request(Task.RANKINGS, moment, (frame,))
    shows_gradients = view.page is Page.GRADIENTS and Pane.NEURON in state.stage and View.NETWORK in frame.problem.views
    if shows_gradients and not (frame.playing or view.dragging):
        key = frame.stretches[-1].problem, frame.head, view.compares_activations
        yield Request(Task.GRADIENTS, key, (frame.stretches, view.compares_activations))
    if state.quiz.is_asking and state.is_settled and not (frame.withheld or state.is_unfolding):
        yield Request(Task.QUESTION, moment, (frame,))


def below_baseline(frame: Frame) -> str:
    """A sentence, if the run has ended and is worse than the baseline."""
    if not (frame.verdict and frame.train) or frame.estimated or frame.state.outcome == "diverged":
        return ""
    return shortfall(frame.problem, frame.train.score, frame.test.score if frame.test else None)


def awaits_diagnosis(state: WindowState) -> bool:
    """Whether the diagnosis is a slow one, which waits for the user to ask."""
    return state.frame is not None and Task.DIAGNOSIS not in state.requests and not is_quick(state.frame.problem)

"""Carrying out the state's requests. This uses no Qt, and runs on a job's thread."""

import time
from collections.abc import Callable
from typing import Any

from perceptron_gui.core.diagnosis.findings import Diagnosis, diagnose
from perceptron_gui.core.experiments.design import Design, Generator, over_degrees
from perceptron_gui.core.experiments.results import Results
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Progress
from perceptron_gui.core.timeline.gradients import gradient_sizes
from perceptron_gui.core.timeline.run import since_edit
from perceptron_gui.experiments.bias_variance import of_fresh_samples
from perceptron_gui.experiments.running import Runner, models
from perceptron_gui.experiments.trials import trial
from perceptron_gui.explain.advice import Advice, advise
from perceptron_gui.explain.baseline import remedies
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import next_question
from perceptron_gui.session.tasks import Request, Task
from perceptron_gui.views import roc

_BETWEEN_LOOKS = 0.12  # seconds; more for a large table, which is slow to summarise
_KEPT_FITS = 16
_fits: dict[str, object] = {}


def perform(request: Request, share: Callable[[Results], object], progress: Progress) -> Any:
    """`share` is given an experiment's results so far, now and then."""
    if request.task is Task.EXPERIMENT:
        return _experiment(request.arguments[0], share, progress)
    return _WORK[request.task](*request.arguments, progress)


def _experiment(design: Design, share: Callable[[Results], object], progress: Progress) -> Results:
    runner, shared = Runner(design), time.monotonic()

    def report(done: float) -> None:
        nonlocal shared
        progress(done)
        if time.monotonic() - shared > _BETWEEN_LOOKS + design.runs * len(design.groups) / 1e6:
            share(runner.results)
            shared = time.monotonic()

    return runner.run(report)


def _advice(frame: Frame, found: Diagnosis, progress: Progress) -> Advice:
    return advise(frame.problem, frame.state, found, progress, samples=since_edit(frame.stretches, frame.curve))


def _fresh_fits(generator: Generator, rows: int, settings: Settings, progress: Progress) -> object:
    """A lecture goes back and forth between a few, which take a second or two each."""
    key = repr((generator, rows, settings))
    found = _fits.get(key) or of_fresh_samples(generator, rows, settings, progress)
    if len(_fits) >= _KEPT_FITS:
        _fits.clear()
    _fits[key] = found
    return found


def _check_work(*arguments: Any) -> object:
    from perceptron_gui.homework.checking import check_work

    return check_work(*arguments)


_WORK: dict[Task, Callable[..., Any]] = {
    Task.DIAGNOSIS: diagnose,
    Task.ADVICE: _advice,
    Task.REMEDIES: remedies,
    Task.RANKINGS: roc.exact,
    Task.QUESTION: next_question,
    Task.GRADIENTS: gradient_sizes,
    Task.EDIT: lambda change, data, _: change(data),
    Task.VISIT: lambda design, group, run, _: trial(design, group, run),
    Task.LINES: models,
    Task.FRESH_FITS: _fresh_fits,
    Task.DEGREES: lambda data, settings, progress: Runner(over_degrees(data, settings)).run(progress),
    Task.HOMEWORK: _check_work,
}

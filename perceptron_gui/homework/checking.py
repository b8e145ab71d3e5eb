"""Compare the student's weights with our run, and look for the cause if they differ."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import Settings, requested
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.timeline.history import steps
from perceptron_gui.core.timeline.run import Stretch
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import UNLIMITED, first_state
from perceptron_gui.explain.explanation import Explanation
from perceptron_gui.explain.update import explain
from perceptron_gui.homework import search
from perceptron_gui.homework.following import SECONDS, Clock, Reach, Table
from perceptron_gui.homework.loops import Loops, OurLoop, obstacle
from perceptron_gui.homework.pasted import read_weights
from perceptron_gui.homework.readings import Each, Reading, readings_of
from perceptron_gui.homework.report import Comparison, Report
from perceptron_gui.session.saved import BY_HAND


def homework_settings(given: Mapping[str, Any], data: Dataset) -> Settings:
    return requested(BY_HAND | {name: value for name, value in given.items() if value is not None}, data)


def check_work(
    data: Dataset, settings: Settings, text: str, progress: Progress = silent, seconds: float = SECONDS
) -> Report:
    """`settings` must be resolved. Raises InputError if the text does not hold this model's weights."""
    problem = Problem(data, settings)
    written = read_weights(text, problem.size)
    readings = readings_of(written, problem)
    table, everyone = Table(problem, readings, Clock(progress, seconds)), np.arange(len(readings))
    # Their loop knows nothing of our tolerance, and may run on past our limit.
    endless = replace(settings, tol=0.0 if settings.uses("tol") else None, epochs=UNLIMITED, max_updates=None)
    endless = replace(endless, finish=False)
    ours = Problem(data, endless, problem.split, problem.pipeline)
    unreplayable = obstacle(problem)
    loop = OurLoop(ours, len(readings)) if unreplayable else Loops(ours, [()], 0 * everyone, np.ones(len(readings)))
    reach = table.follow(loop, everyone, until_one=True)
    if reach.whole.any():
        at = int(reach.whole.argmax())
        return Report(len(written.values), _comparison(ours, readings[at], reach, at, progress))
    if table.clock.ran_out:
        raise InputError(
            f"This run is too long to check in {seconds:g} seconds. "
            "Give the weights after the first few updates, or set the epoch limit to your own."
        )

    found = [] if unreplayable else search.explanations(table)
    explained = [each.reading for each in found[:1]]

    def likelihood(at: int) -> tuple[int, bool, bool, float]:
        reading = readings[at]
        with np.errstate(all="ignore"):
            apart = np.abs(reach.weights[at] - reading.values[reach.rows[at]])[np.isfinite(reading.slack[0])].max()
        distance = float(apart) if np.isfinite(reach.misfit[at] + apart) else np.inf
        return reach.rows[at] + reading.skipped, at in explained, reading.each is not Each.ANY, -distance

    at = max(range(len(readings)), key=likelihood)
    return Report(
        len(written.values),
        _comparison(ours, readings[at], reach, at, progress),
        tuple(each.causes for each in found),
        unreplayable,
        table.clock.ran_out,
    )


def _comparison(problem: Problem, reading: Reading, reach: Reach, at: int, progress: Progress) -> Comparison:
    """Of the first row that differs, or else of the last."""
    agrees, update = bool(reach.whole[at]), int(reach.updates[at])
    row = int(reach.rows[at]) - agrees
    has_ended = (
        not agrees and np.isinf(reach.misfit[at]) and np.isfinite([reading.values[row], reach.weights[at]]).all()
    )
    updated = bool(reach.updated[at] and not has_ended)
    ours, left_out = reach.weights[at], np.isinf(reading.slack[row])
    theirs = np.where(left_out, ours, reading.values[row])  # a bias that was left out is drawn as ours
    return Comparison(
        agrees=agrees,
        row=reading.skipped + row + 1,
        reading=reading,
        theirs=theirs,
        ours=ours,
        update=update,
        epoch=int(reach.epochs[at]),
        updated=updated,
        has_ended=bool(has_ended),
        working=_working(problem, update, progress) if updated and not agrees else None,
        units=problem.settings.units,
        their_model=_model(problem, theirs, reading),
        our_model=_model(problem, ours, reading),
        names=["b", *(f"α{at}" for at in range(1, problem.size))] if problem.kernel else problem.weight_names("b"),
    )


def _working(problem: Problem, update: int, progress: Progress) -> Explanation | None:
    if problem.network:
        return None
    start = first_state(problem)
    run = [Stretch(problem, start, start._replace(updates=update))]
    return next(map(explain, steps(run, update, update, progress=progress)), None)


def _model(problem: Problem, weights: Floats, reading: Reading) -> Model | None:
    if not problem.family.has_own_weights or not np.abs(weights).max() < 1e100:
        return None
    return problem.model(weights if reading.scaled else problem.from_data_units(weights[None])[0])

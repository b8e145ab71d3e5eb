"""Compare the student's weights with our run, and look for the cause if they differ."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import Settings, requested
from perceptron_gui.core.support import Floats, Progress, silent
from perceptron_gui.core.timeline.history import steps
from perceptron_gui.core.timeline.run import Stretch
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import MOST_ROWS, Recording
from perceptron_gui.core.training.trainer import UNLIMITED, first_state
from perceptron_gui.explain.explanation import Explanation
from perceptron_gui.explain.update import explain
from perceptron_gui.homework import search
from perceptron_gui.homework.following import SECONDS, Clock, Reach, Table
from perceptron_gui.homework.habits import ALIAS, OTHER_LOSS, Cause, Verdict
from perceptron_gui.homework.loops import Loops, OurLoop, obstacle
from perceptron_gui.homework.readings import AT_THE_END, Each, Reading, layouts, readings_of
from perceptron_gui.homework.report import Comparison, Report
from perceptron_gui.homework.written import Written, read_tables
from perceptron_gui.session.saved import BY_HAND


def homework_settings(given: Mapping[str, Any], data: Dataset) -> Settings:
    return requested(BY_HAND | {name: value for name, value in given.items() if value is not None}, data)


def check_work(
    data: Dataset, settings: Settings, mine: str | Written, progress: Progress = silent, seconds: float = SECONDS
) -> Report:
    """`settings` must be resolved. Raises InputError if the text holds neither this model's weights nor losses."""
    problem, clock = Problem(data, settings), Clock(progress, seconds)
    tables = read_tables(mine, problem.size, int(problem.is_bias.sum())) if isinstance(mine, str) else [mine]
    report = _judged(problem, tables, clock, progress)
    if report.verdict is Verdict.DIFFERS and not (report.explanations or report.obstacle):
        for cause in _other_settings(problem, tables[0]):
            other = _judged(_with(problem, cause.settings), tables, clock, progress, seeks_faults=cause.is_convention)
            if other.agrees or other.explanations:
                found = tuple((cause, *causes) for causes in other.explanations or [()])
                report = replace(report, explanations=found, is_unclear=other.is_unclear, may_be_shuffled=False)
                break
    report = replace(report, recording=_recording(problem, report))
    return replace(report, explanations=tuple(_tried(causes, problem, tables, clock) for causes in report.explanations))


def _recording(problem: Problem, report: Report) -> Recording | None:
    """Their weights on a clock that our run can share."""
    reading = report.reading
    rows = np.flatnonzero((reading.due != AT_THE_END) | reading.is_one_row)[:MOST_ROWS]
    weights, slack, moments = reading.values[rows, :-1], reading.slack[rows, :-1], reading.due[rows]
    if reading.written.has_losses or not problem.family.has_own_weights:
        return None
    weights = np.where(np.isinf(slack), 0, weights)
    if reading.scaled:
        weights, slack = problem.to_data_units(weights), np.abs(problem.to_data_units(slack)) + slack
    if reading.each is Each.VISIT:  # only those that changed the weights are updates
        is_new = np.diff(weights, axis=0, prepend=problem.to_data_units(problem.first_parameters()[None])).any(axis=1)
        weights, slack, moments = weights[is_new], slack[is_new], np.arange(1, is_new.sum() + 1)
    moments = np.where(moments == AT_THE_END, max(1, report.comparison.update), moments)
    slack = np.nan_to_num(slack, nan=np.inf, posinf=np.inf)
    return Recording(weights, slack, moments, reading.each is Each.EPOCH) if len(moments) else None


def _with(problem: Problem, changes: Mapping[str, Any]) -> Problem:
    return Problem(problem.data, replace(problem.settings, **changes).resolved(problem.data))


def _beside_ours(problem: Problem, tables: list[Written], clock: Clock) -> tuple[Table, Problem, Reach]:
    """Their rows in every reading, our problem without its limits, and how far that keeps to each reading."""
    readings = [reading for written in tables for reading in readings_of(written, problem)]
    table, settings = Table(problem, readings, clock), problem.settings
    # Their loop knows nothing of our tolerance, and may run on past our limit.
    endless = replace(settings, tol=0.0 if settings.uses("tol") else None, epochs=UNLIMITED, max_updates=None)
    ours = Problem(problem.data, replace(endless, finish=False), problem.split, problem.pipeline)
    loop = OurLoop(ours) if obstacle(problem) else Loops(ours, [()])
    return table, ours, table.follow(loop, np.zeros(len(readings), np.int64), np.arange(len(readings)))


def _judged(
    problem: Problem, tables: list[Written], clock: Clock, progress: Progress, seeks_faults: bool = True
) -> Report:
    """By rows of weights if there are any, or else by the losses with any last weights, or else by those alone."""
    rows = [each for each in tables if each.weight_rows > 1 or not (each.has_losses or each.says_end)]
    losses, last = [each for each in tables if each.has_losses], [each for each in tables if not each.has_losses]
    last, reports = [each for each in last if each not in rows], list[Report]()
    for some, others in ((rows, losses), (losses, []), (last, [])):
        if some and not any(each.is_named for each in rows if some is not rows):
            reports.append(report := _judged_by(problem, some, others, clock, progress, seeks_faults))
            if report.agrees and some is last and any(re.search("loss|cost", each.source) for each in losses):
                return replace(reports[-2], explanations=((OTHER_LOSS,),))
            if report.agrees or report.explanations or report.is_unclear:
                return report
    return reports[0]


def _judged_by(
    problem: Problem, tables: list[Written], losses: list[Written], clock: Clock, progress: Progress, seeks_faults: bool
) -> Report:
    table, ours, reach = _beside_ours(problem, tables, clock)
    readings, everyone = table.readings, list(range(len(table.readings)))
    plain = [at for at in everyone if not readings[at].causes]
    for at in (at for at in plain if reach.whole[at]):
        return Report(_comparison(ours, readings[at], reach, at, progress), readings[at])
    found, may_be_shuffled = [], False
    if unreplayable := obstacle(problem):
        found = [search.Explanation(readings[at].causes, at) for at in everyone if reach.whole[at]][:1]
    elif not (found := search.explanations(table, everyone, of_faults=False)) and seeks_faults:
        found = search.explanations(table, everyone, of_faults=True)
        if losses and len({each.faults for each in found}) > 1:  # their losses may tell the causes apart
            found = search.also_giving(_beside_ours(problem, losses, clock)[0], found) or found
        may_be_shuffled = bool(found or problem.is_perceptron) and search.could_be_shuffled(table, everyone)
    best = readings[found[0].reading] if found else None
    explained = best and (best.written, best.layout, best.each)

    def likelihood(at: int) -> tuple[bool, int, float]:
        reading, row = readings[at], reach.rows[at]
        with np.errstate(all="ignore"):
            apart = np.abs(reach.values[at] - reading.values[row])[np.isfinite(reading.slack[row])].max()
        distance = float(apart) if np.isfinite(reach.misfit[at] + apart) else np.inf
        return (reading.written, reading.layout, reading.each) == explained, row + reading.skipped, -distance

    at = max(plain, key=likelihood)
    return Report(
        _comparison(ours, readings[at], reach, at, progress),
        readings[found[0].reading if found and ALIAS not in found[0].causes else at],
        () if may_be_shuffled else tuple(each.causes for each in found),
        "" if found else unreplayable,
        clock.ran_out,
        is_unclear=len({each.faults for each in found}) > 1,
        may_be_shuffled=may_be_shuffled,
    )


def _other_settings(problem: Problem, written: Written) -> Iterator[Cause]:
    """What their run may have that they did not tell us."""
    settings = problem.settings
    if written.says_start and not isinstance(settings.init, tuple) and problem.family.has_own_weights:
        for values, _, _, causes in layouts(written, problem):
            if not causes and np.nan_to_num(values[0]).any():
                start = {"init": tuple(np.nan_to_num(values[0, :-1]).tolist())}
                text = "Your run starts from the weights that it prints first."
                yield Cause("start", text, Verdict.CONVENTION, start)
    if settings.method in ("sgd", "bgd"):
        method, words = ("bgd", "once an epoch") if settings.method == "sgd" else ("sgd", "after each row")
        yield Cause("method", f"Your code updates {words}, and ours does not.", Verdict.DIFFERS, {"method": method})


def _tried(causes: tuple[Cause, ...], problem: Problem, tables: list[Written], clock: Clock) -> tuple[Cause, ...]:
    """Settings are offered only if our run really gives their rows with them."""
    changes = {name: value for cause in causes for name, value in cause.settings.items()}
    if changes and all(cause.settings for cause in causes):
        table, _, reach = _beside_ours(_with(problem, changes), tables, clock)
        if any(is_whole and not each.causes for is_whole, each in zip(reach.whole, table.readings, strict=True)):
            return causes
    return tuple(replace(cause, settings={}) for cause in causes)


def _comparison(problem: Problem, reading: Reading, reach: Reach, at: int, progress: Progress) -> Comparison:
    """Of the first row that differs, or else of the last."""
    agrees, update = bool(reach.whole[at]), int(reach.updates[at])
    row = int(reach.rows[at]) - agrees
    ours, left_out = reach.values[at], np.isinf(reading.slack[row])
    theirs = np.where(left_out, ours, reading.values[row])  # what was left out is drawn as ours
    has_ended = not agrees and np.isinf(reach.misfit[at]) and np.isfinite([theirs, ours]).all()
    updated = bool(reach.updated[at] and not has_ended)
    names = ["b", *(f"α{at}" for at in range(1, problem.size))] if problem.kernel else problem.weight_names("b")
    return Comparison(
        agrees=agrees,
        row=min(reading.skipped + row + 1, len(reading.written.values)),
        reading=reading,
        theirs=theirs,
        ours=ours,
        slack=reading.slack[row],
        update=update,
        epoch=int(reach.epochs[at]),
        updated=updated,
        has_ended=bool(has_ended),
        working=_working(problem, update, progress) if updated and not agrees else None,
        units=problem.settings.units,
        their_model=None if left_out[:-1].all() else _model(problem, theirs[:-1], reading),
        our_model=_model(problem, ours[:-1], reading),
        names=[*names, "loss"],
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

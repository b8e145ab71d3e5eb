"""The ways in which a table of weights may be laid out. None of them is a difference, so each is tried."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from perceptron_gui.core.support.arrays import Bools, Floats, Ints
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.homework.pasted import Written

_COUNTER = re.compile(r"(epoch|step|iter|iteration|update|visit|pass|round|index)s?|[tikn]|it")
_NOT_A_WEIGHT = re.compile(r"(loss|cost|error|mistake|misclassified|accuracy|acc|mse|lr|eta|rate|point|row)(s|es)?")
_BIAS = re.compile(r"b|bias|intercept|b_")


class Each(IntEnum):
    """What a row of the table stands for."""

    UPDATE = 0
    VISIT = 1  # of a row or a batch, with or without an update
    EPOCH = 2
    CHANGE = 3  # an update that moved the weights
    END = 4  # the only row, at the end of the run
    ANY = 5  # the only row, wherever they stopped


@dataclass(frozen=True, eq=False)
class Reading:
    values: Floats  # (rows, weights), in our order and without a starting row
    slack: Floats  # the same shape; infinite for a bias that was left out
    each: Each
    due: Ints  # for each row, how many of `each` have passed
    skipped: int  # 1 if the table's first row is the start
    bias: str  # "first", "last" or "left out"
    scaled: bool  # the weights are those of the standardised features

    @property
    def digits(self) -> Floats:
        """How many digits each number holds, beside the largest in its row. More make a chance match less likely."""
        largest = np.nan_to_num(np.abs(self.values), posinf=0).max(axis=1, keepdims=True)
        return np.asarray(np.log10(np.maximum(1, largest / (2 * self.slack))))


def misfit(ours: Floats, theirs: Floats, slack: Floats) -> Floats:
    """For each row, the largest difference in units of its slack. Up to 1 is a match."""
    with np.errstate(all="ignore"):
        apart = np.abs(ours - theirs) / slack
    both_overflowed = ~np.isfinite(ours) & ~np.isfinite(theirs)
    return np.asarray(np.where(both_overflowed | np.isinf(slack), 0, np.where(apart >= 0, apart, np.inf)).max(axis=-1))


def readings_of(written: Written, problem: Problem) -> list[Reading]:
    """The likeliest come first."""
    found = []
    first = problem.first_parameters()
    starts = {False: problem.to_data_units(first[None])[0]}
    if problem.weights_are_scaled:
        starts[True] = first
    for columns, counter, bias in _column_choices(written, problem):
        values = np.where(columns < 0, 0.0, written.values[:, columns])
        slack = np.where(columns < 0, np.inf, written.slack[:, columns])
        for scaled, start in starts.items():
            has_start = len(values) > 1 and misfit(start, values[0], slack[0]) <= 1
            for skipped in (1, 0) if has_start else (0,):
                for each, due in _timings(problem, len(values), skipped, counter):
                    found.append(Reading(values[skipped:], slack[skipped:], each, due, skipped, bias, scaled))
    if not found:
        what = "the bias and an α for each point" if problem.kernel else "with the bias"
        raise InputError(
            f"Each row of your weights has {count(written.values.shape[1], 'number')}, "
            f"but this model has {problem.size} ({what}). Check the features and the model."
        )
    return found


def _timings(problem: Problem, rows: int, skipped: int, counter: Floats | None) -> Iterator[tuple[Each, Ints]]:
    kinds = [Each.UPDATE]
    kinds += [Each.VISIT] if problem.is_perceptron else []
    kinds += [Each.EPOCH] if problem.batch < len(problem.train) else []
    kinds += [Each.CHANGE] if problem.is_perceptron or problem.loss.has_corner else []
    one_by_one = np.arange(1, rows - skipped + 1)
    if rows - skipped == 1:
        yield Each.END, one_by_one
    yield from ((each, one_by_one) for each in kinds)
    if counter is not None and (np.diff(counter) > 0).all() and (np.diff(counter) > 1).any():  # as in every 100th epoch
        for due in (counter[skipped:], counter[skipped:] + 1):
            yield from ((each, due.astype(np.int64)) for each in kinds if due[0] > 0)
    if rows - skipped == 1:
        yield Each.ANY, one_by_one


def _column_choices(written: Written, problem: Problem) -> Iterator[tuple[Ints, Floats | None, str]]:
    """For each of our weights, the column that holds it, or -1; any counter; and where the bias is."""
    values, names = written.values, written.names
    features = {name.lower() for name in problem.data.features}
    counts = ((values == np.round(values)) & (values >= 0) & (values < 1e15)).all(axis=0)
    # A word names only the first number after it: "epoch 3: [0.5 1.2]".
    labels = [name if name not in features and name not in names[:at] else "" for at, name in enumerate(names)]
    counters = [at for at, name in enumerate(labels) if _COUNTER.fullmatch(name) and counts[at]]
    rest = [at for at, name in enumerate(labels) if at not in counters and not _NOT_A_WEIGHT.fullmatch(name)]
    is_bias, size = problem.is_bias, problem.size
    while len(rest) > size and counts[rest[0]]:
        counters.append(rest.pop(0))
    counter = values[:, counters[0]] if counters else None
    if len(rest) == size:
        named = [at for at in rest if _BIAS.fullmatch(labels[at]) and names.count(names[at]) == 1]
        if len(named) == is_bias.sum() == 1:
            order = [*named, *(at for at in rest if at not in named)]
            yield np.array(order), counter, "first" if named[0] == rest[0] else "last"
            return
        yield np.array(rest), counter, "first"
        units = np.split(np.array(rest), np.flatnonzero(is_bias)[1:])
        yield np.concatenate([np.roll(unit, 1) for unit in units]), counter, "last"
        first = values[:, rest[0]]
        if not counters and len(first) > 1 and first[0] in (0, 1) and (np.diff(first) == 1).all():
            rest = rest[1:]
    if len(rest) == size - is_bias.sum():
        yield _without_bias(rest, is_bias), counter, "left out"


def _without_bias(weights: list[int], is_bias: Bools) -> Ints:
    columns = np.full(len(is_bias), -1)
    columns[~is_bias] = weights
    return columns

"""The ways in which a table may be laid out, and timed. None of them is a difference, so each is tried."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.homework.habits import ALIAS, THRESHOLD, Cause
from perceptron_gui.homework.written import Written

AT_THE_END = 0  # when a row is due that may be the last of the run


class Each(IntEnum):
    """What a row of the table stands for."""

    UPDATE = 0
    VISIT = 1  # of a row or a batch, with or without an update
    EPOCH = 2
    CHANGE = 3  # an update that moved the weights


@dataclass(frozen=True, eq=False)
class Reading:
    written: Written
    values: Floats  # (rows, weights and then the loss), in our order and without a starting row
    slack: Floats  # the same shape; infinite for what was left out
    each: Each
    due: Ints  # for each row, how many of `each` have passed, or AT_THE_END
    skipped: int  # 1 if the table's first row is the start
    layout: str  # in words
    scaled: bool  # the weights are those of the standardised features
    causes: tuple[Cause, ...] = ()  # that this reading itself assumes

    @cached_property
    def digits(self) -> Floats:
        """How many digits each number holds, beside the largest in its row. More make a chance match less likely."""
        largest = np.nan_to_num(np.abs(self.values), posinf=0).max(axis=1, keepdims=True)
        return np.asarray(np.log10(np.maximum(1, largest / (2 * self.slack))))

    @property
    def is_one_row(self) -> bool:
        return len(self.due) == 1


def misfit(ours: Floats, theirs: Floats, slack: Floats) -> Floats:
    """For each row, the largest difference in units of its slack. Up to 1 is a match."""
    with np.errstate(all="ignore"):
        apart = np.abs(ours - theirs) / slack
    both_overflowed = ~(np.abs(ours) < 1e150) & ~(np.abs(theirs) < 1e150)
    return np.asarray(np.where(both_overflowed | np.isinf(slack), 0, np.where(apart >= 0, apart, np.inf)).max(axis=-1))


def readings_of(written: Written, problem: Problem) -> Iterator[Reading]:
    """The likeliest come first."""
    first = problem.first_parameters()
    starts = {False: problem.to_data_units(first[None])[0]} | ({True: first} if problem.weights_are_scaled else {})
    has_weights = np.asarray(np.isfinite(written.slack[:, :-1]).any(axis=1))
    for values, slack, layout, causes in layouts(written, problem):
        for scaled, start in list(starts.items())[: None if has_weights.any() else 1]:
            has_start = len(values) > 1 and misfit(start, values[0, :-1], slack[0, :-1]) <= 1
            skips = (1,) if written.says_start else (1, 0) if has_weights[0] else (0, 1)
            for skipped in skips if has_start else (0,):
                for each, due in _timings(problem, written, skipped):
                    rows = np.minimum(np.arange(skipped, skipped + len(due)), len(values) - 1)
                    yield Reading(written, values[rows], slack[rows], each, due, skipped, layout, scaled, causes)
            if len(values) > 2 and (values[1:, :-1] == values[-1, :-1]).all() and values[-1, :-1].any():
                due = np.array([AT_THE_END])
                alone = replace(written, says_end=True)
                yield Reading(alone, values[-1:], slack[-1:], Each.EPOCH, due, 0, layout, scaled, (*causes, ALIAS))


def _timings(problem: Problem, written: Written, skipped: int) -> Iterator[tuple[Each, Ints]]:
    kinds = [Each.UPDATE]
    counter = written.counter[skipped : len(written.counter) - written.says_end]
    are_epochs = written.counts_epochs and len(counter) > 1 and (np.diff(counter) > 0).all()
    kinds += [Each.VISIT] if problem.is_perceptron and not are_epochs else []
    kinds += [Each.EPOCH] if problem.batch < len(problem.train) or problem.is_perceptron else []
    kinds += [Each.CHANGE] if problem.is_perceptron or problem.loss.has_corner else []
    dues = [np.arange(1, len(counter) + 1)]
    if len(counter) and (np.diff(counter) > 0).all() and counter[-1] > len(counter):  # as in every 100th epoch
        dues += [due.astype(np.int64) for due in (counter, counter + 1) if due[0] > 0 and due[-1] < 1e15]
    if len(counter) == 1 and not (written.says_end or (written.has_losses and skipped)):
        yield Each.UPDATE, np.array([AT_THE_END])
    for due in dues:
        for each in kinds if len(due) else kinds[:1]:
            # A table whose epochs stop one short of the limit, or that says a perceptron has converged, is complete.
            is_short = are_epochs and not skipped and len(due) == problem.settings.epochs - 1
            is_complete = is_short or (written.says_converged and problem.is_perceptron)
            has_end = written.says_end or (is_complete and not written.has_losses)
            yield each, np.append(due, [AT_THE_END] * bool(has_end)).astype(np.int64)


def layouts(written: Written, problem: Problem) -> Iterator[tuple[Floats, Floats, str, tuple[Cause, ...]]]:
    """The values and their slack with the columns in our order, the layout in words, and what it assumes."""
    places, seen = problem.layers(np.arange(problem.size, dtype=np.float64)), set()
    for turned in (False, True):

        def flat(matrices: list[Floats], turned: bool = turned) -> list[Floats]:
            return [(each.T if turned else each).ravel() for each in matrices]

        weights, biases = flat([W[:, 1:] for W in places]), [W[:, 0] for W in places]
        orders = {
            "first": flat(places),
            "last": flat([np.roll(W, -1, axis=1) for W in places]),
            "after each layer's weights": [each for pair in zip(weights, biases, strict=True) for each in pair],
            "after all the weights": [*weights, *biases],
        }
        for where, order in orders.items():
            apart, together = (np.append(np.concatenate(each).argsort(), -1) for each in ([*weights, *biases], order))
            columns = np.where(written.is_apart[:, None], apart, together)
            values, slack = (np.take_along_axis(each, columns, axis=1) for each in (written.values, written.slack))
            if (key := values.tobytes()) in seen:
                continue
            seen.add(key)
            is_given = np.isfinite(slack[:, :-1][:, problem.is_bias]).any()
            bias = "left out" if not is_given else "named" if written.is_apart.all() else where
            layout = f"with the bias {bias}{', and a column for each unit' * turned}"
            yield values, slack, layout, ()
            if is_given and np.nan_to_num(values[:, :-1][:, problem.is_bias]).any():
                yield values * np.append(np.where(problem.is_bias, -1, 1), 1), slack, layout, (THRESHOLD,)

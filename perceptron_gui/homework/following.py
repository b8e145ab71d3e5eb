"""Run loops beside the student's table, and see how far each one keeps to it."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.support.arrays import Bools, Floats, Ints
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.homework.loops import Stepper
from perceptron_gui.homework.readings import Each, Reading, misfit

SECONDS = 20.0


class Clock:
    """Bounds one check in time, and lets it be cancelled."""

    def __init__(self, progress: Progress, seconds: float = SECONDS) -> None:
        self._progress, self._seconds, self._began = progress, seconds, time.monotonic()
        self.ran_out = False

    def has_time(self) -> bool:
        share = (time.monotonic() - self._began) / self._seconds
        self._progress(min(share, 1.0))
        self.ran_out = share >= 1
        return not self.ran_out


class Reach(NamedTuple):
    """For each loop: how far it kept to the table, and where it stood at the last row that was compared."""

    rows: Ints  # that match, from the first
    whole: Bools  # every row does
    misfit: Floats  # of that last row; infinite if the loop had nothing to set beside it
    weights: Floats  # in the table's units
    updates: Ints
    epochs: Ints  # begun
    updated: Bools  # whether it made an update since the row before


class Table:
    """The student's rows, in every reading."""

    def __init__(self, problem: Problem, readings: Sequence[Reading], clock: Clock) -> None:
        self.problem, self.readings, self.clock = problem, readings, clock
        self._lengths = np.array([len(reading.due) for reading in readings])
        self._firsts = np.cumsum(self._lengths) - self._lengths
        self._values = np.concatenate([reading.values for reading in readings])
        self._slack = np.concatenate([reading.slack for reading in readings])
        self._due = np.concatenate([reading.due for reading in readings])
        self._each = np.array([reading.each for reading in readings])
        self._scaled = np.array([reading.scaled for reading in readings])

    @np.errstate(all="ignore")  # many of the loops diverge
    def follow(self, loops: Stepper, read_as: Ints, *, until_one: bool = False) -> Reach:
        """`read_as` is each loop's reading. A loop is dropped at its first miss, so wrong ones cost little."""
        problem, settings, size = self.problem, self.problem.settings, len(read_as)
        rows, updates, epochs = np.zeros((3, size), np.int64)
        whole, updated = np.zeros((2, size), bool)
        found = Reach(rows, whole, np.full(size, np.inf), loops.weights.copy(), updates, epochs, updated)
        live, each = np.arange(size), self._each[read_as]
        passed, made, made_at_row, made_at_epoch, passed_at_epoch = np.zeros((5, size), np.int64)
        epoch = position = 0
        visits = 1 if settings.order == "random-mistake" else len(problem.train)
        while len(live) and self.clock.has_time():
            before, stepped = loops.weights, loops.step(epoch, position)
            made += stepped
            position += problem.batch
            epoch_ends = position >= visits
            ends = made >= (settings.max_updates or np.inf)
            if epoch_ends:
                ends |= (made == made_at_epoch) | (epoch + 1 >= settings.epochs)
                ends |= ~np.isfinite(loops.weights).all(axis=1)
            changed = (loops.weights != before).any(axis=1)
            always = np.ones(len(live), bool)
            ticks = np.choose(each, [stepped, always, always & epoch_ends, changed, ends, stepped | ends])
            passed += ticks
            at = self._firsts[read_as[live]] + rows[live]
            now = np.flatnonzero(ticks & (passed >= self._due[at]))
            # An epoch with no update will be followed by no other, so such a loop will never reach the next row.
            done = (passed == passed_at_epoch) & (each < Each.END) & epoch_ends
            if len(now):
                who = live[now]
                shown = self._in_their_units(loops.weights[now], read_as[who])
                apart = misfit(shown, self._values[at[now]], self._slack[at[now]])
                rows[who] += apart <= 1
                whole[who] = rows[who] == self._lengths[read_as[who]]
                found.misfit[who], found.weights[who], updated[who] = apart, shown, made[now] > made_at_row[now]
                updates[who], epochs[who], made_at_row[now] = made[now], epoch + 1, made[now]
                done[now] = whole[who] | ((apart > 1) & ((each[now] != Each.ANY) | ends[now]))
            if epoch_ends:
                epoch, position, made_at_epoch, passed_at_epoch = epoch + 1, 0, made.copy(), passed.copy()
            if done.any():
                if until_one and whole.any():
                    break
                loops.keep(~done)
                live, each, passed, made, made_at_row, made_at_epoch, passed_at_epoch = (
                    array[~done] for array in (live, each, passed, made, made_at_row, made_at_epoch, passed_at_epoch)
                )
        found.misfit[~whole & (found.misfit <= 1)] = np.inf
        return found

    def _in_their_units(self, weights: Floats, read_as: Ints) -> Floats:
        if not self.problem.weights_are_scaled:
            return weights
        return np.where(self._scaled[read_as, None], weights, self.problem.to_data_units(weights))

"""Run loops beside the student's table, and see how far each one keeps to it."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.settings import DEFAULTS
from perceptron_gui.core.support import Bools, Floats, Ints, Progress
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.homework.loops import Loops, OurLoop
from perceptron_gui.homework.readings import AT_THE_END, Each, Reading, misfit

SECONDS = 20.0
_MOST_STEPS = 10_000  # towards last weights, if nothing says after how many epochs they came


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
    """For each trial: how far its loop kept to its reading, and where it stood at the last row that was compared."""

    rows: Ints  # that match, from the first
    whole: Bools  # every row does
    misfit: Floats  # of that last row; infinite if the loop had nothing to set beside it
    values: Floats  # the weights in the table's units, and the loss
    updates: Ints
    epochs: Ints  # begun
    updated: Bools  # whether it made an update since the row before


class Table:
    """The student's rows, in every reading."""

    def __init__(self, problem: Problem, readings: Sequence[Reading], clock: Clock) -> None:
        self.problem, self.readings, self.clock = problem, readings, clock
        self._lengths = np.array([len(reading.due) for reading in readings])
        self._firsts = np.cumsum(self._lengths) - self._lengths
        self._values, self._slack, self._due = (
            np.concatenate([getattr(reading, name) for reading in readings]) for name in ("values", "slack", "due")
        )
        self._each, self._scaled = (np.array([getattr(each, name) for each in readings]) for name in ("each", "scaled"))
        tables = [each.written for each in readings]
        self._says_end = np.array([each.says_end or each.says_converged for each in tables]) | (self._lengths > 1)
        self._says_converged = tables[0].says_converged
        # Without a limit from them, their last weights may be those of any epoch.
        self.is_open = problem.settings.epochs == DEFAULTS.epochs and not problem.settings.max_updates
        self._says_end |= problem.is_perceptron or not self.is_open
        counted = max(np.nan_to_num(each.counter).max() for each in tables)
        affordable = _MOST_STEPS * problem.batch // len(problem.train) // (1 + 4 * problem.is_perceptron)
        guess = max(DEFAULTS.epochs * (not problem.is_perceptron), 2 * counted, affordable)
        self.epochs = guess if self.is_open else problem.settings.epochs

    @np.errstate(all="ignore")  # many of the loops diverge
    def follow(self, loops: Loops | OurLoop, loop_of: Ints, read_as: Ints, *, until_one: bool = False) -> Reach:
        """Trial i sets loop `loop_of[i]` beside reading `read_as[i]`. Each is dropped at its first miss."""
        problem, settings, size = self.problem, self.problem.settings, len(read_as)
        rows, updates, epochs = np.zeros((3, size), np.int64)
        whole, updated = np.zeros((2, size), bool)
        start = np.column_stack([loops.weights, np.zeros(len(loops.weights))])[loop_of]
        found = Reach(rows, whole, np.full(size, np.inf), start, updates, epochs, updated)
        live, loop_of, fits = np.arange(size), loop_of.copy(), None  # and which kinds of loss still fit each trial
        passed, passed_before = np.zeros((2, len(Each), len(loops.weights)), np.int64)  # so far, and before this epoch
        epoch = position = 0
        visits = 1 if settings.order == "random-mistake" else len(problem.train)
        while len(live) and self.clock.has_time() and not (until_one and whole.any()):
            before, stepped = loops.weights, loops.step(epoch, position)
            position += problem.batch
            epoch_ends, always = position >= visits, np.ones(len(stepped), bool)
            ticks = np.array([stepped, always, always & epoch_ends, (loops.weights != before).any(axis=1)])
            passed += ticks
            is_still = (passed == passed_before) & epoch_ends  # an epoch with no update is followed by no other
            ends = is_still[Each.UPDATE] | (passed[Each.UPDATE] >= (settings.max_updates or np.inf))
            if epoch_ends:
                ends |= epoch + 1 >= self.epochs + loops.habit("more_epochs")[:, 0]
                ends |= ~np.isfinite(loops.weights).all(axis=1)
            may_end = ends | (loops.habit("stops_anywhere")[:, 0] > 0)
            if epoch_ends:  # a perceptron that says it has converged must have, but descent may stop at any tolerance
                is_open, converged = self.is_open, self._says_converged
                may_end |= is_open and epoch > 0 and not converged if problem.is_perceptron else is_open or converged
            is_done, who = np.zeros(size, bool), live
            while len(who):  # the last weights may be due at the same moment as the row before them
                at, loop, reading = self._firsts[read_as[who]] + rows[who], loop_of[who], read_as[who]
                each, is_last = self._each[reading], self._due[at] == AT_THE_END
                is_due = ticks[each, loop] & (passed[each, loop] == self._due[at])
                is_due = np.where(is_last, may_end[loop] | ~self._says_end[reading], is_due)
                is_done[who] = is_still[each, loop] & ~is_last & ~is_due
                who, at, loop, is_last = who[is_due], at[is_due], loop[is_due], is_last[is_due]
                if not len(who):
                    break
                shown = self._in_their_units(loops.weights[loop], read_as[who])
                apart, losses = misfit(shown, self._values[at, :-1], self._slack[at, :-1]), np.zeros(len(who))
                if (has_loss := np.isfinite(self._slack[at, -1])).any():
                    kinds, theirs = self._as_printed(loops.losses())[loop[has_loss]], at[has_loss]
                    fits = np.ones((size, kinds.shape[1]), bool) if fits is None else fits
                    printed = self._values[theirs, -1]
                    off = misfit(kinds[:, :, None], np.abs(printed)[:, None, None], self._slack[theirs, None, -1:])
                    off[~fits[who[has_loss]]] = np.inf
                    fits[who[has_loss]], apart[has_loss] = off <= 1, off.min(axis=1)
                    losses[has_loss] = np.copysign(kinds[np.arange(len(off)), off.argmin(axis=1)], printed)
                made = passed[Each.UPDATE, loop]
                # A table that ends before its loop has done anything shows nothing.
                apart[(made == 0) & (rows[who] + 1 == self._lengths[read_as[who]]) & ~ends[loop]] = np.inf
                rows[who] += apart <= 1
                whole[who] = rows[who] == self._lengths[read_as[who]]
                found.misfit[who], found.values[who] = apart, np.column_stack([shown, losses])
                updated[who], updates[who], epochs[who] = made > updates[who] * ~is_last, made, epoch + 1
                is_done[who] = whole[who] | ((apart > 1) & (~is_last | ends[loop]))
                who = who[(apart <= 1) & ~whole[who]]
            if epoch_ends:
                epoch, position, passed_before = epoch + 1, 0, passed.copy()
            if is_done.any() and len(live := live[~is_done[live]]):
                wanted = np.bincount(loop_of[live], minlength=len(stepped)) > 0
                if not wanted.all():
                    loops.keep(wanted)
                    loop_of[live] = (np.cumsum(wanted) - 1)[loop_of[live]]
                    passed, passed_before = passed[:, wanted], passed_before[:, wanted]
        found.misfit[~whole & (found.misfit <= 1)] = np.inf
        return found

    def _as_printed(self, losses: Floats) -> Floats:
        """Each as a mean or a sum, with or without the half, as a root, and as a percentage."""
        rows = len(self.problem.train)
        factors = 1, 2, rows, 2 * rows, 0.5, rows / 2, 100
        return np.hstack([*(losses * factor for factor in factors), np.sqrt(2 * losses)])

    def _in_their_units(self, weights: Floats, read_as: Ints) -> Floats:
        if not self.problem.weights_are_scaled:
            return weights
        return np.where(self._scaled[read_as, None], weights, self.problem.to_data_units(weights))

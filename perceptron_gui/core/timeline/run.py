"""A run: stretches of training, with checkpoints from which any update is replayed exactly."""

from bisect import bisect_left
from dataclasses import dataclass, field

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.family import View
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.training import kept_weights
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import UNLIMITED, Trail, Trainer, first_state

CHECKPOINTS, CHECKPOINT_BYTES = 16_384, 40_000_000
_RECENT = 8  # states of a network that are kept from just behind the cursor, within another CHECKPOINT_BYTES
QUICK_REPLAY = 30_000_000  # multiplications that a frame can wait for
SMALL_COST = 12_000  # up to here the error is measured after every update: 2,000 points in the plane
# Old stretches keep their data alive. Past this, the oldest leave the timeline.
STRETCHES, STRETCH_BYTES = 500, 1_000_000_000
LIMITS = {"epochs", "max_updates", "tol", "finish"}
_STEP_SIZES = {"lr", "l2", "l1", "reduction", "momentum", "schedule"}


@dataclass(eq=False)
class Stretch:
    """Training on one set of data and settings: a pure function of `problem` and `start`."""

    problem: Problem
    start: State
    end: State  # as far as it has been trained
    cause: str = ""  # the edit that began it
    checkpoints: list[State] = field(default_factory=list)
    # A large network has room for few checkpoints. These spare a long replay for a step back, or for the working.
    recent: tuple[State, ...] = ()

    def before(self, update: int) -> State:
        """The latest stored state from which `update` is still to come."""
        at = bisect_left(self.checkpoints, update, key=lambda state: state.updates)
        stored = self.checkpoints[at - 1] if at else self.start
        nearer = (state for state in self.recent[::-1] if stored.updates <= state.updates < update)
        return max(nearer, key=lambda state: state.updates, default=stored)

    def remember(self, state: State) -> None:
        if self.problem.family.replays_slowly:
            self.recent = (*self.recent, state)[-max(2, min(_RECENT, CHECKPOINT_BYTES // state.nbytes)) :]


def since_edit(stretches: list[Stretch], samples: Floats) -> Floats:
    """The part of a curve in which the loss has had its present meaning."""
    edited = max((stretch.start.updates for stretch in stretches if stretch.cause), default=-1)
    return samples[samples[:, curve.UPDATE] > edited]


def update_cost(problem: Problem) -> int:
    """Multiplications in one update of a network, with the optimiser's step counted as ten rows."""
    return problem.size * (problem.batch + 10)


def is_small(problem: Problem) -> bool:
    """True if the error can be measured after every update."""
    few_rows = len(problem.data) <= 300 and not is_large(problem)
    return problem.cost <= SMALL_COST or few_rows or problem.batch == len(problem.train)


def is_large(problem: Problem) -> bool:
    """True if a pass over the rows takes too long to make one for every frame."""
    return problem.cost > 100_000


class Run:
    """The stretches, the curve, and a cursor that moves along them. Belongs to one thread."""

    def __init__(self, problem: Problem, start: State | None = None) -> None:
        start = start or first_state(problem)
        self.stretches = [Stretch(problem, start, start)]
        self._spacing = 1  # visits between checkpoints
        self.move_to(self.stretches[0], start)
        self.curve = curve.Curve(self._sample_here())

    @staticmethod
    def recorded(stretches: list[Stretch], samples: Floats) -> "Run":
        """A run that has already been made, with the cursor at its start."""
        run = Run(stretches[0].problem, stretches[0].start)
        run.stretches, run.curve = stretches, curve.Curve(samples)
        run.move_to(stretches[0], stretches[0].start)
        return run

    @property
    def problem(self) -> Problem:
        return self.stretch.problem

    @property
    def head(self) -> State:
        return self.stretches[-1].end

    @property
    def in_last_stretch(self) -> bool:
        return self.stretch is self.stretches[-1]

    def move_to(self, stretch: Stretch, state: State) -> None:
        if getattr(self, "stretch", None) is not stretch:
            self.trainer = Trainer(stretch.problem, stretch.start)
            for other in self.stretches:
                other.recent = ()
        self.stretch, self.state = stretch, state

    def approach(self, update: int) -> None:
        """Move to a stored state at or before `update`; `advance` covers the rest."""
        last = self.stretches[-1]
        if update >= last.end.updates:
            return self.move_to(last, last.end)
        stretch = next(stretch for stretch in self.stretches if update <= stretch.end.updates)
        stored = stretch.before(update)
        if stretch is not self.stretch or not stored.updates <= self.state.updates < update:
            self.move_to(stretch, stored)

    def replay_cost(self, update: int) -> int:
        """Of getting from a stored state to just before this update of a network."""
        stretch = next(stretch for stretch in self.stretches if update <= stretch.end.updates)
        stored = stretch.before(update)
        return 0 if stored.outcome else (update - 1 - stored.updates) * update_cost(stretch.problem)

    @property
    def needs_lead_up(self) -> bool:
        """True if working out the cursor's update would take a long replay, which `lead_up` makes in pieces."""
        may_be_slow = self.problem.family.replays_slowly and self.state.updates > self.stretch.start.updates
        return may_be_slow and self.replay_cost(self.state.updates) > QUICK_REPLAY

    def lead_up(self, rows: int) -> None:
        """Replay about this many rows on the way to the cursor, which stays where it is."""
        stored = self.stretch.before(self.state.updates)
        left = self.state.updates - 1 - stored.updates
        self.stretch.remember(self.trainer.advance(stored, rows=rows, updates=left)[0])

    def advance(self, *, rows: int = UNLIMITED, updates: int = UNLIMITED) -> None:
        """As `Trainer.advance`, from the cursor. Updates beyond the run's end are added to the curve."""
        if not self.in_last_stretch and self.state.updates == self.stretch.end.updates:
            following = self.stretches[self.stretches.index(self.stretch) + 1]
            return self.move_to(following, following.start)
        stretch, before = self.stretch, self.state
        behind = stretch.end.updates - before.updates
        trace = not behind and is_small(stretch.problem)
        most = min(updates, behind or updates)
        self.state, trail = self.trainer.advance(before, rows=rows, updates=most, trace=trace)
        stretch.remember(before)
        if behind and _misses(self.state, stretch.end):
            return self.move_to(stretch, stretch.end)
        self._checkpoint()
        if behind or (self.state.visits < stretch.end.visits and self.state.epoch <= stretch.end.epoch):
            return None
        had_ended, stretch.end = stretch.end.outcome, self.state
        if trace and trail:
            self.curve.extend(self._samples_along(before, trail))
        elif self.state.outcome or (self.state.epoch > before.epoch and self._is_measured(self.state)):
            self.sample()
        if not had_ended and kept_weights.kind(self.problem, self.state) != self.problem.settings.keep:
            self.curve.extend(self._sample_here())  # a finished perceptron ends on its average
        return None

    def _is_measured(self, state: State) -> bool:
        """Measuring costs as much as training, so a long run of large data skips some epochs: at most 15 in 16."""
        epoch = state.epoch - state.first_epoch
        return not is_large(self.problem) or state.finish_from > 0 or epoch % min(16, 1 + epoch // 20) == 0

    def sample(self) -> None:
        """Add the cursor to the curve, if it lies beyond the curve's end."""
        if self.state.updates > self.curve.samples[-1, curve.UPDATE]:
            self.curve.extend(self._sample_here())

    def finish(self) -> None:
        while not (self.state.outcome and self.in_last_stretch):
            self.advance()

    def branch(self, data: Dataset, settings: Settings) -> None:
        """Go on from the cursor with new data or settings, and forget what came after it."""
        old, state = self.stretch, self.state
        problem = old.problem.edited(data, settings)
        changed = set(settings.differences(old.problem.settings))
        new_data = not data.same_points(old.problem.data)
        start = state._replace(outcome=None, finish_from=0)
        if new_data or changed - LIMITS - _STEP_SIZES:  # the epoch under way has lost its meaning
            start = start._replace(epoch=state.epochs_begun, position=0)
        if new_data:
            start = start._replace(parameters=_carried(old.problem, problem, state.parameters), epoch_updates=0)
            start = kept_weights.begin(problem, start._replace(first_epoch=start.epoch, first_update=state.updates))
        elif settings.averages != old.problem.settings.averages:
            start = kept_weights.begin(problem, start)

        at = self.stretches.index(old)
        # Other limits lead to the same weights as if they had been there all along, unless finishing has begun.
        was_cooling = min(old.problem.cooling(state), problem.cooling(state)) < 1
        was_finishing = 0 < state.finish_from < state.updates or was_cooling
        cause = "data" if new_data else "settings" if changed - LIMITS or was_finishing else ""
        if at and state.updates == old.start.updates:  # nothing was learnt in it, so it is replaced
            del self.stretches[at:]
            cause = "data" if old.cause == "data" else cause or old.cause
        else:
            del self.stretches[at + 1 :]
            old.end = state._replace(outcome=None)
            old.checkpoints = [saved for saved in old.checkpoints if saved.updates < state.updates]
        self.stretches.append(Stretch(problem, start, start, cause))
        self.move_to(self.stretches[-1], start)
        self.curve.cut_after(state.updates)
        if new_data:
            self.curve.extend(self._sample_here())
        held = np.cumsum([3 * each.problem.nbytes + 4 * each.start.nbytes for each in reversed(self.stretches)])
        del self.stretches[: -min(STRETCHES, max(2, int((held <= STRETCH_BYTES).sum())))]

    def _checkpoint(self) -> None:
        saved = self.stretch.checkpoints
        last = saved[-1] if saved else self.stretch.start
        if self.state.outcome or self.state.visits < last.visits + self._spacing:
            return
        saved.append(self.state)
        stored = sum(len(stretch.checkpoints) for stretch in self.stretches)
        if stored > max(2, min(CHECKPOINTS, CHECKPOINT_BYTES // self.state.nbytes)):
            for stretch in self.stretches:
                stretch.checkpoints = stretch.checkpoints[1::2]
            self._spacing = max(self._spacing, 2 * self.state.visits // stored)

    def _sample_here(self) -> Floats:
        state, problem = self.state, self.problem
        samples = measured(problem, state.parameters[None], kept_weights.kept(problem, state)[None])
        samples[:, curve.UPDATE] = state.updates
        samples[:, curve.EPOCH] = state.epoch + state.position / len(problem.train)
        return samples

    def _samples_along(self, before: State, trail: Trail) -> Floats:
        samples = measured(self.problem, trail.weights, trail.kept)
        samples[:, curve.UPDATE] = np.arange(before.updates + 1, before.updates + 1 + len(samples))
        samples[:, curve.EPOCH] = before.epoch + trail.ends / len(trail.order)
        return samples


def path_width(problem: Problem) -> int:
    """How many weights each sample of the curve holds: all of them, or none."""
    return problem.size if problem.size <= curve.PATH_WEIGHTS and View.WEIGHTS in problem.views else 0


def measured(problem: Problem, weights: Floats, kept: Floats) -> Floats:
    """Curve samples for these weights, but for their update and epoch."""
    path = path_width(problem)
    samples = np.full((len(weights), curve.PATH + path), np.nan)
    samples[:, curve.LOSS : curve.WRONG + 1] = problem.measure(kept, problem.train) / (1, len(problem.train))
    if problem.test:
        loss, wrong = problem.measure(kept, problem.test).T
        samples[:, curve.TEST_LOSS], samples[:, curve.TEST_WRONG] = loss, problem.test.error(wrong)
    if problem.settings.keep != "last":
        samples[:, curve.CURRENT_WRONG] = problem.measure(weights, problem.train)[:, 1] / len(problem.train)
    samples[:, curve.PATH :] = weights[:, :path]
    samples[~(np.abs(samples) < 1e150)] = np.nan
    return samples


def _misses(replayed: State, end: State) -> bool:
    """True if a replay is over and did not arrive at `end`, which can happen to a run from another computer."""
    if replayed.updates < end.updates:
        return replayed.outcome is not None
    return not np.array_equal(replayed.parameters, end.parameters, equal_nan=True)


def _carried(old: Problem, new: Problem, parameters: Floats) -> Floats:
    """With a kernel each weight belongs to a row, and follows it by its number."""
    if new.family.has_own_weights:
        return parameters
    _, was, now = np.intersect1d(old.data.ids[old.train.index], new.data.ids[new.train.index], return_indices=True)
    W, carried = old.matrix(parameters), np.zeros(new.shape)
    carried[:, 0], carried[:, 1 + now] = W[:, 0], W[:, 1 + was]
    return carried.ravel()

"""A run on a clock that other runs may share. A moment is a count of updates or, on some clocks, of epochs."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from perceptron_gui.core.timeline.run import QUICK_REPLAY, Run, is_small
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import UNLIMITED

SLICE = 0.008  # seconds of training between looks at the commands
_WATCHED_FEATURES = 4  # as many as Iris has
_TABLE_SPEED_UP = 5  # how many times sooner the automatic speed gathers pace on a table with more


class Goal(NamedTuple):
    moment: int
    in_epochs: bool = False


class Lane:
    """Belongs to one thread."""

    def __init__(self, run: Run, by_epoch: bool = False, seconds: float = 0.0) -> None:
        self.run, self.by_epoch = run, by_epoch
        self.seconds = seconds  # spent on training it
        self.rows = 1000  # that fit into a slice, as last measured

    def moment_of(self, state: State) -> int:
        return state.epochs_begun if self.by_epoch else state.updates

    @property
    def moment(self) -> int:
        return self.moment_of(self.run.state)

    @property
    def head(self) -> int:
        return self.moment_of(self.run.head)

    @property
    def has_ended(self) -> bool:
        return self.run.state.outcome is not None and self.run.in_last_stretch

    def is_behind(self, goal: Goal) -> bool:
        state = self.run.state
        return not self.has_ended and (state.epoch if goal.in_epochs else state.updates) < goal.moment

    def approach(self, moment: int) -> None:
        """Move to the latest state at hand that is not past `moment`."""
        run = self.run
        if not self.by_epoch:
            run.approach(moment)
        elif self.head <= moment:
            run.move_to(run.stretch, run.head)
        else:
            at = bisect_left(run.stretch.checkpoints, moment, key=self.moment_of)
            stored = run.stretch.checkpoints[at - 1] if at else run.stretch.start
            if not (stored.visits <= run.state.visits and self.moment <= moment):
                run.move_to(run.stretch, stored)

    def advance(self, goal: Goal, clock: Callable[[], float], share: float = 1.0) -> None:
        """Train towards the goal for about this share of a slice, and learn how many rows fit into one."""
        run, problem = self.run, self.run.problem
        before, head, started = run.state, run.head, clock()
        if problem.family.replays_slowly:  # the first guess may be far too many
            self.rows = min(self.rows, 1 + 2 * QUICK_REPLAY // problem.size)
        # An epoch begins with a shuffle, which on large data is work enough for one call.
        shuffles = not before.position and len(problem.train) > 2 * self.rows
        rows = 1 if shuffles else max(1, int(self.rows * share))
        updates = UNLIMITED if goal.in_epochs else goal.moment - before.updates
        run.advance(rows=rows, updates=min(updates, 256) if is_small(problem) else updates)
        spent, visited = clock() - started, run.state.visits - before.visits
        if run.head is not head:
            self.seconds += spent
        if visited >= rows and (not shuffles or len(problem.train) <= problem.batch):
            self.rows = max(1, self.rows // 4, min(4 * self.rows, int(visited * SLICE / max(spent, 1e-6))))

    def pace(self, played: float) -> float:
        """Moments a second at the automatic speed, after playing for this many seconds."""
        problem = self.run.problem
        # A table that the plot cannot show is opened for its result more than for the watching.
        is_table = len(problem.data.features) > _WATCHED_FEATURES or problem.data.encoding is not None
        steps = _steps_a_second(played * (_TABLE_SPEED_UP if is_table and not problem.family.replays_slowly else 1))
        return steps * max(1, _updates_a_step(problem) * (problem.batch / len(problem.train) if self.by_epoch else 1))


def _updates_a_step(problem: Problem) -> float:
    batches = len(problem.train) / problem.batch
    if problem.family.replays_slowly:  # it needs hundreds of epochs, and is watched as a whole
        return 8 * min(batches, 32)
    return batches / 1000  # large data needs thousands of updates to show anything


def _steps_a_second(played: float) -> float:
    """4 at first, 20 after three seconds, 1,000 after eight, and no limit after about fifteen."""
    played = min(played, 30)
    return float(4 * 2 ** (played / 1.5 + (played / 5) ** 2))

"""What Train, Pause, Step, a seek and an edit do to a run. It lives on the worker thread, and knows no Qt."""

import math
import time
from collections.abc import Callable, Generator
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import SPECS, Settings
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.timeline.run import LIMITS, QUICK_REPLAY, Run, Stretch, is_large, is_small
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import UNLIMITED
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import SavedRun
from perceptron_gui.session.restoring import check_replay, restore

SLICE = 0.008  # seconds of training between looks at the commands
_READABLE = 60  # updates a second; any faster and nobody can read the explanation
_WATCHED_FEATURES = 4  # as many as Iris has
_TABLE_HASTE = 5  # how many times sooner the automatic speed gathers pace on a table with more
_REDONE_IN_DRAG = 200  # updates that are redone at once for each move of a drag
_CHECKED_AT_ONCE = 0.3  # seconds for which the first frame of a saved run waits for the check of its replay
_CHECKING = "The saved run is being replayed. Its updates can be worked out once that is done."
_LEADING_UP = "The run is being replayed up to this update, to work it out."
_MISSED = "A replay does not reach this run's saved weights, so its updates are not worked out. Reset to train anew."


class Player:
    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self.run: Run | None = None
        self.obstacle = ""  # why there is no run
        self.playing = False
        self.speed: float | None = None  # updates a second. None starts slowly and gathers pace.
        self.changed = False  # since the last frame
        self._inputs: tuple[Dataset, Settings] | None = None
        self._framer: Framer | None = None
        self._goal: int | None = None  # an update to reach as fast as possible
        self._goal_epoch: int | None = None
        self._sought_from: tuple[Stretch, State] | None = None  # where Cancel returns to
        self._seek_start = 0  # the update from which the way to the goal is trained
        self._played, self._due, self._ticked = 0.0, 0.0, 0.0
        self._just_paused = False
        self._rows = 1000  # rows that fit into a slice, as last measured
        self._drag: tuple[object, Stretch, State, bool] | None = None
        self.seconds = 0.0  # spent on training the run
        self.miss = ""  # says so, if a replay misses the run that was loaded
        self._check: Generator[float, None, str] | None = None  # of that replay, while it is under way
        self._loaded: tuple[Stretch, State] | None = None  # the moment that was saved

    # Commands

    def edit(self, data: Dataset, settings: Settings, seen: Frame | None, gesture: object = None) -> None:
        """Take new data or resolved settings. `seen` is the frame on screen; edits of one drag share a `gesture`."""
        previous, self._inputs, self.changed = self._inputs, (data, settings), True
        run = self.run
        if run is None or previous is None:
            return self._restart()
        changed, same_points = set(settings.differences(previous[1])), data.same_points(previous[0])
        if same_points and not changed:
            run.rename(data)
            self._framer = Framer(run)
            return None
        self._goal = self._goal_epoch = self._sought_from = None
        if self._drag and gesture is not None and self._drag[0] == gesture and self._drag[1] in run.stretches:
            _, stretch, state, self.playing = self._drag
            self._goal = min(run.state.updates, state.updates + _REDONE_IN_DRAG)
            run.move_to(stretch, state)
        elif seen and (shown := self._stretch_of(seen)):
            run.move_to(shown, seen.state)
        reshaped = len(data.names) != len(previous[0].names) or len(data.features) != len(previous[0].features)
        # Once a run has ended, other settings mean another try, unless they only let it go further.
        retry = run.state.outcome == "diverged" or (run.state.outcome and changed - LIMITS)
        if not run.state.updates or reshaped or retry or any(SPECS[name].restarts for name in changed):
            return self._restart()
        anchor = run.stretch, run.state
        try:
            run.branch(data, settings)
        except InputError as error:
            return self._fail(error)
        if anchor[0] not in run.stretches:
            anchor = run.stretch, run.state
        self._drag = (gesture, *anchor, self.playing)
        self._framer, self._played = Framer(run), min(self._played, 2.0)
        return None

    def load(self, data: Dataset, settings: Settings, saved: SavedRun | None) -> None:
        """Begin afresh, or with the run that a project held."""
        self._inputs, self.playing = (data, settings), False
        if saved is None:
            return self._restart()
        self._forget_run()
        self.run = run = restore(data, settings, saved)
        self._framer, self.obstacle, self.seconds = Framer(run), "", saved.seconds
        if not saved.replays:
            self._check, self._loaded = check_replay(run), (run.stretch, run.state)
            self._go_on_checking(_CHECKED_AT_ONCE)
        return None

    def reset(self) -> None:
        self.playing = False
        self._restart()

    def play(self) -> None:
        """A trained run that has ended stays as it is: only `reset` discards one."""
        if self.run and self._at_end(self.run) and not self.run.head.updates:
            self._restart()
        self.playing, self.changed = self.run is not None, True
        self._goal = self._goal_epoch = self._drag = None
        self._played, self._due, self._ticked = 0.0, 1.0, self._clock()

    def pause(self) -> None:
        self._just_paused = self.playing and self._pace() > _READABLE
        self.playing, self.changed = False, True
        self._goal = self._goal_epoch = self._drag = None

    def set_speed(self, speed: float | None) -> None:
        self.speed = speed

    def step(self, updates: int) -> None:
        """Forward, or back if negative."""
        if self.run:
            self.seek((self.run.state.updates if self._goal is None else self._goal) + updates)
        self.changed = True

    def step_epoch(self) -> None:
        wanted = self._goal_epoch
        self.pause()
        if self.run:
            self._goal_epoch = (wanted or self.run.state.epoch) + 1

    def seek(self, update: int) -> None:
        """Past the end of what has been trained, it trains on."""
        if self.run and self.seek_progress is None:
            self._sought_from = self.run.stretch, self.run.state
        self.pause()
        self._just_paused = False
        if self.run:
            self._goal = max(update, self.run.stretches[0].start.updates)
            self.run.approach(self._goal)
            self._seek_start = self.run.state.updates
            if self.miss and self._loaded:
                stretch, saved = self._loaded
                if stretch in self.run.stretches and update == saved.updates < stretch.end.updates:
                    self.run.move_to(stretch, saved)

    def cancel_seek(self) -> None:
        """Go back to where it began. What it has trained stays in the timeline."""
        if self.run and self._sought_from and self.seek_progress is not None:
            self.run.move_to(*self._sought_from)
            self.pause()

    # The worker's side

    def work(self, seconds: float = SLICE) -> float | None:
        """Train for about this long. Returns the seconds until there is more to do, or None if idle."""
        run, began = self.run, self._clock()
        if run is None:
            return None
        if self.playing:
            elapsed, self._ticked = min(began - self._ticked, 0.25), began
            self._played += elapsed
            self._due = min(self._due + elapsed * self._pace(), 1 + 0.25 * self._pace(), 1e18)
        if run.problem.network:  # the first guess may be far too many
            self._rows = min(self._rows, 1 + 2 * QUICK_REPLAY // run.problem.size)
        while wanted := self._wanted(run):
            before, head, started = run.state, run.head, self._clock()
            # An epoch begins with a shuffle, which on large data is work enough for one call.
            shuffles = not before.position and len(run.problem.train) > 2 * self._rows
            rows = 1 if shuffles else max(1, int(self._rows * min(1, max(0.3, (began + seconds - started) / SLICE))))
            run.advance(rows=rows, updates=min(wanted, 256) if is_small(run.problem) else wanted)
            now, visited = self._clock(), run.state.visits - before.visits
            if run.head is not head:
                self.seconds += now - started
            if visited >= rows and (not shuffles or len(run.problem.train) <= run.problem.batch):
                fitting = int(visited * SLICE / max(now - started, 1e-6))
                self._rows = max(1, self._rows // 4, min(4 * self._rows, fitting))
            if self._goal is None:
                self._due -= run.state.updates - before.updates
            self.changed = True
            if now - began > min(seconds, SLICE) - 0.001:
                return 0.0
        self.changed |= self.is_catching_up
        self._goal = self._goal_epoch = None
        if self.playing and self._at_end(run):
            self.playing, self.changed = False, True
        if self._check:
            self._go_on_checking(min(seconds, SLICE))
            return 0.002
        if not self.playing and self.replays and run.needs_lead_up:
            run.lead_up(self._rows)
            self.changed |= not run.needs_lead_up
            return 0.0
        return min(0.1, (1 - self._due) / self._pace()) if self.playing else None

    def frame(self) -> Frame | None:
        self.changed = False
        if self._framer is None:
            return None
        too_fast = self.is_catching_up or (self.playing and self._pace() > _READABLE)
        # A fast run that is paused stops on screen at once, and its exact scores follow.
        quick, self._just_paused = too_fast or (self._just_paused and not self.playing), False
        # The table and the working come from a replay, so they are left out unless it agrees with the run.
        waits = not quick and self.replays and self._framer.run.needs_lead_up
        frame = self._framer.frame(playing=self.playing, detailed=not (quick or waits) and self.replays, quick=quick)
        self.changed = quick and not too_fast
        if waits:
            return replace(frame, withheld=_LEADING_UP)
        return frame if self.replays else replace(frame, withheld=_MISSED if self.miss else _CHECKING)

    @property
    def replays(self) -> bool:
        """False for a loaded run, until a replay has reached its saved weights."""
        return self._check is None and not self.miss

    @property
    def seek_progress(self) -> float | None:
        """The share done, while a seek is under way."""
        if self.run is None or self._goal is None or self._sought_from is None:
            return None
        return (self.run.state.updates - self._seek_start) / max(1, self._goal - self._seek_start)

    @property
    def holds_gil(self) -> bool:
        """True if epochs are so short that training is mostly Python, and would slow the drawing."""
        return self.run is not None and not is_large(self.run.problem) and not self.is_replaying

    @property
    def is_catching_up(self) -> bool:
        return self.run is not None and (self._goal is not None or self._goal_epoch is not None)

    @property
    def is_replaying(self) -> bool:
        """True on the way to an update that is already in the timeline, where a frame would show the wrong one."""
        return (
            self.run is not None
            and self._goal is not None
            and self.run.state.updates < self._goal <= self.run.head.updates
        )

    def _wanted(self, run: Run) -> int:
        """How many more updates are due now."""
        if self._at_end(run):
            return 0
        if self._goal is not None and run.state.updates < self._goal:
            return self._goal - run.state.updates
        if self._goal_epoch is not None:
            return UNLIMITED if run.state.epoch < self._goal_epoch else 0
        self.changed |= self._goal is not None
        self._goal = None
        return int(self._due) if self.playing and self._due >= 1 else 0

    def _pace(self) -> float:
        if self.speed is not None:
            return min(self.speed, 1e18)
        if self.run is None:
            return automatic_pace(self._played)
        problem = self.run.problem
        # A table that the plot cannot show is opened for its result more than for the watching.
        is_table = len(problem.data.features) > _WATCHED_FEATURES or problem.data.encoding is not None
        return haste(problem) * automatic_pace(self._played * (_TABLE_HASTE if is_table and not problem.network else 1))

    @staticmethod
    def _at_end(run: Run) -> bool:
        return run.state.outcome is not None and run.in_last_stretch

    def _stretch_of(self, frame: Frame) -> Stretch | None:
        assert self.run
        seen = frame.stretches[frame.index]
        same = (stretch for stretch in self.run.stretches if stretch.start is seen.start)
        return next((stretch for stretch in same if frame.state.updates <= stretch.end.updates), None)

    def _go_on_checking(self, seconds: float) -> None:
        assert self._check
        end = self._clock() + seconds
        try:
            while self._clock() < end:
                next(self._check)
        except StopIteration as ended:
            self._check, self.miss, self.changed = None, ended.value, True

    def _forget_run(self) -> None:
        self._goal = self._goal_epoch = self._drag = self._check = self._loaded = self._sought_from = None
        self._played, self._rows, self.changed = 0.0, 1000, True
        self.seconds, self.miss = 0.0, ""

    def _restart(self) -> None:
        self._forget_run()
        if self._inputs is None:
            return
        try:
            self.run = Run(Problem(*self._inputs))
        except InputError as error:
            return self._fail(error)
        self._framer, self.obstacle = Framer(self.run), ""

    def _fail(self, error: Exception) -> None:
        self._forget_run()
        self.run, self._framer, self.playing, self.obstacle = None, None, False, str(error)

    def abandon(self) -> None:
        """After an unexpected exception, whose traces in the run cannot be trusted."""
        self._fail(InputError("Training stopped on an unexpected error. Reset to try again."))
        self.changed = True


def haste(problem: Problem) -> float:
    """Updates for each step of the automatic pace."""
    batches = len(problem.train) / problem.batch
    if problem.network:  # it needs hundreds of epochs, and is watched as a whole
        return 8 * min(batches, 32)
    return max(1, batches / 1000)  # large data needs thousands of updates to show anything


def automatic_pace(seconds: float) -> float:
    """4 steps a second at first, 20 after three seconds, 1,000 after eight, and no limit after about fifteen."""
    played = min(seconds, 30)
    return 4 * math.pow(2, played / 1.5 + (played / 5) ** 2)


def warm_up(model: str, method: str) -> None:
    """A tiny run, which has the loops that this model needs compiled before large data waits for them."""
    data = Dataset.blank().added(np.eye(3, 2), np.eye(3)[0])
    run = Run(Problem(data, Settings(model=model, method=method, batch_size=2, epochs=1).resolved(data)))
    run.finish()
    Framer(run).frame(detailed=True)

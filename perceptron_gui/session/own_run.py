"""The project's own run: what an edit does to it, and its frames. It lives on the worker's thread."""

import copy
from collections.abc import Callable, Generator
from dataclasses import replace

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import SPECS
from perceptron_gui.core.support import InputError
from perceptron_gui.core.timeline.run import LIMITS, Run, Stretch
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.lane import Lane
from perceptron_gui.session.project import Project, SavedRun
from perceptron_gui.session.restoring import check_replay, restore

Place = tuple[Stretch, State]

_CHECKED_AT_ONCE = 0.3  # seconds for which the first frame of a saved run waits for the check of its replay
_CHECKING = "The saved run is being replayed. Its updates can be worked out once that is done."
_LEADING_UP = "The run is being replayed up to this update, to work it out."
_MISSED = "A replay does not reach this run's saved weights, so its updates are not worked out. Reset to train anew."


class OwnRun:
    """Make a new one to start again."""

    def __init__(self, project: Project, saved: SavedRun | None, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.lane: Lane | None = None
        self.obstacle = ""  # why there is no lane
        self.miss = ""  # says so, if a replay misses the run that was loaded
        self._check: Generator[float, None, str] | None = None  # of that replay, while it is under way
        self._loaded: Place | None = None  # the moment that was saved
        data, settings = project.data, project.resolved
        try:
            run = restore(data, settings, saved) if saved else Run(Problem(data, settings))
        except InputError as error:
            self.obstacle = str(error)
            return
        self.lane, self._framer = Lane(run, seconds=saved.seconds if saved else 0.0), Framer(run)
        self.rename(data)
        if saved and not saved.replays:
            self._check, self._loaded = check_replay(run), (run.stretch, run.state)
            self.go_on_checking(_CHECKED_AT_ONCE)

    @property
    def replays(self) -> bool:
        return self._check is None and not self.miss

    @property
    def is_checking(self) -> bool:
        return self._check is not None

    def fail(self, obstacle: str) -> None:
        self.lane, self._check, self.obstacle, self.miss = None, None, obstacle, ""

    def rename(self, new: Dataset) -> None:
        """Give the whole run the project's names, also where its points were others."""
        if self.lane is None:
            return
        for stretch in self.lane.run.stretches:
            data = stretch.problem.data
            if data.same_points(new):
                data = new
            elif (data.features, data.targets, data.classes) != (new.features, new.targets, new.classes):
                encoding = data.encoding and data.encoding.renamed(new.features)
                data = replace(data, features=new.features, target=new.target, classes=new.classes, encoding=encoding)
                data = replace(data, more_targets=new.more_targets)
            if data is not stretch.problem.data:
                stretch.problem = copy.copy(stretch.problem)
                stretch.problem.data = data
        self._framer = Framer(self.lane.run)

    def place_of(self, frame: Frame | None) -> Place | None:
        """Where the frame is in this run, if it is of this run."""
        if self.lane is None or frame is None:
            return None
        seen = frame.stretches[frame.index]
        same = (each for each in self.lane.run.stretches if each.start is seen.start)
        return next(((each, frame.state) for each in same if frame.state.updates <= each.end.updates), None)

    def branch(self, old: Project, new: Project, place: Place | None) -> Place | None:
        """Go on from `place`, or from the cursor, with the new data and settings.

        Returns the place to which the next edit of a drag goes back, or None if the run must start again.
        """
        if self.lane is None:
            return None
        run, changed = self.lane.run, set(new.resolved.differences(old.resolved))
        if place:
            run.move_to(*place)
        # Once a run has ended, other settings mean another try, unless they only let it go further.
        retry = run.state.outcome == "diverged" or (run.state.outcome and changed - LIMITS)
        begins_average = new.resolved.averages and not old.resolved.averages  # which needs the whole run
        restarts = begins_average or any(SPECS[name].restarts for name in changed)
        if not run.state.updates or old.shape != new.shape or retry or restarts:
            return None
        place = run.stretch, run.state
        try:
            run.branch(new.data, new.resolved)
        except InputError as error:
            self.fail(str(error))
            return place
        self.rename(new.data)
        return place if place[0] in run.stretches else (run.stretch, run.state)

    def keep_saved_weights(self, update: int) -> None:
        """Where a replay misses the run that was loaded, its saved update still shows the saved weights."""
        if self.lane and self.miss and self._loaded:
            stretch, saved = self._loaded
            if stretch in self.lane.run.stretches and update == saved.updates < stretch.end.updates:
                self.lane.run.move_to(stretch, saved)

    def go_on_checking(self, seconds: float) -> None:
        assert self._check
        end = self._clock() + seconds
        try:
            while self._clock() < end:
                next(self._check)
        except StopIteration as ended:
            self._check, self.miss = None, ended.value

    def frame(self, *, playing: bool, quick: bool) -> Frame | None:
        if self.lane is None:
            return None
        # The table and the working come from a replay, so they are left out unless it agrees with the run.
        waits = not quick and self.replays and self.lane.run.needs_lead_up
        frame = self._framer.frame(playing=playing, detailed=not (quick or waits) and self.replays, quick=quick)
        if waits:
            return replace(frame, withheld=_LEADING_UP)
        return frame if self.replays else replace(frame, withheld=_MISSED if self.miss else _CHECKING)

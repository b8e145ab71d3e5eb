"""The transport: it takes a list of lanes to a moment together. A run is a race of one.

It lives on the worker's thread, and knows no Qt.
"""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, assert_never

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline.run import Run, is_large
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.session import commands
from perceptron_gui.session.commands import Command, Edit, Load, Report, is_superseded
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.lane import SLICE, Goal, Lane
from perceptron_gui.session.own_run import OwnRun, Place
from perceptron_gui.session.project import Project
from perceptron_gui.session.race import Contender, contender
from perceptron_gui.session.racetrack import Racetrack

_READABLE = 60  # moments a second; any faster and nobody can read the explanation
_REDONE_IN_DRAG = 200  # updates that are redone at once for each move of a drag


class _Drag(NamedTuple):
    gesture: object
    place: Place  # where the run was when it began
    playing: bool


class Player:
    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock, self._project, self._done = clock, Project(), 0
        self._own = OwnRun(self._project, None, clock)
        self._waiting_frame: Frame | None = None  # of the own run, during a race
        self._entered: list[Contender] = []  # they are set up one at a time, and then there is a track
        self._track: Racetrack | None = None
        self._race_head = 0  # reached before an edit or a save. The lanes are trained that far again only on demand.
        self.playing = False
        self.changed = False  # since the last report
        self._speed: float | None = None  # None starts slowly and gathers pace
        self._goal: Goal | None = None  # to reach as fast as possible
        self._sought_from: tuple[int, Place | None] | None = None  # where Cancel returns to
        self._seek_start = 0
        # Several lanes are shown only when they are level, so they go in strides that take about half a slice.
        self._mark: Goal | None = None
        self._stride, self._stride_began = 1, 0.0
        self._played, self._due, self._ticked = 0.0, 0.0, 0.0
        self._just_paused = False
        self._drag: _Drag | None = None

    @property
    def lanes(self) -> list[Lane]:
        if self._project.race:
            return list(self._track.lanes.values()) if self._track else []
        return [self._own.lane] if self._own.lane else []

    @property
    def _moment(self) -> int:
        return max((lane.moment for lane in self.lanes), default=0)

    @property
    def _is_entering(self) -> bool:
        return self._project.race is not None and self._track is None

    def obey(self, batch: Sequence[Command]) -> None:
        self._done += len(batch)
        for command, following in zip(batch, [*batch[1:], None], strict=False):
            self.changed = True
            if not (following and is_superseded(command, following)):
                self._execute(command)

    def _execute(self, command: Command) -> None:
        match command:
            case Load(project, run):
                old, self._project, self.playing = self._project, project, False
                self._start(OwnRun(project, run, self._clock))
                self._follow_race(old, command)
            case Edit():
                self._edit(command)
            case commands.Reset():
                self.playing = False
                self._start(OwnRun(self._project, None, self._clock))
            case commands.Play():
                self._play()
            case commands.Pause():
                self._pause()
            case commands.Step(moments):
                goal = self._goal
                self._seek((goal.moment if goal and goal == self._on_clock(goal.moment) else self._moment) + moments)
            case commands.StepEpoch():
                self._step_epoch()
            case commands.Seek(moment):
                self._seek(moment)
            case commands.CancelSeek():
                self._cancel_seek()
            case commands.SetSpeed(moments_per_second):
                self._speed = moments_per_second
            case _:
                assert_never(command)

    def _start(self, own: OwnRun) -> None:
        self._own, self._waiting_frame, self._drag = own, None, None
        if not self._project.race:
            self._goal, self._sought_from, self._played = None, None, 0.0

    def _edit(self, edit: Edit) -> None:
        old, new, own, drag = self._project, edit.project, self._own, self._drag
        self._project, self._waiting_frame = new, None
        if old.trains_like(new):
            own.rename(new.data)
            return self._follow_race(old, edit)
        place, goal = own.place_of(edit.frame_on_screen), None
        if drag and drag.gesture is edit.gesture and own.lane and drag.place[0] in own.lane.run.stretches:
            place, self.playing = drag.place, drag.playing
            goal = Goal(min(own.lane.moment, place[1].updates + _REDONE_IN_DRAG))
        if place := own.branch(old, new, place):
            self._drag = _Drag(edit.gesture, place, self.playing) if edit.gesture and not new.race else None
            self._played = min(self._played, 2.0)
            if not new.race:
                self._goal, self._sought_from = goal, None
        else:
            self._start(OwnRun(new, None, self._clock))
        return self._follow_race(old, edit)

    def _follow_race(self, old: Project, command: Load | Edit) -> None:
        """Keep the track if the project's race is the same one, and otherwise begin to set up another."""
        new, self._race_head = self._project, command.race_head
        if old.race != new.race:
            self.playing, self._goal, self._mark, self._sought_from, self._drag = False, None, None, None, None
        if not new.races_like(old):
            self._entered, self._track, self._stride = [], None, 1
        if new.race:
            playing = self.playing
            self._seek(command.race_moment)
            self.playing, self._sought_from = playing, None
            self._mark = self._goal  # nothing is shown on the way there

    def _play(self) -> None:
        """A trained run that has ended stays as it is: only Reset discards one."""
        if not self._project.race and self._own.lane and self._own.lane.has_ended and not self._own.lane.head:
            self._start(OwnRun(self._project, None, self._clock))
        self.playing, self._drag, self._sought_from = True, None, None
        if self._project.race or not self.is_replaying:
            self._goal = self._mark
        self._played, self._due, self._ticked = 0.0, 1.0, self._clock()

    def _pause(self) -> None:
        self._just_paused = self.playing and self._pace() > _READABLE
        self.playing, self._drag = False, None
        self._goal = self._mark

    def _step_epoch(self) -> None:
        """Several lanes on a clock of updates go to the end of the first epoch that any completes."""
        goal, running = self._goal, [lane.run for lane in self.lanes if not lane.has_ended]
        if not self._project.race:
            self._pause()
            self._sought_from = None
            epoch = goal.moment if goal and goal.in_epochs else running[0].state.epoch if running else 0
            self._goal = Goal(epoch + 1, in_epochs=True)
        elif self._track and not self._track.by_epoch:
            self._seek(self._moment + min(map(_updates_left_in_epoch, running), default=1))
        else:
            self._execute(commands.Step(1))

    def _on_clock(self, moment: int) -> Goal:
        return Goal(moment, bool(self._project.race and self._track and self._track.by_epoch))

    def _seek(self, moment: int) -> None:
        """Past the end of what has been trained, it trains on."""
        lanes, is_race = self.lanes, self._project.race is not None
        if self.seek_progress is None:
            self._sought_from = self._moment, (lanes[0].run.stretch, lanes[0].run.state) if lanes else None
        moment = max(moment, 0, *(lane.run.stretches[0].start.updates for lane in lanes))
        self.playing, self._drag, self._just_paused = False, None, False
        for lane in lanes:
            lane.approach(moment)
        self._goal, self._seek_start = self._on_clock(moment), min((lane.moment for lane in lanes), default=0)
        if is_race:
            self._set_mark(min(moment, max((lane.head for lane in lanes), default=moment)))
        else:
            self._own.keep_saved_weights(moment)

    def _cancel_seek(self) -> None:
        """Go back to where it began, or for a race that is being prepared, stop as far as all have come."""
        if self.seek_progress is None:
            return
        moment, place = self._sought_from or (self._slowest, None)
        if self._project.race:
            self._seek(moment)
        elif place:
            self.lanes[0].run.move_to(*place)
            self._pause()

    def abandon(self) -> None:
        """After an unexpected exception, whose traces in the runs cannot be trusted."""
        self._own.fail("Training stopped on an unexpected error. Reset to try again.")
        self._project, self._track, self._waiting_frame = self._project.without_race(), None, None
        self.playing, self._goal, self._mark, self.changed = False, None, None, True

    def work(self, seconds: float = SLICE) -> float | None:
        """Train for about this long. Returns the seconds until there is more to do, or None if idle."""
        began = self._clock()
        if self._is_entering:
            return self._enter_contender()
        if self.playing:
            elapsed, self._ticked = min(began - self._ticked, 0.25), began
            self._played += elapsed
            self._due = min(self._due + elapsed * self._pace(), 1 + 0.25 * self._pace(), 1e18)
        while goal := self._next_goal():
            if not (behind := [lane for lane in self.lanes if lane.is_behind(goal)]):
                self._arrive()
                if self._track:
                    return 0.0
                continue
            lane, left = min(behind, key=lambda lane: lane.moment), began + seconds - self._clock()
            before = lane.moment
            lane.advance(goal, self._clock, min(1, max(0.3, left / SLICE)))
            if not (self._goal or self._track):
                self._due -= lane.moment - before
            self.changed = True
            if self._clock() - began > min(seconds, SLICE) - 0.001:
                return 0.0
        return self._rest(seconds)

    def _enter_contender(self) -> float:
        project = self._project
        assert project.race
        at = len(self._entered)
        self._entered.append(contender(project.data, project.settings, project.race, at, project.threshold_in_effect))
        if len(self._entered) == len(project.race.values):
            self._track, self.changed = Racetrack(project.race, self._entered), True
            self._goal = self._mark = self._on_clock(self._goal.moment if self._goal else 0)
        return 0.0

    def _next_goal(self) -> Goal | None:
        """Where the lanes are to go now, if anywhere."""
        if self._mark:
            return self._mark
        if all(lane.has_ended for lane in self.lanes):
            return None
        is_due = self.playing and self._due >= 1
        goal = self._goal or (self._on_clock(self._moment + int(self._due)) if is_due else None)
        if goal and self._track:
            stride = min(goal.moment - self._moment, self._stride)
            self._due -= 0 if self._goal else stride
            self._set_mark(self._moment + stride)
        return self._mark or goal

    def _set_mark(self, moment: int) -> None:
        self._mark, self._stride_began = self._on_clock(moment), self._clock()

    def _arrive(self) -> None:
        if self._track and self._mark:
            self._track.finish_perceptrons()
            is_quick = self._clock() - self._stride_began < SLICE / 2
            self._stride = min(self._stride + 1 + self._stride // 2, 10**4) if is_quick else 1 + self._stride // 2
        if not self._track or self._goal == self._mark:
            self._goal = None
        self._mark, self.changed = None, True

    def _rest(self, seconds: float) -> float | None:
        """With no training due: end a run that has ended, and do what its working still needs."""
        own = self._own
        if all(lane.has_ended for lane in self.lanes) and (self.playing or self._goal):
            self.playing, self._goal, self.changed = False, None, True
        if own.is_checking:
            own.go_on_checking(min(seconds, SLICE))
            if not own.is_checking:
                self._waiting_frame, self.changed = None, True
            return 0.002
        if own.lane and not (self.playing or self._track) and own.replays and own.lane.run.needs_lead_up:
            own.lane.run.lead_up(own.lane.rows)
            self.changed |= not own.lane.run.needs_lead_up
            return 0.0
        return min(0.1, (1 - self._due) / self._pace()) if self.playing else None

    def _pace(self) -> float:
        if self._speed is not None:
            return min(self._speed, 1e18)
        return max((lane.pace(self._played) for lane in self.lanes), default=1.0)

    def report(self) -> Report:
        """Call only when it is not replaying."""
        own, track = self._own, self._track
        is_fast = self._goal is not None or (self.playing and self._pace() > _READABLE)
        # A fast run that is paused stops on screen at once, and its exact scores follow.
        quick, self._just_paused = is_fast or (self._just_paused and not self.playing and not track), False
        self.changed = quick and not is_fast
        if track:
            frame = self._waiting_frame = self._waiting_frame or own.frame(playing=False, quick=False)
        else:
            frame = own.frame(playing=self.playing, quick=quick)
        return Report(
            self._done,
            frame,
            track.frame(self._race_head) if track else None,
            own.obstacle,
            self.playing and bool(self.lanes),
            catching_up=self._goal is not None or self.changed,
            is_fast=quick,
            seconds=own.lane.seconds if own.lane else 0.0,
            race_seconds=sum(lane.seconds for lane in self.lanes) if track else 0.0,
            replays=own.replays,
            miss=own.miss,
        )

    @property
    def _slowest(self) -> int:
        return min((lane.moment for lane in self.lanes if not lane.has_ended), default=self._moment)

    @property
    def seek_progress(self) -> float | None:
        """The share done, while a seek is under way or a race is being prepared."""
        if self._is_entering:
            return 0.0
        if self._goal is None or not (self._sought_from or self._track):
            return None
        return (self._slowest - self._seek_start) / max(1, self._goal.moment - self._seek_start)

    @property
    def holds_gil(self) -> bool:
        """True if epochs are so short that training is mostly Python, and would slow the drawing."""
        return any(not is_large(lane.run.problem) for lane in self.lanes) and not self.is_replaying

    @property
    def is_replaying(self) -> bool:
        """True while a frame would show the wrong moment: on the way to one already trained, or with lanes apart."""
        if self._project.race:
            return self._track is None or self._mark is not None
        goal, lane = self._goal, self._own.lane
        return bool(goal and lane and not goal.in_epochs and lane.moment < goal.moment <= lane.head)


def _updates_left_in_epoch(run: Run) -> int:
    """The perceptron's cannot be known beforehand, so it takes one."""
    problem = run.problem
    if problem.objective is Objective.ERRORS:
        return 1
    return math.ceil((len(problem.train) - run.state.position) / problem.batch)


def warm_up(model: str, method: str) -> None:
    """A tiny run, which has the loops that this model needs compiled before large data waits for them."""
    data = Dataset.blank().added(np.eye(3, 2), np.eye(3)[0])
    run = Run(Problem(data, Settings(model=model, method=method, batch_size=2, epochs=1).resolved(data)))
    run.finish()
    Framer(run).frame(detailed=True)

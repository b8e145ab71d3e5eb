"""A race under way: a run for each contender, and one clock that takes them all to any moment, forward or back."""

import time
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Progress, silent
from perceptron_gui.core.timeline import curve, history
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.rows import Rows
from perceptron_gui.core.training.state import Recording, Score, State
from perceptron_gui.core.training.trainer import UNLIMITED, Trainer, first_state
from perceptron_gui.explain.explanation import Explanation
from perceptron_gui.explain.update import explain
from perceptron_gui.explain.verdict import verdict
from perceptron_gui.session import compare
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.lane import Goal, Lane
from perceptron_gui.session.project import Pin
from perceptron_gui.session.race import Contender, Race

FINISH = 2**62  # a moment by which every run has ended
_DRAWABLE = 1e100


@dataclass(frozen=True, eq=False)
class Standing:
    """Where one contender is at a moment of the race."""

    contender: Contender
    state: State | None  # None if it cannot be trained
    outcome: str  # converged, limit, diverged, refused, ended, or empty while it runs
    message: str  # the outcome in a sentence
    curve: Floats  # up to this moment
    # None once the weights are too large to draw or to score.
    model: Model | None = None
    train: Score | None = None
    test: Score | None = None


@dataclass(frozen=True, eq=False)
class RaceFrame:
    """One moment of a race, complete and frozen."""

    race: Race
    standings: list[Standing]
    by_epoch: bool  # whether the clock counts epochs, or updates
    moment: int
    head: int  # the furthest moment reached so far
    start: Frame | None  # a contender before its first update, for its points and the names of its weights
    on_contours: list[int]  # the contenders whose weights mean what that one's do
    # Beside a recording: the first moment at which it differs from our run, and our latest update worked out.
    first_difference: int | None = None
    working: Explanation | None = None

    @property
    def unit(self) -> str:
        return "epoch" if self.by_epoch else "update"

    @property
    def is_over(self) -> bool:
        return all(each.outcome for each in self.standings)

    @property
    def shares_test_rows(self) -> bool:
        return self.race.setting not in ("seed", "test_size")

    def pins(self) -> list[Pin]:
        return [
            compare.pin_of(each.contender.problem, each.model and each.model.with_threshold(None), each.curve.copy())
            for each in self.standings
            if each.contender.problem
        ]


class Racetrack:
    """Belongs to one thread. A lane's state at a moment does not depend on the moments visited before."""

    def __init__(self, race: Race, contenders: list[Contender]) -> None:
        problems = {at: each.problem for at, each in enumerate(contenders) if each.problem}
        # Updates are a fair clock only if each is the same amount of work. The perceptron's are its mistakes.
        self.by_epoch = len({(each.batch, each.objective) for each in problems.values()}) > 1
        self._first_difference = None
        if race.recording:
            self.by_epoch = race.recording.by_epoch
            self._first_difference = _first_difference(problems[0], race.recording) if len(problems) == 2 else None
        self.lanes = {at: Lane(Run(problem), self.by_epoch) for at, problem in problems.items()}
        self._race, self._contenders = race, contenders
        self._standings: dict[tuple[int, bool], Standing] = {}  # each lane's latest, and its last: a verdict is slow

    def go_to(self, moment: int, progress: Progress = silent) -> None:
        goal = Goal(moment, self.by_epoch)
        for lane in self.lanes.values():
            lane.approach(moment)
            while lane.is_behind(goal):
                progress(0)
                lane.advance(goal, time.perf_counter)
        self.finish_perceptrons()

    def finish_perceptrons(self) -> None:
        """A perceptron learns that it has converged only from a further pass, in which its updates stand still."""
        for run in () if self.by_epoch else (lane.run for lane in self.lanes.values()):
            if run.problem.objective is Objective.ERRORS and run.state is run.head:
                ahead = run.state
                while not ahead.outcome and ahead.updates == run.state.updates:
                    ahead, _ = run.trainer.advance(ahead, updates=1)
                if ahead.updates == run.state.updates:
                    run.finish()

    def frame(self, reached: int = 0) -> RaceFrame:
        standings = [self._standing(at) for at in range(len(self._contenders))]
        moment = max((lane.moment for lane in self.lanes.values()), default=0)
        head = max((lane.head for lane in self.lanes.values()), default=0)
        if not all(lane.run.head.outcome for lane in self.lanes.values()):
            head = max(head, reached)
        frame = RaceFrame(self._race, standings, self.by_epoch, moment, head, *self._contours, self._first_difference)
        if not (self._race.recording and standings[0].model and (ours := self.lanes[0].run).state.updates):
            return frame
        steps = history.steps(ours.stretches, ours.state.updates, ours.state.updates)
        return replace(frame, working=next(map(explain, steps), None))

    def _standing(self, at: int) -> Standing:
        contender = self._contenders[at]
        if at not in self.lanes:
            return Standing(contender, None, "refused", str(contender.obstacle), np.empty((0, curve.PATH)))
        run = self.lanes[at].run
        key = at, run.state.outcome is not None
        if key not in self._standings or self._standings[key].state is not run.state:
            self._standings[key] = _measured(contender, run)
        return self._standings[key]

    @cached_property
    def _contours(self) -> tuple[Frame | None, list[int]]:
        runs = {at: lane.run for at, lane in self.lanes.items()}
        with_path = {at: run.problem for at, run in runs.items() if run.curve.samples.shape[1] > curve.PATH}
        first = next(iter([*with_path.values(), *(run.problem for run in runs.values())]), None)
        if first is None:
            return None, []
        return Framer(Run(first)).frame(quick=True), [at for at, each in with_path.items() if _same_space(each, first)]


def _first_difference(problem: Problem, recording: Recording) -> int | None:
    state = first_state(problem)
    trainer = Trainer(problem, state)
    for moment, weights, slack in zip(recording.moments.tolist(), recording.weights, recording.slack, strict=True):
        while not state.outcome and (done := state.epoch if recording.by_epoch else state.updates) < moment:
            state, _ = trainer.advance(state, updates=UNLIMITED if recording.by_epoch else moment - done)
        with np.errstate(all="ignore"):
            if (np.abs(problem.to_data_units(kept(problem, state)[None])[0] - weights) > slack).any():
                return int(moment)
    return None


def _same_space(one: Problem, other: Problem) -> bool:
    return one.weight_names("bias") == other.weight_names("bias") and np.array_equal(one.train.X, other.train.X)


def _measured(contender: Contender, run: Run) -> Standing:
    problem, state, samples = run.problem, run.state, run.curve.samples
    samples = samples[: np.searchsorted(samples[:, curve.UPDATE], state.updates, "right")]
    parameters = kept(problem, state)
    with np.errstate(over="ignore", invalid="ignore"):
        train = None if state.outcome == "diverged" else problem.score(parameters, problem.train)
        ending = verdict(problem, state, train) if state.outcome else None
        outcome, message = (ending.outcome, ending.text) if ending else ("", "")
        if problem.recording and ending:
            outcome, message = "ended", "Nothing was recorded after this."
        if train is None or not (train.loss < _DRAWABLE and np.abs(parameters).max() < _DRAWABLE):
            return Standing(contender, state, outcome, message, samples)
        test = problem.score(parameters, problem.test) if problem.test else None
    samples = np.vstack([samples, _sample(problem, state, train, test)[: samples.shape[1]]])
    model = problem.model(parameters).with_threshold(contender.threshold)
    if model.threshold is not None:  # as for one run, the curve keeps to the boundary that training aims at
        train = replace(train, wrong=_wrong(problem, model, problem.train))
        test = replace(test, wrong=_wrong(problem, model, problem.test)) if test and problem.test else None
    return Standing(contender, state, outcome, message, samples, model, train, test)


def _wrong(problem: Problem, model: Model, rows: Rows) -> int:
    return int((model.decide(model.scores(problem.X[rows.index])) != rows.y).sum()) + rows.unseen


def _sample(problem: Problem, state: State, train: Score, test: Score | None) -> Floats:
    """The curve's sample for this state. A run on large data records only some."""
    sample = np.append(np.full(curve.PATH, np.nan), state.parameters)
    sample[[curve.UPDATE, curve.EPOCH]] = state.updates, state.epoch + state.position / len(problem.train)
    for score, columns in ((train, [curve.LOSS, curve.WRONG]), (test, [curve.TEST_LOSS, curve.TEST_WRONG])):
        if score and score.loss < _DRAWABLE:
            sample[columns] = score.loss, (score.wrong or 0) / score.rows
    return sample

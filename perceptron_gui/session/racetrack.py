"""A race under way: a run for each contender, and one clock that takes them all to any moment, forward or back."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Score, State
from perceptron_gui.explain.verdict import verdict
from perceptron_gui.session import compare
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.player import haste
from perceptron_gui.session.project import Pin
from perceptron_gui.session.race import Contender, Race

FINISH = 2**62  # a moment by which every run has ended
_SLICE_COST = 4_000_000  # multiplications between two reports of progress
_DRAWABLE = 1e100


@dataclass(frozen=True, eq=False)
class Standing:
    """Where one contender is at a moment of the race."""

    contender: Contender
    state: State | None  # None if it cannot be trained
    outcome: str  # converged, limit, diverged, refused, or empty while it runs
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

    @property
    def unit(self) -> str:
        return "epoch" if self.by_epoch else "update"

    @property
    def is_over(self) -> bool:
        return all(each.outcome for each in self.standings)

    @property
    def haste(self) -> float:
        """Moments for each step of the automatic pace: no contender goes more slowly than it would alone."""
        problems = [each.contender.problem for each in self.standings if each.contender.problem]
        return max([1.0, *(haste(each) * (each.batch / len(each.train) if self.by_epoch else 1) for each in problems)])

    @property
    def shares_test_rows(self) -> bool:
        return self.race.setting not in ("seed", "test_size")

    def pins(self) -> list[Pin]:
        return [
            compare.pin_of(each.contender.problem, each.model, each.curve.copy())
            for each in self.standings
            if each.contender.problem
        ]


class Racetrack:
    """Belongs to one thread."""

    def __init__(self, race: Race, contenders: list[Contender]) -> None:
        problems = [each.problem for each in contenders if each.problem]
        # Updates are a fair clock only if each is the same amount of work. The perceptron's are its mistakes.
        self.by_epoch = len({(each.batch, each.is_perceptron) for each in problems}) > 1
        self._race, self._contenders = race, contenders
        self._lanes = {at: _Lane(each, self.by_epoch) for at, each in enumerate(contenders) if each.problem}

    def go_to(self, moment: int, progress: Progress = silent) -> None:
        for lane in self._lanes.values():
            lane.go_to(moment, progress)

    def frame(self) -> RaceFrame:
        lanes, nothing = self._lanes, np.empty((0, curve.PATH))
        standings = [
            lanes[at].standing() if at in lanes else Standing(each, None, "refused", str(each.obstacle), nothing)
            for at, each in enumerate(self._contenders)
        ]
        moment = max((lane.clock(lane.run.state) for lane in lanes.values()), default=0)
        head = max((lane.clock(lane.run.head) for lane in lanes.values()), default=0)
        return RaceFrame(self._race, standings, self.by_epoch, moment, head, *self._contours)

    @cached_property
    def _contours(self) -> tuple[Frame | None, list[int]]:
        runs = {at: lane.run for at, lane in self._lanes.items()}
        with_path = {at: run.problem for at, run in runs.items() if run.curve.samples.shape[1] > curve.PATH}
        first = next(iter([*with_path.values(), *(run.problem for run in runs.values())]), None)
        if first is None:
            return None, []
        return Framer(Run(first)).frame(quick=True), [at for at, each in with_path.items() if _same_space(each, first)]


def _same_space(one: Problem, other: Problem) -> bool:
    return one.weight_names("bias") == other.weight_names("bias") and np.array_equal(one.train.X, other.train.X)


class _Lane:
    """One contender's run. Its state at a moment does not depend on the moments visited before."""

    def __init__(self, contender: Contender, by_epoch: bool) -> None:
        assert contender.problem
        self.run = Run(contender.problem)
        self._contender, self._by_epoch = contender, by_epoch
        self._rows = 1 + _SLICE_COST * len(contender.problem.data) // contender.problem.cost
        self._standing: Standing | None = None
        self._final: Standing | None = None  # kept, because a verdict can be slow

    def clock(self, state: State) -> int:
        return state.epochs_begun if self._by_epoch else state.updates

    def go_to(self, moment: int, progress: Progress) -> None:
        run = self.run
        run.move_to(run.stretch, self._known_before(moment))
        while not run.state.outcome and (run.state.epoch if self._by_epoch else run.state.updates) < moment:
            progress(0)
            run.advance(rows=self._rows, updates=FINISH if self._by_epoch else moment - run.state.updates)
        if run.problem.is_perceptron and not self._by_epoch and run.state is run.head and self._made_last_update():
            run.finish()

    def _known_before(self, moment: int) -> State:
        """The latest state at hand that is not past `moment`."""
        run = self.run
        if self.clock(run.head) <= moment:
            return run.head
        at = bisect_left(run.stretch.checkpoints, moment, key=self.clock)
        stored = run.stretch.checkpoints[at - 1] if at else run.stretch.start
        return run.state if stored.visits <= run.state.visits and self.clock(run.state) <= moment else stored

    def _made_last_update(self) -> bool:
        """A perceptron learns that it has converged only from a further pass, in which the clock stands still."""
        ahead = here = self.run.state
        while not ahead.outcome and ahead.updates == here.updates:
            ahead, _ = self.run.trainer.advance(ahead, updates=1)
        return ahead.updates == here.updates

    def standing(self) -> Standing:
        state = self.run.state
        if state.outcome:
            self._final = self._final or self._measure(state)
            return self._final
        if self._standing is None or self._standing.state is not state:
            self._standing = self._measure(state)
        return self._standing

    def _measure(self, state: State) -> Standing:
        problem, samples = self.run.problem, self.run.curve.samples
        samples = samples[: np.searchsorted(samples[:, curve.UPDATE], state.updates, "right")]
        parameters = kept(problem, state)
        with np.errstate(over="ignore", invalid="ignore"):
            train = None if state.outcome == "diverged" else problem.score(parameters, problem.train)
            ending = verdict(problem, state, train) if state.outcome else None
            outcome, message = (ending.outcome, ending.text) if ending else ("", "")
            if train is None or not (train.loss < _DRAWABLE and np.abs(parameters).max() < _DRAWABLE):
                return Standing(self._contender, state, outcome, message, samples)
            test = problem.score(parameters, problem.test) if problem.test else None
        samples = np.vstack([samples, _sample(problem, state, train, test)[: samples.shape[1]]])
        return Standing(self._contender, state, outcome, message, samples, problem.model(parameters), train, test)


def _sample(problem: Problem, state: State, train: Score, test: Score | None) -> Floats:
    """The curve's sample for this state. A run on large data records only some."""
    sample = np.append(np.full(curve.PATH, np.nan), state.parameters)
    sample[[curve.UPDATE, curve.EPOCH]] = state.updates, state.epoch + state.position / len(problem.train)
    for score, columns in ((train, [curve.LOSS, curve.WRONG]), (test, [curve.TEST_LOSS, curve.TEST_WRONG])):
        if score and score.loss < _DRAWABLE:
            sample[columns] = score.loss, (score.wrong or 0) / score.rows
    return sample

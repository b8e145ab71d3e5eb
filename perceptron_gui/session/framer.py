"""Making a Frame from a run's cursor and, for predict-then-reveal, the next question and a frame that hides it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.evaluation import assess
from perceptron_gui.core.features.transforms import Scaling
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints, Progress, silent
from perceptron_gui.core.timeline import curve, history
from perceptron_gui.core.timeline.curve import UPDATE
from perceptron_gui.core.timeline.history import Step
from perceptron_gui.core.timeline.run import QUICK_REPLAY, Run, is_large, is_small, update_cost
from perceptron_gui.core.training import kept_weights
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.rows import Rows
from perceptron_gui.core.training.state import State
from perceptron_gui.explain.question import Question, question_of
from perceptron_gui.explain.update import explain
from perceptron_gui.explain.verdict import Verdict, verdict
from perceptron_gui.session.frame import Frame, Page
from perceptron_gui.session.update_table import UpdateTable

MARKED = 2_000  # the most rows that get a ring, a residual, or a place in the score view
_MOST_WORST = 100
_HUGE_COST = 1_000_000_000  # scoring every row would keep commands waiting, so even a paused frame scores a sample


def spread(rows: Ints, most: int = MARKED) -> Ints:
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.int64)]


class Framer:
    """Remembers what successive frames of one run share. Make a new one when the run branches."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._steps: dict[int, Step] = {}
        self._lines: dict[int, list[str]] = {}
        self._table: UpdateTable | None = None
        self._sample: _Sample | None = None
        self._verdict: tuple[State, Verdict] | None = None

    def frame(self, *, playing: bool = False, detailed: bool = False, quick: bool = False) -> Frame:
        """`detailed` adds the explanation and the table, which cost a replay. `quick` scores a sample of large data."""
        run = self.run
        problem, state = run.problem, run.state
        is_huge = problem.family.replays_slowly and problem.cost > _HUGE_COST and not state.outcome
        estimated = is_huge or (quick and is_large(problem))
        if not is_huge and (not estimated or self._lags()):
            run.sample()
        if self._sample is None or self._sample.problem is not problem:
            self._sample = _Sample(problem)
        kept = kept_weights.kept(problem, state)
        model, scores = _drawable(problem, kept), np.empty((0, problem.outputs))
        stride = 20 if estimated and problem.data.classes and len(problem.data.features) <= 2 else 1  # none are plotted
        train_rows, test_rows = self._sample.parts if estimated else (problem.train, problem.test)
        train, wrong = assess(problem, kept, train_rows)
        test, more = None, wrong
        if test_rows:
            test, more = assess(problem, kept, test_rows)
            wrong = np.concatenate([wrong, more])
        if model and train:
            scores = model.scores(self._sample.X[::stride])
        if not len(scores) or not np.abs(scores).max() < 1e150:
            model, train, test, wrong, scores = None, None, None, wrong[:0], scores[:0]
        page, explanation = None, None
        if detailed:
            page = self._page()
            step = self._steps.get(state.updates)
            if model and step and step.update > run.stretch.start.updates:
                explanation = explain(step)
        if not (state.outcome and run.in_last_stretch):
            self._verdict = None
        elif self._verdict is None or self._verdict[0] is not state:
            exact = assess(problem, kept, problem.train)[0] if estimated and train else train
            score = exact.score if exact and state.outcome != "diverged" else None
            self._verdict = state, verdict(problem, state, score)
        return Frame(
            stretches=history.frozen_copy(run.stretches),
            index=run.stretches.index(run.stretch),
            state=state,
            playing=playing,
            estimated=estimated,
            lr=run.trainer.rate(state),
            model=model,
            current=_drawable(problem, state.parameters) if kept_weights.kind(problem, state) != "last" else None,
            kept=kept,
            train=train,
            test=test,
            wrong=spread(wrong),
            sample=self._sample.rows[::stride][: len(scores)],
            scores=scores,
            across=self._sample.across(model) if model and len(problem.data.features) > 2 else None,
            curve=run.curve.samples,
            verdict=self._verdict[1] if self._verdict else None,
            explanation=explanation,
            page=page,
            worst=_worst(problem, model, more) if model and problem.data.image else None,
        )

    def _lags(self) -> bool:
        """True if the curve would look stuck: early in a run of large data, no epoch has ended yet."""
        return self.run.state.epoch < 2 and bool(self.run.state.updates > 1.5 * self.run.curve.samples[-1, UPDATE])

    def _page(self) -> Page:
        run, problem = self.run, self.run.problem
        if self._table is None or self._table.problem is not problem:  # its columns may differ
            self._table, self._steps = UpdateTable(problem), {}
        reach = 40 if problem.cost <= 50_000 and is_small(problem) else 4
        first = max(run.stretches[0].start.updates + 1, run.state.updates - reach)
        last = min(run.head.updates, run.state.updates + reach)
        if problem.family.replays_slowly:  # only as many rows as can be replayed at once
            most = QUICK_REPLAY // update_cost(problem)
            first, last = max(first, run.state.updates - most), min(last, run.state.updates + most)
            while first <= last and first not in self._steps and run.replay_cost(first) > QUICK_REPLAY:
                first += 1
        wanted = range(first, last + 1)
        missing = [update for update in wanted if update not in self._steps]
        if missing:
            for step in history.steps(run.stretches, missing[0], missing[-1]):
                self._steps[step.update], self._lines[step.update] = step, self._table.line(step)
        self._steps = {update: self._steps[update] for update in wanted if update in self._steps}
        self._lines = {update: self._lines[update] for update in self._steps}
        parameters = [step.after for step in self._steps.values()]
        return Page(self._table.header, list(self._steps), list(self._lines.values()), parameters)


def _worst(problem: Problem, model: Model, wrong: Ints) -> Ints:
    """By how far another class's score is above that of their own."""
    scores = model.scores(problem.X[wrong])
    own = scores[np.arange(len(wrong)), problem.data.codes[wrong]] if problem.outputs > 1 else 0
    return np.asarray(wrong[np.argsort(-np.abs(scores.max(axis=1) - own), kind="stable")[:_MOST_WORST]])


def _drawable(problem: Problem, parameters: Floats) -> Model | None:
    if not np.abs(parameters).max() < 1e200:
        return None
    model = problem.model(parameters)
    return model if all(np.abs(W).max() < 1e200 for W in model.layers) else None


class _Sample:
    """Rows spread evenly over the data, few enough to score for every frame."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        most = min(MARKED, max(200, 1_000_000 // problem.shape[1]))
        self.rows = spread(np.arange(len(problem.data)), most)
        self.X = problem.X[self.rows]

    @cached_property
    def parts(self) -> tuple[Rows, Rows | None]:
        """Some of the training rows, and some of the test rows."""
        train, test, most = self.problem.train, self.problem.test, len(self.rows) // 2
        return train.taken(spread(np.arange(len(train)), most)), test and test.taken(spread(np.arange(len(test)), most))

    @cached_property
    def _main(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The standardised rows, each feature's deviation, and the leading principal directions with their spread."""
        standard = Scaling.fit(self.X)
        Z = standard.apply(self.X)
        _, spreads, directions = np.linalg.svd(Z[:: 1 + len(Z) // 500], full_matrices=False)
        return Z, standard.deviation, directions[:8], spreads[:8]

    def across(self, model: Model) -> Floats:
        """Each row's place along the direction of most spread that the score does not already show."""
        Z, deviation, directions, spreads = self._main
        main = directions[0]
        normal = model.line[0, 1:] * deviation if model.line is not None and model.outputs == 1 else np.zeros(0)
        if normal.any():
            normal = normal / np.abs(normal).max()
            left = directions - np.outer(directions @ normal, normal) / (normal @ normal)
            main = np.linalg.svd(left * spreads[:, None], full_matrices=False)[2][0]
            main = main if main @ directions.sum(axis=0) >= 0 else -main  # or the picture would flip at random
        return np.asarray(Z @ main)


def next_question(frame: Frame, progress: Progress = silent) -> Question | None:
    """None if training ends before it makes another update."""
    state, stretches = frame.state, frame.stretches
    update = state.updates + 1
    if update > frame.head.updates:  # it has not been made yet, so the replay goes one update past the run's end
        last = stretches[-1]
        stretches = [replace(last, end=last.end._replace(updates=update), checkpoints=[last.end])]
    step = next(history.steps(stretches, update, update, progress=progress), None)
    return question_of(step) if step else None


def without_future(frame: Frame) -> Frame:
    """After a rewind, the table and the curves stop at the update on screen."""
    now, page = frame.state.updates, frame.page
    if now >= frame.head.updates:
        return frame
    if page:
        past = sum(update <= now for update in page.updates)
        page = replace(page, updates=page.updates[:past], cells=page.cells[:past], parameters=page.parameters[:past])
    shown = max(1, int((frame.curve[:, curve.UPDATE] <= now).sum()))
    return replace(frame, curve=frame.curve[:shown], page=page)

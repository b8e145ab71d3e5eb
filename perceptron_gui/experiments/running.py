"""Makes an experiment's runs, on every core. Each has its own place in the table, so their timing changes nothing."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from functools import partial

import numpy as np

from perceptron_gui.core.experiments.design import Design
from perceptron_gui.core.experiments.results import COLUMNS, CONVERGED, DIVERGED, LIMIT, REFUSED, Results, empty_table
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints, Progress, silent
from perceptron_gui.core.support.errors import Cancelled
from perceptron_gui.core.training import perceptron_epochs
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import OUTCOMES, State
from perceptron_gui.core.training.trainer import PRODUCTS_IN_A_CALL, Trainer, epochs_loop, first_state
from perceptron_gui.experiments.trials import first_problem, problem_of, trial
from perceptron_gui.explain.verdict import verdict

_WORTH_COMPILING = 20  # runs; fewer are over before the compiled loops have loaded
# In multiplications an epoch. Smaller runs spend their time in Python, where threads only wait for one another.
_WORTH_THREADS = 10_000
_MOST_TOGETHER, _WORK_TOGETHER = 250, 50_000_000  # runs in one piece, and the multiplications that they may need
_MOST_NUMBERS = 100_000_000  # in the rows that all threads hold at once
MOST_LINES, MOST_CURVED_LINES = 50, 12
# The row of a run whose data could not be trained on, such as a sample that is all of one class.
_NO_SCORES = np.concatenate([[REFUSED, 0, 0], np.full(len(COLUMNS) - 3, np.nan)])


class Runner:
    """`run` is for one thread. Any other may ask for the `results` so far."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._table, self._done = empty_table(design), 0
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._shared: dict[int, Problem] = {}  # for each group whose repeats differ only in their order of visits

    @property
    def results(self) -> Results:
        with self._lock:
            return Results(self.design, self._table.copy())

    def run(self, progress: Progress = silent, threads: int | None = None) -> Results:
        sizes, useful_threads = self._prepare(progress)
        pieces, threads = self._pieces(sizes), threads or useful_threads
        with ThreadPoolExecutor(threads, "experiment") as pool:
            try:
                working = {pool.submit(self._work, pieces) for _ in range(threads)}
                while working:
                    progress(self._done / self._table[:, :, 0].size)
                    ended, working = wait(working, 0.05, FIRST_EXCEPTION)
                    for each in ended:
                        each.result()
            finally:
                self._stop.set()
        return self.results

    def _prepare(self, progress: Progress) -> tuple[list[int], int]:
        """Set up each group's first run, so that one that cannot be trained is refused before the rest take time.

        Returns how many runs of each group go in one piece, and how many threads are of use.
        """
        design, sizes, parallel, largest = self.design, [], False, 1
        for at, group in enumerate(design.groups):
            progress(0)
            problem = first_problem(design, at)
            first_state(problem)
            settings, size, loop = group.settings, 1, epochs_loop(problem)
            is_compiled = loop is not None and design.runs * len(design.groups) >= _WORTH_COMPILING
            if loop and is_compiled:
                loop.expect_much_work()
            same_rows = group.rows is None and design.folds == 1 and not settings.test_size
            if is_compiled and problem.is_perceptron and same_rows and settings.init != "random":
                epochs = min(settings.epochs, settings.max_updates or settings.epochs, 100)
                size = max(1, min(_MOST_TOGETHER, _WORK_TOGETHER // (problem.cost * epochs)))
            if size > 1:
                self._shared[at] = problem
            sizes.append(size)
            is_large = len(problem.train) * problem.size >= _WORTH_THREADS
            parallel |= is_compiled or is_large
            largest = max(largest, len(problem.data) * problem.train.X.shape[1])
        return sizes, max(1, min(os.cpu_count() or 1, _MOST_NUMBERS // largest)) if parallel else 1

    def _pieces(self, sizes: list[int]) -> Iterator[tuple[int, range]]:
        """The groups take turns, so that a curve fills in along its whole length."""
        runs = self.design.runs
        for first in range(runs):
            for group, size in enumerate(sizes):
                if first % size == 0:
                    yield group, range(first, min(first + size, runs))

    def _work(self, pieces: Iterator[tuple[int, range]]) -> None:
        while not self._stop.is_set():
            with self._lock:
                piece = next(pieces, None)
            if piece is None:
                return
            group, runs = piece
            problem = self._shared.get(group) or problem_of(self.design, group, runs[0])
            rows = _scored(problem, *trained(self.design, problem, group, runs, self._check)) if problem else _NO_SCORES
            with self._lock:
                self._table[group, runs.start : runs.stop] = rows
                self._done += len(runs)

    def _check(self) -> None:
        if self._stop.is_set():
            raise Cancelled


def models(results: Results, group: int, progress: Progress = silent) -> tuple[Model, ...]:
    """Those of the group's first runs that did not diverge. An experiment keeps no weights, so they are made again."""
    design, found = results.design, list[Model]()
    runs = results.measured(group, "updates")[0][:MOST_LINES].tolist()
    for run in runs:
        problem, check = Problem(*trial(design, group, run)), partial(progress, len(found) / len(runs))
        found.append(problem.model(trained(design, problem, group, range(run, run + 1), check)[0][0]))
        if len(found) == MOST_CURVED_LINES and not found[0].straight:
            break
    return tuple(found)


def trained(
    design: Design, problem: Problem, group: int, runs: range, check: Callable[[], None]
) -> tuple[Floats, Ints]:
    """The kept weights (runs, parameters), and the outcome, updates and epochs (runs, 3)."""
    state = first_state(problem)
    if len(runs) > 1:  # perceptrons that differ only in their seeds
        together = perceptron_epochs.Runs(problem, state, [design.seed(group, run) for run in runs])
        while not together.have_ended:
            check()
            together.advance(PRODUCTS_IN_A_CALL)
        return together.results()
    trainer = Trainer(problem, state)
    while not state.outcome:
        check()
        state = trainer.hurry(state, PRODUCTS_IN_A_CALL)
    weights = state.parameters if state.outcome == "diverged" else kept(problem, state)
    return weights[None], np.array([[OUTCOMES.index(state.outcome), state.updates, state.epochs_begun]])


def _scored(problem: Problem, weights: Floats, counts: Ints) -> Floats:
    """The rows of the table, from each run's weights and its outcome, updates and epochs."""
    table, usable = np.full((len(counts), len(COLUMNS)), np.nan), counts[:, 0] != DIVERGED
    table[:, :3] = counts
    for name, rows in (("train", problem.train), ("test", problem.test)):
        if rows is None or not usable.any():
            continue
        loss, wrong = problem.measure(weights[usable], rows).T
        error, times = rows.error(wrong), len(rows) if problem.settings.reduction == "sum" else 1
        data_loss = np.maximum(loss - times * problem.penalty(weights[usable]), 0)
        if problem.data.classes is None:
            error = np.array([problem.score(each, rows).rmse for each in weights[usable]]) ** 2
        for measure, values in (("loss", loss), ("data_loss", data_loss), ("error", error)):
            table[usable, COLUMNS.index(f"{name}_{measure}")] = values
    if problem.objective is Objective.LOSS:
        for run in np.flatnonzero(counts[:, 0] == CONVERGED):
            table[run, 0] = LIMIT if _has_stalled(problem, weights[run]) else CONVERGED
    return table


def _has_stalled(problem: Problem, weights: Floats) -> bool:
    """As `train` would say of the same run."""
    ending = verdict(problem, State(weights, outcome="converged"), problem.score(weights, problem.train))
    return ending.kind == "stalled"

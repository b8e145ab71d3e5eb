"""Many epochs of Rosenblatt's rule in one call, for one seed or for many.

A homework run takes some microseconds, and Python would spend a hundred times that between its epochs. The loop here
only takes Python's place: it shuffles, learns and keeps weights with the functions that a single epoch uses.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.jit.loops import Loop, called
from perceptron_gui.core.jit.rows import Order, listed, score, weights_at, zeros
from perceptron_gui.core.rules.perceptron_loops import is_mistake, loss_and_errors, visit_rows
from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.core.training.kept_weights import add_visits, kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.randomness import shuffle_in_loop, stream_in_loop
from perceptron_gui.core.training.state import LARGEST_WEIGHT, OUTCOMES, State

_ORDERS = ("file", "shuffle", "shuffle-once", "random-mistake")
_FILE, _SHUFFLE, _SHUFFLE_ONCE, _RANDOM_MISTAKE = range(4)
_RUNNING, _CONVERGED, _LIMIT, _DIVERGED = range(4)  # places in OUTCOMES
# The columns of `counts`: the outcome, and then these fields of a State.
_FIELDS = ("updates", "epoch", "position", "epoch_updates", "visits", "store_count")
_OUTCOME, _UPDATES, _EPOCH, _POSITION, _EPOCH_UPDATES, _VISITS, _STORE_COUNT = range(7)


class _Rule(NamedTuple):
    rate: float
    tie: int
    bias: bool
    order: int
    pocket: bool
    average: bool
    last_epoch: int
    last_update: int


def suits(problem: Problem) -> bool:
    """Whether it is Rosenblatt's rule: two classes, one row at a time, and no kernel."""
    settings = problem.settings
    return settings.can_pick_mistakes and problem.outputs == 1 and not problem.kernel and settings.epochs > 0


class Runs:
    """A run for each seed. All go on from one state, which is between two epochs and short of the limits."""

    def __init__(self, problem: Problem, state: State, seeds: Sequence[int]) -> None:
        self._problem, self._start, self._seeds = problem, state, np.array(seeds, np.int64)
        settings, runs, rows = problem.settings, len(seeds), len(problem.train)
        pocket = settings.keep == "pocket"
        self._rule = _Rule(
            float(problem.schedule.first),
            problem.tie,
            settings.learns_bias,
            _ORDERS.index(settings.order),
            pocket,
            state.store is not None and not pocket,
            state.first_epoch + settings.epochs,
            state.first_update + (settings.max_updates or 2**62),
        )
        self._weights = np.tile(state.parameters, (runs, 1, 1))
        self._stores = np.tile(state.parameters if state.store is None else state.store, (runs, 1, 1))
        self._counts = np.tile(np.array([_RUNNING, *(getattr(state, name) for name in _FIELDS)], np.int64), (runs, 1))
        room = 0 if state.store is None else rows  # for one epoch's updates
        self._scratch = np.zeros(rows, np.uint32), np.empty((room, *problem.shape)), np.empty(room, np.int64)

    @property
    def have_ended(self) -> bool:
        return bool(self._counts[-1, _OUTCOME] != _RUNNING)

    def advance(self, products: int) -> None:
        """Go on with the runs in turn, for about this many multiplications."""
        train, visits = self._problem.train, 1 + LOOP.work_in_a_call(products) // self._problem.size
        runs = self._stores, self._counts, self._seeds
        LOOP(train.X, train.y, self._weights, train.weights, *runs, *self._scratch, self._rule, visits)

    def state(self, run: int) -> State:
        outcome, *counts = self._counts[run].tolist()
        return self._start._replace(
            parameters=self._weights[run, 0].copy(),
            store=None if self._start.store is None else self._stores[run, 0].copy(),
            outcome=OUTCOMES[outcome],
            **dict(zip(_FIELDS, counts, strict=True)),
        )

    def results(self) -> tuple[Floats, Ints]:
        """The kept weights (runs, parameters), and the outcome, updates and epochs begun (runs, 3)."""
        weights, counts = (self._stores if self._rule.pocket else self._weights)[:, 0].copy(), self._counts
        if self._rule.average:
            for run in np.flatnonzero(counts[:, _OUTCOME] != _DIVERGED).tolist():
                weights[run] = kept(self._problem, self.state(run))
        epochs = counts[:, _EPOCH] + (counts[:, _POSITION] > 0)
        return weights, np.column_stack([counts[:, _OUTCOME], counts[:, _UPDATES], epochs])


@called
def _pick_mistake(X: Floats, y: Floats, W: Floats, tie: int, lot: np.uint64, order: Order) -> int:
    """Put a misclassified row first in the order. Returns 1, or 0 if there is none."""
    wrong = 0
    for i in range(len(y)):
        order[wrong] = i
        wrong += is_mistake(score(W, 0, X, listed(X, i)), 2 * y[i] - 1, tie)
    order[0] = order[int(lot % np.uint64(max(1, wrong)))]
    return min(1, wrong)


def _learn_epochs(
    X: Floats,
    y: Floats,
    weights: Floats,
    row_weights: Floats,
    stores: Floats,
    counts: Ints,
    seeds: Ints,
    order: Order,
    trail: Floats,
    ends: Ints,
    rule: _Rule,
    budget: int,
) -> None:
    """Go on with the runs that have not ended, for about `budget` visits. It pauses only between epochs."""
    rows, size = len(y), weights.shape[2]
    total, last, no_averages = zeros(size), zeros(size), zeros((1, size))[:0]
    for i in range(rows):
        order[i] = i
    for run in range(len(seeds)):
        if counts[run, _OUTCOME] == _RUNNING and rule.order == _SHUFFLE_ONCE:
            shuffle_in_loop(order, stream_in_loop(seeds[run], 0))
        while counts[run, _OUTCOME] == _RUNNING:
            if budget <= 0:
                return
            budget -= rows
            W, stop, visits = weights_at(weights, run), rows, counts[run, _VISITS]
            if rule.order == _SHUFFLE:
                shuffle_in_loop(order, stream_in_loop(seeds[run], counts[run, _EPOCH]))
            elif rule.order == _RANDOM_MISTAKE:
                stop = _pick_mistake(X, y, W, rule.tie, stream_in_loop(seeds[run], counts[run, _EPOCH]), order)
            for j in range(size):
                total[j], last[j] = stores[run, 0, j], W[0, j]

            span = order, 0, stop, rule.last_update - counts[run, _UPDATES], trail, ends
            position, made = visit_rows(X, y, W, span, rule.rate, rule.tie, rule.bias, row_weights)

            if rule.average and made:
                add_visits(trail, ends, total, last, no_averages, made, 1, visits, counts[run, _STORE_COUNT], 0)
                counts[run, _STORE_COUNT] = visits + ends[made - 1]
                for j in range(size):
                    stores[run, 0, j] = total[j]
            for at in range(made if rule.pocket else 0):
                budget -= rows
                errors = loss_and_errors(X, y, weights_at(trail, at), row_weights, 1 if rule.tie > 0 else -1)[1]
                if errors < counts[run, _STORE_COUNT]:
                    counts[run, _STORE_COUNT] = errors
                    for j in range(size):
                        stores[run, 0, j] = trail[at, 0, j]

            counts[run, _UPDATES] += made
            counts[run, _EPOCH] += position == stop
            counts[run, _POSITION] = 0 if position == stop else position
            counts[run, _EPOCH_UPDATES], counts[run, _VISITS] = made, visits + position
            if not made:
                counts[run, _OUTCOME] = _CONVERGED
            elif counts[run, _UPDATES] == rule.last_update or counts[run, _EPOCH] == rule.last_epoch:
                counts[run, _OUTCOME] = _LIMIT
            for j in range(size):
                if not abs(W[0, j]) < LARGEST_WEIGHT:
                    counts[run, _OUTCOME] = _DIVERGED


LOOP = Loop(_learn_epochs)

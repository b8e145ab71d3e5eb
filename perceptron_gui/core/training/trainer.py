"""The one training loop, and why it stopped."""

import math
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.jit.rows import Order
from perceptron_gui.core.rules.stepping import pace_of
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.training import kept_weights, randomness
from perceptron_gui.core.training.learners import learner_for
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Outcome, State

UNLIMITED = sys.maxsize
_TRAIL_CELLS = 1 << 17


@dataclass(frozen=True, eq=False)
class Trail:
    """Each update of one `advance`."""

    weights: Floats  # (updates, parameters), after the update
    kept: Floats  # the same shape: what the run would return then
    ends: Ints  # the position in `order` just past the update's batch
    order: Order


def first_state(problem: Problem) -> State:
    start = State(problem.first_parameters(), memory=problem.optimizer.first_memory(problem.size))
    return kept_weights.begin(problem, start)


class Trainer:
    """Takes a State to a later one. How the way is cut into calls never changes where it leads.

    It holds caches, so each thread needs its own.
    """

    def __init__(self, problem: Problem, start: State) -> None:
        self.problem, self.start = problem, start
        self._order: tuple[int, Order] | None = None
        self._next_order: dict[int, Future[Order]] = {}
        self._learner = learner_for(problem, start)

    def rate(self, state: State) -> float:
        """Of the update that follows `state`."""
        return pace_of(self.problem.plan(state), 0).rate

    def finish(self, state: State) -> State:
        """Train to the end, in pieces short enough for Ctrl+C to be heard."""
        rows = 1 + 200_000_000 * len(self.problem.data) // self.problem.cost
        while not state.outcome:
            state, _ = self.advance(state, rows=rows)
        return state

    def advance(
        self, state: State, *, rows: int = UNLIMITED, updates: int = UNLIMITED, trace: bool = False
    ) -> tuple[State, Trail | None]:
        """Go on for at most `updates` updates and about `rows` rows, and never past the end of the epoch."""
        problem, settings = self.problem, self.problem.settings
        if self._at_limit(state):
            return state._replace(outcome="limit"), None
        order = self._visiting_order(state)
        stop = min(len(order), state.position + rows)
        most = min(updates, math.ceil((stop - state.position) / problem.batch))
        if settings.max_updates:
            most = min(most, state.first_update + settings.max_updates - state.updates)
        trace = trace or state.store is not None  # the pocket and the average need every update's weights
        if trace:
            most = min(most, 1 + _TRAIL_CELLS // problem.size)
        room = most if trace else 0
        weights, ends = np.empty((room, *problem.shape)), np.empty(room, np.int64)

        learnt = self._learner.learn(state, (order, state.position, stop, most, weights, ends), problem.plan(state))

        made, trail, store, store_count = learnt.updates, None, state.store, state.store_count
        if trace and made:
            kept = weights = weights[:made].reshape(made, -1)
            ends = ends[:made]
            if store is not None:
                kept, store, store_count = kept_weights.follow(problem, state, weights, ends)
            trail = Trail(weights, kept, ends, order)
        epoch_ended = learnt.position == len(order)
        state = state._replace(
            parameters=learnt.parameters if made else state.parameters,
            memory=learnt.memory,
            updates=state.updates + made,
            epoch=state.epoch + epoch_ended,
            position=0 if epoch_ended else learnt.position,
            epoch_updates=made + (state.epoch_updates if state.position else 0),
            visits=state.visits + learnt.position - state.position,
            store=store,
            store_count=store_count,
        )
        outcome = "diverged" if learnt.diverged else self._outcome(state, epoch_ended)
        return (state._replace(outcome=outcome) if outcome else state), trail

    def _visiting_order(self, state: State) -> Order:
        problem, settings, train = self.problem, self.problem.settings, self.problem.train
        if settings.order == "random-mistake":
            wrong = np.flatnonzero(problem.rivals(state.parameters, train, problem.tie) >= 0)
            pick = randomness.stream(settings.seed, state.epoch) % max(1, len(wrong))
            return wrong[pick : pick + 1].astype(np.uint32)
        listed = settings.order == "file" or settings.method == "bgd"
        epoch = state.epoch if settings.order == "shuffle" and not listed else 0
        if self._order is None or self._order[0] != epoch:
            size = len(train)
            self._order = epoch, np.arange(size, dtype=np.uint32) if listed else self._shuffled(size, epoch)
        return self._order[1]

    def _shuffled(self, size: int, epoch: int) -> Order:
        """For the largest data, the next epoch's order is then made on another core while this one trains."""
        settings, coming = self.problem.settings, self._next_order.pop(epoch, None)
        order = coming.result() if coming else randomness.permutation(size, settings.seed, epoch)
        if size > randomness.CACHED and settings.order == "shuffle":
            other = ThreadPoolExecutor(1)
            self._next_order = {epoch + 1: other.submit(randomness.permutation, size, settings.seed, epoch + 1)}
            other.shutdown(wait=False)
        return order

    def _at_limit(self, state: State) -> bool:
        settings = self.problem.settings
        spent = state.updates - state.first_update >= (settings.max_updates or UNLIMITED)
        return spent or state.epoch - state.first_epoch >= settings.epochs

    def _outcome(self, state: State, epoch_ended: bool) -> Outcome | None:
        at_limit = self._at_limit(state)
        if not epoch_ended and not at_limit:
            return None
        return self._learner.outcome(state, epoch_ended, at_limit) or ("limit" if at_limit else None)

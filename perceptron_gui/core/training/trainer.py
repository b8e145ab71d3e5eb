"""The one training loop, and why it stopped."""

import math
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.jit.rows import Order
from perceptron_gui.core.rules.batch_epochs import learn_epochs
from perceptron_gui.core.rules.stepping import pace_of
from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.core.training import finishing, kept_weights, perceptron_epochs, randomness
from perceptron_gui.core.training.learners import DescentLearner, learner_for
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.solver import Solver
from perceptron_gui.core.training.state import Outcome, Recording, State

UNLIMITED = sys.maxsize
_TRAIL_CELLS = 1 << 17
PRODUCTS_IN_A_CALL = 20_000_000  # about 20 ms, after which Cancel and Ctrl+C are heard
_SMALL_EPOCH = 100_000  # multiplications; in a larger one Python's share is slight


@dataclass(frozen=True, eq=False)
class Trail:
    """Each update of one `advance`."""

    weights: Floats  # (updates, parameters), after the update
    kept: Floats  # the same shape: what the run would return then
    ends: Ints  # the position in `order` just past the update's batch
    order: Order
    solver: type[Solver] | None = None  # if one made it: then it is a single update on all the rows, at this `rate`
    rate: float = 1.0


def epochs_loop(problem: Problem) -> Loop[..., Any] | None:
    """The loop that takes this problem through many epochs in a call, if there is one and it would save time."""
    if len(problem.train) * problem.size > _SMALL_EPOCH or problem.settings.method == "newton" or problem.network:
        return None
    if problem.is_perceptron:
        return perceptron_epochs.LOOP if perceptron_epochs.suits(problem) else None
    return learn_epochs(problem.loss, problem.optimizer) if problem.batch == len(problem.train) > 1 else None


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
        self._learner, self._loop = learner_for(problem, start), epochs_loop(problem)
        is_solved = problem.settings.finish or problem.settings.method == "newton"
        self._solver = finishing.solver_for(problem) if is_solved else None

    def rate(self, state: State) -> float:
        """Of the update that follows `state`."""
        return pace_of(self.problem.plan(state), 0).rate

    def finish(self, state: State) -> State:
        """Train to the end, in pieces short enough for Ctrl+C to be heard."""
        while not state.outcome:
            state = self.hurry(state, 10 * PRODUCTS_IN_A_CALL)
        return state

    def hurry(self, state: State, products: int) -> State:
        """As `advance`, for about this many multiplications. On small data those may span many epochs."""
        problem, settings, rows = self.problem, self.problem.settings, len(self.problem.train)
        if self._loop is None or state.position or state.finish_from or self._at_limit(state):
            return self.advance(state, rows=1 + products * len(problem.data) // problem.cost)[0]
        if not isinstance(self._learner, DescentLearner):
            runs = perceptron_epochs.Runs(problem, state, [settings.seed])
            runs.advance(products)
            return runs.state(0)
        most = 1 + self._loop.work_in_a_call(products) // (rows * problem.size)
        most = min(most, state.first_epoch + settings.epochs - state.epoch, self._updates_left(state))
        learnt = self._learner.learn_epochs(state, most)
        state = self._after_epochs(state, learnt.parameters, learnt.updates)._replace(memory=learnt.memory)
        return self._ended(state, self._outcome(state, epoch_ended=True))

    def advance(
        self, state: State, *, rows: int = UNLIMITED, updates: int = UNLIMITED, trace: bool = False
    ) -> tuple[State, Trail | None]:
        """Go on for at most `updates` updates and about `rows` rows, and never past the end of the epoch."""
        problem, settings = self.problem, self.problem.settings
        if problem.recording:
            return self._follow(problem.recording, state), None
        if self._at_limit(state):
            return self._ended(state, "limit"), None
        if self._solver and (state.finish_from or settings.method == "newton"):
            return self._solve(self._solver, state, trace)
        order = self._visiting_order(state)
        stop = min(len(order), state.position + rows)
        most = min(updates, math.ceil((stop - state.position) / problem.batch), self._updates_left(state))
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
        return self._ended(state, outcome), trail

    def _follow(self, recording: Recording, state: State) -> State:
        moment, weights = state.updates + 1, recording.at(state.updates + 1)
        with np.errstate(all="ignore"):
            parameters = state.parameters if weights is None else self.problem.from_data_units(weights[None])[0]
        outcome: Outcome | None = "limit" if moment >= recording.moments[-1] else None
        return self._after_epochs(state, parameters, 1)._replace(outcome=outcome)

    def _solve(self, solver: Solver, state: State, trace: bool) -> tuple[State, Trail | None]:
        update, rows = solver.update(state.parameters), len(self.problem.train)
        state, weights, trail = self._after_epochs(state, update.parameters, 1), update.parameters[None], None
        if trace:
            order = np.arange(rows, dtype=np.uint32)
            trail = Trail(weights, weights, np.array([rows]), order, type(solver), update.rate)
        outcome = finishing.outcome_after(solver, state) or ("limit" if self._at_limit(state) else None)
        return state._replace(outcome=outcome), trail

    def _after_epochs(self, state: State, parameters: Floats, epochs: int) -> State:
        """Each of them was one update, on all the rows."""
        state = state._replace(updates=state.updates + epochs, visits=state.visits + epochs * len(self.problem.train))
        return state._replace(parameters=parameters, epoch=state.epochs_begun + epochs, position=0, epoch_updates=1)

    def _ended(self, state: State, outcome: Outcome | None) -> State:
        """Descent that is to be finished goes on with a solver. Nothing goes past the limit on updates."""
        if not outcome:
            return state
        can_go_on = outcome != "diverged" and self._updates_left(state) > 0 and not state.finish_from
        if self._solver and can_go_on and self.problem.settings.method != "newton":
            return finishing.take_over(self._solver, state, outcome)
        return state._replace(outcome=outcome)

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

    def _updates_left(self, state: State) -> int:
        most = self.problem.settings.max_updates
        return state.first_update + most - state.updates if most else UNLIMITED

    def _at_limit(self, state: State) -> bool:
        has_epochs_left = state.finish_from or state.epoch - state.first_epoch < self.problem.settings.epochs
        return self._updates_left(state) <= 0 or not has_epochs_left

    def _outcome(self, state: State, epoch_ended: bool) -> Outcome | None:
        at_limit = self._at_limit(state)
        if not epoch_ended and not at_limit:
            return None
        return self._learner.outcome(state, epoch_ended, at_limit) or ("limit" if at_limit else None)

"""The one training loop, and why it stopped."""

import math
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.core.jit.compiled import Order, Span, in_parts
from perceptron_gui.core.rules import descent, perceptron
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.training import keeping, randomness
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Outcome, State

UNLIMITED = sys.maxsize
_DIVERGED = 1e12  # times the first loss
_TRAIL_CELLS = 1 << 18


@dataclass(frozen=True, eq=False)
class Trail:
    """Each update of one `advance`."""

    weights: Floats  # (updates, outputs, 1 + terms), after the update
    kept: Floats  # the same shape: what the run would return then
    ends: Ints  # the position in `order` just past the update's batch
    order: Order


def first_state(problem: Problem) -> State:
    return keeping.begin(problem, State(problem.first_weights()))


class Trainer:
    """Takes a State to a later one. How the way is cut into calls never changes where it leads.

    It holds caches, so each thread needs its own.
    """

    def __init__(self, problem: Problem, start: State) -> None:
        self.problem, self.start = problem, start
        self._order: tuple[int, Order] | None = None
        self._coming: dict[int, Future[Order]] = {}
        self._surveyed: tuple[Floats, float, Floats] | None = None

    def rate(self, state: State) -> float:
        return self.problem.schedule.at(state.epoch - state.first_epoch)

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
        most = min(updates, -((state.position - stop) // problem.batch))
        if settings.max_updates:
            most = min(most, state.first_update + settings.max_updates - state.updates)
        trace = trace or state.store is not None
        if trace:
            most = min(most, 1 + _TRAIL_CELLS // state.W.size)
        weights, ends = np.empty((most * trace, *problem.shape)), np.empty(most * trace, np.int64)

        W = state.W.copy()
        position, made, blown = self._learn(state, W, (order, state.position, stop, most, weights, ends))

        trail, store, store_count = None, state.store, state.store_count
        if trace and made:
            kept = weights = weights[:made]
            ends = ends[:made]
            if store is not None:
                visits, sizes = state.visits - state.position + ends, (ends - 1) % problem.batch + 1
                kept, store, store_count = keeping.follow(problem, state, weights, visits, sizes)
            trail = Trail(weights, kept, ends, order)
        closed = position == len(order)
        state = state._replace(
            W=W if made else state.W,
            updates=state.updates + made,
            epoch=state.epoch + closed,
            position=0 if closed else position,
            epoch_updates=made + (state.epoch_updates if state.position else 0),
            visits=state.visits + position - state.position,
            store=store,
            store_count=store_count,
        )
        outcome = "diverged" if blown else self._outcome(state, closed)
        return (state._replace(outcome=outcome) if outcome else state), trail

    def _learn(self, state: State, W: Floats, span: Span) -> tuple[int, int, bool]:
        problem, settings, train = self.problem, self.problem.settings, self.problem.train
        lr, mean, dual = self.rate(state), settings.reduction == "mean", problem.kernel is not None
        shared = (train.X, train.y, W, span, lr)
        plain = problem.batch == problem.outputs == 1 and not dual and not settings.l2
        if problem.is_perceptron and plain:
            return *perceptron.learn_rows(*shared, problem.tie), False
        if problem.is_perceptron:
            return *perceptron.learn_batches(*shared, problem.tie, problem.batch, mean, dual), False
        ceiling = self._ceiling * len(train)
        if plain:
            return descent.learn_rows(*shared, problem.kind, ceiling)
        if problem.batch < len(train):
            return descent.learn_batches(*shared, problem.kind, ceiling, problem.batch, mean, settings.l2)
        # BGD: the pass that judged the last epoch has already found this gradient.
        with np.errstate(over="ignore", invalid="ignore"):
            W -= (lr if mean else lr * len(train)) * self._survey(state.W)[1]
        *_, trail, ends = span
        trail[:], ends[:] = W, len(train)
        return len(train), 1, False

    def _visiting_order(self, state: State) -> Order:
        problem, settings, train = self.problem, self.problem.settings, self.problem.train
        if settings.order == "random-mistake":
            wrong = np.flatnonzero(perceptron.rivals(train.X, train.y, state.W, problem.tie) >= 0)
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
        settings, coming = self.problem.settings, self._coming.pop(epoch, None)
        order = coming.result() if coming else randomness.permutation(size, settings.seed, epoch)
        if size > randomness.CACHED and settings.order == "shuffle":
            other = ThreadPoolExecutor(1)
            self._coming = {epoch + 1: other.submit(randomness.permutation, size, settings.seed, epoch + 1)}
            other.shutdown(wait=False)
        return order

    def _at_limit(self, state: State) -> bool:
        settings = self.problem.settings
        spent = state.updates - state.first_update >= (settings.max_updates or UNLIMITED)
        return spent or state.epoch - state.first_epoch >= settings.epochs

    def _outcome(self, state: State, closed: bool) -> Outcome | None:
        at_limit = self._at_limit(state)
        if not closed and not at_limit:
            return None
        if self.problem.is_perceptron:
            # Its weights stay bounded, and its loss grows with the square of the data's units, so no ceiling fits.
            if not np.abs(state.W).max() < 1e200:
                return "diverged"
            if closed and not state.epoch_updates:
                return "converged"
        elif self.problem.tol or not self._loss_bound(state.W) <= self._ceiling:
            loss, gradient = self._survey(state.W)
            if not loss <= self._ceiling:
                return "diverged"
            if closed and self.problem.tol and self._steepness(gradient) <= self.problem.tol:
                return "converged"
        return "limit" if at_limit else None

    def _survey(self, W: Floats) -> tuple[float, Floats]:
        """The mean loss and its gradient, penalty included."""
        if self._surveyed is None or self._surveyed[0] is not W:
            train, l2 = self.problem.train, self.problem.settings.l2
            with np.errstate(over="ignore", invalid="ignore"):
                losses, gradients = zip(*in_parts(descent.survey, train.X, train.y, W, self.problem.kind), strict=True)
                loss, gradient = sum(losses) / len(train), np.sum(gradients, axis=0) / len(train)
                if l2:
                    loss += l2 / 2 * float((W[:, 1:] ** 2).sum())
                    gradient[:, 1:] += l2 * W[:, 1:]
            self._surveyed = W, loss, gradient
        return self._surveyed[1:]

    def _steepness(self, gradient: Floats) -> float:
        """The gradient's largest component, had the features and the target been standardised."""
        standard, train = self.problem.standard, self.problem.train
        slopes = (gradient[:, 1:] - gradient[:, :1] * standard.mean) / standard.deviation
        unit = math.sqrt(train.variance) if self.problem.data.classes is None else 1.0
        return float(max(np.abs(gradient[:, 0]).max(), np.abs(slopes).max())) / (unit or 1.0)

    @cached_property
    def _ceiling(self) -> float:
        train, W = self.problem.train, self.start.W
        if W.any():
            first = self._survey(W)[0]
        else:  # zero weights ignore the features, so any one column will do
            first = descent.measure(train.y[:, None], train.y, np.zeros((1, len(W), 2)), self.problem.kind)[0, 0] / len(
                train
            )
        return min(_DIVERGED * max(1.0, first), 1e280)

    @cached_property
    def _reach(self) -> tuple[float, float]:
        """The root mean square length of a row, with its 1 for the bias, and of the target."""
        X, y = self.problem.train.X.ravel(), self.problem.train.y
        return math.sqrt(1 + X @ X / len(y)), math.sqrt(y @ y / len(y))

    def _loss_bound(self, W: Floats) -> float:
        """The mean loss is no higher. That rules out divergence without a pass over the rows."""
        with np.errstate(over="ignore", invalid="ignore"):
            error = np.abs(W).sum() * self._reach[0] + self._reach[1] + 2
            return float(error * error * (len(W) + self.problem.settings.l2))

"""What differs between the perceptron, gradient descent and a network: which loop runs, and when it is done.

A learner holds caches, so each thread needs its own.
"""

import math
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from perceptron_gui.core.jit.rows import Span
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.rules import batch_epochs, descent, perceptron_loops, stepping
from perceptron_gui.core.rules.network import passes
from perceptron_gui.core.rules.stepping import Plan
from perceptron_gui.core.support import Floats, frozen
from perceptron_gui.core.training.network import Network
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import LARGEST_WEIGHT, Outcome, State

_DIVERGED = 1e12  # times the first loss
_OVERFLOW = 1e280
_LARGEST_IN_A_NETWORK = 1e30  # seven layers of such weights still give a finite score
_SMALL_LOSS = 0.1  # the hinge's tolerance is a share of the lowest loss, or of this


class Learnt(NamedTuple):
    parameters: Floats
    memory: Floats | None
    position: int  # in the order of visits
    updates: int
    diverged: bool = False


class Learner(Protocol):
    def learn(self, state: State, span: Span, plan: Plan) -> Learnt:
        """Make the span's updates. The state's arrays are left as they are."""

    def outcome(self, state: State, epoch_ended: bool, at_limit: bool) -> Outcome | None:
        """Whether the run has converged or diverged. It is asked after each epoch, and at a limit."""


def learner_for(problem: Problem, start: State) -> Learner:
    if problem.network:
        return NetworkLearner(problem, problem.network, start)
    return PerceptronLearner(problem) if problem.objective is Objective.ERRORS else DescentLearner(problem, start)


def _memory(problem: Problem, state: State) -> tuple[Floats | None, Floats]:
    """A copy of the optimiser's memory, and the view of it that a loop changes."""
    memory = np.empty((0, problem.size)) if state.memory is None else state.memory.copy()
    return memory if len(memory) else None, memory.reshape(-1, *problem.shape)


class PerceptronLearner:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def learn(self, state: State, span: Span, plan: Plan) -> Learnt:
        problem, parameters = self._problem, state.parameters.copy()
        train, dual = problem.train, problem.kernel is not None
        shared = train.X, train.y, problem.matrix(parameters), span, plan.rate, problem.tie, plan.bias, train.weights
        if problem.batch == problem.outputs == 1 and not dual:
            return Learnt(parameters, None, *perceptron_loops.learn_rows(*shared))
        return Learnt(parameters, None, *perceptron_loops.learn_batches(*shared, plan.batch, plan.mean, dual))

    def outcome(self, state: State, epoch_ended: bool, at_limit: bool) -> Outcome | None:
        # Its loss grows with the square of the data's units, so no ceiling fits; only overflow is divergence.
        if not np.abs(state.parameters).max() < LARGEST_WEIGHT:
            return "diverged"
        return "converged" if epoch_ended and not state.epoch_updates else None


class DescentLearner:
    def __init__(self, problem: Problem, start: State) -> None:
        self._problem, self._start = problem, start
        self._last: tuple[Floats, float, Floats] | None = None  # parameters, with their loss and gradient

    def learn(self, state: State, span: Span, plan: Plan) -> Learnt:
        problem, train = self._problem, self._problem.train
        if plan.batch == len(train) and not self._is_plain_sgd:
            return self._whole_batch(state, span, plan)
        parameters, ceiling = state.parameters.copy(), self._ceiling * len(train)
        shared = train.X, train.y.ravel(), problem.matrix(parameters), span
        if self._is_plain_sgd:
            return Learnt(parameters, None, *descent.learn_rows(problem.loss)(*shared, plan.rate, ceiling))
        loop, (memory, remembered) = descent.learn_batches(problem.loss, problem.optimizer), _memory(problem, state)
        with np.errstate(over="ignore", invalid="ignore"):
            done = loop(*shared, plan._replace(ceiling=ceiling), train.weights, remembered)
        return Learnt(parameters, memory, *done)

    @cached_property
    def _is_plain_sgd(self) -> bool:
        problem, plan = self._problem, self._problem.plan(self._start)
        has_more = plan.l2 or plan.l1 or plan.schedule or not plan.bias or len(problem.train.weights)
        return problem.batch == problem.outputs == 1 and problem.settings.optimizer == "plain" and not has_more

    def _whole_batch(self, state: State, span: Span, plan: Plan) -> Learnt:
        """BGD. The pass that judged the last epoch has already found this gradient."""
        problem, rows = self._problem, len(self._problem.train)
        gradient, is_bias = self._unpenalised(state.parameters)[1], problem.is_bias
        with np.errstate(over="ignore", invalid="ignore"):
            terms = stepping.step(problem.optimizer, plan, state.parameters, is_bias, gradient, state.memory, rows)
        *_, trail, ends = span
        trail[:], ends[:] = problem.matrix(terms.parameters), rows
        return Learnt(terms.parameters, terms.memory, rows, 1)

    def learn_epochs(self, state: State, most: int) -> Learnt:
        """Up to this many epochs of BGD. It stops after any that might end the run, which `outcome` then judges."""
        problem, train, parameters = self._problem, self._problem.train, state.parameters.copy()
        flat, low = (1.001 * problem.tol * problem.target_unit if problem.tol else -1.0), -1.0
        if problem.tol and (lowest := self._lowest_hinge_loss) is not None:
            flat, low = -1.0, (lowest + problem.tol * max(lowest, _SMALL_LOSS)) * (1 + 1e-9)
        first, decay = state.epoch - state.first_epoch, float(problem.schedule.decay)
        epochs = batch_epochs.Epochs(first, most, decay, float(flat), float(low), 0.999 * float(self._ceiling))
        plan = problem.plan(state)._replace(rate=problem.schedule.first)
        units = frozen([problem.standard.mean, problem.standard.deviation], np.float64)
        loop, (memory, remembered) = batch_epochs.learn_epochs(problem.loss, problem.optimizer), _memory(problem, state)
        W = problem.matrix(parameters)
        made = loop(train.X, train.y.ravel(), W, train.weights, remembered, plan, epochs, units)
        return Learnt(parameters, memory, len(train), made)

    def outcome(self, state: State, epoch_ended: bool, at_limit: bool) -> Outcome | None:
        tol = self._problem.tol
        if not tol and self._loss_bound(state.parameters) <= self._ceiling:
            return None
        loss, gradient = self._loss_and_gradient(state.parameters)
        if not loss <= self._ceiling:
            return "diverged"
        if not epoch_ended or not tol:
            return None
        if (lowest := self._lowest_hinge_loss) is not None:  # the hinge's gradient does not vanish at the optimum
            return "converged" if loss - lowest <= tol * max(lowest, _SMALL_LOSS) else None
        return "converged" if self._problem.steepness(gradient) <= tol else None

    @cached_property
    def _lowest_hinge_loss(self) -> float | None:
        best = self._problem.hinge_optimum if self._problem.loss.optimum == "hinge" else None
        return None if best is None else self._problem.loss_and_gradient(best)[0]

    def _unpenalised(self, parameters: Floats) -> tuple[float, Floats]:
        if self._last is None or self._last[0] is not parameters:
            self._last = parameters, *self._problem.unpenalised(parameters)
        return self._last[1:]

    def _loss_and_gradient(self, parameters: Floats) -> tuple[float, Floats]:
        return self._problem.penalised(parameters, *self._unpenalised(parameters))

    @cached_property
    def _ceiling(self) -> float:
        """A mean loss above this is divergence."""
        problem, y = self._problem, self._problem.train.y
        settings = problem.settings
        shrinkage = problem.schedule.first * settings.l2 * (problem.batch if settings.reduction == "sum" else 1)
        if problem.optimizer.usual_step or (problem.loss.bounded_slope and shrinkage <= 2):
            return _OVERFLOW  # the loss may be huge, but does not keep growing
        if self._start.parameters.any():
            first = self._loss_and_gradient(self._start.parameters)[0]
        else:  # zero weights ignore the features, so any one column will do
            totals, zeros = np.empty((1, 2)), frozen(np.zeros((1, problem.outputs, 2)), np.float64)
            descent.measure(problem.loss)(y.ravel()[: len(y), None], y.ravel(), zeros, problem.train.weights, totals)
            first = totals[0, 0] / len(y)
        return min(_DIVERGED * max(1.0, first), _OVERFLOW)

    @cached_property
    def _typical_sizes(self) -> tuple[float, float]:
        """The root mean square length of a row, with its 1 for the bias, and of the target."""
        train = self._problem.train
        X, y = train.X.ravel(), train.y.ravel()
        return math.sqrt(1 + X @ X / len(train)), math.sqrt(y @ y / len(train))

    def _loss_bound(self, parameters: Floats) -> float:
        """No loss grows faster than the squared error, so this rules out divergence without a pass over the rows."""
        row, target = self._typical_sizes
        with np.errstate(over="ignore", invalid="ignore"):
            error = np.abs(parameters).sum() * row + target + 2
            problem = self._problem
            most = problem.outputs * problem.train.weights.max(initial=1.0) + problem.settings.l2 + problem.settings.l1
            return float(error * error * most)


class NetworkLearner:
    def __init__(self, problem: Problem, network: Network, start: State) -> None:
        self._problem, self._network, self._start = problem, network, start
        self._scratch = passes.scratch_for(network.sizes, problem.batch, problem.train.X)
        self._rate_factors = network.rate_factors(problem.optimizer)

    def learn(self, state: State, span: Span, plan: Plan) -> Learnt:
        problem, network, train = self._problem, self._network, self._problem.train
        parameters, (memory, remembered) = state.parameters.copy(), _memory(problem, state)
        W, plan = problem.matrix(parameters), plan._replace(ceiling=self._ceiling * len(train))
        layers = network.sizes, network.activation.code, self._rate_factors, self._scratch
        loop = passes.learn_batches(problem.loss, problem.optimizer)
        done = loop(train.X, train.y.ravel(), W, span, plan, train.weights, remembered, *layers)
        return Learnt(parameters, memory, *done)

    def outcome(self, state: State, epoch_ended: bool, at_limit: bool) -> Outcome | None:
        problem = self._problem
        if not np.abs(state.parameters).max() < _LARGEST_IN_A_NETWORK or (at_limit and self._has_exploded(state)):
            return "diverged"
        # The gradient costs as much as an epoch, so it is found for one epoch in ten.
        if not (epoch_ended and problem.tol) or (state.epoch - state.first_epoch) % 10:
            return None
        gradient = self._gradient(state)
        if gradient is None:
            return "diverged"
        *hidden, output = (float(np.abs(layer).max()) for layer in problem.layers(gradient))
        unit = self._network.target_size
        return "converged" if max(max(hidden) / unit, output) / unit <= problem.tol else None

    def _has_exploded(self, state: State) -> bool:
        """The loop judges each batch before its update, so it has not judged the run's last update."""
        problem, train = self._problem, self._problem.train
        reach = max(1.0, float(train.X.max()), -float(train.X.min()))  # no output of the layer so far is larger
        for W in problem.layers(state.parameters):
            reach *= max(1.0, float(np.abs(W).sum(axis=1).max()))
        # Where no row's loss can overflow, a sample is judge enough.
        rows = train.taken(slice(None, None, 1 + len(train) // 256)) if reach < 1e100 else train
        return not self._network.summed(problem.loss, state.parameters[None], rows)[0, 0] <= self._ceiling * len(rows)

    def _gradient(self, state: State) -> Floats | None:
        """Of the mean loss, from an update on every row that is then thrown away. None past the ceiling."""
        problem, rows = self._problem, len(self._problem.train)
        span = np.arange(rows, dtype=np.uint32), 0, rows, 1, np.empty((0, *problem.shape)), np.empty(0, np.int64)
        if self.learn(state, span, problem.plan(state)._replace(batch=rows)).diverged:
            return None
        return problem.penalised(state.parameters, 0.0, self._network.gradient_in(self._scratch) / rows)[1]

    @cached_property
    def _ceiling(self) -> float:
        """A mean loss above this is divergence."""
        problem, train = self._problem, self._problem.train
        some = train.taken(slice(None, None, 1 + len(train) // 64))
        first = float(self._network.summed(problem.loss, self._start.parameters[None], some)[0, 0]) / len(some)
        usual = train.mean_square if problem.loss.predicts_quantity else 1.0
        return min(_DIVERGED * max(1.0, usual, first), _OVERFLOW)

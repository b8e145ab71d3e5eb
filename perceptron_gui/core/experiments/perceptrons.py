"""Many runs of Rosenblatt's rule in one compiled call.

A homework run takes some microseconds, and `Trainer` would spend a hundred times that in Python between its epochs.
This loop makes the same updates in the same order, and a test holds it to `Trainer`'s results, bit for bit.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.experiments import compiling
from perceptron_gui.core.experiments.results import CONVERGED, DIVERGED, LIMIT, NOT_RUN
from perceptron_gui.core.jit.loops import Loop, called, inlined
from perceptron_gui.core.jit.rows import Order, listed, plus, row_weight, score
from perceptron_gui.core.rules.perceptron_loops import is_mistake
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import UNLIMITED

_FILE, _SHUFFLE, _SHUFFLE_ONCE, _RANDOM_MISTAKE = range(4)
_ORDERS = {"file": _FILE, "shuffle": _SHUFFLE, "shuffle-once": _SHUFFLE_ONCE, "random-mistake": _RANDOM_MISTAKE}
_OUTCOME, _UPDATES, _EPOCHS, _POCKET_ERRORS = range(4)  # the columns of `counts`
_GAMMA = 0x9E3779B97F4A7C15


class _Rule(NamedTuple):
    rate: float
    tie: int
    bias: bool
    order: int
    pocket: bool
    epochs: int
    max_updates: int


def suits(problem: Problem) -> bool:
    """Whether `train_all` can train it."""
    is_rosenblatt = problem.is_perceptron and problem.batch == problem.outputs == 1 and not problem.kernel
    settings = problem.settings
    return is_rosenblatt and settings.method == "sgd" and settings.keep != "average" and compiling.is_allowed()


def train_all(problem: Problem, seeds: Sequence[int], check: Callable[[], None]) -> tuple[Floats, Ints]:
    """Train from the problem's first weights, once with each seed. `check` is called often, and may raise.

    Returns the kept weights (runs, parameters), and each run's outcome, updates and epochs (runs, 3).
    """
    settings, train = problem.settings, problem.train
    rule = _Rule(
        float(problem.schedule.first),
        problem.tie,
        settings.bias,
        _ORDERS[settings.order],
        settings.keep == "pocket",
        settings.epochs,
        settings.max_updates or UNLIMITED,
    )
    W = np.tile(problem.first_parameters(), (len(seeds), 1))
    pockets, counts = W.copy(), np.zeros((len(seeds), 4), np.int64)
    order, budget = np.zeros(len(train), np.uint32), 1 + compiling.PRODUCTS_IN_A_CALL // problem.size
    arrays = train.X, train.y, W, train.weights, pockets, counts, np.array(seeds, np.uint64), order
    while counts[-1, _OUTCOME] == NOT_RUN:
        check()
        _train_perceptrons.compiled(*arrays, rule, budget)
    return pockets if rule.pocket else W, counts[:, :_POCKET_ERRORS]


@inlined
def _mixed(state: Any, count: Any) -> Any:
    """The count-th number of SplitMix64, as in `randomness.py`, in machine integers."""
    z = state + np.uint64(count) * np.uint64(_GAMMA)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def _stream(seed: Any, epoch: int) -> Any:
    return _mixed(_mixed(seed, 1), epoch + 1)


@called
def _shuffle(order: Order, state: Any) -> None:
    for i in range(len(order)):
        j = ((_mixed(state, i + 1) >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        order[i] = order[j]
        order[j] = i


@called
def _mistakes(X: Floats, y: Floats, W: Floats, run: int, tie: int, found: Order, note: bool) -> int:
    """Count the rows that the run's weights get wrong and, if `note`, list them at the start of `found`."""
    wrong = 0
    for i in range(len(y)):
        if note:
            found[wrong] = i
        wrong += is_mistake(score(W, run, X, listed(X, i)), 2 * y[i] - 1, tie)
    return wrong


@Loop
def _train_perceptrons(
    X: Floats,
    y: Floats,
    W: Floats,
    weights: Floats,
    pockets: Floats,
    counts: Ints,
    seeds: Any,
    order: Order,
    rule: _Rule,
    budget: int,
) -> None:
    """Go on with the unfinished runs, each a row of W, for about `budget` visits. It stops only between epochs."""
    rows, predicting_tie = len(y), 1 if rule.tie > 0 else -1
    for i in range(rows):
        order[i] = i
    for run in range(len(W)):
        if counts[run, _OUTCOME] != NOT_RUN:
            continue
        if rule.order == _SHUFFLE_ONCE:
            _shuffle(order, _stream(seeds[run], 0))
        if rule.pocket and counts[run, _EPOCHS] == 0:
            counts[run, _POCKET_ERRORS] = _mistakes(X, y, W, run, predicting_tie, order, False)
        while counts[run, _OUTCOME] == NOT_RUN:
            if budget <= 0:
                return
            budget -= rows
            start, stop, updates_before = 0, rows, counts[run, _UPDATES]
            if rule.order == _SHUFFLE:
                _shuffle(order, _stream(seeds[run], counts[run, _EPOCHS]))
            elif rule.order == _RANDOM_MISTAKE:
                wrong = _mistakes(X, y, W, run, rule.tie, order, True)
                start = int(np.int64(_stream(seeds[run], counts[run, _EPOCHS]) % np.uint64(max(1, wrong))))
                stop = min(start + 1, wrong)
            for at in range(start, stop):
                i = order[at]
                sign = 2 * y[i] - 1
                if not is_mistake(score(W, run, X, listed(X, i)), sign, rule.tie):
                    continue
                change = rule.rate * sign * row_weight(weights, i)
                W[run, 0] = plus(W[run, 0], change if rule.bias else 0.0)
                for j in range(X.shape[1]):
                    W[run, 1 + j] = plus(W[run, 1 + j], change * X[i, j])
                counts[run, _UPDATES] += 1
                if rule.pocket:
                    budget -= rows
                    errors = _mistakes(X, y, W, run, predicting_tie, order, False)
                    if errors < counts[run, _POCKET_ERRORS]:
                        counts[run, _POCKET_ERRORS] = errors
                        for j in range(W.shape[1]):
                            pockets[run, j] = W[run, j]
                if counts[run, _UPDATES] == rule.max_updates:
                    break
            counts[run, _EPOCHS] += 1
            if counts[run, _UPDATES] == updates_before:
                counts[run, _OUTCOME] = CONVERGED
            elif counts[run, _UPDATES] == rule.max_updates or counts[run, _EPOCHS] == rule.epochs:
                counts[run, _OUTCOME] = LIMIT
            for j in range(W.shape[1]):
                if not abs(W[run, j]) < 1e200:
                    counts[run, _OUTCOME] = DIVERGED

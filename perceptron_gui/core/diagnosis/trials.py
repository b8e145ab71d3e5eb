"""The evidence for advice: what is wrong with a network's units, and whether a change of settings helps."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.diagnosis.findings import MOST_COPIED
from perceptron_gui.core.features.transforms import term_count
from perceptron_gui.core.rules.network.backpropagation import forward
from perceptron_gui.core.settings import SPECS
from perceptron_gui.core.support import Floats, InputError, Progress, silent
from perceptron_gui.core.support.arrays import pieces
from perceptron_gui.core.timeline.run import LIMITS
from perceptron_gui.core.training.kept_weights import kept
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import Outcome, Score, State
from perceptron_gui.core.training.trainer import UNLIMITED, Trainer, first_state

# A tanh or sigmoid unit is saturated if its slope is below this share of its steepest, on this share of the rows.
FLAT_SLOPE, FLAT_ROWS = 0.02, 0.95
# A trial ends here at the latest: after about a second.
_MOST_EPOCHS, _MOST_WORK = 10_000, 500_000_000


class Trial(NamedTuple):
    outcome: Outcome | None  # None if the trial was cut short
    train: Score
    test: Score | None


def try_settings(problem: Problem, state: State, changes: Mapping[str, Any], progress: Progress) -> Trial | None:
    """As the window would: higher limits go on from `state`, and anything else starts anew. None if it fails.

    Nothing is tried on data so large that a second copy would matter.
    """
    says_how = any(SPECS[name].is_how and value is not None for name, value in changes.items())
    unfinished = replace(problem.settings, finish=False)
    settings = replace(unfinished if says_how else problem.settings, **changes).resolved(problem.data)
    if len(problem.data) * term_count(len(problem.data.features), settings.degree) > MOST_COPIED:
        return None
    try:
        if changes.keys() <= LIMITS:
            changed, state = problem.edited(problem.data, settings), state._replace(outcome=None, finish_from=0)
        else:
            changed = Problem(problem.data, settings)
            state = first_state(changed)
    except InputError:
        return None
    trainer, start, work = Trainer(changed, state), state, 0.0
    # One epoch of a slow model may outlast the trial.
    rows = 1 + _MOST_WORK // 20 // changed.size if changed.family.replays_slowly else UNLIMITED
    while not state.outcome and state.epoch - start.epoch < _MOST_EPOCHS and work < _MOST_WORK:
        progress(work / _MOST_WORK)
        state, _ = trainer.advance(state, rows=rows, updates=1000 if settings.keep == "pocket" else 10**9)
        passes = (state.visits - start.visits) / len(changed.train)
        if settings.keep == "pocket" or settings.order == "random-mistake":  # a pass for each update
            passes += state.updates - start.updates
        work = passes * changed.cost
    if state.outcome == "diverged":
        return None
    weights = kept(changed, state)
    test = changed.score(weights, changed.test) if changed.test else None
    return Trial(state.outcome, changed.score(weights, changed.train), test)


class Layer(NamedTuple):
    number: int  # from 1
    units: int
    stuck: int  # ReLUs that give 0 on every training row, or tanh or sigmoid units that are saturated
    twins: int  # the largest group of units whose weights, in and out, are all the same


def twins(problem: Problem, parameters: Floats) -> list[int]:
    """`Layer.twins` for each hidden layer."""
    units = (np.hstack([W, onward[:, 1:].T]) + 0.0 for W, onward in pairwise(problem.layers(parameters)))
    return [int(np.unique(each, axis=0, return_counts=True)[1].max()) for each in units]


def hidden_layers(problem: Problem, parameters: Floats, progress: Progress = silent) -> list[Layer]:
    """It passes over all the training rows."""
    assert problem.network
    X, layers, activation = problem.train.X, problem.layers(parameters), problem.network.activation
    is_relu = problem.settings.activation == "relu"
    steepest = 1.0 if is_relu else activation.slope(activation.output(np.zeros(1)))[0]
    flat = [np.zeros(len(W), np.int64) for W in layers[:-1]]  # for each unit, a count of rows
    for part in pieces(len(X), int(problem.network.sizes.sum())):
        progress(part.start / len(X))
        with np.errstate(all="ignore"):
            for rows, h in zip(flat, forward(layers, activation, X[part])[0][1:], strict=True):
                rows += (activation.slope(h) < FLAT_SLOPE * steepest).sum(axis=0)
    needed = len(X) if is_relu else FLAT_ROWS * len(X)
    pairs = enumerate(zip(flat, twins(problem, parameters), strict=True), 1)
    return [Layer(number, len(rows), int((rows >= needed).sum()), same) for number, (rows, same) in pairs]

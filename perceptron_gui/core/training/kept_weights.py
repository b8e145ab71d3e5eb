"""Which weights a perceptron returns: the last, the best seen (pocket), or the average."""

import numpy as np

from perceptron_gui.core.jit.loops import Loop, inlined
from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State


def begin(problem: Problem, state: State) -> State:
    """Start keeping from these weights. What was kept for other data says nothing about this data."""
    if problem.settings.keep == "pocket":
        wrong = int(problem.measure(state.parameters[None], problem.train)[0, 1])
        return state._replace(store=state.parameters, store_count=wrong)
    if problem.settings.averages:
        return state._replace(store=np.zeros_like(state.parameters), store_count=state.visits, store_from=state.visits)
    return state._replace(store=None, store_count=0, store_from=0)


def kind(problem: Problem, state: State) -> str:
    """Which weights the run returns here: "last", "pocket" or "average"."""
    settings = problem.settings
    is_finished = state.outcome == "limit" and state.epoch - state.first_epoch >= settings.epochs
    return "average" if is_finished and settings.averages else settings.keep


def kept(problem: Problem, state: State) -> Floats:
    if state.store is None or kind(problem, state) == "last":
        return state.parameters
    if problem.settings.keep == "pocket":
        return state.store
    visited = state.visits - state.store_from
    total = state.store + state.parameters * (state.visits - state.store_count)
    return total / visited if visited else state.parameters


def follow(problem: Problem, state: State, trail: Floats, ends: Ints) -> tuple[Floats, Floats, int]:
    """Take in the updates made since `state`: their weights, and the position in the epoch at which each ended.

    Returns the kept weights after each update, and the new store and its count.
    """
    assert state.store is not None
    if problem.settings.keep == "pocket":
        errors = np.concatenate([[state.store_count], problem.measure(trail, problem.train)[:, 1]])
        lowest = np.minimum.accumulate(errors)
        # Only strictly fewer errors replace the pocket.
        best = np.maximum.accumulate(np.where(errors[1:] < lowest[:-1], np.arange(1, len(errors)), 0))
        pockets = np.concatenate([state.store[None], trail])[best]
        return pockets, pockets[-1].copy(), int(lowest[-1])
    is_shown = problem.settings.keep == "average"  # or else it is wanted only at the end
    averages, total = np.empty((len(trail) * is_shown, problem.size)), state.store.copy()
    first = state.visits - state.position  # the visit at which the epoch began
    visits = problem.batch, first, state.store_count, state.store_from
    _add_visits(trail.reshape(len(trail), 1, -1), ends, total, state.parameters.copy(), averages, len(ends), *visits)
    return averages if is_shown else trail, total, first + int(ends[-1])


@inlined
def add_visits(
    trail: Floats,
    ends: Ints,
    total: Floats,
    last: Floats,
    averages: Floats,
    updates: int,
    batch: int,
    first: int,
    counted: int,
    start: int,
) -> None:
    """Add every visit's weights to `total`, which runs to the visit `counted`, and fill `averages` unless it is empty.

    `trail` is (updates, 1, parameters). Rows between updates count the `last` weights; the rows of an update count
    the weights after it.
    """
    for at in range(updates):
        size = 1 if batch == 1 else (ends[at] - 1) % batch + 1
        visit = first + ends[at]
        idle, counted = visit - size - counted, visit
        for j in range(len(total)):
            total[j] += last[j] * idle + trail[at, 0, j] * size
            last[j] = trail[at, 0, j]
            if len(averages):
                averages[at, j] = total[j] / (visit - start)


_add_visits = Loop(add_visits)

"""Which weights a perceptron returns: the last, the best seen (pocket), or the average."""

import numpy as np

from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import State


def begin(problem: Problem, state: State) -> State:
    """Start keeping from these weights. What was kept for other data says nothing about this data."""
    if problem.settings.keep == "pocket":
        return state._replace(
            store=state.parameters, store_count=int(problem.measure(state.parameters[None], problem.train)[0, 1])
        )
    if problem.settings.keep == "average":
        return state._replace(store=np.zeros_like(state.parameters), store_count=state.visits, store_from=state.visits)
    return state


def kept(problem: Problem, state: State) -> Floats:
    if state.store is None:
        return state.parameters
    if problem.settings.keep == "pocket":
        return state.store
    visited = state.visits - state.store_from
    return (
        (state.store + state.parameters * (state.visits - state.store_count)) / visited if visited else state.parameters
    )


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
    averages, total = np.empty(trail.shape), state.store.copy()
    first = state.visits - state.position  # the visit at which the epoch began
    _average(
        trail, ends, total, state.parameters.copy(), averages, problem.batch, first, state.store_count, state.store_from
    )
    return averages, total, first + int(ends[-1])


@Loop
def _average(
    trail: Floats,
    ends: Ints,
    total: Floats,
    last: Floats,
    averages: Floats,
    batch: int,
    first: int,
    counted: int,
    start: int,
) -> None:
    """Add every visit's weights to `total`, which runs to the visit `counted`, and fill `averages`.

    Rows between updates count the `last` weights; the rows of an update count the weights after it.
    """
    for at in range(len(ends)):
        size = 1 if batch == 1 else (ends[at] - 1) % batch + 1
        visit = first + ends[at]
        idle, counted = visit - size - counted, visit
        for j in range(len(total)):
            total[j] += last[j] * idle + trail[at, j] * size
            last[j], averages[at, j] = trail[at, j], total[j] / (visit - start)

"""Which weights a perceptron returns: the last, the best seen (pocket), or the average."""

import numpy as np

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


def follow(problem: Problem, state: State, trail: Floats, ends: Ints, sizes: Ints) -> tuple[Floats, Floats, int]:
    """Take in the updates made since `state`: their weights, the visit each ended at, and its batch's size.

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
    # Rows between updates count the weights before; the rows of an update count the weights after it.
    idle = ends - sizes - np.concatenate([[state.store_count], ends[:-1]])
    sums = np.concatenate([state.parameters[None], trail[:-1]]) * idle[:, None] + trail * sizes[:, None]
    sums[0] += state.store
    np.cumsum(sums, axis=0, out=sums)  # strictly in order, so the result is the same however the run is cut up
    return sums / (ends - state.store_from)[:, None], sums[-1].copy(), int(ends[-1])

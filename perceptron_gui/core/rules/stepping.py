"""From a batch's gradient to new weights: the penalties, the rate's schedule, and the optimiser.

`step` says so in NumPy. The loops do the same a weight at a time, through `weight_step`.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.jit.loops import inlined
from perceptron_gui.core.jit.rows import plus
from perceptron_gui.core.rules.optimizers.optimizer import Optimizer, Pace
from perceptron_gui.core.support import Bools, Floats

CONSTANT, INVERSE, INVERSE_SQRT = range(3)
_SMALLEST = 1e-290  # memory that has decayed below this is dropped: processors are slow on the smallest floats


class Plan(NamedTuple):
    """The settings of a run of updates, as the loops take them."""

    rate: float
    schedule: int
    momentum: float
    batch: int
    mean: bool  # or else a batch's gradients are summed
    l2: float
    l1: float
    bias: bool
    earlier_updates: int
    schedule_start: int  # the update after which the schedule counts from 1
    ceiling: float = math.inf  # a batch's summed loss above this is divergence


@inlined
def pace_of(plan: Plan, made: int, rate_factor: float = 1.0) -> Pace:
    """For the update that follows `made` updates of this plan."""
    return pace_at(plan, made, plan.rate * rate_factor)


@inlined
def pace_at(plan: Plan, made: int, rate: float) -> Pace:
    """As `pace_of`, with this rate in place of the plan's."""
    t = float(plan.earlier_updates + made + 1)
    if plan.schedule == INVERSE:
        rate /= t - plan.schedule_start
    elif plan.schedule == INVERSE_SQRT:
        rate /= math.sqrt(t - plan.schedule_start)
    return Pace(rate, t, plan.momentum)


class Stages(NamedTuple):
    """Each has a value for every parameter."""

    gradient: Floats  # with the penalties, but for a proximal L1
    memory: Floats | None  # the optimiser's, after the update
    stepped: Floats  # the parameters after the optimiser's step
    threshold: float  # by which a proximal step then shrinks each weight
    parameters: Floats


def step(
    optimizer: Optimizer, plan: Plan, w: Floats, is_bias: Bools, gradient: Floats, memory: Floats | None, rows: int
) -> Stages:
    """One update of the flat parameters `w`. `gradient` is the mean loss's over a batch of `rows`, with no penalty."""
    pace, times = pace_of(plan, 0), 1 if plan.mean else rows
    proximal = not optimizer.memory
    penalty = plan.l2 * w if proximal else plan.l2 * w + plan.l1 * np.sign(w)
    gradient = times * np.where(is_bias, gradient if plan.bias else 0.0, gradient + penalty)
    change, memory = optimizer.step_for(gradient, memory, pace)
    stepped, threshold = w - change, pace.rate * times * plan.l1 if proximal else 0.0
    shrunk = np.where(is_bias, stepped, stepped - np.clip(stepped, -threshold, threshold)) if threshold else stepped
    return Stages(gradient, memory, stepped, threshold, shrunk)


@cache
def whole_batch_step(optimizer: Optimizer) -> Callable[[Floats, int, int, float, int, Plan, Floats, Pace], None]:
    """`step` for W[k, j] and its memory, to the last bit, since a run of BGD may take either from epoch to epoch."""
    update, remembered = optimizer.update, len(optimizer.memory)

    @inlined
    def take_whole_step(
        W: Floats, k: int, j: int, gradient: float, rows: int, plan: Plan, memory: Floats, pace: Pace
    ) -> None:
        w, times = W[k, j], 1 if plan.mean else rows
        if j == 0:
            gradient = gradient if plan.bias else 0.0
        elif remembered > 0:
            gradient += plan.l2 * w + plan.l1 * (1.0 if w > 0 else -1.0 if w < 0 else 0.0)
        else:
            gradient += plan.l2 * w
        first = memory[0, k, j] if remembered > 0 else 0.0
        second = memory[1, k, j] if remembered > 1 else 0.0
        change, first, second = update(times * gradient, first, second, pace)
        w, threshold = w - change, pace.rate * times * plan.l1
        if remembered == 0 and j > 0 and threshold > 0:
            w -= min(max(w, -threshold), threshold)
        W[k, j] = w
        if remembered > 0:
            memory[0, k, j] = first
        if remembered > 1:
            memory[1, k, j] = second

    return take_whole_step


@cache
def weight_step(optimizer: Optimizer) -> Callable[[Floats, int, int, float, float, float, Floats, Pace], None]:
    """The function changes W[k, j] and its memory. A bias is given penalties of 0."""
    update, remembered = optimizer.update, len(optimizer.memory)

    @inlined
    def take_step(W: Floats, k: int, j: int, gradient: float, l2: float, l1: float, memory: Floats, pace: Pace) -> None:
        w = W[k, j]
        gradient += l2 * w
        if remembered > 0:
            gradient += (l1 if w > 0 else 0.0) - (l1 if w < 0 else 0.0)
        first = memory[0, k, j] if remembered > 0 else 0.0
        second = memory[1, k, j] if remembered > 1 else 0.0
        change, first, second = update(gradient, first, second, pace)
        w = plus(w, -change)
        if remembered == 0 and l1 > 0:
            w -= min(max(w, -pace.rate * l1), pace.rate * l1)
        W[k, j] = w
        if remembered > 0:
            memory[0, k, j] = 0.0 if abs(first) < _SMALLEST else first
        if remembered > 1:
            memory[1, k, j] = 0.0 if abs(second) < _SMALLEST else second

    return take_step

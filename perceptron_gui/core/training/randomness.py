"""Our own random numbers (SplitMix64), because saved runs must replay and NumPy's streams may change.

The k-th number is a pure function of (seed, purpose, k), so any epoch's order can be made on its own.
"""

from typing import Any

import numpy as np

from perceptron_gui.core.jit.loops import Loop, in_numpy, inlined
from perceptron_gui.core.jit.rows import Order, prefetch
from perceptron_gui.core.support import Floats

# An epoch's purpose is its index; these lie beyond any epoch.
SPLIT, START = 2**62, 2**62 + 1

CACHED = 2_000_000  # a longer order does not stay in the cache, and is slow to shuffle
_MASK = 2**64 - 1
_GAMMA = 0x9E3779B97F4A7C15


def mix(z: int) -> int:
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK
    return z ^ (z >> 31)


def stream(seed: int, purpose: int) -> int:
    """The first number of a purpose, and the state that its later ones grow from."""
    return mix((mix((seed + _GAMMA) & _MASK) + (purpose + 1) * _GAMMA) & _MASK)


@inlined
def _drawn(state: np.uint64, count: int) -> np.uint64:
    """The count-th number after `state`: `mix` again, in machine integers."""
    z = state + np.uint64(count) * np.uint64(_GAMMA)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def stream_in_loop(seed: int, purpose: int) -> np.uint64:
    return _drawn(_drawn(np.uint64(seed), 1), purpose + 1)


@inlined
def _partner(state: np.uint64, i: int) -> np.uint64:
    """A place from 0 to i."""
    return ((_drawn(state, i + 1) >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)


def _shuffle_in_python(order: Order, state: np.uint64) -> None:
    """`_shuffle` with every partner drawn at once, since machine integers are slow in Python one at a time."""
    partners: Any = _partner(state, np.arange(len(order)))  # type: ignore[arg-type]
    for i, j in enumerate(partners.tolist()):
        order[i] = order[j]
        order[j] = i


def _shuffle(order: Order, state: np.uint64) -> None:
    for i in range(len(order)):  # Fisher-Yates, inside out
        if len(order) > CACHED:
            prefetch(order, _partner(state, min(i + 32, len(order) - 1)))
        j = _partner(state, i)
        order[i] = order[j]
        order[j] = i


shuffle = Loop(_shuffle, plain_form=_shuffle_in_python)
shuffle_in_loop = in_numpy(_shuffle_in_python)(_shuffle)


def permutation(size: int, seed: int, purpose: int) -> Order:
    order = np.zeros(size, np.uint32)
    shuffle(order, np.uint64(stream(seed, purpose)))
    return order


def uniform(size: int, seed: int, purpose: int) -> Floats:
    """Numbers from 0 up to 1."""
    counts: Any = np.uint64(stream(seed, purpose)) + np.arange(1, size + 1, dtype=np.uint64) * np.uint64(_GAMMA)
    return np.asarray((mix(counts) >> 11) / 2**53)


def normal(size: int, seed: int, purpose: int) -> Floats:
    """Standard normal numbers, by the Box-Muller transform."""
    drawn = uniform(2 * size, seed, purpose)
    u, v = drawn[0::2] + 1 / 2**53, drawn[1::2]
    return np.asarray(np.sqrt(-2 * np.log(u)) * np.cos(2 * np.pi * v))

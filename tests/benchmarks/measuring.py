"""Data, timing and the table's rows."""

import time
from typing import NamedTuple

import numpy as np


class Row(NamedTuple):
    what: str
    measured: str
    target: str
    holds: bool


def noisy(rows, features, seed=0):
    """Rows; labels of -1 and +1 from a plane, 5% of them flipped; and the same labels as a quantity."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    y = np.where(X @ random.normal(size=features) > 0, 1, -1)
    y[random.random(rows) < 0.05] *= -1
    return X, y, y.astype(np.float64)


def race(*contenders, rounds=5, clock=time.perf_counter):
    """Each one's best time in seconds. They take turns, so that a busy moment hits all alike."""
    best = [np.inf] * len(contenders)
    for _ in range(rounds):
        for at, contender in enumerate(contenders):
            time.sleep(0.15)  # BLAS threads spin on after a call, and would slow the next contender
            began = clock()
            contender()
            best[at] = min(best[at], clock() - began)
    return best


def ms(seconds):
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f} ms"

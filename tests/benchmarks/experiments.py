"""Repeats of the perceptron, against the loop that a student would write."""

import tracemalloc
from functools import partial

import numpy as np

from perceptron_gui import experiment
from tests.benchmarks.measuring import Row, ms, race

REPEATS = 2000


def separable():
    """400 x 4, with a margin that the perceptron finds in about 40 updates."""
    X = np.random.default_rng(0).uniform(size=(1000, 4))
    scores = X @ [0.6, -0.3, 0.5, 0.7] - 0.7
    clear = np.flatnonzero(np.abs(scores) > 0.1)[:400]
    return X[clear], np.sign(scores[clear])


def as_a_student(X, y):
    X, counts = np.column_stack([np.ones(len(X)), X]), []
    for seed in range(REPEATS):
        order, w, updates, clean = np.random.default_rng(seed).permutation(len(X)), np.zeros(X.shape[1]), 0, False
        while not clean:
            clean = True
            for i in order:
                if (1 if X[i] @ w > 0 else -1) != y[i]:
                    w += y[i] * X[i]
                    updates, clean = updates + 1, False
        counts.append(updates)
    return np.mean(counts)


def repeats(table=None):
    X, y = table or separable()
    ours = partial(experiment, X, y, order="shuffle-once", scale=False, tie="negative")
    us, student = race(partial(ours, repeats=REPEATS), partial(as_a_student, X, y), rounds=2)
    measured = f"{student / us:.0f}x a NumPy loop ({ms(us)} against {ms(student)})"
    yield Row("2,000 repeats of the perceptron, 400 x 4", measured, "20x", student >= 20 * us)
    peaks = []
    for amount in (REPEATS, 11 * REPEATS):
        tracemalloc.start()
        ours(repeats=amount)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    each = (peaks[1] - peaks[0]) / (10 * REPEATS)
    yield Row("Peak memory for each further repeat", f"{each:.0f} bytes", "200 bytes", each <= 200)

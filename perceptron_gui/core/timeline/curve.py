"""The error curve and the weights' path, in bounded memory."""

import numpy as np

from perceptron_gui.core.support import Floats, frozen

# The columns of a sample. WRONG is a share of the rows, for the weights that the run would return; CURRENT_WRONG is
# for the weights being trained, which differ under pocket and average. NaN means "none". The weights follow from PATH.
UPDATE, EPOCH, LOSS, WRONG, TEST_LOSS, TEST_WRONG, CURRENT_WRONG, PATH = range(8)
PATH_WEIGHTS = 256  # a model with more has no path
CAPACITY = 4096


class Curve:
    """Samples are only ever appended to a buffer, so a view of it stays true while training goes on."""

    def __init__(self, samples: Floats) -> None:
        self._load(samples)

    def _load(self, samples: Floats) -> None:
        self._buffer = np.empty((max(CAPACITY, len(samples)), samples.shape[1]))
        self._buffer[: len(samples)] = samples
        self._size = len(samples)

    @property
    def samples(self) -> Floats:
        return frozen(self._buffer[: self._size], np.float64)

    def extend(self, samples: Floats) -> None:
        if self._size + len(samples) > len(self._buffer):
            self._load(thin(np.concatenate([self.samples, samples]), CAPACITY // 2))
        else:
            self._buffer[self._size : self._size + len(samples)] = samples
            self._size += len(samples)

    def cut_after(self, update: int) -> None:
        self._load(self.samples[self.samples[:, UPDATE] <= update])


def thin(samples: Floats, most: int, columns: tuple[int, ...] = tuple(range(LOSS, PATH))) -> Floats:
    """At most about `most` samples: the ends, and each series's lowest and highest in every span of updates."""
    if len(samples) <= most:
        return samples
    series = [samples[:, column] for column in columns if not np.isnan(samples[:, column]).all()]
    updates = samples[:, UPDATE] - samples[0, UPDATE]
    span = (updates * (most // (2 * len(series) or 1) / (updates[-1] + 1))).astype(np.int64)
    firsts = np.flatnonzero(np.diff(span, prepend=-1))
    group = np.cumsum(np.diff(span, prepend=span[0]) > 0)
    keep = np.zeros(len(samples), bool)
    keep[[0, -1]] = True
    for values in series:
        for extreme in (np.fmin, np.fmax):
            hits = np.flatnonzero(values == extreme.reduceat(values, firsts)[group])
            keep[hits[np.diff(group[hits], prepend=-1) > 0]] = True
    return samples[keep]

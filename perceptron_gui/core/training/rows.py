"""The training or the test rows, as the rule sees them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.core.jit.rows import UNWEIGHTED, Order
from perceptron_gui.core.support.arrays import Floats, Ints, frozen, pieces


@dataclass(frozen=True, eq=False)
class Rows:
    X: Floats  # (rows, inputs)
    y: Floats  # the quantity, or the class index
    index: Ints  # where each is in the Dataset
    weights: Floats  # how many times each counts; empty if each counts once
    unseen: int = 0  # further test rows, which get no prediction: they have a value that training never saw

    def __len__(self) -> int:
        return len(self.y)

    def error(self, wrong: Floats) -> Floats:
        """The share that is misclassified if `wrong` of these rows are. The unseen ones count as wrong."""
        return (wrong + self.unseen) / (len(self) + self.unseen)

    def taken(self, at: Ints | slice) -> "Rows":
        return Rows(frozen(self.X[at], np.float64), frozen(self.y[at], np.float64), self.index[at], self.weights_of(at))

    def weights_of(self, at: Ints | Order | slice) -> Floats:
        return frozen(self.weights[at], np.float64) if len(self.weights) else UNWEIGHTED

    @cached_property
    def counts(self) -> Ints:
        """Rows in each class, up to the last class present."""
        return class_counts(self.y)

    @cached_property
    def mean(self) -> float:
        return float(np.average(self.y, weights=self.weights) if len(self.weights) else self.y.mean())

    @cached_property
    def variance(self) -> float:
        if (self.y == self.y[0]).all():
            return 0.0
        return float(np.average((self.y - self.mean) ** 2, weights=self.weights) if len(self.weights) else self.y.var())

    @property
    def shares(self) -> Floats:
        """What each row's loss is multiplied by in the mean."""
        return (self.weights if len(self.weights) else np.ones(len(self))) / len(self)

    @cached_property
    def total_weight(self) -> float:
        return float(self.weights.sum()) if len(self.weights) else len(self)


def class_counts(y: Floats) -> Ints:
    """In pieces, since a copy of ten million labels would raise the peak of memory."""
    classes = int(y.max(initial=-1)) + 1
    if classes == 2:
        second = np.count_nonzero(y > 0)
        return np.array([len(y) - second, second], np.int64)
    counts = (np.bincount(y[part].astype(np.int64), minlength=classes) for part in pieces(len(y), 8))
    return sum(counts, np.zeros(classes, np.int64))

"""The training or the test rows, as the rule sees them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar
from weakref import WeakSet

import numpy as np

from perceptron_gui.core.jit.rows import UNWEIGHTED, Order
from perceptron_gui.core.support import Floats, Ints, frozen
from perceptron_gui.core.support.arrays import pieces


@dataclass(frozen=True, eq=False)
class Rows:
    X: Floats  # (rows, inputs)
    y: Floats  # the quantity, or the class index; (rows, targets) for several quantities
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

    def average(self, values: Floats) -> float:
        """Of a value for each row, counted as often as the row is."""
        return float(np.average(values, weights=self.weights) if len(self.weights) else values.mean())

    @cached_property
    def means(self) -> Floats:
        """One for each quantity, as are the `variances`."""
        return np.array([self.average(y) for y in np.atleast_2d(self.y.T)])

    @cached_property
    def variances(self) -> Floats:
        pairs = zip(np.atleast_2d(self.y.T), self.means, strict=True)
        return np.array([0.0 if (y == y[0]).all() else self.average((y - mean) ** 2) for y, mean in pairs])

    @cached_property
    def variance(self) -> float:
        """Of several quantities this is their mean, as is `mean_square`."""
        return float(self.variances.mean())

    @cached_property
    def mean_square(self) -> float:
        return float((self.variances + self.means**2).mean())

    def r2(self, squared_errors: Floats) -> float | None:
        """The mean R² of the quantities, from each one's mean squared error. None if one of them never varies."""
        return float((1 - squared_errors / self.variances).mean()) if self.variances.all() else None

    @property
    def shares(self) -> Floats:
        """What each row's loss is multiplied by in the mean."""
        return (self.weights if len(self.weights) else np.ones(len(self))) / len(self)

    @cached_property
    def total_weight(self) -> float:
        return float(self.weights.sum()) if len(self.weights) else len(self)


class SpareRows(Rows):
    """Many scaled pictures, which take eight times the memory of their bytes.

    A change of settings makes a new problem while the last is still on screen. So that they are not held twice, the
    older problems let go of theirs first, and scale them again if they are ever needed.
    """

    _living: ClassVar["WeakSet[SpareRows]"] = WeakSet()
    _scaled: Callable[[], Floats]

    @staticmethod
    def of(rows: Rows, scaled: Callable[[], Floats]) -> "SpareRows":
        made = SpareRows(rows.X, rows.y, rows.index, rows.weights)
        vars(made)["_scaled"] = scaled
        SpareRows._living.add(made)
        return made

    @staticmethod
    def make_room() -> None:
        for rows in list(SpareRows._living):
            vars(rows).pop("X", None)

    def __getattr__(self, name: str) -> Floats:
        if name != "X":
            raise AttributeError(name)
        X = vars(self)["X"] = frozen(self._scaled(), np.float64)
        return X


def class_counts(y: Floats) -> Ints:
    """In pieces, since a copy of ten million labels would raise the peak of memory."""
    classes = int(y.max(initial=-1)) + 1
    if classes == 2:
        second = np.count_nonzero(y > 0)
        return np.array([len(y) - second, second], np.int64)
    counts = (np.bincount(y[part].astype(np.int64), minlength=classes) for part in pieces(len(y), 8))
    return sum(counts, np.zeros(classes, np.int64))

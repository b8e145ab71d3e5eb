"""Which rows train, and which test."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.arrays import Ints
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.training import groups, randomness


@dataclass(frozen=True, eq=False)
class Split:
    """It holds row numbers, which survive edits, so a point stays on its side until Reset. New points train.

    The rows of a test file are marked in the data itself.
    """

    held_out: Ints

    @staticmethod
    def of(data: Dataset, settings: Settings) -> "Split":
        if not settings.test_size or data.is_test is not None:
            return Split(np.empty(0, np.int64))
        choose = _stratified_share if data.groups is None else groups.held_out
        return Split(data.ids[choose(data, settings.test_size, settings.seed)])

    def rows(self, data: Dataset) -> tuple[Ints, Ints]:
        """The training rows and the test rows, as indices into the data."""
        test, every = data.locate(self.held_out), np.arange(len(data))
        if data.is_test is not None:
            is_test = data.is_test.copy()
            is_test[test] = True
            test = np.flatnonzero(is_test)
        return (np.delete(every, test) if len(test) else every), test


def _stratified_share(data: Dataset, share: float, seed: int) -> Ints:
    """Each class gives its share of rows, and keeps at least one for training."""
    order = randomness.permutation(len(data), seed, randomness.SPLIT).astype(np.int64)
    classes = [order[data.codes[order] == code] for code in range(len(data.names))] or [order]
    sizes = np.array([len(rows) for rows in classes])
    wanted, room = share * sizes, np.maximum(sizes - 1, 0)
    taken = np.minimum(wanted.astype(np.int64), room)
    # What rounding down left over goes to the classes that lost most by it.
    for _ in range(min(max(1, round(share * len(data))), room.sum()) - taken.sum()):
        taken[np.argmax(np.where(taken < room, wanted - taken, -np.inf))] += 1
    if not taken.sum():
        raise InputError("There are too few points to hold any out. Add more, or set the test share to 0.")
    return np.sort(np.concatenate([rows[:amount] for rows, amount in zip(classes, taken, strict=True)]))

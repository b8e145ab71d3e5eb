"""Which rows train, and which test.

Rows may come in groups, such as one patient's visits, and no group is ever on both sides. A model that has seen some of
a patient's rows can recognise the rest, and its test score would flatter it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.data.dataset import ALONE, Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats, InputError, Ints, count, quoted
from perceptron_gui.core.training import randomness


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
        choose = _stratified_share if data.groups is None else _share_of_groups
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


class Groups(NamedTuple):
    """They are numbered in a random order."""

    of_row: Ints  # (rows,)
    sizes: Ints  # (groups,)
    classes: Ints  # (groups,): the commonest in each, by which splits are stratified; 0 for a quantity

    @staticmethod
    def of(data: Dataset, seed: int) -> "Groups":
        assert data.groups is not None
        labels = np.where(data.groups == ALONE, ALONE - np.arange(len(data)), data.groups)
        _, first_rows, of_row = np.unique(labels, return_index=True, return_inverse=True)
        # Ranked by their first rows, so that how the groups are spelt changes nothing.
        lots = randomness.permutation(len(first_rows), seed, randomness.SPLIT).astype(np.int64)
        of_row = lots[first_rows.argsort().argsort()][of_row]
        classes = len(data.names) or 1
        cells = of_row * classes + (data.codes if data.classes else 0)
        counts = np.bincount(cells, minlength=len(lots) * classes).reshape(-1, classes)
        return Groups(of_row, np.bincount(of_row), counts.argmax(axis=1))


def _share_of_groups(data: Dataset, share: float, seed: int) -> Ints:
    """Whole groups with about this share of each class's rows. Each class keeps a group for training."""
    groups, taken, spare, wanted = Groups.of(data, seed), [], [], 0.0
    for code in np.unique(groups.classes):
        own = np.flatnonzero(groups.classes == code)
        wanted += share * groups.sizes[own].sum()  # with what the classes before fell short by
        own = own[np.argsort(groups.sizes[own] > 2 * wanted, kind="stable")]  # a huge one would block the rest
        totals = np.append(0, groups.sizes[own[:-1]].cumsum())
        amount = int(np.abs(totals - wanted).argmin())
        taken += own[:amount].tolist()
        spare += own[:-1][:1].tolist()
        wanted -= totals[amount]
    if not spare:
        raise InputError(too_few(data, "to hold one out and still train on every class"))
    return np.flatnonzero(np.isin(groups.of_row, taken or spare[:1]))


def fold_rows(data: Dataset, folds: int, fold: int, seed: int) -> Ints:
    """The groups are dealt out in turn, class by class."""
    groups = Groups.of(data, seed)
    return np.flatnonzero(np.isin(groups.of_row, np.argsort(groups.classes, kind="stable")[fold::folds]))


def places_in_class(classes: Ints) -> Floats:
    """How far along its own class each item is, from 0 to 1. In that order, every beginning is stratified."""
    places = np.zeros(len(classes))
    for code in np.unique(classes):
        places[classes == code] = np.linspace(0, 1, (classes == code).sum(), endpoint=False)
    return places


def too_few(data: Dataset, purpose: str) -> str:
    groups = count(data.independent_rows, "group")
    cause = f"The rows fall into {groups} by {quoted(data.grouped_by)}, which is too few {purpose}."
    return f"{cause} Group them by another column, or not at all (--groups none)."

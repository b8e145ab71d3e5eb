"""Splitting rows that come in groups, such as one patient's visits. No group is ever on both sides.

A model that has seen some of a patient's rows can recognise the rest, and its test score would flatter it.
"""

from typing import NamedTuple

import numpy as np

from perceptron_gui.core.data.dataset import ALONE, Dataset
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, quoted
from perceptron_gui.core.training import randomness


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


def held_out(data: Dataset, share: float, seed: int) -> Ints:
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
    return (
        f"The rows fall into {groups} by {quoted(data.grouped_by)}, which is too few {purpose}. "
        "Group them by another column, or not at all (--groups none)."
    )

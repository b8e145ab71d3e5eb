"""One run of an experiment: its data, its split and its settings."""

from dataclasses import replace

import numpy as np

from perceptron_gui.catalog.synthetic import FIELDS, SHAPES, Recipe, flipped, generate
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.experiments.design import Design, Generator
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import InputError, Ints, SettingError, count, quoted
from perceptron_gui.core.training import randomness
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.split import Groups, Split, fold_rows, places_in_class

KINDS = {shape.lower().replace(" ", "-"): shape for shape in FIELDS}  # the command's name for each shape
_TRIES = 30


def trial(design: Design, group: int, run: int) -> tuple[Dataset, Settings]:
    """What `train`, or the window, needs to make this run. The rows that it holds out are marked in the data."""
    own, settings = design.groups[group], design.settings(group, run)
    data, rows = design.data, own.rows
    if data is None:
        assert own.generator
        assert rows
        data, rows = generated(own.generator, rows, settings.seed), None
    if design.folds > 1 and data.groups is not None:
        data = _holding_out(data, fold_rows(data, design.folds, run % design.folds, settings.seed))
    elif design.folds > 1:
        data = _holding_out(data, _by_class(data, settings.seed)[run % design.folds :: design.folds])
    if rows is not None:
        data, settings = _with_rows(data, settings, rows), replace(settings, test_size=0.0)
    return data, settings


def problem_of(design: Design, group: int, run: int) -> Problem | None:
    """None if this run's rows cannot be trained on. That is its bad luck, and no reason to give up the others."""
    try:
        return Problem(*trial(design, group, run))
    except InputError:
        return None


def first_problem(design: Design, group: int) -> Problem:
    """Of the group's first run that can be trained. If none of the first few can, it is not luck: raises the cause."""
    found = (problem_of(design, group, run) for run in range(min(design.runs, _TRIES + design.folds)))
    return next(filter(None, found), None) or Problem(*trial(design, group, 0))


def generated(generator: Generator, rows: int, seed: int) -> Dataset:
    """Training rows and test rows from one target."""
    if generator.kind not in KINDS:  # it came from a project file
        raise InputError(f"This version cannot generate {quoted(generator.kind)}.")
    shape, size = KINDS[generator.kind], rows + generator.test_rows
    data = generate(Recipe(shape=shape, size=size, seed=seed, noise=generator.noise, gap=generator.gap))
    order = np.arange(size)
    if shape in SHAPES:  # these may be drawn from one end to the other, so take pairs, one of each class, from all over
        lots = randomness.uniform(size, seed, randomness.SPLIT)
        order = np.argsort(lots[order // 2], kind="stable")
    return flipped(_holding_out(data, order[rows:]), generator.flip, seed)


def _holding_out(data: Dataset, rows: Ints) -> Dataset:
    is_test = np.zeros(len(data), bool)
    is_test[rows] = True
    return replace(data, is_test=is_test) if len(rows) else data


def _by_class(data: Dataset, seed: int) -> Ints:
    """The rows in a random order, class by class. Dealt out in turn, they make stratified folds."""
    order = randomness.permutation(len(data), seed, randomness.SPLIT).astype(np.int64)
    return order[np.argsort(data.codes[order], kind="stable")] if data.classes else order


def _with_rows(data: Dataset, settings: Settings, rows: int) -> Dataset:
    """With only this many training rows. If nothing else is held out, the rest become the test rows.

    A larger sample includes a smaller one, and each class has its share. Groups are taken one after another, and what
    is left of the last one neither trains nor tests.
    """
    available, held = Split.of(data, settings).rows(data)
    if rows > len(available):
        raise SettingError(f"Cannot train on {count(rows, 'row')}, because there are only {len(available):,} to use.")
    order = available[randomness.permutation(len(available), settings.seed, randomness.SPLIT)]
    if data.groups is not None:
        groups = Groups.of(data, settings.seed)
        present, own = np.unique(groups.of_row[order], return_inverse=True)
        order = order[np.lexsort((own, places_in_class(groups.classes[present])[own]))]
    elif data.classes:
        order = order[np.argsort(places_in_class(data.codes[order]), kind="stable")]
    rest = order[rows:]
    if len(held):
        return _holding_out(data, held).without(rest)
    if data.groups is None:
        return _holding_out(data, rest)
    is_cut = groups.of_row[rest] == groups.of_row[order[rows - 1]]
    return _holding_out(data, rest[~is_cut]).without(rest[is_cut])

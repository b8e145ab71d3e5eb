"""One run of an experiment: its data, its split and its settings."""

from dataclasses import replace

import numpy as np

from perceptron_gui.catalog import textbook
from perceptron_gui.catalog.synthetic import FIELDS, SHAPES, Recipe, generate
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.experiments.design import Design, Generator
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.arrays import Ints
from perceptron_gui.core.support.errors import InputError, SettingError
from perceptron_gui.core.support.text import count, quoted
from perceptron_gui.core.training import randomness
from perceptron_gui.core.training.split import Split

KINDS = {shape.lower().replace(" ", "-"): shape for shape in FIELDS}  # the command's name for each shape


def trial(design: Design, group: int, run: int) -> tuple[Dataset, Settings]:
    """What `train`, or the window, needs to make this run. The rows that it holds out are marked in the data."""
    own, settings = design.groups[group], design.settings(group, run)
    data, rows = design.data, own.rows
    if data is None:
        assert own.generator
        assert rows
        data, rows = generated(own.generator, rows, settings.seed), None
    if design.folds > 1:
        data = _holding_out(data, _by_class(data, settings.seed)[run % design.folds :: design.folds])
    if rows is not None:
        data, settings = _with_rows(data, settings, rows), replace(settings, test_size=0.0)
    return data, settings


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
    return textbook.flipped(_holding_out(data, order[rows:]), generator.flip, seed)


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

    A larger sample includes a smaller one, and each class has its share.
    """
    available, held = Split.of(data, settings).rows(data)
    if rows > len(available):
        raise SettingError(f"Cannot train on {count(rows, 'row')}, because there are only {len(available):,} to use.")
    order = available[randomness.permutation(len(available), settings.seed, randomness.SPLIT)]
    if data.classes:
        place = np.zeros(len(order))  # in its own class, from 0 to 1
        for code in range(len(data.classes)):
            own = data.codes[order] == code
            place[own] = np.linspace(0, 1, own.sum(), endpoint=False)
        order = order[np.argsort(place, kind="stable")]
    return _holding_out(data, held).without(order[rows:]) if len(held) else _holding_out(data, order[rows:])

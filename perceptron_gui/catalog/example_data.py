"""The points of the examples that are neither a sample nor plainly generated."""

from dataclasses import replace

import numpy as np

from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.catalog.synthetic import CURVES, Recipe, generate
from perceptron_gui.core.data.dataset import Dataset


def hang_li() -> Dataset:
    points = Dataset.blank().added(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1.0, 1, 0]))
    return replace(points, classes=("−1", "+1"), target="y")


def han_and_kamber() -> Dataset:
    return Dataset(np.array([[1.0, 0, 1]]), np.array([1.0]), ("x₁", "x₂", "x₃"), "t", None, np.array([1]))


def mazur() -> Dataset:
    row = Dataset(np.array([[0.05, 0.1]]), np.array([0.01]), ("i1", "i2"), "o1", None, np.array([1]))
    return replace(row, more_targets=("o2",), more_values=np.array([[0.99]]))


def iris(columns: list[int], species: int = 3) -> Dataset:
    """Two of the measurements, so that the regions on the plot are the whole model, and the first species."""
    iris = SAMPLES["Iris"].load()
    rows, features = iris.values < species, tuple(iris.features[at] for at in columns)
    classes = iris.names[:species]
    return Dataset(iris.X[rows][:, columns], iris.values[rows], features, iris.target, classes, iris.ids[rows])


def houses() -> Dataset:
    line = generate(Recipe(shape="Noisy line", size=40, noise=0.5))
    areas, prices = (110 + 15 * line.X).round(), (250 + 45 * line.values).round()
    return replace(line, X=areas, values=prices, features=("area",), target="price")


def offset_line() -> Dataset:
    line = generate(Recipe(shape="Noisy line", size=40, noise=0.6))
    return replace(line, X=(line.X / 2 + 0.5).round(2))


def valley() -> Dataset:
    line = generate(Recipe(shape="Noisy line", size=40, noise=0.4))
    return replace(line, X=(line.X / 2 + 2.5).round(2))


def rents() -> Dataset:
    """The rent follows the area. The floor has less to do with it."""
    random = np.random.default_rng(1)
    area, floor, luck = random.uniform(30, 110, 60).round(), random.integers(0, 9, 60), random.normal(0, 1, 60)
    rent = (2 + 0.1 * area + 0.25 * floor + 0.5 * luck).round(1)
    return Dataset(np.column_stack([area, floor]), rent, ("area", "floor"), "rent", None, np.arange(1, 61))


def dozen() -> Dataset:
    """Twelve noisy points spread along a cubic, and forty more between them to test on."""
    random, curve = np.random.default_rng(37), CURVES["Noisy curve"]
    x = np.append(np.linspace(-3.9, 3.9, 12) + random.uniform(-0.1, 0.1, 12), random.uniform(-3.8, 3.8, 40))
    y, ids = curve.at(x) + random.normal(0, 0.5, len(x)), np.arange(1, len(x) + 1)
    return Dataset(x[:, None].round(2), y.round(2), ("x",), "y", None, ids, is_test=ids > 12)

"""The data in the Samples menu, and the points of the examples that are not plainly generated."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib import resources

import numpy as np

from perceptron_gui.catalog.synthetic import CURVES, GATES, Recipe, gate, generate
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.images import ImageForm


@dataclass(frozen=True)
class Sample:
    load: Callable[[], Dataset]
    credit: str = ""


def _read_packaged(name: str, image_shape: str | None = None) -> Dataset:
    # The reader loads pandas, which is too slow to import before the window is on screen.
    from perceptron_gui.files.tables.choice import Choice
    from perceptron_gui.files.tables.reading import read
    from perceptron_gui.files.tables.text.layout import Format

    text = (resources.files("perceptron_gui_resources") / "samples" / name).read_text("utf-8")
    return read(text, Format(image_shape=image_shape), Choice()).dataset()


def _own_drawings() -> Dataset:
    form, nothing = ImageForm(28, 28, one_scale=True), np.empty(0)
    features, X = tuple(f"x{at + 1}" for at in range(form.size)), np.empty((0, form.size), np.uint8)
    return Dataset(X, nothing, features, "label", ("A", "B", "C"), np.empty(0, np.int64), image=form)  # type: ignore[arg-type]


STARTER = "Two groups"  # what "Try a sample" opens
SAMPLES = {
    STARTER: Sample(partial(generate, Recipe(shape="Separable", size=48, margin=0.15, seed=3))),
    "Noisy line": Sample(partial(generate, Recipe(shape="Noisy line", size=40, noise=0.6))),
    **{f"{name} gate": Sample(partial(gate, name)) for name in GATES},
    "Iris": Sample(
        partial(_read_packaged, "iris.csv"), "Iris flowers: R. A. Fisher (1936), measured by Edgar Anderson."
    ),
    "Palmer penguins": Sample(
        partial(_read_packaged, "penguins.csv"),
        "Palmer penguins: Horst, Hill and Gorman (2020), Palmer Station LTER, CC0.",
    ),
    "Digits": Sample(
        partial(_read_packaged, "digits.csv", "8x8"),
        "Handwritten digits: Alpaydin and Kaynak (1998), UCI, CC BY 4.0, as scikit-learn has them.",
    ),
    "Your own drawings": Sample(_own_drawings),
}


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

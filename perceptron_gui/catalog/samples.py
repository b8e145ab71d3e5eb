"""The data in the Samples menu."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import resources

import numpy as np

from perceptron_gui.catalog.synthetic import GATES, Recipe, gate, generate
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

"""The data in the Samples menu."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import resources

from perceptron_gui.catalog.synthetic import GATES, Recipe, gate, generate
from perceptron_gui.core.data.dataset import Dataset


@dataclass(frozen=True)
class Sample:
    load: Callable[[], Dataset]
    credit: str = ""


def _read_packaged(name: str) -> Dataset:
    # The reader loads pandas, which is too slow to import before the window is on screen.
    from perceptron_gui.files.tables.choice import Choice
    from perceptron_gui.files.tables.reading import read
    from perceptron_gui.files.tables.text.layout import Format

    text = (resources.files("perceptron_gui_resources") / "samples" / name).read_text("utf-8")
    return read(text, Format(), Choice()).dataset()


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
}

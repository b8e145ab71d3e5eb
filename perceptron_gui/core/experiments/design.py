"""Which runs an experiment makes. Each is a pure function of the design and its own number."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.settings import SPECS, Settings, Spec
from perceptron_gui.core.support import limits

MOST_RUNS, MOST_GROUPS = 1_000_000, 400
_HIGHEST_DEGREE = 12

# What an experiment takes besides the settings.
OPTIONS = {
    "repeats": Spec("Repeats", "How many times to train. Repeat i has the seed plus i.", int, low=1, high=MOST_RUNS),
    "folds": Spec(
        "Folds", "Cross-validate: hold out each of this many parts of the rows in turn.", int, low=2, high=MOST_RUNS
    ),
    "rows": Spec("Training rows", "Train on this many rows.", int, low=1, high=limits.ROWS // 2),
    "test_rows": Spec("Test rows", "How many more rows to draw from the same target.", int, high=limits.ROWS // 2),
    "flip": Spec("Flipped share", "The share of the generated labels that are made wrong.", float, high=1),
    "gap": Spec("Gap", "Between the semicircles. Below 0, no line separates them.", float, low=-15, high=100),
    "noise": Spec("Noise", "The deviation of the jitter in a generated shape, which spans about 8.", float, high=5),
}
OF_GENERATOR = ("test_rows", "flip", "gap", "noise")
VARIABLE = {**{name: OPTIONS[name] for name in ("rows", "flip", "gap", "noise")}, **SPECS}


@dataclass(frozen=True)
class Generator:
    """How to draw new data for each repeat."""

    kind: str
    test_rows: int = 1000
    flip: float = 0.0
    gap: float = 5.0
    noise: float = 0.3


@dataclass(frozen=True, eq=False)
class Group:
    """The runs that share one value of whatever is varied."""

    varied: Mapping[str, Any]
    settings: Settings  # resolved, with the seed of the first repeat
    rows: int | None = None  # to train on; None for all
    generator: Generator | None = None

    @property
    def name(self) -> str:
        return ", ".join(f"{name}={value_text(name, value)}" for name, value in self.varied.items())


@dataclass(frozen=True, eq=False)
class Design:
    data: Dataset | None  # None if it is generated
    groups: tuple[Group, ...]
    repeats: int = 1
    folds: int = 1  # 1 for no cross-validation

    @property
    def runs(self) -> int:
        """In each group. They are numbered from 0, fold by fold within each repeat."""
        return self.repeats * self.folds

    @property
    def varied(self) -> list[str]:
        return list(self.groups[0].varied)

    @property
    def has_classes(self) -> bool:
        return not self.groups[0].settings.loss.predicts_quantity

    @property
    def is_penalised(self) -> bool:
        return any(group.settings.is_penalised for group in self.groups)

    @property
    def repeats_can_differ(self) -> bool:
        """Whether the seed decides anything: the data, the split, the start or the order of visits."""
        if self.data is None or 1 < self.folds < self.data.independent_rows:
            return True
        available = len(self.data) - self.data.test_rows - (self.folds > 1)
        return any(_draws_lots(group, available) for group in self.groups)

    def seed(self, group: int, run: int) -> int:
        return self.groups[group].settings.seed + run // self.folds

    def settings(self, group: int, run: int) -> Settings:
        return replace(self.groups[group].settings, seed=self.seed(group, run))

    def run_name(self, group: int, run: int) -> str:
        fold = f"fold {run % self.folds + 1}" if self.folds > 1 else ""
        return ", ".join(filter(None, [self.groups[group].name, f"seed {self.seed(group, run)}", fold]))


def over_degrees(data: Dataset, settings: Settings) -> Design:
    """One run with the window's settings at each degree."""
    tried = (replace(settings, degree=degree).resolved(data) for degree in degrees(data))
    return Design(data, tuple(Group({"degree": each.degree}, each) for each in tried))


def degrees(data: Dataset) -> range:
    """Those worth trying. On one feature, a degree of one less than the rows already passes through them all."""
    return range(min(max(len(data) - data.test_rows - 1, 1), _HIGHEST_DEGREE) + 1)


def _draws_lots(group: Group, available: int) -> bool:
    settings = group.settings
    has_batches = settings.method == "sgd" or (settings.method == "minibatch" and settings.batch_size < available)
    is_sampled = settings.test_size > 0 or (group.rows or available) < available
    return is_sampled or settings.init == "random" or (has_batches and settings.order != "file")


def value_text(name: str, value: Any) -> str:
    """A varied value, as --vary would take it."""
    if value is None:
        return VARIABLE[name].unset
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ("x" if name == "hidden" else ",").join(map(exact, value))
    return exact(value) if isinstance(value, float) else str(value)

"""Everything that the user has set up: a frozen value, so that undo is a swap."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.targets import for_model
from perceptron_gui.core.experiments.design import Generator
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.transforms import Scaling
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules import LOSSES, predicts_quantity
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats, InputError
from perceptron_gui.core.training.split import Split
from perceptron_gui.core.training.state import State
from perceptron_gui.session.race import Race

if TYPE_CHECKING:
    from perceptron_gui.session.saved import Saved

NOTE_LETTERS, NOTE_LINES = 600, 6


@dataclass(frozen=True, eq=False)
class Pin:
    """A run kept for comparison."""

    model: Model | None  # None if it diverged
    settings: Settings
    curve: Floats  # with the path in the data's units


@dataclass(frozen=True, eq=False)
class SavedStretch:
    """Training between two edits, with the data and the resolved settings that it had."""

    data: Dataset
    settings: Settings
    start: State
    end: State
    cause: str
    checkpoints: tuple[State, ...] = ()


@dataclass(frozen=True, eq=False)
class SavedRun:
    """A run: enough to show it again and to replay it.

    `start`, `end` and `cause` are those of its last stretch, whose data and settings are the project's.
    """

    start: State
    shown: State
    end: State
    cause: str
    split: Split
    pipeline: Pipeline
    curve: Floats
    earlier: tuple[SavedStretch, ...] = ()  # oldest first
    edits_ago: int = 0  # how many stretches come after the one that `shown` is in
    model: Model | None = None  # the weights of `shown`; None if it diverged
    # Undo keeps the rest, and files do not.
    checkpoints: tuple[State, ...] = ()
    replays: bool = False  # a replay on this computer is known to reach `shown` and `end`
    seconds: float = 0.0  # spent on training it

    def stretches(self, data: Dataset, settings: Settings) -> list[SavedStretch]:
        """All of them, given the project's data and resolved settings."""
        return [*self.earlier, SavedStretch(data, settings, self.start, self.end, self.cause, self.checkpoints)]

    @cached_property
    def nbytes(self) -> int:
        """The memory that it needs, apart from its data."""
        states = 3 + len(self.checkpoints) + sum(2 + len(each.checkpoints) for each in self.earlier)
        return self.curve.nbytes + self.split.held_out.nbytes + states * self.end.nbytes


@dataclass(frozen=True, eq=False)
class Project:
    data: Dataset = field(default_factory=Dataset.blank)
    settings: Settings = field(default_factory=Settings)
    axes: tuple[int, int] = (0, 1)  # the columns on screen, as `Dataset.column` counts them
    pins: tuple[Pin, ...] = ()
    # Drawn points lose their classes when they become samples for regression; this gives them back.
    shelved: Dataset | None = None
    note: str = ""  # an example's, on what to watch and what to try
    threshold: float | None = None  # for results and predictions, while there are two classes; training ignores it
    race: Race | None = None  # while there is one, the window shows it in place of the run
    own_note: str = ""  # the user's
    is_example: bool = False  # it stays one when its note is removed
    generator: Generator | None = None  # draws other samples like these points, whose fits are shown with theirs
    slides: tuple["Saved", ...] = ()
    source: object = None  # how a table was read for the points. Only the reader looks inside, and it is not saved.

    @cached_property
    def resolved(self) -> Settings:
        return self.settings.resolved(self.data)

    @property
    def threshold_in_effect(self) -> float | None:
        return self.threshold if len(self.data.names) == 2 else None

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.data.sizes

    def trains_like(self, other: "Project") -> bool:
        """Whether a run of one is a run of the other. Names may differ."""
        return self.data.same_points(other.data) and self.resolved == other.resolved

    def races_like(self, other: "Project") -> bool:
        """Whether the two have no race, or the very same one."""
        ours, theirs = ((each.race, each.data, each.settings, each.threshold) for each in (self, other))
        return ours == theirs if self.race else other.race is None

    def without_race(self) -> "Project":
        return replace(self, race=None) if self.race else self

    @property
    def shown_note(self) -> str:
        return self.own_note or self.note

    def with_own_note(self, text: str) -> "Project":
        """It replaces an example's note."""
        lines = text.splitlines()
        if len(text) > NOTE_LETTERS or len(lines) > NOTE_LINES:
            raise InputError(
                f"A note has at most {NOTE_LETTERS:,} characters and {NOTE_LINES} lines, to leave room for the plot. "
                f"This one has {len(text):,} and {len(lines):,}."
            )
        return replace(self, own_note=text, note="")

    def with_data(self, data: Dataset) -> "Project":
        """For data that has nothing to do with what was here. An example's settings were for its own data, and go."""
        own = Settings() if self.is_example else self.settings
        settings = replace(own, init=None, scale=None, lr=None, degree=1, terms=None, kernel=None, finish=None)  # type: ignore[arg-type]
        settings = replace(settings, scaling=None) if data.image or self.data.image else settings  # type: ignore[arg-type]
        return Project(data, settings, first_axes(data))

    def with_settings(self, **changes: Any) -> "Project":
        """Choosing regression for classes, or the other way round, converts the data."""
        model = changes.get("model")
        if model and LOSSES[model].learns_from_mistakes and "hidden" not in changes:  # it cannot have any
            changes |= {"hidden": None} if self.settings.hidden else {}
        project = replace(self, settings=replace(self.settings, **changes))
        if (model or project.resolved.model) != self.resolved.model:  # one model's threshold means nothing to another
            project = replace(project, threshold=None)
        if model and predicts_quantity(model) != (self.data.classes is None):
            data = self._redrawn() if self.data.drawn else for_model(self.data, model)
            shelved = self.data if data.drawn and data.classes is None else None
            project = replace(project, data=data, axes=first_axes(data), pins=(), shelved=shelved)
            if data.features != self.data.features and "terms" not in changes:  # they may name a feature that has gone
                project = replace(project, settings=replace(project.settings, terms=None))
        if "init" not in changes and (project.data is not self.data or changes.keys() & {"degree", "terms", "hidden"}):
            return project.without_typed_start()
        return project._without_typed_bias() if changes.get("bias") is False and "init" not in changes else project

    def _without_typed_bias(self) -> "Project":
        start = self.settings.init
        if not isinstance(start, tuple):
            return self
        if self.resolved.hidden:  # a network has biases throughout
            return self.without_typed_start()
        each = max(1, len(start) // len(self.data.output_names))
        return self.with_settings(init=tuple(value if at % each else 0.0 for at, value in enumerate(start)))

    def without_typed_start(self) -> "Project":
        """Typed starting weights fit one shape of model only."""
        return self if not isinstance(self.settings.init, tuple) else self.with_settings(init=None)

    def _redrawn(self) -> Dataset:
        """Drawn points as samples for regression, or back. Rows may have come and gone since they were shelved."""
        data = self.data
        rows: dict[str, Any] = {"ids": data.ids, "is_test": data.is_test, "gaps": None}
        if data.classes is not None:
            return replace(Dataset.blank(regression=True), X=data.X[:, :1], values=data.X[:, 1], **rows)
        old = Dataset.blank() if self.shelved is None else self.shelved
        values = np.zeros(len(data))
        values[data.locate(old.ids)] = old.values[old.locate(data.ids)]
        return replace(old, X=np.column_stack([data.X[:, 0], data.values]), values=values, **rows)


def first_axes(data: Dataset) -> tuple[int, int]:
    """The columns to show first: with a choice, the features that say most about the target."""
    features = len(data.features)
    if features == 1 or (features == 2 and data.classes is not None):
        return 0, 1
    if not len(data) or data.image:
        return 0, features if data.classes is None else 1
    step = 1 + len(data) // 2000
    Z, y = Scaling.fit(data.X[::step]).apply(data.X[::step]), data.values[::step]
    # On a category's axis the points would hide one another.
    categories = np.array([data.inputs.inputs[at].kind == "category" for at in data.inputs.owners])
    if features - categories.sum() >= (1 if data.classes is None else 2):
        Z = Z * ~categories
    if data.classes is None:
        return int(np.abs(Z.T @ (y - y.mean())).argmax()), features
    explained = sum((Z[y == code].sum(axis=0) ** 2 / (y == code).sum() for code in np.unique(y)), np.zeros(features))
    first, second = sorted(np.argsort(-explained, kind="stable")[:2])
    return int(first), int(second)


def with_axis(axes: tuple[int, int], which: int, choice: int) -> tuple[int, int]:
    """With `choice` on the horizontal (0) or vertical (1) axis. If the other axis had it, the two swap."""
    other = axes[which] if axes[1 - which] == choice else axes[1 - which]
    return (other, choice) if which else (choice, other)

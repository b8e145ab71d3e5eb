"""Data and settings made ready for training: split, expanded, scaled, and scored against."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.core.data.dataset import Dataset, check_magnitude
from perceptron_gui.core.features.transforms import Kernel, Scaling, check_expansion, expand, term_names
from perceptron_gui.core.jit.compiled import in_parts
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules import descent, perceptron
from perceptron_gui.core.rules.schedules import Schedule, automatic
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import limits
from perceptron_gui.core.support.arrays import Floats, Ints, frozen
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, quoted
from perceptron_gui.core.training import randomness
from perceptron_gui.core.training.state import Score


@dataclass(frozen=True, eq=False)
class Rows:
    """The training or the test rows, as the rule sees them."""

    X: Floats  # (rows, terms)
    y: Floats  # the quantity, or the class index
    index: Ints  # where each is in the Dataset

    def __len__(self) -> int:
        return len(self.y)

    def taken(self, at: Ints | slice) -> "Rows":
        return Rows(frozen(self.X[at], np.float64), frozen(self.y[at], np.float64), self.index[at])

    @cached_property
    def counts(self) -> Ints:
        """Rows in each class, up to the last class present."""
        return np.bincount(self.y.astype(np.int64))

    @cached_property
    def mean(self) -> float:
        return float(self.y.mean())

    @cached_property
    def variance(self) -> float:
        return 0.0 if (self.y == self.y[0]).all() else float(self.y.var())


@dataclass(frozen=True, eq=False)
class Basis:
    """What stays fixed until Reset, so that the weights keep their meaning across edits."""

    held_out: Ints  # row numbers
    scaling: Scaling | None


class Problem:
    """Never changed once made, so threads may share it."""

    def __init__(self, data: Dataset, settings: Settings, basis: Basis | None = None) -> None:
        """`settings` must be resolved. Raises InputError if they cannot be trained on this data."""
        self.data, self.settings = data, settings
        _check_classes(data)
        held = data.locate(basis.held_out) if basis else _hold_out(data, settings)
        used = np.delete(np.arange(len(data)), held) if len(held) else np.arange(len(data))
        _check_size(data, settings, len(used))

        expanded = expand(data.X, settings.degree)
        if settings.degree > 1:
            check_magnitude(expanded, f"the degree-{settings.degree} features")
        X, X_test = (expanded[used], expanded[held]) if len(held) else (expanded, expanded[:0])
        self.basis = basis or Basis(data.ids[held], Scaling.fit(X) if settings.scale else None)
        if self.basis.scaling:
            X, X_test = self.basis.scaling.apply(X), self.basis.scaling.apply(X_test)
        self.kernel = None
        if settings.kernel:
            self.kernel = Kernel(settings.kernel, settings.kernel_degree, settings.gamma or 1 / X.shape[1], X)
            X, X_test = self.kernel.apply(X), self.kernel.apply(X_test)
            check_magnitude(X, "the kernel matrix")

        y = data.values[used] if len(held) else data.values
        self.train = Rows(frozen(X, np.float64), frozen(y, np.float64), used)
        self.test = Rows(frozen(X_test, np.float64), frozen(data.values[held], np.float64), held) if len(held) else None
        self.outputs = len(data.names) if len(data.names) > 2 else 1
        self.shape = (self.outputs, 1 + X.shape[1])
        self.batch = min(len(used), {"sgd": 1, "bgd": len(used), "minibatch": settings.batch_size}[settings.method])
        self.is_perceptron = settings.model == "perceptron"
        self.tie = perceptron.TIES[settings.tie]
        self.kind = descent.LOSSES.get(settings.model, -1)
        self.tol = settings.tol if settings.tol is not None else 1e-6 if settings.method == "bgd" else 1e-3
        # Multiplications in one pass over all the rows, with a row's fixed cost counted as four.
        self.cost: int = len(data) * self.outputs * (4 + X.shape[1])

    @cached_property
    def schedule(self) -> Schedule:
        if self.settings.lr is not None or self.is_perceptron:
            return Schedule(self.settings.lr or 1.0)
        return self.automatic_schedule

    @cached_property
    def automatic_schedule(self) -> Schedule:
        return automatic(self.train.X, self.settings, self.batch, self.outputs)

    @cached_property
    def standard(self) -> Scaling:
        """What would standardise the training rows; `tol` is judged in those units."""
        return Scaling.fit(self.train.X)

    def first_weights(self) -> Floats:
        init, size = self.settings.init, math.prod(self.shape)
        if init == "zeros":
            return np.zeros(self.shape)
        if init == "random":
            return 0.01 * randomness.normal(size, self.settings.seed, randomness.START).reshape(self.shape)
        if len(init) != size:
            each = f", for each of {self.outputs} classes" if self.outputs > 1 else ""
            raise InputError(
                f"The starting weights (--init) hold {count(len(init), 'number')}, but this model needs {size}: "
                f"the bias, then {count(self.shape[1] - 1, 'weight')}{each}."
            )
        return self.from_data_units(np.array(init).reshape(self.shape))

    def from_data_units(self, W: Floats) -> Floats:
        return self.basis.scaling.from_data_units(W) if self.basis.scaling else W

    def model(self, W: Floats) -> Model:
        """The weights as the user gets them."""
        data, kernel, scaling = self.data, self.kernel, self.basis.scaling
        if kernel and kernel.name != "linear":
            support = np.flatnonzero(W[:, 1:].any(axis=0))
            kernel = Kernel(kernel.name, kernel.degree, kernel.gamma, kernel.rows[support])
            return Model(
                W[:, np.r_[0, 1 + support]], data.features, data.target, data.classes, self.settings, kernel, scaling
            )
        return self.primal_model(np.column_stack([W[:, 0], W[:, 1:] @ kernel.rows]) if kernel else W)

    def primal_model(self, W: Floats) -> Model:
        """From one weight for each feature, even if training has one for each row."""
        data, scaling = self.data, self.basis.scaling
        return Model(
            scaling.to_data_units(W) if scaling else W, data.features, data.target, data.classes, self.settings
        )

    def weight_names(self, bias: str, terms: Sequence[str] | None = None) -> list[str]:
        """A name for each of the flattened weights; with a kernel, for the biases alone."""
        terms = terms or [f"w[{name}]" for name in term_names(self.data.features, self.settings.degree)]
        names = [bias, *([] if self.kernel else terms)]
        return names if self.outputs == 1 else [f"{name} of {label}" for label in self.data.names for name in names]

    def alpha(self, W: Floats) -> Floats:
        """With a kernel: how much each training row has been added to its own class."""
        own = self.train.y.astype(np.int64) if self.outputs > 1 else 0
        return np.asarray(np.abs(W[own, 1 + np.arange(len(self.train))]))

    def measure(self, trail: Floats, rows: Rows) -> Floats:
        """(len(trail), 2): the reported loss and the count of wrong predictions, for each set of weights."""
        loop, rule = (perceptron.measure, self.tie) if self.is_perceptron else (descent.measure, self.kind)
        with np.errstate(over="ignore", invalid="ignore"):
            totals: Floats = np.sum(in_parts(loop, rows.X, rows.y, trail, rule), axis=0)
        if self.settings.l2:
            with np.errstate(over="ignore", invalid="ignore"):
                totals[:, 0] += len(rows) * self.settings.l2 / 2 * (trail[:, :, 1:] ** 2).sum(axis=(1, 2))
        if self.settings.reduction == "mean":
            totals[:, 0] /= len(rows)
        return totals

    def score(self, W: Floats, rows: Rows) -> Score:
        loss, wrong = self.measure(W[None], rows)[0]
        if self.data.classes is not None:
            return Score(len(rows), float(loss), int(wrong), None)
        if self.settings.l2:
            loss_alone = descent.measure(rows.X, rows.y, W[None], self.kind)[0, 0] / len(rows)
        else:
            loss_alone = loss / (len(rows) if self.settings.reduction == "sum" else 1)
        squared = 2 * float(loss_alone)
        return Score(
            len(rows), float(loss), None, 1 - squared / rows.variance if rows.variance else None, math.sqrt(squared)
        )


def _check_classes(data: Dataset) -> None:
    if not len(data):
        raise InputError("There are no points to train on. Click on the plot to add some, or open a file.")
    present = [name for name, amount in zip(data.names, data.counts, strict=True) if amount]
    if len(present) == 1:
        raise InputError(f"Every point is in one class, {quoted(present[0])}, but training needs two classes.")


def _check_size(data: Dataset, settings: Settings, rows: int) -> None:
    if not rows:
        raise InputError("Every point is held out for testing. Reset, or lower the test share.")
    check_expansion(len(data), len(data.features), settings.degree)
    if settings.kernel and len(data) > limits.KERNEL_ROWS:
        raise InputError(
            f"A kernel takes at most {limits.KERNEL_ROWS:,} rows, and there are {len(data):,}. "
            "Use product features (--degree) instead."
        )
    if settings.keep == "pocket" and rows > limits.POCKET_ROWS:
        raise InputError(
            f"The pocket takes at most {limits.POCKET_ROWS:,} training rows, and there are {rows:,}. "
            "Keep the average (--keep average) instead."
        )


def _hold_out(data: Dataset, settings: Settings) -> Ints:
    """The test rows: each class gives its share, and keeps at least one row for training."""
    if not settings.test_size:
        return np.empty(0, np.int64)
    order = randomness.permutation(len(data), settings.seed, randomness.SPLIT).astype(np.int64)
    groups = [order[data.codes[order] == code] for code in range(len(data.names))] or [order]
    sizes = np.array([len(group) for group in groups])
    shares, room = settings.test_size * sizes, np.maximum(sizes - 1, 0)
    taken = np.minimum(shares.astype(np.int64), room)
    for _ in range(min(max(1, round(settings.test_size * len(data))), room.sum()) - taken.sum()):
        taken[np.argmax(np.where(taken < room, shares - taken, -np.inf))] += 1
    if not taken.sum():
        raise InputError("There are too few points to hold any out. Add more, or set the test share to 0.")
    return np.sort(np.concatenate([group[:amount] for group, amount in zip(groups, taken, strict=True)]))

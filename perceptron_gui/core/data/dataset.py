"""The points: a frozen value whose edits return a new one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.data.encoding import Encoding, Origin
from perceptron_gui.core.data.images import ImageForm
from perceptron_gui.core.data.notes import About, is_about
from perceptron_gui.core.support import Bools, Floats, InputError, Ints, frozen, limits, quoted
from perceptron_gui.core.support.arrays import are_bytes

Label = str | int | float | bool
DRAWN_CLASSES = ("Class A", "Class B")
ALONE = -1


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows of features with a class or a quantity each.

    Public: `X`, `y`, `features`, `target`, `targets`, `classes`, `dropped_rows`, `notes` and `image_shape`.
    """

    X: Floats  # (rows, features). Pictures may hold bytes, in an eighth of the memory: convert before any arithmetic.
    values: Floats  # (rows,): the quantity, or the index into `classes`
    features: tuple[str, ...]
    target: str
    classes: tuple[Label, ...] | None
    # Ascending row numbers: the file's, then those of added points. They survive every edit.
    ids: Ints
    dropped_rows: int = 0
    drawn: bool = False
    notes: tuple[str, ...] = ()  # what reading left out or merged
    encoding: Encoding | None = None  # None if the features are the table's own columns of numbers
    gaps: Bools | None = None  # (rows, the encoding's inputs): the cells that were filled in
    is_test: Bools | None = None  # (rows,): the rows of a test file, which never train
    # A test file that `read_data` has read. It stays apart, so that `X` and `y` are those of the file asked for.
    test_file: "Dataset | None" = None
    target_line: tuple[float, ...] | None = None  # (b, w₁, w₂) of the line that labelled generated points
    origin: Origin | None = None  # None unless it was read from a table
    unseen_rows: int = 0  # of a test file, and not in X, since they have a category or a class that the data lacks
    # (rows,): rows that share a number stay on one side of every split. A row with ALONE belongs to no group.
    groups: Ints | None = None
    grouped_by: str = ""  # the column that they came from
    # Of several quantities, `target` and `values` are the first, which plots show. These are the others.
    more_targets: tuple[str, ...] = ()
    more_values: Floats | None = None  # (rows, more targets)
    image: ImageForm | None = None  # if the features are the pixels of a picture

    def __post_init__(self) -> None:
        has_bytes = self.image and getattr(self.X, "dtype", None) == np.uint8
        object.__setattr__(self, "X", frozen(self.X, np.uint8 if has_bytes else np.float64))
        object.__setattr__(self, "values", frozen(self.values, np.float64))
        object.__setattr__(self, "ids", frozen(self.ids, np.int64))
        if self.more_values is not None:
            object.__setattr__(self, "more_values", frozen(self.more_values, np.float64))
        self._check_shapes()

    def _check_shapes(self) -> None:
        """No cell is read, so that an edit of large data does not wait for it. A failure is a fault of the caller."""
        rows, inputs = self.values.size, len(self.encoding.inputs if self.encoding else self.features)
        widths = {"X": len(self.features), "gaps": inputs, "more_values": len(self.more_targets)}
        for name in ("values", "X", "ids", "gaps", "is_test", "groups", "more_values"):
            array, shape = getattr(self, name), (rows, widths[name]) if name in widths else (rows,)
            if array is not None and array.shape != shape:
                raise ValueError(f"A dataset's {name} has the shape {array.shape}, and not {shape}.")

    @classmethod
    def blank(cls, *, regression: bool = False) -> "Dataset":
        """The empty canvas."""
        nothing, no_ids = np.empty(0), np.empty(0, np.int64)
        if regression:
            return cls(np.empty((0, 1)), nothing, ("x",), "y", None, no_ids, drawn=True)
        return cls(np.empty((0, 2)), nothing, ("x₁", "x₂"), "class", DRAWN_CLASSES, no_ids, drawn=True)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        targets = ", ".join(map(repr, self.targets))
        return f"<Dataset: {len(self)} rows, {len(self.features)} features, target {targets}>"

    @property
    def y(self) -> NDArray[Any]:
        """The target of each row: its label, or its quantity. Several quantities have a column each."""
        return self.all_values if self.classes is None else np.array(self.classes)[self.codes]

    @property
    def image_shape(self) -> tuple[int, int] | None:
        return self.image[:2] if self.image else None

    @property
    def shares_scale(self) -> bool:
        return bool(self.image and self.image.one_scale)

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, *self.more_targets)

    @cached_property
    def all_values(self) -> Floats:
        """What is trained towards: `values` or, with several quantities, (rows, targets)."""
        if self.more_values is None:
            return self.values
        return frozen(np.column_stack([self.values, self.more_values]), np.float64)

    @property
    def output_names(self) -> tuple[str, ...]:
        """One for each of a model's outputs: the quantities, or the classes. Two classes share one output."""
        return self.names if len(self.names) > 2 else self.targets

    @cached_property
    def codes(self) -> Ints:
        return frozen(self.values, np.int64)

    @cached_property
    def counts(self) -> list[int]:
        """Rows in each class."""
        if self.classes is None:
            return []
        if len(self.classes) == 2:  # much the quickest way, and edits of large data wait for it
            return [len(self) - (second := int(self.values.sum())), second]
        return [int(amount) for amount in np.bincount(self.codes, minlength=len(self.classes))]

    @property
    def names(self) -> tuple[str, ...]:
        """The classes as text; empty for a quantity."""
        return tuple(map(str, self.classes or ()))

    @property
    def sizes(self) -> tuple[int, int, int]:
        """Weights fit only data with as many features, classes and targets as they were trained on."""
        return len(self.features), len(self.names), len(self.targets)

    @property
    def present_names(self) -> list[str]:
        """Those of the classes that have rows."""
        return [name for name, amount in zip(self.names, self.counts, strict=True) if amount]

    @cached_property
    def inputs(self) -> Encoding:
        """The table's columns behind the features."""
        return self.encoding or Encoding.of_numbers(self.features)

    @property
    def test_rows(self) -> int:
        """How many of the rows come from a test file."""
        return 0 if self.is_test is None else int(self.is_test.sum())

    @cached_property
    def independent_rows(self) -> int:
        """The rows, with each group counted as one."""
        if self.groups is None:
            return len(self)
        return len(np.unique(self.groups[self.groups != ALONE])) + int((self.groups == ALONE).sum())

    @cached_property
    def test_ids(self) -> Ints | None:
        """The row numbers of a test file's rows."""
        return None if self.is_test is None else self.ids[self.is_test]

    @property
    def warnings(self) -> list[str]:
        return [note for note in self.notes if is_about(note, About.WARNING)]

    def input_value(self, row: int, at: int) -> float | None:
        """One cell of the table behind the features, or None if it was a gap."""
        if self.gaps is not None and self.gaps[row, at]:
            return None
        return float(self.inputs.decode(self.X[row : row + 1], at)[0])

    def known_categories(self, at: int) -> Floats:
        """The categories of one input that some row has, not counting filled gaps."""
        codes = self.inputs.decode(self.X, at)
        return np.unique(codes if self.gaps is None else codes[~self.gaps[:, at]])

    def column(self, index: int) -> Floats:
        """A feature, or a target for an index past the features."""
        past = index - len(self.features)
        if past < 0:
            return np.asarray(self.X[:, index], np.float64)
        return self.all_values[:, past] if past else self.values

    def column_name(self, index: int) -> str:
        return (*self.features, *self.targets)[index]

    def same_points(self, other: "Dataset") -> bool:
        """True if only names differ, which is cheap to see because edits share what they leave unchanged."""
        same_values = self.values is other.values and self.more_values is other.more_values
        return self.X is other.X and same_values and len(self.names) == len(other.names)

    def locate(self, ids: Ints) -> Ints:
        """The indices of those row numbers that are still here."""
        at = np.searchsorted(self.ids, ids)
        inside = at < len(self)
        return np.asarray(at[inside][self.ids[at[inside]] == ids[inside]])

    def added(self, X: Floats, values: Floats) -> Self:
        """`values` is like `all_values`. If it has only the first of several quantities, the others get their means."""
        first, more = int(self.ids[-1]) + 1 if len(self) else 1, self.more_values
        if more is not None and values.ndim == 2:
            values, more = values[:, 0], np.vstack([more, values[:, 1:]])
        elif more is not None:
            more = np.vstack([more, np.tile(more.sum(axis=0) / max(len(more), 1), (len(values), 1))])
        return replace(
            self,
            X=np.concatenate([self.X, X.astype(np.uint8) if self.image and are_bytes(X) else X]),
            values=np.concatenate([self.values, values]),
            more_values=more,
            ids=np.concatenate([self.ids, np.arange(first, first + len(values))]),
            gaps=None if self.gaps is None else np.pad(self.gaps, ((0, len(values)), (0, 0))),
            is_test=None if self.is_test is None else np.pad(self.is_test, (0, len(values))),
            groups=None if self.groups is None else np.pad(self.groups, (0, len(values)), constant_values=ALONE),
        )

    def with_test_rows(self, test: "Dataset") -> Self:
        """With these as its only test rows. They must have its features and classes."""
        own = self.without_test_file()
        joined, gaps = own.added(test.X, test.all_values), None
        if own.gaps is not None or test.gaps is not None:
            gaps = np.zeros((len(joined), len(own.inputs.inputs)), bool) if joined.gaps is None else joined.gaps
            gaps[len(own) :] = False if test.gaps is None else test.gaps
        is_test = np.arange(len(joined)) >= len(own)
        joined = replace(joined, encoding=own.encoding or test.encoding, unseen_rows=test.unseen_rows)
        return replace(joined, gaps=gaps, is_test=is_test, test_file=None, notes=own.notes + test.notes)

    def without_test_rows(self) -> Self:
        return self if self.is_test is None else self.without(np.flatnonzero(self.is_test))

    def without_test_file(self) -> Self:
        """Without its rows, and without the notes on it."""
        notes = tuple(note for note in self.notes if not is_about(note, About.TEST_FILE))
        return replace(self.without_test_rows(), notes=notes, unseen_rows=0)

    def without(self, rows: Ints) -> Self:
        keep = np.ones(len(self), bool)
        keep[rows] = False
        gaps = None if self.gaps is None else self.gaps[keep]
        is_test = self.is_test[keep] if self.is_test is not None and self.is_test[keep].any() else None
        X, values, ids = self.X.compress(keep, axis=0), self.values[keep], self.ids[keep]
        groups = None if self.groups is None else self.groups[keep]
        more = None if self.more_values is None else self.more_values[keep]
        return replace(self, X=X, values=values, more_values=more, ids=ids, gaps=gaps, is_test=is_test, groups=groups)

    def assigned(self, rows: Ints, cells: dict[int, Floats | float]) -> Self:
        """With new values for some rows, by column as `column` counts them."""
        target = len(self.features)
        X = self.X.astype(np.float64) if min(cells) < target else self.X
        values = self.values.copy() if target in cells else self.values
        gaps = None if self.gaps is None else self.gaps.copy()
        more = self.more_values
        for index, new in cells.items():
            if more is not None and index > target:
                more = more.copy()
                more[rows, index - target - 1] = new
            else:
                (values if index == target else X[:, index])[rows] = new
            if gaps is not None and index < target:
                gaps[rows, self.inputs.owners[index]] = False
        return replace(self, X=X, values=values, more_values=more, gaps=gaps)

    def with_input(self, row: int, at: int, value: float) -> Self:
        """With a new value in one cell of the table behind the features. NaN makes it a gap."""
        X, shape = self.X.astype(np.float64), (len(self), len(self.inputs.inputs))
        X[row, self.inputs.places[at]] = self.inputs.inputs[at].encoded(np.array([value]))[0]
        if self.gaps is None and not np.isnan(value):
            return replace(self, X=X)
        gaps = np.zeros(shape, bool) if self.gaps is None else self.gaps.copy()
        gaps[row, at] = np.isnan(value)
        return replace(self, X=X, gaps=gaps)

    def with_new_class(self) -> Self:
        if len(self.names) >= limits.CLASSES:
            raise InputError(f"The limit is {limits.CLASSES} classes.")
        letters = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ", *map(str, range(27, limits.CLASSES + 1))]
        taken = {name.casefold() for name in self.names}
        name = next(f"Class {letter}" for letter in letters if f"class {letter}".casefold() not in taken)
        return replace(self, classes=(*self.names, name))

    def without_class(self, index: int) -> Self:
        rest = self.without(np.flatnonzero(self.codes == index))
        names = self.names[:index] + self.names[index + 1 :]
        return replace(rest, classes=names, values=rest.values - (rest.values > index))

    def renamed(self, features: Sequence[str], target: str, classes: Sequence[str]) -> Self:
        columns = _distinct([*self.more_targets, *features, target], "column", self.features)[len(self.more_targets) :]
        encoding = self.encoding and self.encoding.renamed(columns[:-1])
        names = _distinct(classes, "class", self.names)
        return replace(self, features=columns[:-1], target=columns[-1], classes=names or None, encoding=encoding)


def _distinct(names: Sequence[str], kind: str, before: Sequence[str]) -> tuple[str, ...]:
    # Reading a table ignores case and spacing, so new names that differ only so would not survive being saved.
    tidied = tuple(" ".join(name.split()) for name in names)
    exact, folded = Counter(tidied), Counter(name.casefold() for name in tidied)
    for name in tidied:
        if not name:
            raise InputError(f"Every {kind} needs a name.")
        if exact[name] > 1 or (folded[name.casefold()] > 1 and name not in before):
            raise InputError(f"More than one {kind} is called {quoted(name)}.")
    return tidied


def check_magnitude(values: Floats, what: str) -> None:
    """Refuse NaN, infinity and numbers too large to square."""
    flat = values.ravel("K")  # the usual case takes one pass. BLAS would leave its threads spinning after it.
    with np.errstate(over="ignore", invalid="ignore"):
        if flat.dtype.kind != "f" or float(np.einsum("i,i", flat, flat)) <= limits.MAGNITUDE**2:
            return
    if not (values.min() >= -limits.MAGNITUDE and values.max() <= limits.MAGNITUDE):
        at = np.argwhere(~(np.abs(values) <= limits.MAGNITUDE))[0]
        limit = f"every value must be a number no larger than {limits.MAGNITUDE:g}"
        raise InputError(f"Row {at[0] + 1} of {what} holds {values[tuple(at)]}, but {limit}.")

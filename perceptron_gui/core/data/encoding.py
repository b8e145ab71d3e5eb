"""How the columns of a table become features: categories as 0/1 columns, dates as days, and gaps filled.

A column's *values* are its numbers, its days since 1970, or its indices into `categories`, with NaN for a gap.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

import numpy as np

from perceptron_gui.core.support import Bools, Floats, InputError, Ints, limits, number
from perceptron_gui.core.support.arrays import pieces

Kind = Literal["number", "category", "date"]
FILLS = ("drop", "mean", "median")
FIRST_DAY, LAST_DAY = -719_162, 2_932_896  # of the years 1 to 9999
UNTIL = " until "  # in the date format "%d/%m/%y until 2030", 30 is 2030 and 31 is 1931
# What the two parts of 23:48 are. A column in the first format is counted in hours, and one in the second in seconds.
HOURS, SECONDS = "h:mm", "m:ss"


@dataclass(frozen=True)
class Input:
    """One column of the table."""

    name: str
    kind: Kind = "number"
    categories: tuple[str, ...] = ()  # each but the first has a feature
    date_format: str | None = None
    fill: float | None = None  # the value that a gap gets
    # Categories that count as the first, because no training row has them or they stand in for a first that none has.
    as_first: tuple[int, ...] = ()
    unseen: tuple[int, ...] = ()  # the categories that no training row has, and so get no prediction
    gap_codes: tuple[float, ...] = ()  # numbers such as -999 that were found to mean a gap
    time_format: str | None = None  # if its numbers are written as times

    @property
    def features(self) -> list[str]:
        return [f"{self.name}={each}" for each in self.categories[1:]] if self.kind == "category" else [self.name]

    def text(self, value: float, *, exactly: bool = False) -> str:
        """A value as a person would write it. `exactly` keeps a date's fractions of a second."""
        if self.kind == "category":
            return self.categories[int(value)]
        if self.kind == "date" and FIRST_DAY <= value <= LAST_DAY:
            seconds = value * 86_400
            moment = datetime(1970, 1, 1) + timedelta(seconds=seconds if exactly else round(seconds))
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        return number(value, 6)

    def encoded(self, values: Floats) -> Floats:
        """(rows, its features)."""
        return Encoding((self,)).encode([values])

    def fitted(self, known: Floats, missing: str) -> "Input":
        """To the training rows' values, without their gaps."""
        if self.kind == "category":
            counts = np.bincount(known.astype(np.int64), minlength=len(self.categories))
            unseen = tuple(np.flatnonzero(counts == 0).tolist())
            as_first = {*unseen, int((counts > 0).argmax())} - {0}
            fill = None if missing == "drop" else float(counts.argmax())
            return replace(self, fill=fill, as_first=tuple(sorted(as_first)), unseen=unseen)
        if missing == "drop":
            return self
        return replace(self, fill=float((np.mean if missing == "mean" else np.median)(known)) if len(known) else 0.0)


@dataclass(frozen=True)
class Origin:
    """The rest of the recipe: what it takes to find the features and the target in a second table."""

    header: tuple[str, ...] = ()  # all the first table's columns, in order; none for arrays
    fills_gaps: bool = False  # whether a gap in new rows gets the median, where there is no Encoding to say
    one_hot: tuple[str, ...] = ()  # the target's columns, if it has one for each class
    classes: tuple[str, ...] = ()  # those that the user chose to keep, if any
    target_gap_codes: tuple[float, ...] = ()
    target_time_format: str | None = None
    decimal: str | None = None  # the table's decimal mark, for new rows that prove none
    image_shape: tuple[int, int] | None = None  # the size that a folder's pictures are brought to
    are_drawings: bool = False  # whether the pictures are marks on a ground of the lowest value


@dataclass(frozen=True)
class Encoding:
    inputs: tuple[Input, ...]
    missing: str = "drop"  # one of FILLS
    na: tuple[str, ...] | None = None  # the file's own codes for a gap

    @staticmethod
    def of_numbers(features: Sequence[str]) -> "Encoding":
        return Encoding(tuple(map(Input, features)))

    @property
    def has_text(self) -> bool:
        """Whether there is a category or a date."""
        return any(each.kind != "number" for each in self.inputs)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.inputs)

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(name for each in self.inputs for name in each.features)

    @cached_property
    def places(self) -> list[slice]:
        """Each input's features."""
        ends = np.cumsum([len(each.features) for each in self.inputs]).tolist()
        return list(map(slice, [0, *ends], ends))

    @cached_property
    def owners(self) -> list[int]:
        """Each feature's input."""
        return [at for at, each in enumerate(self.inputs) for _ in each.features]

    def input_of(self, feature: int) -> Input | None:
        """None for the index just past the features, which stands for the target."""
        return self.inputs[self.owners[feature]] if feature < len(self.owners) else None

    def category_of(self, feature: int) -> str:
        """The category that a 0/1 feature marks."""
        at = self.owners[feature]
        return self.inputs[at].categories[1 + feature - self.owners.index(at)]

    def check_size(self, rows: int) -> None:
        width = len(self.features)
        if width > len(self.inputs) and (width > limits.COLUMNS or rows * width > limits.EXPANDED_CELLS):
            raise InputError(
                f"Encoding would make {width:,} features for {rows:,} rows, but the limits are {limits.COLUMNS:,} "
                f"features and {limits.EXPANDED_CELLS:,} numbers. Leave out columns with many values (--ignore)."
            )

    def encode(self, columns: Sequence[Floats]) -> Floats:
        """(rows, features), from each input's values. A gap that has no fill becomes 0, or the first category."""
        rows, width = len(columns[0]), len(self.features)
        self.check_size(rows)
        X = np.zeros((rows, width))
        for part in pieces(rows, 8 * min(width, 64)):  # a piece stays in the cache while its columns are written
            piece = X[part]
            for each, place, column in zip(self.inputs, self.places, columns, strict=True):
                values = column[part]
                if (gaps := np.isnan(values)).any():
                    values = np.where(gaps, each.fill or 0.0, values)
                if each.kind == "category":
                    ones = np.flatnonzero(values)
                    piece.ravel()[ones * width + (place.start - 1) + values[ones].astype(np.int64)] = 1
                    piece[:, [place.start - 1 + code for code in each.as_first]] = 0
                else:
                    piece[:, place.start] = values
        return X

    def decode(self, X: Floats, at: int) -> Floats:
        """The values of one input. A point drawn between categories has the nearest."""
        block = X[:, self.places[at]]
        if self.inputs[at].kind != "category":
            return np.asarray(block[:, 0], np.float64)
        return np.asarray(np.column_stack([1 - block.sum(axis=1), block]).argmax(axis=1), np.float64)

    def fitted(self, X: Floats, gaps: Bools | None, rows: Ints) -> "Encoding":
        """To these rows of encoded data. `gaps` is (rows of X, inputs)."""
        inputs = []
        for at, each in enumerate(self.inputs):
            known = rows if gaps is None else rows[~gaps[rows, at]]
            inputs.append(each.fitted(self.decode(X, at)[known], self.missing))
        return replace(self, inputs=tuple(inputs))

    def unseen_among(self, X: Floats, gaps: Bools | None, rows: Ints) -> Bools:
        """For each of these rows of encoded data, whether it has a category that this fit never saw."""
        found = np.zeros(len(rows), bool)
        for at, each in enumerate(self.inputs):
            if each.unseen:
                found |= np.isin(self.decode(X[rows], at), each.unseen) & (gaps is None or ~gaps[rows, at])
        return found

    def refilled(self, X: Floats, gaps: Bools | None) -> Floats:
        """Data that was encoded with the same categories, as this fit would have encoded it."""
        X = X.astype(np.float64)
        for at, (each, place) in enumerate(zip(self.inputs, self.places, strict=True)):
            if gaps is not None and each.fill is not None:
                X[gaps[:, at], place] = each.encoded(np.array([each.fill]))
            X[:, [place.start - 1 + code for code in each.as_first]] = 0
        return X

    def renamed(self, features: Sequence[str]) -> "Encoding":
        """A category's features are named after the file's own text, which a new file must match, so those stay."""
        inputs = []
        for each, place in zip(self.inputs, self.places, strict=True):
            if each.kind == "category" and list(features[place]) != each.features:
                raise InputError(f"The features of {each.name} are named after its values, and cannot be renamed.")
            inputs.append(each if each.kind == "category" else replace(each, name=features[place.start]))
        return replace(self, inputs=tuple(inputs))

"""From a Table to a Dataset: `assign` chooses the target and the features, and `build` keeps the usable rows."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset, check_magnitude
from perceptron_gui.core.data.targets import check_class_count, looks_like_classes
from perceptron_gui.core.rules import predicts_quantity
from perceptron_gui.core.support.arrays import Bools, Floats, distinct
from perceptron_gui.core.support.errors import InputError, SettingError
from perceptron_gui.core.support.text import count, listing, quoted
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import Labels, read_labels, row_list
from perceptron_gui.files.tables.table import Table

_TARGET_NAMES = ("target", "label", "class", "species", "labels", "classes", "class label", "class_label")
_REMARK_NAMES = ("remark", "remarks", "note", "notes", "comment", "comments", "备注")
# Names of id columns, such as "id", "No.", "row_number", "patient_id" and "PassengerId".
_ID_NAME = re.compile(
    r"(?i:id|idx|index|no\.?|nr\.?|#|obs|rows?|row[ _.]?(id|names?|n(o|um|umber)\.?)|s(erial|r|l)?[ _./]*no\.?"
    r"|unnamed: \d+|.*[ _.-]id|id[ _.-].*|编号|序号)|.*[a-z]I[dD]"
)
# `save_points` starts a file with this comment when the default choices would read it wrongly.
SAVED = "# perceptron-gui 1: the last column is "
_SAVED_COMMENT = re.compile(re.escape(SAVED) + r"(?:a quantity|classes in the order ([\d ]+))")


@dataclass(frozen=True, kw_only=True)
class Choice:
    """The columns and classes that the user asks for. A field that is None is chosen automatically."""

    target: str | int | None = None
    features: Sequence[str | int] | None = None
    classes: Sequence[object] | None = None
    positive: object | None = None
    quantity: bool | None = None  # True for regression, False for classes
    drop_invalid: bool = False

    @staticmethod
    def of(target: Any, features: Any, classes: Any, positive: Any, model: str | None, drop_invalid: bool) -> "Choice":
        """Make a Choice from the command's or the API's options. A list may be given as text with commas."""
        if predicts_quantity(model) and (classes is not None or positive is not None):
            raise SettingError("--classes and --positive do not apply to --model linear.")
        try:
            features, classes = (
                next(csv.reader([items], skipinitialspace=True), []) if isinstance(items, str) else items
                for items in (features, classes)
            )
        except csv.Error:
            raise SettingError("--features and --classes each take one line of names, separated by commas.") from None
        quantity = None if model is None else predicts_quantity(model)
        return Choice(
            target=target,
            features=features,
            classes=classes,
            positive=positive,
            quantity=quantity,
            drop_invalid=drop_invalid,
        )


@dataclass(frozen=True, eq=False)
class Roles:
    """A Choice with every default filled in. The preview can show it even when `build` refuses the rows."""

    target: int
    features: list[int]
    labels: Labels | None  # None if the target is a quantity
    notes: list[str]


def assign(table: Table, choice: Choice) -> Roles:
    """Choose the target and the features, and decide whether the target holds classes or a quantity."""
    saved = _SAVED_COMMENT.match(table.first_line)
    if choice.target is not None:
        target = table.find(choice.target)
    else:
        target = len(table.columns) - 1 if saved else _default_target(table)
    notes: list[str] = []
    if choice.features is not None:
        features = list(dict.fromkeys(table.find(name) for name in choice.features))
    elif saved:
        features = [at for at, column in enumerate(table.columns) if at != target and column.is_numeric]
    else:
        features = _default_features(table, target, notes)

    column, quantity = table.columns[target], choice.quantity
    saved = saved if target == len(table.columns) - 1 else None
    if quantity is None and (choice.classes is not None or choice.positive is not None):
        quantity = False
    elif quantity is None and saved:
        quantity = saved[1] is None
    elif quantity is None:
        quantity = column.is_numeric and not looks_like_classes(column.numbers[~np.isnan(column.numbers)])
    labels = None if quantity else read_labels(column)
    if labels and saved and saved[1]:  # restore the order that the classes had when they were saved
        order = [int(rank) - 1 for rank in saved[1].split()]
        if sorted(order) == list(range(len(labels.names))):
            codes = np.append(np.argsort(order), -1)[labels.codes]
            labels = Labels([labels.names[rank] for rank in order], codes, labels.notes)
    return Roles(target, features, labels, notes + (labels.notes if labels else []))


def build(table: Table, choice: Choice, roles: Roles) -> Dataset:
    """Build the Dataset. Its notes list the rows and columns that were left out, and the labels that were merged."""
    target, features = table.columns[roles.target], [table.columns[at] for at in roles.features]
    if roles.target in roles.features:
        raise InputError(f"{quoted(target.name)} is the target, so it cannot be a feature too.")
    if not features:
        raise InputError(f"There is no column of numbers to learn from, besides the target {quoted(target.name)}.")
    notes = [*table.notes, *roles.notes]
    keep, classes = np.ones(len(table), bool), None
    missing_rows = {column.name: unusable_rows(column, choice.drop_invalid) for column in features}
    if roles.labels is None:
        values = target.numbers
        missing_rows[target.name] = unusable_rows(target, choice.drop_invalid)
    else:
        missing_rows[target.name] = roles.labels.codes < 0
        if target.is_numeric and choice.classes is None and _has_lone_word(target):
            missing_rows[target.name] = unusable_rows(target, choice.drop_invalid)
        values, classes, keep = _chosen_classes(roles.labels, choice, target.name, notes)

    dropped = np.logical_or.reduce(list(missing_rows.values())) & keep
    if dropped.any():
        where = listing([quoted(name) for name, rows in missing_rows.items() if (rows & keep).any()], 4)
        what = "a missing or unreadable value" if choice.drop_invalid else "a missing value"
        if not (keep & ~dropped).any():
            raise InputError(f"Every row has {what} in {where}, so no data is left.")
        rows = np.flatnonzero(dropped)
        notes.append(f"Left out {count(len(rows), 'row')} with {what} in {where}: {row_list(rows)}.")
    keep &= ~dropped
    kept = slice(None) if keep.all() else keep
    values = values[kept]
    if classes is not None:  # a class can lose all its rows
        present = distinct(values)
        check_class_count(len(present), target.name)
        values = values if len(present) == len(classes) else np.searchsorted(present, values).astype(np.float64)
        classes = tuple(classes[int(code)] for code in present)
    X = np.empty((len(values), len(features)))
    for at, column in enumerate(features):
        X[:, at] = column.numbers[kept]
    names = tuple(column.name for column in features)
    ids = np.arange(1, len(keep) + 1)[kept]
    return Dataset(X, values, names, target.name, classes, ids, int(dropped.sum()), notes=tuple(notes))


def unusable_rows(column: Column, drop_invalid: bool) -> Bools:
    """Mark the rows where a numeric column has no number. A word raises InputError, unless `drop_invalid` is set."""
    words = column.word_rows
    if len(words) and not (drop_invalid and column.number_count):
        more = f" ({count(len(words) - 1, 'more row')} too)" if len(words) > 1 else ""
        advice = "Correct it, or leave such rows out (--drop-invalid)." if column.is_numeric else "The column is text."
        raise InputError(
            f"Row {words[0] + 1} of {quoted(column.name)} holds {quoted(column.text(words[0]))}, "
            f"which is not a number{more}. {advice}"
        )
    missing_rows = np.isnan(column.numbers)
    check_magnitude(
        np.where(missing_rows, 0, column.numbers) if missing_rows.any() else column.numbers, quoted(column.name)
    )
    return missing_rows


def _has_lone_word(column: Column) -> bool:
    """Whether some word occurs only once. Among numeric labels, that is probably a typo and not a class."""
    codes = column.text_codes[np.isin(column.text_rows, column.word_rows)]
    lone = np.flatnonzero(np.bincount(codes) == 1)
    return any(cells.unescaped(column.spellings[code]) == column.spellings[code] for code in lone)


def _chosen_classes(
    labels: Labels, choice: Choice, target: str, notes: list[str]
) -> tuple[Floats, tuple[str, ...], Bools]:
    """Apply `choice.classes` and `choice.positive`.

    Returns each row's class index, the names of the classes, and a mask that leaves out the rows of other classes.
    """
    chosen = list(range(len(labels.names)))
    if choice.classes is not None:
        chosen = list(dict.fromkeys(labels.find(name, target) for name in choice.classes))
    new_code = np.full(len(labels.names) + 1, -1.0)
    new_code[chosen] = np.arange(len(chosen))
    classes = tuple(labels.names[code] for code in chosen)
    if choice.positive is not None:
        positive = labels.find(choice.positive, target)
        rest = [code for code in chosen if code != positive]
        new_code[rest], new_code[positive] = 0, 1
        name = labels.names[positive]
        classes = (labels.names[rest[0]] if len(rest) == 1 else f"not {name}", name)
    values = new_code[labels.codes]
    keep = (values >= 0) | (labels.codes < 0)
    if not (values >= 0).any():
        raise InputError(f"No row has one of the chosen classes of {quoted(target)}.")
    if not keep.all():
        others = listing([quoted(name) for name, code in zip(labels.names, new_code, strict=False) if code < 0], 4)
        notes.append(f"Left out {count(int((~keep).sum()), 'row')} of other classes: {others}.")
    return values, classes, keep


def _default_target(table: Table) -> int:
    usable = [at for at, column in enumerate(table.columns) if not column.is_empty]
    if not usable:
        raise InputError("The table has no rows of data.")
    for name in _TARGET_NAMES:
        for at in usable:
            if cells.key(table.columns[at].name) == name:
                return at
    names = [cells.key(table.columns[at].name) for at in usable]
    if names[0] == "y" and all(re.fullmatch(r"x_?\d*", name) for name in names[1:]):  # y, x1, x2, ...
        return usable[0]
    # Otherwise take the last column, passing over remarks: those have no name, or a name such as "notes".
    remarks = {
        at for at, name in zip(usable, names, strict=True) if name in _REMARK_NAMES and not table.columns[at].is_numeric
    }
    return max(usable, key=lambda at: (at not in remarks, table.columns[at].named, at))


def _default_features(table: Table, target: int, notes: list[str]) -> list[int]:
    others = {at: column for at, column in enumerate(table.columns) if at != target}
    has_header = table.columns[target].named
    reasons = {}
    for at, column in others.items():
        if column.is_empty:
            reasons[at] = "empty"
        elif (has_header and not column.named) or _ID_NAME.fullmatch(column.name):
            reasons[at] = "an id"
        elif not column.is_numeric:
            reasons[at] = "text"
    for at, column in others.items():
        if at not in reasons and len(reasons) < len(others) - 1 and _is_row_counter(column.numbers):
            reasons[at] = "row numbers"
    if reasons:
        left = listing([f"{quoted(others[at].name)} ({reason})" for at, reason in sorted(reasons.items())], 12)
        notes.append(f"Left out {count(len(reasons), 'column')}: {left}.")
    if not has_header and 0 in others and 0 not in reasons and len(others) > 1 and _looks_like_ids(others[0].numbers):
        notes.append(
            f"Kept {quoted(others[0].name)}, but it looks like an id. If it is one, leave it out of the features."
        )
    return [at for at in others if at not in reasons]


def _looks_like_ids(numbers: Floats) -> bool:
    """Whether the column begins with whole numbers of five digits or more, whose last two digits vary."""
    head = numbers[:200]
    return len(head) >= 20 and bool(((head >= 10_000) & (head % 1 == 0)).all()) and len(set(head % 100)) > len(head) / 4


def _is_row_counter(numbers: Floats) -> bool:
    """Whether the column is 0, 1, 2, ... or 1, 2, 3, ..."""
    return len(numbers) >= 3 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())

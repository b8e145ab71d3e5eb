"""Guessing which column is the target, and which columns are of no use as features."""

import re

import numpy as np

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import quoted
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.table import Table

_TARGET_NAMES = ("target", "label", "class", "species", "labels", "classes", "class label", "class_label")
_REMARK_NAMES = ("remark", "remarks", "note", "notes", "comment", "comments", "备注")
# Names of id columns, such as "id", "No.", "row_number", "patient_id" and "PassengerId".
_ID_NAME = re.compile(
    r"(?i:id|idx|index|no\.?|nr\.?|#|obs|rows?|row[ _.]?(id|names?|n(o|um|umber)\.?)|s(erial|r|l)?[ _./]*no\.?"
    r"|unnamed: \d+|.*[ _.-]id|id[ _.-].*|编号|序号)|.*[a-z]I[dD]"
)


def default_target(table: Table, notes: list[str]) -> int:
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


def useless_columns(table: Table, target: int, notes: list[str]) -> dict[int, str]:
    """The columns that are no features whatever their kind, each with the reason."""
    others = {at: column for at, column in enumerate(table.columns) if at != target}
    has_header = table.columns[target].named
    reasons = {}
    for at, column in others.items():
        if column.is_empty:
            reasons[at] = "empty"
        elif (has_header and not column.named) or _ID_NAME.fullmatch(column.name):
            reasons[at] = "an id"
    numeric = [at for at, column in others.items() if at not in reasons and column.is_numeric]
    for at in list(numeric):
        if len(numeric) > 1 and _is_row_counter(others[at].numbers):
            reasons[at] = "row numbers"
            numeric.remove(at)
    if not has_header and 0 in others and 0 not in reasons and len(others) > 1 and _looks_like_ids(others[0].numbers):
        notes.append(
            f"Kept {quoted(others[0].name)}, but it looks like an id. If it is one, leave it out of the features."
        )
    return reasons


def _looks_like_ids(numbers: Floats) -> bool:
    """Whether the column begins with whole numbers of five digits or more, whose last two digits vary."""
    head = numbers[:200]
    return len(head) >= 20 and bool(((head >= 10_000) & (head % 1 == 0)).all()) and len(set(head % 100)) > len(head) / 4


def _is_row_counter(numbers: Floats) -> bool:
    """Whether the column is 0, 1, 2, ... or 1, 2, 3, ..."""
    return len(numbers) >= 3 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())

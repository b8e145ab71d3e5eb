"""A second table, read with the columns and the encoding of the first: for predictions, and as test rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import Encoding
from perceptron_gui.core.data.notes import About, note
from perceptron_gui.core.support.arrays import Bools, Floats
from perceptron_gui.core.support.errors import InputError, MissingColumnsError
from perceptron_gui.core.support.text import count, listing, percent, quoted
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import read_labels, row_list
from perceptron_gui.files.tables.meaning.building import LARGE_SHARE, filled_gaps
from perceptron_gui.files.tables.meaning.values import numbers_of, values_for
from perceptron_gui.files.tables.table import Table


def find_columns(names: Sequence[str], table: Table, notes: list[str], needs: str) -> list[Column]:
    """The column for each name: by name, or by position if either side has no names. `needs` begins the error."""
    columns, wanted = table.columns, len(names)
    by_name = {cells.key(column.name): column for column in columns}
    if table.declared.is_sparse:
        zeros = Column.of_numbers("", np.zeros(len(table)))
        by_name = {name: replace(zeros, name=name) for name in names if re.fullmatch(r"x\d+", name)} | by_name
    absent = [name for name in names if cells.key(name) not in by_name]
    numbered = all(re.fullmatch(r"column \d+", name) for name in names)
    if not absent:
        return [by_name[cells.key(name)] for name in names]
    if not table.format.header or numbered:
        numeric = [column for column in columns if column.is_numeric]
        if wanted in (len(columns), len(numeric)):
            return columns if len(columns) == wanted else numeric
        if len(columns) == wanted + 1:
            notes.append(f"Took the first {count(wanted, 'column')} as {listing(names)}.")
            return columns[:wanted]
    have = listing([quoted(column.name) for column in columns], 20)
    raise MissingColumnsError(f"{needs} {listing([quoted(name) for name in absent])}, but the table has only {have}.")


def encode_columns(
    encoding: Encoding, columns: Sequence[Column], choice: Choice, notes: list[str]
) -> tuple[Floats, Bools | None, Bools]:
    """The features, the gaps that were filled, and the rows that have a gap which was not."""
    values = [
        values_for(column, known, choice.drop_invalid, choice.date_format, notes)
        for column, known in zip(columns, encoding.inputs, strict=True)
    ]
    unusable = np.logical_or.reduce([np.isnan(each) & (encoding.missing == "drop") for each in values])
    return encoding.encode(values), filled_gaps(encoding, values, notes), unusable


def read_test_rows(data: Dataset, table: Table, choice: Choice, header: Sequence[str] = ()) -> Dataset:
    """The table's rows, for `data.with_test_rows`. `header` names the columns of the file that the data came from."""
    notes = list(table.notes)
    if not table.format.header and len(header) == len(table.columns):
        renamed = [replace(column, name=name) for column, name in zip(table.columns, header, strict=True)]
        table = replace(table, columns=renamed)
    *columns, target = find_columns([*data.inputs.names, data.target], table, notes, "Test rows need")
    X, gaps, unusable = encode_columns(data.inputs, columns, choice, notes)
    y = numbers_of(target, choice.drop_invalid) if data.classes is None else _class_indices(data, target, choice, notes)
    unusable |= np.isnan(y)
    if unusable.any():
        notes.append(
            f"Left out {count(int(unusable.sum()), 'row')} with a missing value: {row_list(np.flatnonzero(unusable))}."
        )
    keep = ~unusable & ((y >= 0) | (data.classes is None))
    if not keep.any():
        raise InputError(" ".join(["No row of the test file can be scored.", *notes]))
    notes = [note(About.TEST_FILE, each[0].lower() + each[1:]) for each in notes]
    lost = int((~keep if choice.classes is None else unusable).sum())
    if lost >= LARGE_SHARE * len(keep):
        share = f"{lost:,} of {count(len(keep), 'row')} ({percent(lost / len(keep))})"
        remedy = "Each needs a target that training knows, and no gap unless the first file's gaps are filled."
        notes.append(note(About.WARNING | About.TEST_FILE, f"{share} cannot be scored. {remedy}"))
    ids, gaps = np.flatnonzero(keep) + 1, None if gaps is None else gaps[keep]
    return replace(data, X=X[keep], values=y[keep], ids=ids, gaps=gaps, is_test=None, notes=tuple(notes))


def _class_indices(data: Dataset, target: Column, choice: Choice, notes: list[str]) -> Floats:
    """NaN for a gap, and -1 for a class that the data does not have."""
    labels, place = read_labels(target), {_class_key(name): at for at, name in enumerate(data.names)}
    is_against_rest = len(data.names) == 2 and data.names[0] == f"not {data.names[1]}"
    chosen = {_class_key(str(name)) for name in choice.classes or labels.names}
    keys = map(_class_key, labels.names)
    codes = [place.get(key, 0 if is_against_rest and key in chosen else -1) for key in keys]
    y = np.array([*codes, np.nan])[labels.codes]
    if others := [quoted(name) for name, code in zip(labels.names, codes, strict=True) if code < 0]:
        notes.append(f"Left out {count(int((y < 0).sum()), 'row')} of other classes: {listing(others, 4)}.")
    return y


def _class_key(name: str) -> str | float:
    """1 and 1.0 are one class."""
    return cells.readings(name).get(".", cells.label_key(name))

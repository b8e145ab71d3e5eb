"""A second table, read by the recipe of the first: for predictions, and as test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import Encoding, Origin
from perceptron_gui.core.data.gap_codes import gap_codes
from perceptron_gui.core.data.notes import About, note
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Bools, Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, listing, percent, quoted
from perceptron_gui.files.tables import times
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import Labels, one_hot_labels, places_among, read_labels, row_list
from perceptron_gui.files.tables.meaning.building import LARGE_SHARE, filled_gaps
from perceptron_gui.files.tables.meaning.columns import find_columns
from perceptron_gui.files.tables.meaning.values import UNSEEN, numbers_of, values_for
from perceptron_gui.files.tables.table import Table


@dataclass(frozen=True, eq=False)
class NewRows:
    X: Floats
    encoding: Encoding
    filled: Bools | None  # (rows, inputs)
    unfilled: Bools  # the rows with a gap that was not filled
    unseen: Bools  # the rows with a category that training never saw
    unseen_values: str  # which categories, for a message
    notes: list[str]


def read_new_rows(model: Model, table: Table, choice: Choice) -> NewRows:
    """Of the `choice`, only `drop_invalid` and `date_format` apply."""
    columns = find_columns(model.encoding.names, table, model, "The weights need")
    values = _values(columns, model.encoding, model.origin, choice)
    return _encoded(columns, values, model.recipe if _has_gaps(values) else model.encoding)


def _values(columns: Sequence[Column], encoding: Encoding, origin: Origin | None, choice: Choice) -> list[Floats]:
    values = []
    for column, known in zip(columns, encoding.inputs, strict=True):
        if column.na is None or encoding.na is not None:
            column = column.with_na(column.na or encoding.na)
        if column.na is None and origin and known.kind == "number":
            # A large number may be a question about what lies beyond the training rows, so 999 is not guessed anew.
            column = column.with_gap_codes((*known.gap_codes, *(c for c in gap_codes(column.numbers) if c < 0)))
        else:
            column = column.with_gap_codes(known.gap_codes if column.na is None else ())
        values.append(values_for(column, known, choice.drop_invalid, choice.date_format))
    return values


def _has_gaps(values: list[Floats]) -> bool:
    return any(np.isnan(each).any() for each in values)


def _encoded(columns: Sequence[Column], values: list[Floats], encoding: Encoding) -> NewRows:
    unseen, named, notes = np.zeros(len(values[0]), bool), [], list[str]()
    for column, known, each in zip(columns, encoding.inputs, values, strict=True):
        if known.kind == "category" and len(rows := np.flatnonzero(each == UNSEEN)):
            texts = dict.fromkeys(quoted(column.text(row)) for row in rows[:1000])
            named.append(f"{listing(list(texts), 4)} in {quoted(known.name)}")
            unseen[rows], each[rows] = True, 0
    unfilled = np.logical_or.reduce([np.isnan(each) & (encoding.missing == "drop") for each in values])
    filled = filled_gaps(encoding, values, notes)
    return NewRows(encoding.encode(values), encoding, filled, unfilled, unseen & ~unfilled, "; ".join(named), notes)


def read_test_rows(data: Dataset, table: Table, choice: Choice) -> Dataset:
    """The table's rows, for `data.with_test_rows`."""
    origin, encoding = data.origin or Origin(), data.inputs
    has_one_target = not origin.one_hot or data.target in (column.name for column in table.columns)
    names = [*encoding.names, *(data.targets if has_one_target else origin.one_hot)]
    found = find_columns(names, table, data, "Test rows need")
    columns, targets = found[: len(encoding.inputs)], found[len(encoding.inputs) :]
    values = _values(columns, encoding, data.origin, choice)
    if data.encoding is None and origin.fills_gaps and _has_gaps(values):
        encoding = replace(encoding, missing="median").fitted(data.X, None, np.arange(len(data)))
    rows = _encoded(columns, values, encoding)
    notes = [*table.notes, *rows.notes]

    target = times.as_numbers(targets[0], origin.target_time_format).with_gap_codes(origin.target_gap_codes)
    left_out = np.zeros(len(table), bool)
    if data.classes is None:
        y, unknown = numbers_of(target, choice.drop_invalid), left_out
    else:
        labels = read_labels(target.as_spelt(data.names)) if has_one_target else one_hot_labels(targets)
        y, left_out = _class_indices(data, labels, origin, notes)
        unknown = (y < 0) & ~left_out
    others = (each.with_gap_codes(origin.target_gap_codes) for each in targets[1:] if data.more_targets)
    more = [numbers_of(each, choice.drop_invalid) for each in others]
    if (gaps := (rows.unfilled | np.isnan([y, *more]).any(axis=0)) & ~left_out).any():
        where = row_list(np.flatnonzero(gaps))
        notes.append(f"Left out {count(int(gaps.sum()), 'row')} with a missing value: {where}.")
    unseen = (rows.unseen | unknown) & ~gaps & ~left_out
    if unseen.any():
        causes = [rows.unseen_values] if rows.unseen.any() else []
        causes += [f"the class {quoted(target.text(int(unknown.argmax())))}"] if unknown.any() else []
        fate = "Left out" if data.classes is None else "Counted as wrong"
        amount, where = count(int(unseen.sum()), "row"), row_list(np.flatnonzero(unseen))
        notes.append(f"{fate} {amount} with what training never saw ({'; '.join(causes)}): {where}.")
    keep = ~(gaps | unseen | left_out)
    if not keep.any():
        raise InputError(" ".join(["No row of the test file can be scored.", *notes]))
    notes = [note(About.TEST_FILE, each[0].lower() + each[1:]) for each in notes]
    if (lost := int((gaps | unseen).sum())) >= LARGE_SHARE * len(keep):
        share = f"{lost:,} of {count(len(keep), 'row')} ({percent(lost / len(keep))})"
        notes.append(note(About.WARNING | About.TEST_FILE, f"{share} have a gap, or a value that training never saw."))
    return replace(
        data,
        X=rows.X[keep],
        values=y[keep],
        more_values=np.column_stack(more)[keep] if more else None,
        ids=np.flatnonzero(keep) + 1,
        encoding=data.encoding if encoding is data.inputs else encoding,
        gaps=None if rows.filled is None else rows.filled[keep],
        is_test=None,
        groups=None,
        unseen_rows=int(unseen.sum()),
        notes=tuple(notes),
    )


def _class_indices(data: Dataset, labels: Labels, origin: Origin, notes: list[str]) -> tuple[Floats, Bools]:
    """NaN for a gap, and -1 for a class that the data lacks; and the rows of classes that the user did not choose."""
    codes = np.array(places_among(labels.names, data.names), np.float64)
    is_other = (codes < 0) & (np.array(places_among(labels.names, origin.classes)) < 0) & bool(origin.classes)
    if len(data.names) == 2 and data.names[0] == f"not {data.names[1]}":
        codes[(codes < 0) & ~is_other] = 0
    left_out = np.append(is_other, False)[labels.codes]
    if others := [quoted(name) for name, other in zip(labels.names, is_other, strict=True) if other]:
        notes.append(f"Left out {count(int(left_out.sum()), 'row')} of other classes: {listing(others, 4)}.")
    return np.append(codes, np.nan)[labels.codes], left_out

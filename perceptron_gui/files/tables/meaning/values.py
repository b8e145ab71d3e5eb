"""A column's cells as the values that an Encoding takes: numbers, days or category indices, with NaN for a gap."""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.core.data.dataset import check_magnitude
from perceptron_gui.core.data.encoding import Input
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.support.errors import InputError, StrayWordError
from perceptron_gui.core.support.text import count, listing, quoted
from perceptron_gui.files.tables import cells, dates
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import read_labels, row_list


def numbers_of(column: Column, drop_invalid: bool) -> Floats:
    """A word raises InputError, unless `drop_invalid` makes it a gap."""
    if len(column.word_rows) and not (drop_invalid and column.number_count):
        raise _unreadable(column, column.word_rows, "a number", is_stray=column.is_numeric)
    gaps = np.isnan(column.numbers)
    check_magnitude(np.where(gaps, 0, column.numbers) if gaps.any() else column.numbers, quoted(column.name))
    return column.numbers


def days_of(column: Column, format: str, drop_invalid: bool) -> Floats:
    values = dates.column_days(column, format)
    filled = np.concatenate([column.word_rows, np.flatnonzero(~np.isnan(column.numbers))])
    if len(unread := np.sort(filled[np.isnan(values[filled])])) and not drop_invalid:
        raise _unreadable(column, unread, "a date like the others", is_stray=True)
    return values


def _unreadable(column: Column, rows: Ints, what: str, *, is_stray: bool) -> InputError:
    more = f" ({count(len(rows) - 1, 'more row')} too)" if len(rows) > 1 else ""
    cell = f"Row {rows[0] + 1} of {quoted(column.name)} holds {quoted(column.text(rows[0]))}"
    cause = f"{cell}, which is not {what}{more}."
    if is_stray:
        return StrayWordError(f"{cause} Correct it, or take such cells for gaps (--drop-invalid).")
    return InputError(f"{cause} The column is text.")


def recoded(codes: Ints, names: Sequence[str], known: Input, notes: list[str]) -> Floats:
    """Indices into `names`, with -1 for a gap, as values of a fitted input. An unseen category counts as the first."""
    place = {cells.label_key(name): at for at, name in enumerate(known.categories)}
    unseen = [at for at, name in enumerate(names) if cells.label_key(name) not in place]
    if len(rows := np.flatnonzero(np.isin(codes, unseen))):
        values = listing([quoted(names[at]) for at in unseen], 4)
        first = quoted(known.categories[0])
        notes.append(f"Training saw no {values} in {quoted(known.name)}, so it counts as {first}: {row_list(rows)}.")
    return np.array([*(place.get(cells.label_key(name), 0) for name in names), np.nan])[codes]


def values_for(column: Column, known: Input, drop_invalid: bool, date_format: str | None, notes: list[str]) -> Floats:
    """A column of a new table, read as a fitted input."""
    if known.kind == "number":
        return numbers_of(column, drop_invalid)
    if known.kind == "category":
        labels = read_labels(column)
        return recoded(labels.codes, labels.names, known, notes)
    usual = date_format or known.date_format or dates.ISO
    return days_of(column, dates.best_format(column, dates.formats_of(column, usual) or [usual]), drop_invalid)

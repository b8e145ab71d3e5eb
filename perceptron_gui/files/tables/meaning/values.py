"""A column's cells as the values that an Encoding takes: numbers, days or category indices, with NaN for a gap."""

import numpy as np

from perceptron_gui.core.data.dataset import check_magnitude
from perceptron_gui.core.data.encoding import Input
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.support.errors import AmbiguousError, InputError, StrayWordError
from perceptron_gui.core.support.text import count, quoted
from perceptron_gui.files.tables import dates, times
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import places_among, read_labels

UNSEEN = -1  # in place of a category's index


def numbers_of(column: Column, drop_invalid: bool) -> Floats:
    """A word raises InputError, unless `drop_invalid` makes it a gap."""
    if column.doubt:
        answers: dict[object, str] = {".": "A point marks decimals", ",": "A point marks thousands"}
        raise AmbiguousError(column.doubt, "decimal", answers)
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


def values_for(column: Column, known: Input, drop_invalid: bool, date_format: str | None) -> Floats:
    """A column of a new table, read as a fitted input."""
    if known.kind == "number":
        return numbers_of(times.as_numbers(column.with_flags(), known.time_format), drop_invalid)
    if known.kind == "category":
        labels = read_labels(column.as_spelt(known.categories))
        places = [UNSEEN if at in known.unseen else at for at in places_among(labels.names, known.categories)]
        return np.array([*places, np.nan])[labels.codes]
    usual = date_format or known.date_format or dates.ISO
    format = dates.best_format(column, dates.formats_of(column, usual) or [usual])
    return days_of(column, dates.with_last_year(format, dates.last_year(known.date_format or usual)), drop_invalid)

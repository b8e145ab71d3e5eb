"""The kind of each column, which of its cells are gaps, and its values.

Those are what an Encoding takes: numbers, days or category indices, with NaN for a gap.
"""

import re
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.data.dataset import check_magnitude
from perceptron_gui.core.data.encoding import Input, Kind
from perceptron_gui.core.data.gap_codes import gap_codes
from perceptron_gui.core.support import Floats, InputError, Ints, count, quoted
from perceptron_gui.core.support.errors import AmbiguousError, StrayWordError
from perceptron_gui.files.tables import dates, times
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import SURELY_TOO_MANY, places_among, read_labels
from perceptron_gui.files.tables.table import Table

UNSEEN = -1  # in place of a category's index


@dataclass(frozen=True, eq=False)
class Kinds:
    table: Table  # with codes such as -999 made gaps
    of_column: list[Kind]
    categorical: set[int]  # the columns that the user calls categories


def find_kinds(table: Table, choice: Choice) -> Kinds:
    categorical, numeric = table.find_all(choice.categorical), table.find_all(choice.numeric)
    declared = table.declared.categories - numeric
    as_text = categorical | declared
    timed = [each if at in as_text else _with_times(each, choice) for at, each in enumerate(table.columns)]
    table = replace(table, columns=timed)
    for at in sorted(numeric):
        name = quoted(table.columns[at].name)
        if at in categorical:
            raise InputError(f"{name} cannot be in both --categorical and --numeric.")
        if not table.columns[at].is_numeric:
            raise InputError(f"{name} does not hold numbers, so it cannot be in --numeric.")
    columns = []
    for at, column in enumerate(table.columns):
        is_exact = at in declared or table.is_saved  # its values were listed or written by a program
        if (match_case := is_exact or None if choice.match_case is None else choice.match_case) is not None:
            column = replace(column, match_case=match_case)
        may_guess = column.na is None and not column.time_format and not table.is_saved and at not in as_text
        columns.append(_with_guessed_gaps(column) if may_guess else column)
    kinds: list[Kind] = ["category" if at in as_text else kind_of(each, choice) for at, each in enumerate(columns)]
    return Kinds(replace(table, columns=columns), kinds, categorical)


def kind_of(column: Column, choice: Choice) -> Kind:
    are_bare_numbers = column.number_count > len(column.word_rows)  # a code of four digits would pass for a year
    if (choice.date_format or not are_bare_numbers) and dates.formats_of(column, choice.date_format):
        return "date"
    return "number" if column.is_numeric and (choice.drop_invalid or not column.holds_levels) else "category"


def gap_count(column: Column, kind: Kind) -> int:
    if kind == "category" and len(column.spellings) <= SURELY_TOO_MANY:
        return int((read_labels(column).codes < 0).sum())
    return len(column.numbers) - column.number_count - len(column.word_rows)


def _with_times(column: Column, choice: Choice) -> Column:
    is_date = choice.date_format and dates.formats_of(column, choice.date_format)
    return column if is_date else times.as_numbers(column, times.format_of(column))


def _with_guessed_gaps(column: Column) -> Column:
    if column.is_numeric:
        return column.with_gap_codes(gap_codes(column.numbers))
    spelt = frozenset({"NA", "Na"}.intersection(column.spellings))
    return replace(column, never_gaps=spelt) if spelt and _are_codes_like_na(column) else column


def _are_codes_like_na(column: Column) -> bool:
    """Whether the other values are such as EU and AS, or Cl and Mg. Beside M and F, or A, B and AB, NA is a gap."""
    others = [text for text in column.spellings[:SURELY_TOO_MANY] if not column.means_gap(text, False)]
    pairs = [text for text in others if re.fullmatch("[A-Z][A-Za-z]", text) and text.upper() not in ("NO", "OK")]
    return len(pairs) > 2 / 3 * len(others) or bool({"EU", "EMEA", "APAC", "LATAM"}.intersection(others))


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

"""The kind of each column, and which of its cells are gaps."""

import re
from dataclasses import dataclass, replace

from perceptron_gui.core.data.encoding import Kind
from perceptron_gui.core.data.gap_codes import gap_codes
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import quoted
from perceptron_gui.files.tables import dates, times
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import SURELY_TOO_MANY, read_labels
from perceptron_gui.files.tables.table import Table


@dataclass(frozen=True, eq=False)
class Kinds:
    table: Table  # with codes such as -999 made gaps
    of_column: list[Kind]
    categorical: set[int]  # the columns that the user calls categories


def find_kinds(table: Table, choice: Choice) -> Kinds:
    categorical, numeric = table.find_all(choice.categorical), table.find_all(choice.numeric)
    as_text = categorical | (table.declared.categories - numeric)
    timed = [each if at in as_text else _with_times(each, choice) for at, each in enumerate(table.columns)]
    table = replace(table, columns=timed)
    for at in sorted(numeric):
        name = quoted(table.columns[at].name)
        if at in categorical:
            raise InputError(f"{name} cannot be in both --categorical and --numeric.")
        if not table.columns[at].is_numeric:
            raise InputError(f"{name} does not hold numbers, so it cannot be in --numeric.")
    declared, columns = table.declared.categories - numeric, []
    for at, column in enumerate(table.columns):
        is_exact = at in declared or table.is_saved  # its values were listed or written by a program
        if (match_case := is_exact or None if choice.match_case is None else choice.match_case) is not None:
            column = replace(column, match_case=match_case)
        may_guess = (
            column.na is None and not column.time_format and not table.is_saved and at not in categorical | declared
        )
        columns.append(_with_guessed_gaps(column) if may_guess else column)
    kinds: list[Kind] = [
        "category" if at in categorical or at in declared else kind_of(column, choice)
        for at, column in enumerate(columns)
    ]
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

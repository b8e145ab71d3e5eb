"""Reading what is typed as a cell or a row of a table, which may have categories, dates and gaps."""

import csv
import math
import re

import numpy as np

from perceptron_gui.core.data.encoding import Encoding, Input
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, listing, quoted
from perceptron_gui.files.tables.cells import key
from perceptron_gui.gui.widgets.typed import typed_number, typed_numbers


def typed_value(text: str, column: Input) -> float:
    """A number, a date's days or a category's index. A blank is NaN, if the column's gaps are filled."""
    text = text.strip()
    if not text and column.fill is not None:
        return math.nan
    if column.kind == "number":
        return typed_number(text)
    return _days(text, column) if column.kind == "date" else _category(text, column)


def typed_row(text: str, encoding: Encoding) -> Floats:
    """The features of a point that is typed as one value for each column."""
    inputs = encoding.inputs
    only_numbers = not encoding.has_text
    if only_numbers and (encoding.missing == "drop" or not re.search(r"(^|[,;])\s*[,;]|[,;]\s*$", text)):
        values = typed_numbers(text, alone=len(inputs) == 1)
    else:
        cells = [text] if len(inputs) == 1 else _cells(text)
        whole = len(cells) == len(inputs) and text.strip()
        values = [typed_value(cell, each) for cell, each in zip(cells, inputs, strict=True)] if whole else []
    if len(values) != len(inputs):
        wanted = count(len(inputs), "number" if only_numbers else "value")
        raise InputError(f"Type {wanted}: {listing(encoding.names, 6 if only_numbers else 12)}.")
    return np.asarray(encoding.encode([np.array([value]) for value in values])[0])


def _cells(text: str) -> list[str]:
    """Tabs or semicolons separate if there are any, which leaves the comma free for decimals and names."""
    delimiter = next((mark for mark in "\t;" if mark in text), ",")
    return next(csv.reader([" ".join(text.splitlines())], delimiter=delimiter, skipinitialspace=True), [])


def _category(text: str, column: Input) -> float:
    keys = [key(name) for name in column.categories]
    if key(text) not in keys:
        known = listing([quoted(name) for name in column.categories], 12)
        raise InputError(f"{quoted(column.name)} has no category {quoted(text)}. It has {known}.")
    return float(column.categories.index(text) if text in column.categories else keys.index(key(text)))


def _days(text: str, column: Input) -> float:
    """From a date written year first, or as the file wrote it."""
    from perceptron_gui.files.tables import dates  # which loads pandas

    for format in (dates.ISO, column.date_format or dates.ISO):
        if not math.isnan(days := dates.days([text], format)[0]):
            return float(days)
    raise InputError(f"Cannot read {quoted(text)} as a date for {quoted(column.name)}. Type one such as 2024-01-30.")

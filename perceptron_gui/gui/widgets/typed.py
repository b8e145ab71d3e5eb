"""Reading what is typed into the window as a number, a count, a list or a row. Every such field uses these.

Either decimal mark works in any locale. The locale only settles text such as 1,234, which both marks fit.
"""

import csv
import math
import re
import unicodedata

import numpy as np
from PySide6.QtCore import QLocale

from perceptron_gui.core.data.encoding import Encoding, Input
from perceptron_gui.core.support import Floats, InputError, count, limits, listing, quoted
from perceptron_gui.files.tables.cells import decimal_marks, is_ambiguous, key, readings

# What Chinese and Arabic keyboards type for our signs, and Python's mark for thousands.
_SIGNS = str.maketrans({"。": ".", "、": ";", "٫": ".", "٬": "'", "،": ";", "؛": ";", "−": "-", "_": "'"})
_SEMICOLONS = "Put semicolons between the numbers, as in 0,5; 1; 2."


def typed_number(text: str) -> float:
    """One number, or a fraction. Raises InputError if the text is not one, or could be either of two."""
    return _number(_plain(text), _local_mark())


def typed_whole_number(text: str) -> int:
    """A count. It has no decimals, so 10.000 and 10,000 are both ten thousand."""
    plain = _plain(text)
    if re.fullmatch(r"\d{1,30}|[1-9]\d{0,2}([.,' ’])\d{3}(\1\d{3}){0,9}", plain):
        return int(re.sub(r"\D", "", plain))  # not through a float, which would round a long seed
    value = _number(plain, _local_mark())
    if not value.is_integer():
        raise InputError(f"{quoted(text)} is not a whole number.")
    return int(value)


def typed_numbers(text: str, *, alone: bool = False) -> list[float]:
    """A list, separated by semicolons, tabs, commas or spaces. `alone` expects one number, so 1,5 is not two."""
    text = _plain(text).strip("()[] ").rstrip(",; ")
    if not text:
        return []
    parts = [text] if alone and readings(text) else _split(text)
    marks = decimal_marks(parts)
    if "," in text and not any("," in part for part in parts):
        marks = {"."}  # the commas are taken: they separate
    mark = marks.pop() if len(marks) == 1 else _local_mark()
    return [_number(part, mark) for part in parts]


def _split(text: str) -> list[str]:
    if re.search(r"[;\t\n]", text):
        return re.split(r"\s*[;\t\n]\s*", text)
    parts = re.split(r"\s*,\s+|\s+,", text) if re.search(r",\s|\s,", text) else text.split()
    # A comma with a digit on each side marks decimals, unless it cannot or is the only separator in sight.
    if not all(map(readings, parts)) or (len(parts) == 1 and _local_mark() == "."):
        parts = re.split(r"\s*,\s*|\s+", text)
    if re.search(r"\s,\d", text) or any(re.fullmatch(r"0\d[\d.,]*", part) for part in parts[1:]):  # 1 ,5 or 1 000
        raise InputError(f"Cannot tell where each number in {quoted(text)} ends. {_SEMICOLONS}")
    return parts


def _number(text: str, mark: str) -> float:
    """`mark` is the one that is known to mark decimals. The other is not assumed to mark thousands."""
    if text.count("/") == 1 and all(parts := [part.strip() for part in text.split("/")]):
        above, below = (_number(part, mark) for part in parts)
        if abs(above) >= limits.MAGNITUDE * abs(below):
            raise InputError(f"{quoted(text)} divides by zero, or is larger than {limits.MAGNITUDE:g}.")
        return above / below
    found = readings(text)
    if not found:
        raise InputError(f"Cannot read {quoted(text)} as a number." if text else "A number is missing.")
    if is_ambiguous(text):
        used, name = (",", "comma") if "," in text else (".", "point")
        if used != mark and "e" not in text.lower():
            raise InputError(
                f"The {name} in {quoted(text)} could mark thousands or decimals. "
                f"Type {text.replace(used, '')} or {text.replace(used, mark).rstrip('0').rstrip(mark)}."
            )
        found = {used: found[used]}
    value = next(iter(found.values()))
    if abs(value) > limits.MAGNITUDE:
        raise InputError(f"{quoted(text)} is larger than the limit of {limits.MAGNITUDE:g}.")
    return value


def _plain(text: str) -> str:
    """The text with the digits and signs of any script as ASCII."""
    if any(each.isdigit() and not each.isdecimal() for each in text):  # or 10² would become 102
        raise InputError(f"Cannot read {quoted(text)} as a number. Write a power of ten as in 1e3.")
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()
    return "".join(str(unicodedata.decimal(each, each)) for each in text)


def with_local_mark(number: str) -> str:
    """A number as it would be typed in the user's locale."""
    return number.replace(".", _local_mark())


def _local_mark() -> str:
    return "," if QLocale().decimalPoint() == "," else "."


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

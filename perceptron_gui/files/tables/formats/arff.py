"""Weka's ARFF, rewritten as comma-separated text.

SciPy's reader takes neither sparse rows nor strings, and liac-arff takes no dates.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from perceptron_gui.core.support import Progress, count, quoted
from perceptron_gui.files.refusal import Refused, check_cells, check_shape, check_size
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.source import Declared, Source

_QUOTED = r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.I)
_BEFORE_COMMENT = re.compile(rf"(?>(?:{_QUOTED}|[^%])*)")
# Values such as 10% need quotes, but some files declare them without.
_BEFORE_SPACED_COMMENT = re.compile(rf"(?>(?:{_QUOTED}|[^%]|(?<=[^\s,}}'\"])%)*)")
_VALUE = re.compile(rf"(?:^|,)\s*+((?:\d++\s++)?(?:{_QUOTED})(?=\s*+(?:,|$))|[^,]*+)")
_SPACED_VALUE = re.compile(rf"{_QUOTED}|\S+")
_WEIGHT = re.compile(r",\s*+\{\s*+[\d.eE+-]++\s*+\}$")
_NEEDS_PARSING = re.compile(r"""['"{\s?]""")
_NUMERIC = ("numeric", "real", "integer")
# The fields of Java's SimpleDateFormat. Other lengths of a field read as its single letter does.
_DATE_FIELDS = {"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A"}
_DATE_FIELDS |= {"E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z"}

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    values: list[str]  # of a nominal attribute; otherwise empty
    omitted: str  # its value in a sparse row that leaves it out
    is_text: bool = False  # nominal, or a string
    date_format: str | None = None  # for strptime


def recognises(name: str, first_lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, first_lines) if line and not line.startswith(("%", "#"))), "")
    return bool(re.match(r"(?i)@(relation|attribute)(\s|$)", first))


def read(text: Source, progress: Progress) -> Source:
    lines = _lines(text, progress)
    attributes = _read_header(text.name, lines)
    if b"\n{" in text.content:  # sparse rows, which are counted before any is spelt out
        check_cells(text.content.count(b"\n{"), len(attributes), text.name)
    table, notes = io.StringIO(), set()
    writer = csv.writer(table, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow([attribute.name for attribute in attributes])
    writer = csv.writer(table, lineterminator="\n")
    values = [value for each in attributes for value in each.values]
    has_percent = any("%" in value for value in values)
    is_plain = not any(each.date_format or (each.is_text and not each.values) for each in attributes)
    is_plain = is_plain and all(_text_cell(value) == value for value in values)
    for row, (number, line) in enumerate(lines, 1):
        if "%" in line and not has_percent and (kept := _BEFORE_COMMENT.match(line)):
            line = kept[0].rstrip()
        if is_plain and not _NEEDS_PARSING.search(line) and line.count(",") == len(attributes) - 1:
            table.write(line + "\n")
            continue
        if weight := _WEIGHT.search(line):
            line = line[: weight.start()]
            notes.add("Ignored the weights of the rows: each counts once.")
        if line.startswith("{"):
            check_cells(row, len(attributes), text.name)
        try:
            found = _sparse_row(line, attributes) if line.startswith("{") else _dense_row(line, len(attributes))
            found = [_cell(value, attribute) for value, attribute in zip(found, attributes, strict=True)]
        except ValueError as error:
            raise Refused(f"Line {number} of {text.name} {error}.") from None
        writer.writerow(found if any(found) else ["?"] * len(found))  # an empty row would be skipped
        check_size(table.tell(), f"Unpacked, {text.name}")
    # Only ? is a gap here, which matters if a declared value is one of the usual words for a gap.
    has_na_value = any(cells.key(value) in cells.NO_NUMBER - {"", "?"} for value in values)
    categories = frozenset(at for at, attribute in enumerate(attributes) if attribute.is_text)
    declared = Declared(has_layout=True, categories=categories, na=("?",) if has_na_value else None)
    content = table.getvalue().encode()
    return Source(text.name, content, "utf-8", notes=(*text.notes, *notes), declared=declared, delimiter=",")


def _cell(written: str, attribute: _Attribute) -> str:
    """A value as the rest of the reader must see it to take it for what the file declares."""
    if written == "?":
        return ""
    value = _unquoted(written)
    if value and attribute.date_format:
        try:
            moment = datetime.strptime(value, attribute.date_format)
        except ValueError:
            raise ValueError(f"holds {quoted(value)}, which is not in {quoted(attribute.name)}'s date format") from None
        # The century is left for the reader of dates to settle.
        return moment.strftime("%d-%b-%y %H:%M:%S") if "%y" in attribute.date_format else moment.isoformat(" ")
    return _text_cell(value) if attribute.is_text else value


@lru_cache(maxsize=1 << 16)
def _text_cell(value: str) -> str:
    """Escaped if it would pass for a gap, as '?' would, or lose its spelling, as 007 would."""
    keeps_spelling = re.fullmatch(r"0|-?[1-9]\d{0,14}|-?(0|[1-9]\d*)\.\d+", value)
    return value if not value or keeps_spelling or cells.is_word(value) else cells.escaped(value)


def _date_format(pattern: str) -> str | None:
    """None if there is no pattern, which means ISO 8601, or if strptime lacks one of its fields."""
    parts = []
    for part in re.finditer(r"'([^']*)'|([A-Za-z])\2*|.", pattern):
        field = part[2] and _DATE_FIELDS.get(part[0], _DATE_FIELDS.get(part[2]))
        if part[2] and (not field or field in parts):
            return None
        parts.append(field or (part[1] or part[0][0]).replace("%", "%%"))
    return "".join(parts) or None


def _lines(text: Source, progress: Progress) -> Lines:
    """Each line that holds more than a comment, with its number."""
    with text.lines() as stream:
        for number, line in enumerate(stream, 1):
            if number % 100 == 0:
                progress(0)
            if "%" in line and (kept := _BEFORE_SPACED_COMMENT.match(line := line.lstrip("\ufeff"))):
                line = kept[0]
            if line := line.strip("\ufeff \t\n\x1a"):
                yield number, line


def _read_header(name: str, lines: Lines) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if not line.lower().startswith("@attribute"):
            continue
        if not (match := _ATTRIBUTE.fullmatch(line)):
            raise Refused(f"Line {number} of {name} is not an ARFF attribute: it needs a name and a type.")
        title, kind = _unquoted(match[1]), match[2]
        if kind.startswith("{"):
            written = _split(kind[1:].removesuffix("}")) or [""]
            attributes.append(_Attribute(title, list(map(_unquoted, written)), written[0], is_text=True))
        elif kind.lower().startswith(_NUMERIC):
            attributes.append(_Attribute(title, [], "0"))
        elif kind.lower().startswith("string"):
            attributes.append(_Attribute(title, [], "?", is_text=True))
        elif kind.lower().startswith("date"):
            attributes.append(_Attribute(title, [], "?", date_format=_date_format(_unquoted(kind[4:].strip()))))
        else:
            raise Refused(f"{quoted(title)} in {name} has the ARFF type {quoted(kind)}, which cannot be a column.")
        check_shape(0, len(attributes), name)
    raise Refused(f"{name} looks like an ARFF file, but it needs @attribute lines and then @data.")


def _dense_row(line: str, width: int) -> list[str]:
    values = _split(line)
    if len(values) == width + 1 and not values[-1]:
        values.pop()
    if len(values) != width:
        raise ValueError(f"has {count(len(values), 'value')}, but the file declares {count(width, 'attribute')}")
    return values


def _sparse_row(line: str, attributes: list[_Attribute]) -> list[str]:
    """Such as {0 1.5, 3 'thin cloud'}."""
    if not line.endswith("}"):
        raise ValueError("has no closing brace")
    values = [attribute.omitted for attribute in attributes]
    for pair in filter(None, map(str.strip, _VALUE.findall(line[1:-1]))):
        match = re.fullmatch(r"(\d{1,18})\s+(.+)", pair)
        if not match or int(match[1]) >= len(values):
            raise ValueError(f"holds {quoted(pair)}, which is not an index from 0 to {len(values) - 1} and a value")
        values[int(match[1])] = match[2]
    return values


def _split(line: str) -> list[str]:
    """At commas or, in a line that has none, at spaces. The values keep their quotes."""
    values = _VALUE.findall(line)
    return [value.strip() for value in values] if len(values) > 1 else _SPACED_VALUE.findall(line)


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], value[1:-1])
    return value

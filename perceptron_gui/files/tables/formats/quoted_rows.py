"""Rows that are quoted whole, as a spreadsheet saves a file that it opened with every row in one cell."""

import csv
import re
from collections import Counter
from dataclasses import replace

from perceptron_gui.core.support import Progress
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.source import Source

_ROW = re.compile(r'(?m)^\ufeff?"((?>(?:[^"\n]++|"")*))";*+ *+$')


def recognises(name: str, first_lines: list[str]) -> bool:
    lines = [line for line in first_lines[:200] if line.strip() and len(line) < csv.field_size_limit()]
    inside = [match[1] for line in lines if (match := _ROW.fullmatch(line))]
    # Some programs quote only the rows that hold a quote. A column of numbers such as "1,5" holds no rows.
    if (2 * len(inside) <= len(lines) and not any('""' in row for row in inside)) or all(map(cells.readings, inside)):
        return False
    for delimiter in ",;\t|":
        widths = [len(next(csv.reader([_unquoted(line)], delimiter=delimiter), [])) for line in lines]
        [(width, rows)] = Counter(widths).most_common(1)
        is_split = any(each == width and _ROW.fullmatch(line) for each, line in zip(widths, lines, strict=True))
        if width > 1 and is_split and rows >= 0.6 * len(lines):
            return True
    # Text has spaces too, so they must split most of the lines alike, the first among them, and into some numbers.
    parts = [_unquoted(line).split() for line in lines if not cells.is_comment(line)]
    alike = [row for row in parts if len(row) == len(parts[0]) > 1 and any(map(cells.readings, row))]
    return len(inside) >= len(parts) and 2 * len(alike) > len(parts)


def read(text: Source, progress: Progress) -> Source:
    with text.lines() as stream:
        return replace(text, content=_unquoted(stream.read()).encode(), encoding="utf-8")


def _unquoted(text: str) -> str:
    return _ROW.sub(lambda row: row[1].replace('""', '"'), text)

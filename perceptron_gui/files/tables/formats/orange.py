"""Orange's tables, whose header gives each column a type and a role.

Three rows hold names, types and roles. Two hold names and flags such as cD, a discrete class. One holds cD#name.
"""

import csv
import io
import re
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from perceptron_gui.core.support import Progress
from perceptron_gui.files.tables.source import Declared, Source

_DISCRETE, _STRING = {"d", "discrete", "categorical"}, {"s", "string", "text"}
_TYPES = {"", "c", "continuous", "n", "numeric", "t", "time"} | _DISCRETE | _STRING
_ROLES = {"class": ("class", "c"), "meta": ("meta", "m"), "ignored": ("ignore", "i"), "weights": ("weight", "w")}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words}
_FLAGS = re.compile(r"[cmiw]?[CDST]?|[CDST][cmiw]")


class _Header(NamedTuple):
    delimiter: str
    rows: int
    names: list[str]
    types: list[str]
    roles: list[str]


def recognises(name: str, first_lines: list[str]) -> bool:
    lines = "\n".join(first_lines[:1000]) if name.lower().endswith(".tab") else ""
    return _header(name, first_lines[:3]) is not None or _with_usual_gaps(lines, "\t") != lines


def read(text: Source, progress: Progress) -> Source:
    with text.lines() as stream:
        *lines, rest = [*(stream.readline().removeprefix("\ufeff") for _ in range(3)), stream.read()]
    header = _header(text.name, [line.rstrip("\n") for line in lines])
    if header is None:  # names alone
        return replace(text, content=_with_usual_gaps("".join([*lines, rest]), "\t").encode(), encoding="utf-8")
    roles = [{_ROLE_OF.get(word) for word in _words(cell)} for cell in header.roles]
    classes = [at for at, found in enumerate(roles) if "class" in found]
    left_out = {at: "a string" for at, kind in enumerate(header.types) if kind in _STRING}
    left_out |= {at: f"marked as {role}" for role in _ROLES for at, found in enumerate(roles) if role in found}
    categories = frozenset(at for at, kind in enumerate(header.types) if kind in _DISCRETE or " " in kind)
    declared = Declared(has_layout=True, target=min(classes, default=None), categories=categories, left_out=left_out)
    table, mark = io.StringIO(), header.delimiter
    # Empty lines take the place of the other rows, so that messages give the file's own line numbers.
    csv.writer(table, delimiter=mark, lineterminator="\n" * header.rows).writerow(header.names)
    table.write(_with_usual_gaps("".join([*lines[header.rows :], rest]), mark))
    return replace(text, content=table.getvalue().encode(), encoding="utf-8", declared=declared, delimiter=mark)


def _with_usual_gaps(text: str, delimiter: str) -> str:
    return re.sub(rf"[~.](?<![^{delimiter}\n].)(?![^{delimiter}\n])", "?", text)


def _header(name: str, lines: list[str]) -> _Header | None:
    """Other files end in .tab too, and a row of units such as "s, m" is no row of flags. So the form must be clear."""
    if len(lines) < 2 or max(map(len, lines)) > csv.field_size_limit():
        return None
    is_tab, mark = name.lower().endswith(".tab"), "\t" if "\t" in lines[0] else max(",;", key=lines[0].count)
    rows = ([cell.strip() for cell in next(csv.reader([line], delimiter=mark), [])] for line in [*lines, ""][:3])
    names, second, third = rows
    if len(names) < 2:
        return None
    has_roles = all(word in _ROLE_OF or "=" in word for cell in third for word in _words(cell))
    if all(kind in _TYPES or " " in kind for kind in second):  # a discrete column may list its values
        is_spelt_out = bool({"continuous", "discrete"} & set(second))
        if has_roles and (is_tab or is_spelt_out or "class" in third):
            return _Header(mark, 3, names, second, third)
        if (is_spelt_out and not set(third) & _TYPES - {""}) or (is_tab and {"c", "d"} <= {*second} - {*third}):
            return _Header(mark, 2, names, second, [])
    are_flags = all(map(_FLAGS.fullmatch, second)) and len(set("CDc") & set("".join(second))) >= 2
    if are_flags and not {*second} & {*third} - {""}:
        return _flagged(mark, 2, names, second)
    parts = [re.fullmatch(rf"({_FLAGS.pattern})(?<=.)#(\S.*)", cell) for cell in names]
    flags = [part[1] if part else "" for part in parts]
    if sum(map(len, flags)) >= (1 if is_tab else 2) or "c" in flags:
        return _flagged(mark, 1, [part[2] if part else cell for part, cell in zip_longest(parts, names)], flags)
    return None


def _flagged(delimiter: str, rows: int, names: list[str], flags: list[str]) -> _Header:
    """A capital letter is a type, and a small one a role."""
    types = [flag.strip("cmiw").lower() for flag in flags]
    return _Header(delimiter, rows, names, types, [flag.strip("CDST") for flag in flags])


def _words(cell: str) -> list[str]:
    return re.findall(r"(?:\\.|\S)+", cell)  # a backslash keeps a space inside a word

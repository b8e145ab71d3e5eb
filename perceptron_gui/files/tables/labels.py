"""Turning the cells of a column into classes or categories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.support import InputError, Ints, limits, listing, quoted
from perceptron_gui.core.support.arrays import distinct
from perceptron_gui.core.support.errors import AmbiguousError
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.column import Column

SURELY_TOO_MANY = 100 * limits.CATEGORIES  # spellings
# Letter case can carry meaning in a code of one or two letters, a genotype such as AaBb, or three consonants.
_SHORT_CODE = re.compile(r"(?!(no|ok|on|up|in|ja|si|sí|да)$)([\W\d]*[^\W\d]){1,2}[\W\d]*|((\w)\4)+|[^\W\daeiouyа-я]{3}")


@dataclass(frozen=True, eq=False)
class Labels:
    names: list[str]  # sorted alphabetically, or by value if all are numbers
    codes: Ints  # (rows,): an index into `names`, or -1 where the label is missing
    notes: list[str]
    merged_codes: tuple[str, ...] = ()  # short codes that were merged unasked, although their letter case differs

    def check_case(self, name: str) -> None:
        """`name` is the column's, for the error message."""
        if self.merged_codes:
            codes = listing(list(map(quoted, self.merged_codes)), 6)
            cause = f"In {quoted(name)}, the codes {codes} differ only in letter case."
            message = f"{cause} Keep them apart (--match-case), or merge them (--no-match-case)."
            raise AmbiguousError(message, "match_case", {True: "Keep them apart", False: "Merge them"})

    def find(self, wanted: object, target: str) -> int:
        """The code of the class that the user named. `target` is the column's name, for the error message."""
        (code,) = places_among([str(wanted)], self.names)
        if code < 0:
            names = listing([quoted(name) for name in self.names], 20)
            raise InputError(f"The target {quoted(target)} has no class {quoted(wanted)}. Its classes are {names}.")
        return code


def places_among(names: Sequence[str], known: Sequence[str]) -> list[int]:
    """For each name, its index among the `known`, or -1. Letter case counts only where it tells those apart."""
    match_case = len(set(map(cells.label_key, known))) < len(known)
    keys = {_label_key(name, match_case): at for at, name in enumerate(known)}
    numbers = {_value(name): at for at, name in enumerate(known) if _value(name) is not None}
    return [keys.get(_label_key(name, match_case), numbers.get(_value(name), -1)) for name in names]


def _value(name: str) -> float | None:
    return cells.readings(name).get(".", cells.FLAGS.get(name.lower()))


def _label_key(text: str, match_case: bool | None) -> str:
    return cells.tidy(text) if match_case else cells.label_key(text)


def one_hot_labels(columns: Sequence[Column]) -> Labels:
    """A class for each 0/1 column. A row that has no single 1 has a gap."""
    ones = np.array([column.with_flags().numbers == 1 for column in columns])
    return Labels([column.name for column in columns], np.where(ones.sum(axis=0) == 1, ones.argmax(axis=0), -1), [])


_found: WeakKeyDictionary[Column, Labels] = WeakKeyDictionary()


def read_labels(column: Column) -> Labels:
    """A column's are asked for several times, and found once."""
    if column not in _found:
        _found[column] = _find_labels(column)
    return _found[column]


def count_labels(column: Column) -> int:
    """How many classes there are. Far past any limit, the spellings are counted without being merged."""
    if len(column.spellings) > SURELY_TOO_MANY:
        return len(column.spellings)
    labels = read_labels(column)
    return max(len(labels.names), len(labels.merged_codes))  # until the user says that they are one


def _find_labels(column: Column) -> Labels:
    """Find the classes. Spellings with the same `label_key` merge into the commonest one."""
    # `typed` lists every spelling, numbers first, and `spelling` gives each row's index into it.
    is_number = ~np.isnan(column.numbers)
    values = distinct(column.numbers[is_number])
    spelling = np.full(len(is_number), -1)
    spelling[column.text_rows] = len(values) + column.text_codes
    spelling[is_number] = np.searchsorted(values, column.numbers[is_number])
    typed = [*map(exact, values), *map(cells.tidy, column.spellings)]
    uses = np.bincount(spelling + 1, minlength=len(typed) + 1)[1:]

    # Group the spellings of each class, commonest first.
    groups: dict[str, list[int]] = {}
    for at in np.argsort(-uses, kind="stable"):
        if uses[at] and not column.means_gap(typed[at], column.is_numeric):
            groups.setdefault(_label_key(cells.unescaped(typed[at]), column.match_case), []).append(int(at))
    for group in groups.values():
        is_tied = len(group) > 1 and uses[group[0]] == uses[group[1]]
        if is_tied and len(groups) <= limits.CLASSES:  # the spelling that comes first in the file wins a tie
            group.sort(key=lambda at: (-uses[at], int((spelling == at).argmax())))
    names = {name: cells.unescaped(typed[group[0]]) for name, group in groups.items()}

    ordered = sort_labels(list(groups))
    code_of = np.full(len(typed) + 1, -1)  # the last entry is for -1, an empty cell
    notes: list[str] = []
    for code, name in enumerate(ordered):
        code_of[groups[name]] = code
        for other in groups[name][1:]:
            if cells.unescaped(typed[other]) != names[name] and len(notes) < 20:
                rows = row_list(np.flatnonzero(spelling == other))
                notes.append(f"Merged {quoted(typed[other])} into {quoted(names[name])}: {rows}.")
    merged: list[str] = []
    for name, group in groups.items():
        spelt = {typed[at].rstrip(".") for at in group}
        if column.match_case is None and len({text.casefold() for text in spelt}) < len(spelt):
            merged += sorted(spelt) if _SHORT_CODE.fullmatch(name) else []
    return Labels([names[name] for name in ordered], code_of[spelling], notes, tuple(merged))


def sort_labels(names: Sequence[str]) -> list[str]:
    if all("." in cells.readings(name) for name in names):
        return sorted(names, key=lambda name: cells.readings(name)["."])
    return sorted(names, key=lambda name: (cells.label_key(name), name))


def row_list(rows: Ints, most: int = 20) -> str:
    """Name these rows for a message, counting from 1: "rows 4, 9 and 12"."""
    numbers: Any = rows + 1
    return f"{'rows' if len(rows) > 1 else 'row'} {listing(numbers, most)}"

"""One column of a table: its numbers, and the text of the cells that are not numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.data.targets import exact, looks_like_classes
from perceptron_gui.core.support import Bools, Floats, Ints, Progress, silent
from perceptron_gui.files.tables import cells

# Such as "A/5 21171", "85123A", "c536" or "12-345"; but not "about 20", "12 kg" or "<5", which are meant as numbers.
_CODE = re.compile(r"(?=.*\d)(?:.*\b[A-Z]+\b.*\d.*|[A-Za-z]+[-_./]?\d.*|\d{3,}-?[A-Z]+\d*|\d+(?:[-/]\d+)+)")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    named: bool  # False if the header gave no name, so that we made one up
    numbers: Floats  # (rows,), with NaN where the cell is not a number. Pixels may be bytes, which have no gaps.
    # Text is stored sparsely: the cell in row text_rows[i] holds spellings[text_codes[i]].
    text_rows: Ints
    text_codes: Ints
    spellings: list[str]
    na: tuple[str, ...] | None = None  # as in Format
    gap_codes: tuple[float, ...] = ()  # numbers such as -999 that were made gaps
    never_gaps: frozenset[str] = frozenset()  # texts such as NA that are values here
    match_case: bool | None = None  # as in Choice
    time_format: str | None = None  # if its numbers were read from times
    doubt: str = ""  # why its numbers cannot be used until the decimal mark is chosen

    @staticmethod
    def of_numbers(name: str, numbers: Floats) -> "Column":
        """One with no text."""
        none = np.empty(0, np.int64)
        return Column(name, True, numbers, none, none, [])

    @staticmethod
    def of_texts(name: str, length: int, rows: Ints, codes: Ints, spellings: list[str]) -> "Column":
        """From the text of the `rows` that are filled. Texts that are numbers are read as such."""
        column = Column(name, True, np.full(length, np.nan), rows, codes.astype(np.int64), spellings)
        return column.with_numbers_read(".", False, silent)

    def means_gap(self, text: str, among_numbers: bool) -> bool:
        if text in self.never_gaps:
            return False
        if self.gap_codes and cells.readings(text).get(".", cells.readings(text).get(",")) in self.gap_codes:
            return True
        if self.na is None:
            return cells.key(text) in (cells.NO_NUMBER if among_numbers else cells.MISSING)
        value = cells.readings(text).get(".")
        is_code = value is not None and any(cells.readings(code).get(".") == value for code in self.na)
        return not text or text in self.na or is_code

    def with_na(self, na: tuple[str, ...] | None) -> "Column":
        """With the file's own codes for a gap."""
        if na is None:
            return self
        is_code = np.isin(self.numbers, [cells.readings(code).get(".", np.nan) for code in na])
        return replace(self, numbers=np.where(is_code, np.nan, self.numbers), na=na)

    def with_gap_codes(self, codes: tuple[float, ...]) -> "Column":
        if not codes:
            return self
        return replace(self, numbers=np.where(np.isin(self.numbers, codes), np.nan, self.numbers), gap_codes=codes)

    def as_spelt(self, known: Sequence[str]) -> "Column":
        """For matching to the `known` classes or categories: no spellings merge, and none of those is a gap."""
        return replace(self, match_case=True, never_gaps=frozenset(known))

    def text(self, row: int) -> str:
        at = int(np.searchsorted(self.text_rows, row))
        if at < len(self.text_rows) and self.text_rows[at] == row:
            return self.spellings[int(self.text_codes[at])]
        return "" if np.isnan(self.numbers[row]) else exact(self.numbers[row])

    def texts(self) -> list[str]:
        """The text of every cell. The table must have been read with `verbatim=True`."""
        texts = np.full(len(self.numbers), "", object)
        texts[self.text_rows] = np.array(self.spellings, object)[self.text_codes]
        return list(texts)

    @cached_property
    def word_rows(self) -> Ints:
        """The rows whose cell is neither a number nor a missing value."""
        is_present = np.array([not self.means_gap(text, True) for text in self.spellings], bool)
        return np.asarray(self.text_rows[is_present[self.text_codes] & np.isnan(self.numbers[self.text_rows])])

    def with_flags(self) -> "Column":
        """With 1 and 0 for True and False."""
        if not any(text.lower() in cells.FLAGS for text in self.spellings[:20]):
            return self
        flags = np.array([cells.FLAGS.get(text.lower(), np.nan) for text in self.spellings])
        numbers = self.numbers.copy()
        numbers[self.text_rows] = np.fmax(flags[self.text_codes], numbers[self.text_rows])
        return replace(self, numbers=numbers)

    @cached_property
    def number_count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.numbers)))

    @property
    def is_numeric(self) -> bool:
        """Whether there are at least as many numbers as words, so that a few typos do not make a column text."""
        return self.number_count > 0 and self.number_count >= len(self.word_rows) and not self._holds_codes

    @cached_property
    def _word_uses(self) -> Ints:
        """For each spelling, how often it is used as a word."""
        return np.bincount(self.text_codes[np.searchsorted(self.text_rows, self.word_rows)])

    @cached_property
    def _holds_codes(self) -> bool:
        """Whether these are tickets, postcodes or the like, of which some happen to have only digits."""
        words = [self.spellings[code] for code in np.flatnonzero(self._word_uses)[:1000]]
        if len(words) < 2 or ((self.numbers < 0) | (self.numbers % 1 > 0)).any():
            return False
        codes = sum(bool(_CODE.fullmatch(word[:40])) for word in words)
        is_common = 4 * len(self.word_rows) >= self.number_count
        return 2 * codes > len(words) and (codes >= 3 or is_common)

    @property
    def holds_levels(self) -> bool:
        """Whether a few whole numbers stand beside words that are too common for typos, as in 0, 1, 2 and "3+"."""
        uses = self._word_uses[self._word_uses > 0]
        is_common = len(uses) > 0 and uses.min() >= max(3, 0.02 * len(self.numbers))
        return bool(is_common) and looks_like_classes(self.numbers[~np.isnan(self.numbers)])

    def rows_a_thousandth(self) -> Ints:
        """The rows whose number is out of place among the others, but would fit if its point marked thousands."""
        sizes = np.abs(self.numbers)
        if not (sizes >= 100).any() or ((sizes > 0) & (sizes < 1)).any():
            return np.empty(0, np.int64)
        rows = np.flatnonzero((sizes >= 1) & (sizes < 1000))
        # Those that are written without a point set the scale: 19000, or 980 beside 1.250.
        usual = sizes[sizes >= 1000] if (sizes >= 1000).any() else sizes[(sizes >= 100) & (sizes % 1 == 0)]
        if not len(rows) or not len(usual) or (np.round(usual, 2) != usual).any():
            return rows[:0]
        if (np.round(head := sizes[rows[:1000]], 3) != head).any():
            return rows[:0]
        return np.asarray(rows[sizes[rows] < np.median(usual) / 10])

    @property
    def is_empty(self) -> bool:
        return not self.number_count and all(self.means_gap(text, False) for text in self.spellings)

    def filled(self) -> Bools:
        """For each row, whether its cell holds anything."""
        filled = ~np.isnan(self.numbers)
        filled[self.text_rows] = True
        return filled

    def select_rows(self, keep: Bools) -> "Column":
        kept = keep[self.text_rows]
        rows = (np.cumsum(keep) - 1)[self.text_rows[kept]]
        return replace(self, numbers=self.numbers[keep], text_rows=rows, text_codes=self.text_codes[kept])

    def with_numbers_read(self, decimal: str, strict: bool, progress: Progress) -> "Column":
        """Convert the text cells that are formatted numbers, such as "1,234.5" or "(3)". Changes `numbers` in place.

        If the column's own cells prove a decimal mark, it overrides `decimal`, unless `strict` is set.
        """
        readings = []
        for at, text in enumerate(self.spellings):
            if at % 20_000 == 0:
                progress(1)
            readings.append(cells.readings(text))
        proven = set() if strict else {mark for found in readings if len(found) == 1 for mark in found}
        mark = next(iter(proven)) if len(proven) == 1 else decimal
        values = np.full(len(readings), np.nan)
        for at, found in enumerate(readings):
            if len(proven) < 2:
                values[at] = found.get(mark, np.nan)
            elif len(set(found.values())) == 1:  # both marks are in use, so only an unambiguous cell is read
                values[at] = next(iter(found.values()))
        if not np.isnan(values).all():
            self.numbers[self.text_rows] = values[self.text_codes]
        if self.numbers.dtype.kind == "f":
            self.numbers[np.isinf(self.numbers)] = np.nan
        return replace(self)  # a copy, without the cached properties that are now out of date

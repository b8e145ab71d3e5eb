"""One column of a table: its numbers, and the text of the cells that are not numbers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.support.arrays import Bools, Floats, Ints
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.files.tables import cells


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    named: bool  # False if the name is ours, not the header's
    numbers: Floats  # NaN where the cell is no number
    # The cells that were read as text: their rows, and for each an index into `spellings`.
    text_rows: Ints
    text_codes: Ints
    spellings: list[str]

    def text(self, row: int) -> str:
        at = int(np.searchsorted(self.text_rows, row))
        if at < len(self.text_rows) and self.text_rows[at] == row:
            return self.spellings[int(self.text_codes[at])]
        return "" if np.isnan(self.numbers[row]) else exact(self.numbers[row])

    def texts(self) -> list[str]:
        """Every cell as typed. Only for a table that was read verbatim."""
        texts = np.full(len(self.numbers), "", object)
        texts[self.text_rows] = np.array(self.spellings, object)[self.text_codes]
        return list(texts)

    @cached_property
    def word_rows(self) -> Ints:
        """Rows that hold neither a number nor a mark for a missing one."""
        real = np.array([cells.key(text) not in cells.NO_NUMBER for text in self.spellings], bool)
        return np.asarray(self.text_rows[real[self.text_codes] & np.isnan(self.numbers[self.text_rows])])

    @cached_property
    def number_count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.numbers)))

    @property
    def is_numeric(self) -> bool:
        """A few stray words do not make a column text."""
        return self.number_count > 0 and self.number_count >= len(self.word_rows)

    @property
    def is_empty(self) -> bool:
        return not self.number_count and all(cells.key(text) in cells.MISSING for text in self.spellings)

    def filled(self) -> Bools:
        filled = ~np.isnan(self.numbers)
        filled[self.text_rows] = True
        return filled

    def taken(self, keep: Bools) -> "Column":
        kept = keep[self.text_rows]
        rows = (np.cumsum(keep) - 1)[self.text_rows[kept]]
        return replace(self, numbers=self.numbers[keep], text_rows=rows, text_codes=self.text_codes[kept])

    def with_numbers_read(self, decimal: str, strict: bool, progress: Progress) -> "Column":
        """With the numbers found in text cells, such as "1,234.5" or "(3)".

        The column's own cells decide the decimal mark if they can; `strict` allows only the given one.
        """
        readings = []
        for at, text in enumerate(self.spellings):
            if at % 20_000 == 0:
                progress(1)
            readings.append(cells.readings(text))
        own = set() if strict else {mark for found in readings if len(found) == 1 for mark in found}
        mark = next(iter(own)) if len(own) == 1 else decimal
        values = np.full(len(readings), np.nan)
        for at, found in enumerate(readings):
            if len(own) < 2:
                values[at] = found.get(mark, np.nan)
            elif len(set(found.values())) == 1:  # both marks are in use, so 1,234 could be either
                values[at] = next(iter(found.values()))
        if not np.isnan(values).all():
            self.numbers[self.text_rows] = values[self.text_codes]
        self.numbers[np.isinf(self.numbers)] = np.nan
        return replace(self)

"""Parsing the rows below the header.

pandas parses the text in pieces, on two threads. Between pieces we report progress, which lets the user cancel.
"""

import io
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from perceptron_gui.core.support import InputError, Progress, count
from perceptron_gui.core.support.arrays import are_bytes
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.source import Source
from perceptron_gui.files.tables.text import mending
from perceptron_gui.files.tables.text.layout import SPACES, Layout

PIECE = 4_000_000  # characters
_WIDE = 500  # columns. So many may be pixels, which are kept small.


def too_many_values(where: str, width: int) -> InputError:
    """The error for a row with more cells than the table has columns."""
    remedy = "A value that holds the delimiter needs quotes."
    return InputError(f"{where} has more values than the table's {count(width, 'column')}. {remedy}")


class Body:
    """The data rows of a table. With `as_text`, every cell keeps its text and pandas converts no numbers."""

    def __init__(self, text: Source, layout: Layout, decimal: str, as_text: bool) -> None:
        self._text, self._layout, self._decimal, self._as_text = text, layout, decimal, as_text
        self.comments: list[str] = []
        self.repeated_headers = 0

    def columns(self, progress: Progress) -> list[Column]:
        """Parse every row. The columns have no names yet."""
        parts: list[list[Column]] = []
        waiting: deque[Future[list[Column]]] = deque()
        with ThreadPoolExecutor(2) as pool:
            for piece, above in self._pieces(progress):
                waiting.append(pool.submit(self._parse, piece, above))
                if len(waiting) > 2:
                    parts.append(waiting.popleft().result())
            parts += [future.result() for future in waiting]
        return [_concatenate([part[at] for part in parts]) for at in range(self._layout.widest)]

    def _pieces(self, progress: Progress) -> Iterator[tuple[bytes, int]]:
        """Yield pieces of whole rows as UTF-8, each with the number of lines above it, for error messages."""
        layout, above, held = self._layout, self._layout.body_start, ""
        with self._text.lines() as stream:
            for _ in range(above):
                stream.readline()
            while True:
                text = stream.read(PIECE) + stream.readline()
                progress(cast(io.BytesIO, stream.buffer).tell() / len(self._text.content))
                rows = held + self._without_headings(self._without_comments(text))
                rows, held = mending.mended(rows, layout.delimiter, range(layout.width, layout.widest + 1), not text)
                piece = rows.encode()
                yield piece, above
                above += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
                if not text:
                    return

    def _without_headings(self, text: str) -> str:
        """Remove the header where it comes again, with its titles and units. The `in` test skips clean text."""
        heading, delimiter = self._layout.heading, self._layout.delimiter
        if not heading or self._text.declared.has_layout:
            return text
        name = max(filter(cells.is_word, heading[0][:100]), key=len, default=delimiter.join(heading[0][:9]))
        if not any(spelling in text for spelling in {name, name.lower(), name.title()}):
            return text
        known = [[cells.key(cell) for cell in row if cell] for row in heading]
        known[1:] = [row for row in known[1:] if any(map(cells.is_word, row))]

        def blank_if_known(line: re.Match[str]) -> str:
            found = [name for cell in mending.split(line[0][1:], delimiter) if (name := cells.key(cell).strip('" '))]
            self.repeated_headers += found == known[0]
            return "\n" if found in known else line[0]

        between = rf'[\ufeff \t"{re.escape(delimiter)}]*+'
        starts = "|".join(between.join(map(re.escape, " ".join(row[:3]).split())) for row in known)
        return re.sub(rf"\n{between}(?i:{starts}).*", blank_if_known, "\n" + text)[1:]

    def _without_comments(self, text: str) -> str:
        """Remove comments, NUL characters and a byte-order mark. The `in` tests skip slow passes over clean text."""
        text = text.removeprefix("\ufeff")
        if not self._text.declared.has_layout and ("#" in text or "`" in text or "/" in text):
            text = re.sub(r"(?m)^[ \t]*(?:#|```|//).*", self._blank_if_comment, text)
        return text.replace("\0", "") if "\0" in text else text

    def _blank_if_comment(self, match: re.Match[str]) -> str:
        line, layout = match[0], self._layout
        width = len(line.split(None if layout.delimiter == SPACES else layout.delimiter))
        # A line that starts with "#7" or "#ff0000" is data if the first column is text and the line has every cell.
        looks_like_data = 0 not in layout.numeric and width == layout.width and not line.startswith("# ")
        if looks_like_data or not cells.is_comment(line):
            return line
        if not line.startswith("```"):
            self.comments.append(line)
        return ""

    def _parse(self, piece: bytes, above: int) -> list[Column]:
        frame = self._read_frame(piece, above, "object" if self._as_text else "category")
        has_short_rows = frame[self._layout.width - 1].isna().any()
        if has_short_rows and (whole := self._with_whole_rows(piece, frame, above)) != piece:
            piece, frame = whole, self._read_frame(whole, above, "object")
        # Reading text as categories is faster, but pandas converts a category such as "TRUE" or "01" to a boolean or
        # a number. That loses the spelling, so such a piece is read again as plain text.
        if any(isinstance(kind, pd.CategoricalDtype) and kind.categories.dtype.kind != "O" for kind in frame.dtypes):
            frame = self._read_frame(piece, above, "object")
        columns = [_to_column(each, 1 < at < frame.shape[1] - 2 > _WIDE) for at, (_, each) in enumerate(frame.items())]
        # pandas has read 19.000 as 19. Where that may be wrong, the spelling is fetched, so that it can be reported.
        for at, (column, kind) in enumerate(zip(columns, frame.dtypes, strict=True)):
            if kind.kind == "f" and len(rows := column.rows_a_thousandth()):
                alone = self._read(piece, usecols=[at], names=range(at + 1), index_col=False, dtype=object)
                texts = alone[at].to_numpy()
                rows = rows[[cells.is_ambiguous(text) for text in texts[rows]]]
                rows = np.union1d(rows, np.nanargmax(column.numbers)) if len(rows) else rows  # to compare with
                spellings = [text.strip() for text in texts[rows]]
                columns[at] = replace(column, text_rows=rows, text_codes=np.arange(len(rows)), spellings=spellings)
        return columns

    def _with_whole_rows(self, piece: bytes, frame: pd.DataFrame, above: int) -> bytes:
        """pandas pads a short row at its end, which is wrong if the row is short for another reason."""
        layout = self._layout
        if layout.delimiter == SPACES:
            lines, unclear = mending.with_blanks(io.StringIO(piece.decode()).readlines(), layout.width)
            if unclear:
                cause = f"Line {above + unclear[0] + 1} has fewer values than the {count(layout.width, 'column')}"
                raise InputError(f"{cause}, and its spaces do not show which is missing. Write ? in its place.")
            return "".join(lines).encode()
        short = frame[frame[layout.width - 1].isna()].select_dtypes(exclude="number")
        texts = (str(text) for _, series in short.items() for text in series.unique())
        if b'"' in piece and not self._text.delimiter and any(layout.delimiter in text for text in texts):
            rows = mending.with_short_rows_split(piece.decode(), layout.delimiter, layout.width, layout.numeric)
            return rows.encode()
        return piece

    def _read(self, piece: bytes, **options: Any) -> pd.DataFrame:
        layout = self._layout
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(piece),
            sep=r"\s+" if layout.delimiter == SPACES else layout.delimiter,
            decimal=self._decimal,
            header=None,
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=layout.padded,  # only where needed: it slows the parser by a fifth
            low_memory=False,
            **options,
        )
        return frame

    def _read_frame(self, piece: bytes, above: int, text: Literal["object", "category"]) -> pd.DataFrame:
        layout = self._layout
        kinds = {at: text for at in range(layout.widest) if self._as_text or at not in layout.numeric}
        try:
            frame = self._read(piece, names=range(layout.widest), dtype=kinds)
        except pd.errors.ParserError as error:
            if too_long := re.search(r"line (\d+), saw (\d+)", str(error)):
                raise too_many_values(f"Line {int(too_long[1]) + above}", layout.width) from None
            opened = re.search(r"starting at row (\d+)", str(error))
            cause = f"a quote on line {int(opened[1]) + 1 + above} is never closed" if opened else str(error).strip()
            raise InputError(f"{self._text.name} cannot be read as a table: {cause}.") from None
        # pandas takes a first row's extra cells for row names. If they count 0, 1, 2, nothing in the frame shows it.
        is_in_doubt = len(frame) and self._may_begin_too_long(piece)
        if is_in_doubt and self._read(piece, nrows=1, dtype=object).shape[1] > layout.widest:
            blank = piece[: len(piece) - len(piece.lstrip())].count(b"\n")
            raise too_many_values(f"Line {above + blank + 1}", layout.width)
        return frame

    def _may_begin_too_long(self, piece: bytes) -> bool:
        first = re.match(rb"\s*.*", piece)
        line, delimiter = first[0] if first else b"", self._layout.delimiter
        return delimiter == SPACES or b'"' in line or line.count(delimiter.encode()) >= self._layout.widest


def _to_column(series: "pd.Series[float]", is_wide: bool) -> Column:
    if series.dtype.kind in "fiu":
        is_small = is_wide and are_bytes(np.asarray(series))
        return Column.of_numbers("", np.asarray(series, np.uint8 if is_small else np.float64))
    if isinstance(series.array, pd.Categorical):
        codes, distinct = series.array.codes, series.array.categories.to_numpy()
    else:
        codes, distinct = pd.factorize(series.to_numpy())
    texts = [str(value).strip() for value in distinct]
    # pandas gives an empty cell the code -1, which picks the False at the end.
    filled = np.flatnonzero(np.array([*map(bool, texts), False])[codes])
    return Column("", False, np.full(len(series), np.nan, np.float64), filled, codes[filled], texts)


def _concatenate(parts: list[Column]) -> Column:
    """Join the pieces of one column. Each piece numbered its own spellings, so the codes are renumbered."""
    seen: dict[str, int] = {}
    rows, codes, done = [], [], 0
    for part in parts:
        recoded = np.array([seen.setdefault(text, len(seen)) if text else -1 for text in part.spellings], np.int64)
        rows.append(part.text_rows + done)
        codes.append(recoded[part.text_codes])
        done += len(part.numbers)
    numbers = np.concatenate([part.numbers for part in parts if len(part.numbers)] or [np.empty(0)])
    return Column("", False, numbers, np.concatenate(rows), np.concatenate(codes), list(seen))

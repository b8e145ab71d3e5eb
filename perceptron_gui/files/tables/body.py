"""The rows below the header, parsed by pandas in pieces: two at a time, with progress between them."""

import io
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal, cast

import numpy as np
import pandas as pd

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import count
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.layout import SPACES, Layout
from perceptron_gui.files.tables.source import Source

PIECE = 2_000_000  # characters


def ragged(where: str, width: int) -> InputError:
    return InputError(
        f"{where} has more values than the table's {count(width, 'column')}. "
        "A value that holds the delimiter needs quotes."
    )


class Body:
    def __init__(self, text: Source, layout: Layout, decimal: str, as_text: bool) -> None:
        self._text, self._layout, self._decimal, self._as_text = text, layout, decimal, as_text
        self.comments: list[str] = []

    def columns(self, progress: Progress) -> list[Column]:
        """Without names yet."""
        parts: list[list[Column]] = []
        waiting: deque[Future[list[Column]]] = deque()
        with ThreadPoolExecutor(2) as pool:
            for piece, above in self._pieces(progress):
                waiting.append(pool.submit(self._parse, piece, above))
                if len(waiting) > 2:
                    parts.append(waiting.popleft().result())
            parts += [future.result() for future in waiting]
        return [_joined([part[at] for part in parts]) for at in range(self._layout.widest)]

    def _pieces(self, progress: Progress) -> Iterator[tuple[bytes, int]]:
        """Whole rows without comments, as UTF-8, and how many lines lie above them."""
        above, held, quotes = self._layout.body, list[str](), 0
        with self._text.lines() as stream:
            for _ in range(above):
                stream.readline()
            while True:
                text = stream.read(PIECE) + stream.readline()
                progress(cast(io.BytesIO, stream.buffer).tell() / len(self._text.content))
                held.append(self._cleaned(text))
                quotes += held[-1].count('"') if '"' in text else 0
                if quotes % 2 == 0 or not text:  # never inside a quoted cell
                    piece, held = "".join(held).encode(), []
                    yield piece, above
                    above += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
                if not text:
                    return

    def _cleaned(self, text: str) -> str:
        text = text.removeprefix("\ufeff")
        if "#" in text or "`" in text or "/" in text:
            text = re.sub(r"(?m)^[ \t]*(?:#|```|//).*", self._unless_comment, text)
        return text.replace("\0", "") if "\0" in text else text

    def _unless_comment(self, match: re.Match[str]) -> str:
        line, layout = match[0], self._layout
        width = len(line.split(None if layout.delimiter == SPACES else layout.delimiter))
        # "#7" or "#ff0000" can begin a row whose first column is text.
        if not cells.is_comment(line) or (0 not in layout.numeric and width == layout.width and "# " not in line[:2]):
            return line
        if not line.startswith("```"):
            self.comments.append(line)
        return ""

    def _parse(self, piece: bytes, above: int) -> list[Column]:
        frame = self._frame(piece, above, "object" if self._as_text else "category")
        # Categories are quicker, but pandas makes numbers or truth values of them where it can, and loses the spelling.
        if any(isinstance(kind, pd.CategoricalDtype) and kind.categories.dtype.kind != "O" for kind in frame.dtypes):
            frame = self._frame(piece, above, "object")
        return [_column(series) for _, series in frame.items()]

    def _frame(self, piece: bytes, above: int, text: Literal["object", "category"]) -> pd.DataFrame:
        layout = self._layout
        try:
            frame = pd.read_csv(
                io.BytesIO(piece),
                sep=r"\s+" if layout.delimiter == SPACES else layout.delimiter,
                decimal=self._decimal,
                header=None,
                names=range(layout.widest),
                dtype={at: text for at in range(layout.widest) if self._as_text or at not in layout.numeric},
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=layout.padded,  # it slows the parser by a fifth
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            if long := re.search(r"line (\d+), saw (\d+)", str(error)):
                raise ragged(f"Line {int(long[1]) + above}", layout.width) from None
            opened = re.search(r"starting at row (\d+)", str(error))
            cause = f"a quote on line {int(opened[1]) + 1 + above} is never closed" if opened else str(error).strip()
            raise InputError(f"{self._text.name} cannot be read as a table: {cause}.") from None
        if not isinstance(frame.index, pd.RangeIndex):  # pandas takes a first line's extra cells for row names
            raise ragged(f"Line {above + 1}", layout.width)
        return frame


def _column(series: "pd.Series[float]") -> Column:
    if series.dtype.kind in "fiu":
        return Column("", False, np.asarray(series, np.float64), np.empty(0, np.int64), np.empty(0, np.int64), [])
    if isinstance(series.array, pd.Categorical):
        codes, distinct = series.array.codes, series.array.categories.to_numpy()
    else:
        codes, distinct = pd.factorize(series.to_numpy())
    texts = [str(value).strip() for value in distinct]
    filled = np.flatnonzero(np.array([*map(bool, texts), False])[codes])  # the last is for pandas's -1, an empty cell
    return Column("", False, np.full(len(series), np.nan, np.float64), filled, codes[filled], texts)


def _joined(parts: list[Column]) -> Column:
    seen: dict[str, int] = {}
    rows, codes, done = [], [], 0
    for part in parts:
        recoded = np.array([seen.setdefault(text, len(seen)) if text else -1 for text in part.spellings], np.int64)
        rows.append(part.text_rows + done)
        codes.append(recoded[part.text_codes])
        done += len(part.numbers)
    numbers = np.concatenate([part.numbers for part in parts])
    return Column("", False, numbers, np.concatenate(rows), np.concatenate(codes), list(seen))

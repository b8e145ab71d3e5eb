"""Writing rows as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.files.atomic import PathLike, replacing

Rows = Iterable[Sequence[object]]


def write_csv(path: PathLike, rows: Rows, progress: Progress = silent, *, byte_order_mark: bool = False) -> None:
    """Write the rows as UTF-8. Excel garbles text that is not ASCII unless the file has a byte-order mark.

    `progress` is called just before the old file is replaced, as the last chance to cancel.
    """
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig" if byte_order_mark else "utf-8", newline="")
        try:
            csv.writer(text, lineterminator="\n").writerows(rows)
        finally:
            text.detach()  # flushes, but leaves the file open for `replacing` to finish
        progress(1)

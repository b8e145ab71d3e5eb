"""Writing rows as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from perceptron_gui.files.atomic import PathLike, replacing

Rows = Iterable[Sequence[object]]


def write_csv(path: PathLike, rows: Rows, *, marked: bool = False) -> None:
    """UTF-8. `marked` adds the byte-order mark without which Excel garbles anything but ASCII."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig" if marked else "utf-8", newline="")
        try:
            csv.writer(text, lineterminator="\n").writerows(rows)
        finally:
            text.detach()

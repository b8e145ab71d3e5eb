"""Writing rows as CSV."""

import codecs
import csv
import io
import shutil
from collections.abc import Iterable, Sequence
from itertools import islice
from tempfile import SpooledTemporaryFile

from perceptron_gui.core.support import Progress, silent
from perceptron_gui.files.atomic import PathLike, replacing

Rows = Iterable[Sequence[object]]
_IN_MEMORY = 50_000_000  # bytes


def write_csv(path: PathLike, rows: Rows, progress: Progress = silent) -> None:
    """Write the rows as UTF-8, with a byte-order mark unless they are all ASCII: Excel garbles them without one.

    `progress` is called just before the old file is replaced, as the last chance to cancel.
    """
    remaining, is_ascii = iter(rows), True
    with replacing(path) as file, SpooledTemporaryFile(_IN_MEMORY) as body:
        while text := as_csv(islice(remaining, 1000)):
            is_ascii &= text.isascii()
            body.write(text.encode())
        file.write(b"" if is_ascii else codecs.BOM_UTF8)
        body.seek(0)
        shutil.copyfileobj(body, file)
        progress(1)


def as_csv(rows: Rows, delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()

"""`check`: a student's own weights against ours."""

import os
from pathlib import Path
from typing import Any

from perceptron_gui.api.tables import take_data_options, training_data
from perceptron_gui.core.settings import parse
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.homework.checking import check_work, homework_settings
from perceptron_gui.homework.pasted import read_text
from perceptron_gui.homework.report import Report


def check(X: Any, y: Any = None, mine: Any = None, *, target: Any = None, **settings: Any) -> Report:
    """Compare your own weights with ours: `check(data, mine)` or `check(X, y, mine)`.

    `mine` is rows of weights, one row, the text that your program printed, or the path of a file that holds it.
    The keywords are those of `train`, but the defaults are `order="file"` and `scale=False`.
    """
    if mine is None:
        y, mine = None, y
    if mine is None:
        raise InputError("Give your weights too: check(data, mine) or check(X, y, mine).")
    options = take_data_options(settings)
    data = training_data(X, y, target, parse("model", settings.get("model")), options)
    return check_work(data, homework_settings(settings, data), _as_text(mine))


def _as_text(mine: Any) -> str:
    if isinstance(mine, os.PathLike) or (isinstance(mine, str) and os.path.isfile(mine)):  # noqa: PTH113
        return read_text(Path(mine))
    if isinstance(mine, str):
        return mine
    if hasattr(mine, "to_csv"):
        return str(mine.to_csv(index=False))
    if not hasattr(mine, "__iter__"):
        raise InputError("Your weights must be rows of numbers, text, or the path of a file.")
    rows = list(mine)
    is_one_row = not all(_is_sequence(row) for row in rows)
    return "\n".join(map(_line, [rows] if is_one_row else rows))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _line(row: Any) -> str:
    """A row may be nested, as in `(w, b)`. `repr` keeps every digit, and says if the numbers are float32."""
    return ", ".join(map(_line, row)) if _is_sequence(row) else repr(row)

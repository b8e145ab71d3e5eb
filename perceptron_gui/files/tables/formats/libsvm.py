"""LIBSVM and SVMlight: a label, then index:value for each feature that is not 0.

scikit-learn has a reader, but it is an optional dependency and is not in the bundle.
"""

import re

import numpy as np

from perceptron_gui.core.support import Floats, Ints, Progress, limits, quoted
from perceptron_gui.files.refusal import Refused, check_cells
from perceptron_gui.files.tables.formats.arrays import column_of
from perceptron_gui.files.tables.source import Declared, Parsed, Source

_NUMBER = r"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?>(?:e[-+]?+\d++)?)|nan|inf)"
_ROW = re.compile(rf"({_NUMBER})(?>(?:\s++qid:\d++)?)((?>(?:\s++\d++:{_NUMBER})*))", re.I | re.A)
_START = re.compile(r"[-+\d.,eE]++(?>(\s++qid:\d++)?)(?>(\s++\d++:[^\s:,;]++)+)")
_PIECE = 1_000_000  # characters


def recognises(name: str, first_lines: list[str]) -> bool:
    """Whether the first row that is more than a label has the form. Later faults are then reported by their line."""
    rows = filter(None, map(_without_comment, first_lines[:1000]))
    return bool(_START.fullmatch(next((row for row in rows if not re.fullmatch(_NUMBER, row)), "")))


def read(text: Source, progress: Progress) -> Parsed:
    pieces, above, rows, first, last = [], 0, 0, 1, 1
    all_lines = max(text.content.count(b"\n"), text.content.count(b"\r")) + 1
    with text.lines() as stream:
        while lines := stream.readlines(_PIECE):
            progress(above / all_lines)
            labels, row_of, indices, values = _parse(text.name, lines, above)
            pieces.append((labels, row_of + rows, indices, values))
            above, rows = above + len(lines), rows + len(labels)
            first, last = int(indices.min(initial=first)), int(indices.max(initial=last))
            check_cells(rows, last - first + 2, text.name)
    X = np.zeros((last - first + 1, rows))  # (features, rows)
    for _, row_of, indices, values in pieces:
        progress(1)
        X[indices - first, row_of] = values
    # Features are named by their index, so that two files match whether or not each happens to use index 0.
    columns = [column_of(f"x{index}", numbers) for index, numbers in enumerate(X, first)]
    columns.append(column_of("y", np.concatenate([labels for labels, *_ in pieces])))
    return Parsed(columns, Declared(has_layout=True, target=len(X), is_sparse=True))


def _without_comment(line: str) -> str:
    return line.partition("#")[0].strip("\ufeff \t\n")


def _parse(name: str, lines: list[str], above: int) -> tuple[Floats, Ints, Ints, Floats]:
    """The rows' labels, and each pair's row, index and value."""
    labels, pairs, line_numbers = [], [], []
    for number, line in enumerate(map(_without_comment, lines), above + 1):
        if match := _ROW.fullmatch(line):
            labels.append(match[1])
            pairs.append(match[2])
            line_numbers.append(number)
        elif line:
            shown = quoted(line[:40])
            raise Refused(f"Line {number} of {name} is not a LIBSVM row of one label and index:value pairs: {shown}.")
    row_of = np.repeat(np.arange(len(pairs)), [row.count(":") for row in pairs])
    indices, values = np.array("".join(pairs).replace(":", " ").split(), np.float64).reshape(-1, 2).T
    if (too_high := indices > limits.COLUMNS).any():
        at = too_high.argmax()
        where = f"Line {line_numbers[row_of[at]]} of {name}"
        raise Refused(f"{where} has the index {indices[at]:,.0f}, but the limit is {limits.COLUMNS:,} columns.")
    places = np.sort(row_of * (limits.COLUMNS + 1) + indices.astype(np.int64))
    if len(repeated := places[1:][np.diff(places) == 0]):
        row, index = divmod(int(repeated[0]), limits.COLUMNS + 1)
        raise Refused(f"Line {line_numbers[row]} of {name} has the index {index} twice.")
    return np.array(labels, np.float64), row_of, indices.astype(np.int64), values.copy()

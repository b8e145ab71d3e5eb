"""Weights as a student's program printed them: a table of numbers, each with the precision it was written to."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, quoted
from perceptron_gui.files.decoding import encoding_of

MOST_CHARACTERS = 2_000_000
_TOO_LONG = f"The weights are longer than {MOST_CHARACTERS:,} characters. Their first rows are enough."
_SIGNS = str.maketrans("−–‐₀₁₂₃₄₅₆₇₈₉\xa0", "---0123456789 ", "\ufeff\"'")
# What NumPy, PyTorch, MATLAB and notebooks print around the numbers.
_WRAPPING = re.compile(
    r"\b(?:dtype|grad_fn|requires_grad|device|shape)=(?:\([^()]{0,40}\)|[\w.<>:]+)"
    r"|\b(?:np\.|numpy\.|torch\.)?(?:float\d*|int\d*|array|matrix|tensor)(?=\()"
    r"|^ *(?:Out|In) ?\[\d*\]:|^ *\[\d+\](?= +[-\d])|Parameter containing:|^ *Columns? \d+(?: \w+ \d+)?:? *$",
    re.MULTILINE,
)
_TOKEN = re.compile(
    r"(?P<number>[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|(?:nan|inf|infinity)\b))(?:/\d+)?"
    r"|(?P<word>[^\W\d]\w*(?:\[\w+\](?= *[=:]))?)",
    re.IGNORECASE,
)
_COMMON_FACTOR = re.compile(r" *1\.0+e([-+]\d{1,3}) \* *")  # MATLAB's, above the numbers that it multiplies


@dataclass(frozen=True, eq=False)
class Written:
    values: Floats  # (rows, columns)
    slack: Floats  # the same shape: how far the true value may lie from the written one
    names: tuple[str, ...]  # of each column, in lower case; empty where it has none


Cell = tuple[str, Decimal]  # a number, with the word before it


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(4 * MOST_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if (encoding := encoding_of(content)) is None:
        raise InputError(f"{path.name} is not text. Save the weights as CSV, or copy and paste them.")
    return content.decode(encoding, "replace")


def read_weights(text: str, size: int) -> Written:
    """`size` is how many weights the model has, with its bias. It settles what the text leaves open."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(_TOO_LONG)
    is_single = "tensor(" in text or "float32" in text
    text = _WRAPPING.sub("", text.translate(_SIGNS))
    if re.search(r"\[[^\[\]]*\.\.\.|\],?\s+\.\.\.,?\s+\[", text):
        raise InputError("Some weights were printed as “...”. Print every one, or only the first rows.")
    lines = _whole_lines(_with_decimal_points(text, size))
    header, rows = _rows(lines)
    if not rows:
        raise InputError("There are no numbers in the weights. Give a row for each update or epoch, or only the last.")
    rows = _joined(rows, size)
    width = len(rows[-1])
    for at, cells in enumerate(rows):
        if len(cells) != len(rows[0]):
            shown = " ".join(str(value) for _, value in cells)
            raise InputError(
                f"Row {at + 1} of the weights, {quoted(shown)}, has {count(len(cells), 'number')}, "
                f"but the first has {len(rows[0])}."
            )
    names = header if len(header) == width else [name for name, _ in rows[0]]
    names = ["", *header] if len(header) == width - 1 > 0 and not any(names) else names  # pandas's unnamed index
    numbers = [[value for _, value in cells] for cells in rows]
    values = np.array(numbers, np.float64)
    largest = np.where(np.isfinite(values), np.abs(values), 0).max(axis=1, keepdims=True)
    arithmetic = (1e-5 if is_single else 1e-9) * largest  # their sums are rounded in another order than ours
    return Written(values, _last_places(numbers) / 2 + arithmetic, tuple(names))


def _with_decimal_points(text: str, size: int) -> str:
    """A comma between digits is a decimal mark if something else parts the numbers, and there is no point."""
    if re.search(r"\d\.|\.\d|\d,\d+,\d", text):
        return text
    lines = [line for line in text.splitlines() if re.search(r"\d,\d", line)]
    parted = all(re.search(r"\d,?[ \t;|]+[-+]?\d", line) for line in lines)
    too_wide = any(len(re.findall(r"(?<![\w])\d+", line)) > size + 1 for line in lines)
    bracketed = any(re.search(r"[\[(]-?\d+,-?\d+[\])]", line) for line in lines)
    return re.sub(r"(?<=\d),(?=\d)", ".", text) if (parted or too_wide) and not bracketed else text


def _whole_lines(text: str) -> list[str]:
    """A list of lists gets a line for each, and a long vector that was wrapped is joined up."""
    text = re.sub(r"\[[^\[\]]*\]", lambda found: " ".join(found[0].split()), text)
    text = re.sub(r"(?<=\])[ ,]*(?=\[)|(?<=\)),? *(?=\()", "\n", text)
    text = re.sub(r"\[[^\[\]]*\]", lambda found: found[0].replace(";", "\n"), text)
    return text.splitlines()


def _rows(lines: list[str]) -> tuple[list[str], list[list[Cell]]]:
    """The last line of words above the numbers, and the numbers of each line."""
    header: list[str] = []
    rows: list[list[Cell]] = []
    name, power = "", 0
    for line in lines:
        if factor := _COMMON_FACTOR.fullmatch(line):
            power = int(factor[1])
            continue
        if line.lstrip().startswith("#") and rows:
            continue
        cells: list[Cell] = []
        for token in _TOKEN.finditer(line):
            if token["word"]:
                name, power = token["word"].lower(), 0
            else:
                cells.append((name, Decimal(token["number"]).scaleb(power)))
        if cells and not (line.lstrip().startswith("#") or re.match(r"\s*(converged|done|stopped)", line, re.I)):
            rows.append(cells)
        elif not rows and not line.rstrip().endswith(("=", ":")) and name:
            header = [word for word in re.split(r"\s*[,;\t|]\s*|\s+", line.lower().strip("# |")) if word]
        name = name if line.rstrip().endswith(("=", ":")) or (not line.strip() and name) else ""
    return header, rows


def _joined(rows: list[list[Cell]], size: int) -> list[list[Cell]]:
    """Put together the lines of one row, where it was printed as `w = ...` and then `b = ...`, or as a column."""
    shapes = [(cells[0][0], len(cells)) for cells in rows]
    is_wide = max(width for _, width in shapes) >= size or len(rows) == 1
    if is_wide and (len(set(shapes)) == 1 or not any(name for name, _ in shapes)):
        return rows
    period = shapes.index(shapes[0], 1) if shapes[0] in shapes[1:] else len(rows)
    if period == 1 and shapes[0][1] == 1 and size > 2:
        period = size if len(rows) % size == 0 else len(rows) if len(rows) == size - 1 else 1
    repeats = len(rows) % period == 0 and shapes == shapes[:period] * (len(rows) // period)
    if not repeats or sum(width >= size for _, width in shapes[:period]) > 1:
        # A line such as "Final weights: ..." under the table lacks only the counter.
        return rows[:-1] if len(rows) > 2 and shapes[-1][0].startswith(("final", "weights")) else rows
    return [[cell for cells in rows[at : at + period] for cell in cells] for at in range(0, len(rows), period)]


def _last_places(numbers: list[list[Decimal]]) -> Floats:
    """The unit of each number's last digit.

    Most printing drops final zeros, so a short number such as 3 or 0.5 is as precise as the rest of the table.
    """
    parts = [[value.as_tuple() if value.is_finite() else Decimal(0).as_tuple() for value in row] for row in numbers]
    last = np.array([[part.exponent for part in row] for row in parts], np.float64).clip(-300, 300)
    digits = np.array([[len(part.digits) if any(part.digits) else 0 for part in row] for row in parts])
    finest = last.min() if last.min() < 0 or digits.max() > 2 else -1  # small whole numbers are exact
    usual = np.where(digits > 0, np.maximum(finest, last + digits - max(digits.max(), 2)), finest)
    is_short = (last >= 0) | ((digits < 3) & (last > -2))
    return np.asarray(10.0 ** np.where(is_short, np.minimum(last, usual), last))

"""Telling a header made of numbers from a first row of data. `rows` begins with the row in question."""

import re

import numpy as np

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.files.tables import cells

_YEARS = np.arange(1800, 2101)


def is_from_pandas(rows: list[list[str]]) -> bool:
    """Whether the first row is the header 0, 1, 2... that pandas writes for unnamed columns."""
    first = rows[0]
    index = int(not first[0])
    counted = 0
    while index + counted < len(first) and first[index + counted] == str(counted):
        counted += 1
    if not counted or len(rows) < 2 or not all(map(cells.is_word, first[index + counted :])):
        return False
    if index:
        return rows[1][0] == "0"
    # "0, 1" is more likely a data row if the rows below hold whole numbers too, or repeat its last cell as a label.
    below = [cell for row in rows[1:50] if row != first for cell in row[: min(counted, 2)]]
    repeated = counted < len(first) and any(row[-1] == first[-1] for row in rows[1:])
    return counted >= 2 and not repeated and bool(below) and all(re.search(r"[.,]", cell) for cell in below)


def is_series(rows: list[list[str]], numeric: set[int]) -> bool:
    """Whether the first row is a series, such as years or wavelengths, that is unlike the rows below in two ways."""
    first, below = rows[0], [row for row in rows[1:60] if len(row) >= len(rows[0])]
    columns = [at for at, cell in enumerate(first) if at in numeric and cells.readings(cell)][:60]
    if len(columns) < 2 or len(below) < 2:
        return False
    grid = np.array([[_value(row[at]) for at in columns] for row in (first, *below)])
    names, values = grid[0], grid[1:][~np.isnan(grid[1:])]
    texts = {at: [row[at] for row in below] for at in range(len(first)) if at not in numeric}
    if not _is_ordered(names) or not len(values) or any(first[at] and first[at] in texts[at] for at in texts):
        return False
    are_years = np.isin(names, _YEARS).all() and np.isin(values, _YEARS).mean() < 0.5
    is_far = max(values.min() - names.min(), names.min() - values.max()) > np.ptp(values)
    names_a_column = any(at in numeric and cells.is_word(cell) for at, cell in enumerate(first)) or any(
        2 <= len(set(column)) <= len(column) / 2 for column in texts.values()
    )
    clues = [
        are_years,
        _is_even(names) and (np.mean([_is_even(row) for row in grid[1:]]) < 0.2 or (are_years and np.ptp(names) <= 10)),
        len(names) >= 8 and not any(map(_is_ordered, grid[1:])),
        is_far or ((names % 1 == 0).all() and (values % 1 != 0).mean() > 0.8),
        names_a_column,
    ]
    # A few small numbers, such as 1, 2, 3, are often in order by chance.
    is_striking = len(names) >= 4 or are_years or (len(names) == 3 and names.min() >= 100)
    return sum(map(bool, clues)) >= (2 if is_striking else 3)


def _value(cell: str) -> float:
    return next(iter(cells.readings(cell).values()), np.nan)


def _is_ordered(row: Floats) -> bool:
    return bool((row[1:] > row[:-1]).all() or (row[1:] < row[:-1]).all())


def _is_even(row: Floats) -> bool:
    """Whether the steps are equal, but for rounding."""
    steps = np.diff(row)
    return _is_ordered(row) and bool(np.ptp(steps) <= 0.02 * abs(steps[0]))

"""Headers that are more, or less, than one row of names: two rows, a row of numbers, or one below a description."""

import re
from itertools import groupby, zip_longest

import numpy as np

from perceptron_gui.core.support import Floats
from perceptron_gui.files.tables import cells

_UNIT = re.compile(
    r"(?:[kcmµμn]?(?:m|g|s|l|L|Pa|Hz|Wh?|V|A|N|J|mol)|in|ft|yd|mi|oz|lbs?|h|hrs?|min|sec|days?|years?|yrs?|°[CF]?|deg[CF]?"
    r"|[CFK%$€£-]|USD|EUR|GBP|hPa|bar|psi|mmHg|mph|kph|rpm|bpm|ppm|dB|d[lL]|k?cal)(?:\^?[23²³])?"
)
_YEARS = np.arange(1800, 2101)
_SHORTEST = 5  # lines of a description; fewer are titles, which the layout copes with
_HEADER_LINES = 3  # group names, names and units


def joined(upper: list[str], lower: list[str]) -> list[str] | None:
    """The names in a header of two rows, such as Sepal above length and width. None if one row does as well."""
    if any(cell.endswith(":") for cell in upper) or not any(upper[1:]):  # a title
        return None
    if len(upper) == len(lower) and all(upper) and _are_units(lower):  # they only tell repeated names apart
        pairs = zip(upper, lower, strict=True)
        with_units = [f"{name} {unit}" if upper.count(name) > 1 else name for name, unit in pairs]
        return [name.strip() for name in with_units] if len(set(with_units)) > len(set(upper)) else None
    names, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or (group if below else "")
        names.append(" ".join(dict.fromkeys(filter(None, (group, below)))))
        group = group if below else ""
    first = 0 if any(upper[2:]) else 1  # "Author, Ann" does not name a column of row names

    def distinct(row: list[str]) -> int:
        return len(set(row[first:]) - {""})

    if distinct(names) <= max(distinct(upper), distinct(lower)):
        return None
    # A name that needs no group keeps its own spelling, so that "species" is still known for the target.
    is_own = [lower.count(name) == 1 and not above for above, name in zip_longest(upper, lower, fillvalue="")]
    return [lower[at] if is_own[at] and at == len(lower) - 1 and lower[at] else name for at, name in enumerate(names)]


def _are_units(row: list[str]) -> bool:
    """Such as cm, m/s and %. Letters alone, such as m and g, are as often names."""
    parts = [part for cell in row if cell for part in cell.strip("()[]").split("/")]
    return all(map(_UNIT.fullmatch, parts)) and not all(len(part) == 1 and part.isalpha() for part in parts)


def without_comment_mark(names: list[str], rows: list[list[str]]) -> list[str]:
    """NumPy writes "# " before a header. In "# of rooms", or "# rooms" above counts, it is a word of the name."""
    is_plural = re.search(r"(?i)(\w\w[^\Wsui]s|children|people|sold)\b", names[0])
    is_count = is_plural and {row[0].isdecimal() for row in rows if cells.readings(row[0])} == {True}
    is_mark = re.match(r"(?i)# (?!of )", names[0]) and len(names) > 1 and "#" not in "".join(names[1:])
    return [names[0][2:], *names[1:]] if is_mark and not is_count else names


def are_years(row: list[str]) -> bool:
    return all(re.fullmatch(r"(19|20)\d\d", cell) for cell in row if cell)


def is_text_data(rows: list[list[str]]) -> bool:
    """Whether the first row of a table with no numbers is data: its cells come again in the columns that repeat."""
    first, *below = ([_pattern(cell) for cell in row[:200]] for row in rows if len(row) == len(rows[0]))
    columns = zip(first, *(row for row in below if row != first or any(map(_is_figures, row))), strict=True)
    again = [top in rest for top, *rest in columns if top and len({top, *rest}) <= len(rest)]
    return any(again) and 2 * sum(again) >= len(again)


def _is_figures(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+[-/.:][-/.: \dT]+( ?[ap]m)?", cell, re.I))


def _pattern(cell: str) -> str:
    """All dates and times count as one value."""
    return "0:0" if _is_figures(cell) else cells.key(cell)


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
    names_a_column = any(at in numeric and cells.is_word(cell) for at, cell in enumerate(first))
    names_a_column |= any(2 <= len(set(column)) <= len(column) / 2 for column in texts.values())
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


def lines_of_prose(lines: list[str]) -> int:
    """How many lines lie above the header of the longest run of rows of numbers. 0 if it has none, or they are few.

    It is asked before the delimiter is known.
    """
    parts = [[part for part in re.split(r'[\s,;|"]+', line[:200]) if part] for line in lines]
    runs = [list(run) for found, run in groupby(range(len(lines)), lambda at: _holds_numbers(parts[at])) if found]
    rows = max(reversed(runs), key=len, default=[0])
    # Blank lines and rules may lie between the header and the rows.
    header = next((at for at in reversed(range(rows[0])) if re.search(r"\w", lines[at])), 0)
    if len(rows) < 3 or not all(map(cells.is_word, parts[header])):
        return 0
    top = header
    while top and parts[top - 1] and header - top + 1 < _HEADER_LINES:
        top -= 1
    return top if top >= _SHORTEST else 0


def _holds_numbers(parts: list[str]) -> bool:
    return 2 * sum(bool(cells.readings(part)) for part in parts) >= len(parts) > 0

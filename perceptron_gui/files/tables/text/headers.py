"""Headers that are more, or less, than one row of names."""

import re
from itertools import zip_longest

from perceptron_gui.files.tables import cells


def joined(upper: list[str], lower: list[str]) -> list[str] | None:
    """The names in a header of two rows, such as Sepal above length and width. None if one row does as well."""
    if any(cell.endswith(":") for cell in upper) or not any(upper[1:]):  # a title
        return None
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

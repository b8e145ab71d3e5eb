"""Headers that are more, or less, than one row of names."""

import re
from itertools import zip_longest

from perceptron_gui.files.tables import cells

_UNIT = re.compile(
    r"(?:[kcmµμn]?(?:m|g|s|l|L|Pa|Hz|Wh?|V|A|N|J|mol)|in|ft|yd|mi|oz|lbs?|h|hrs?|min|sec|days?|years?|yrs?|°[CF]?|deg[CF]?"
    r"|[CFK%$€£-]|USD|EUR|GBP|hPa|bar|psi|mmHg|mph|kph|rpm|bpm|ppm|dB|d[lL]|k?cal)(?:\^?[23²³])?"
)


def joined(upper: list[str], lower: list[str]) -> list[str] | None:
    """The names in a header of two rows, such as Sepal above length and width. None if one row does as well."""
    if any(cell.endswith(":") for cell in upper) or not any(upper[1:]):  # a title
        return None
    if len(upper) == len(lower) and all(upper) and _are_units(lower):  # they only tell repeated names apart
        with_units = [
            f"{name} {unit}" if upper.count(name) > 1 else name for name, unit in zip(upper, lower, strict=True)
        ]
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

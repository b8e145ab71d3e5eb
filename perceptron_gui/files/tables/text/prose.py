"""Finding where a description ends and a table of numbers begins, before the delimiter is known."""

import re
from itertools import groupby

from perceptron_gui.files.tables import cells

_SHORTEST = 5  # lines; fewer are titles, which the layout copes with
_HEADER_LINES = 3  # group names, names and units


def length(lines: list[str]) -> int:
    """How many lines lie above the header of the longest run of rows of numbers. 0 if it has none, or they are few."""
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

"""Blank cells among columns that spaces separate. Only a cell's place in its line shows which column it is in."""

import re
from itertools import pairwise

from perceptron_gui.files.tables import cells

_CELL = re.compile(r'"[^"]*"(?!\S)|\S+')


def with_blanks(lines: list[str], width: int) -> tuple[list[str], list[int]]:
    """The lines with "" in each blank cell, and the indices of short rows in which any cell could be the blank one."""
    found = [list(_CELL.finditer(line.expandtabs())) for line in lines]
    full = [at for at, row in enumerate(found) if len(row) == width and not cells.is_comment(lines[at])]
    if not full:
        return lines, []
    columns = list(zip(*(found[at] for at in full[-200:]), strict=True))
    # The header is left out if possible, since a long name may reach over the next column.
    columns = [column[1:] or column for column in columns]
    spans = [(min(cell.start() for cell in column), max(cell.end() for cell in column)) for column in columns]
    is_aligned = all(left[1] < right[0] for left, right in pairwise(spans))
    ends_in_text = cells.is_word(columns[-1][-1][0])
    is_all_text = not any(cells.readings(column[-1][0]) for column in columns)
    filled, unclear = list(lines), []
    for at, row in enumerate(found):
        texts = [cell[0] for cell in row]
        is_data = any(map(cells.readings, texts)) or (is_all_text and texts and at > full[0])
        if len(row) >= width or cells.is_comment(lines[at]) or not is_data:
            continue
        places = [
            [k for k, span in enumerate(spans) if cell.start() < span[1] and span[0] < cell.end()] for cell in row
        ]
        placed = {place[0]: text for place, text in zip(places, texts, strict=True) if len(place) == 1}
        if len(parts := lines[at].rstrip("\n").split(" ")) == width:  # one space after each cell, even a blank one
            filled[at] = " ".join(part or '""' for part in parts) + "\n"
        elif is_aligned and len(placed) == len(row):
            filled[at] = " ".join(placed.get(column, '""') for column in range(width)) + "\n"
        elif at < full[-1] and not (ends_in_text and len(row) == width - 1 and cells.readings(texts[-1])):
            unclear.append(at)
    return filled, unclear

"""Mending the lines that a parser would split wrongly.

A quote may be part of a cell's text, as in `"big` or `5" disk`, but a parser takes one at the start of a cell to run on
to the next, however many rows lie between. And among columns that spaces separate, a cell may be blank: only the
places of the others in the line show which columns they are in.
"""

import re
from collections.abc import Container
from itertools import pairwise

import numpy as np

from perceptron_gui.files.tables import cells

_LONGEST_CELL = 1_000_000  # characters
_CELL = re.compile(r'"[^"]*"(?!\S)|\S+')


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line, with their quotes. A quote that does not enclose a whole cell is plain text."""
    if delimiter == " ":
        return re.findall(r'"(?>(?:[^"]|"")*)"(?!\S)|\S+', line)
    mark = re.escape(delimiter)
    return re.findall(rf'(?:^|{mark})( *+"(?>(?:[^"]|"")*)" *+(?={mark}|$)|[^{mark}]*+)', line)


def mended(text: str, delimiter: str, widths: Container[int], is_last: bool = True) -> tuple[str, str]:
    """The text with its stray quotes escaped, and apart from it a last row whose quoted cell goes on after the text."""
    if '"' not in text or not _has_unpaired_quote(text):
        return text, ""
    mark = re.escape(delimiter)
    cell = rf'(?: *+"(?>(?:[^"{{0}}]++|"")*)"|(?! *"))[^{mark}\n]*+'
    on_one_line, on_several = cell.replace("{0}", r"\n"), cell.replace("{0}", "")
    left_open = re.compile(rf'(?m)^(?>(?:{on_one_line}{mark})*) *+"(?>(?:[^"\n]++|"")*)$')
    whole_row = re.compile(rf"(?m)(?>(?:{on_several}{mark})*){on_several}$")
    parts, done = list[str](), 0
    while line := left_open.search(text, done):
        row = whole_row.match(text, line.start())
        if not row and not is_last and len(text) - line.start() < _LONGEST_CELL:
            return "".join([*parts, text[done : line.start()]]), text[line.start() :]
        end, first = row.end() if row else len(text), split(line[0], delimiter)
        below = text[line.end() : min(end, line.end() + _LONGEST_CELL)].split("\n", 20)[:20]
        if len(first) in widths and _are_rows([split(each, delimiter) for each in below if each.strip()], first):
            parts += [text[done : line.start()], delimiter.join(map(_escaped, first))]
            done = line.end()
        else:
            parts.append(text[done:end])
            done = end
    return "".join([*parts, text[done:]]), ""


def with_short_rows_split(text: str, delimiter: str, width: int, numeric: set[int]) -> str:
    """Mend the rows in which two stray quotes on one line have made several cells into one."""
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if '"' in line and len(line) < _LONGEST_CELL and len(re.sub(r'"[^"]*"', "", line).split(delimiter)) < width:
            for found in (split(line, delimiter), line.split(delimiter)):
                if len(found) == width and not any(cells.is_word(found[column].strip(' "')) for column in numeric):
                    lines[at] = delimiter.join(map(_escaped, found))
                    break
    return "\n".join(lines)


def _has_unpaired_quote(text: str) -> bool:
    """Whether some line has an odd number of quotes. It is far quicker to count them than to parse."""
    codes = np.frombuffer(f"{text}\n".encode(), np.uint8)
    return bool((np.searchsorted(np.flatnonzero(codes == ord('"')), np.flatnonzero(codes == ord("\n"))) % 2).any())


def _are_rows(lines: list[list[str]], first: list[str]) -> bool:
    """Whether most lines have the cells of the first, with no word where it has a number. A cell's own lines do not."""
    numbers = [at for at, cell in enumerate(first) if cells.readings(cell.strip(' "'))]
    alike = [len(row) == len(first) and not any(cells.is_word(row[at].strip(' "')) for at in numbers) for row in lines]
    return 2 * sum(alike) > len(alike) or not lines


def _escaped(cell: str) -> str:
    text = cell.strip()
    if not text.startswith('"') or re.fullmatch(r'"(?>(?:[^"]|"")*)"', text):
        return cell
    inside = text[1:-1] if len(text) > 1 and text.endswith('"') else text
    return '"' + inside.replace('"', '""') + '"'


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
        places = [[k for k, (low, end) in enumerate(spans) if cell.start() < end and low < cell.end()] for cell in row]
        placed = {place[0]: text for place, text in zip(places, texts, strict=True) if len(place) == 1}
        if len(parts := lines[at].rstrip("\n").split(" ")) == width:  # one space after each cell, even a blank one
            filled[at] = " ".join(part or '""' for part in parts) + "\n"
        elif is_aligned and len(placed) == len(row):
            filled[at] = " ".join(placed.get(column, '""') for column in range(width)) + "\n"
        elif at < full[-1] and not (ends_in_text and len(row) == width - 1 and cells.readings(texts[-1])):
            unclear.append(at)
    return filled, unclear

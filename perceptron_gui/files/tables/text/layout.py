"""Finding the table in a file's first lines: its delimiter, its header, and where its rows begin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from statistics import median_high
from typing import Any, NamedTuple

from perceptron_gui.core.support import InputError, SettingError, count, quoted
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.choice import na_codes
from perceptron_gui.files.tables.text import headers, mending

SPACES = " "
# In order of preference.
DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", SPACES: "spaces"}


@dataclass(frozen=True, kw_only=True)
class Format:
    """How a table is written. When passed to the reader, a field that is None is detected."""

    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    sheet: str | None = None
    na: tuple[str, ...] | None = None  # besides a blank, only these mean a gap; None for the usual ones
    labels: str | None = None  # a second file, which holds the target
    image_shape: str | None = None  # such as "28x28", or "none"
    are_drawings: bool | None = None  # in a folder, whether dark marks on light paper become light on 0

    @staticmethod
    def of(options: Mapping[str, Any]) -> "Format":
        """From the command's or the API's options, among which there may be others."""
        given: dict[str, Any] = {item.name: options.get(item.name) for item in fields(Format)}
        if isinstance(shape := given["image_shape"], tuple | list):
            shape = "x".join(map(str, shape))
        return replace(Format(**given), na=na_codes(given["na"]), image_shape=shape and str(shape))

    @property
    def image_sides(self) -> tuple[int, int] | None:
        """The height and the width that were asked for."""
        if self.image_shape in (None, "none"):
            return None
        if not (sides := re.fullmatch(r" *([1-9]\d{0,5}) *[x×X*,] *([1-9]\d{0,5}) *", str(self.image_shape))):
            shape = quoted(self.image_shape)
            raise SettingError(f"--image-shape must be a height and a width, such as 28x28, not {shape}.")
        return int(sides[1]), int(sides[2])


@dataclass(frozen=True)
class Layout:
    """What the first lines of a file show about its table."""

    delimiter: str
    names: list[str] | None  # None if there is no header
    skipped: int  # lines above the header or, without one, above the first data row
    body_start: int  # lines above the first data row
    width: int  # the number of columns
    widest: int  # the most cells in any line seen; more than `width` if lines end in extra delimiters
    padded: bool  # whether some cells begin with a space
    numeric: set[int]  # the columns that hold numbers
    sample: list[list[str]]  # the first data rows
    notes: list[str]
    heading: list[list[str]]  # the rows above the data, the header first, which come again where files were joined


class _Row(NamedTuple):
    """A row of cells. It spans several lines if a quoted cell holds a line break."""

    line: int  # the index of its first line
    end: int  # the index of the line after its last
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


def find_layout(lines: list[str], asked: Format) -> Layout:
    first = asked.skip_rows or 0
    delimiter = _parse_delimiter(asked.delimiter) if asked.delimiter else None
    if first < len(lines) and (hint := re.fullmatch(r'"?sep=(.)"?\s*', lines[first])):  # Excel's "sep=;" line
        delimiter, first = delimiter or hint[1], first + 1
    start = first if asked.skip_rows is not None else _after_prose(lines, first)
    delimiter = delimiter or max(DELIMITERS, key=lambda mark: _delimiter_score(_split(lines, start, mark, 120), mark))
    rows = [row for row in _split(lines, start, delimiter, len(lines)) if row.filled]
    if not rows:
        raise InputError("The table is empty: it has no rows of data.")
    if delimiter == SPACES:
        rows = _with_blank_cells(lines, rows)
    rows, width = _without_closing_delimiters(rows, _usual_width(rows))
    numeric = _numeric_columns(rows, width)

    header, body = _find_start(rows, width, numeric)
    two_rows = _header_of_two_rows(rows, body, width, delimiter)
    if asked.header is False:
        if asked.skip_rows is not None:
            body = 0
        elif header is not None:
            body = header
        header = None
    elif asked.header and (header is None or asked.skip_rows is not None):
        header = 0 if asked.skip_rows is not None else body
        body = header + 1
    if two_rows and asked.header is not False and (asked.skip_rows is None or two_rows[0] == 0):
        header, names_of_both, body = two_rows
        rows[header : header + 2] = [_Row(rows[header].line, rows[header + 1].end, names_of_both)] * 2
    top = body if header is None else header

    notes = []
    title = next(filter(None, map(cells.tidy, lines[first:start])), " ".join(rows[0].filled))
    if (top or start > first) and not title.startswith(("# perceptron-gui", "```")):
        notes.append(f"Skipped {count(rows[top].line - first, 'line')} above the table, from {quoted(title)}.")
    if header is not None:
        if asked.header is None and all(map(cells.readings, rows[header].filled)):
            notes.append("Took the first row's numbers for column names. If they are data, say so (--no-header).")
        between = [row for row in rows[header + 1 : body] if row != rows[header]]
        notes += [f"Skipped {quoted(' '.join(row.filled))} below the header." for row in between]
    elif not numeric and asked.header is None:
        notes.append("Took the first row for data, since its values come again below. If it is not, say so (--header).")
    sample = [row.cells for row in rows[body:]]
    names = None if header is None else _column_names(rows[header].cells, width, delimiter, sample)
    width = max(width, len(names or ()))
    body_start = rows[body - 1].end if header is not None else rows[body].line
    widest = max([width, *(len(row.cells) for row in _split(lines, body_start, delimiter, len(lines)))])
    padded = any(delimiter + " " in line or line.startswith(" ") for line in lines)
    above = _split(lines, first, delimiter, body_start - first) if names else []
    heading = [row.cells for row in sorted(above, key=lambda row: row.line != rows[top].line) if row.filled]
    return Layout(delimiter, names, rows[top].line, body_start, width, widest, padded, numeric, sample, notes, heading)


def _parse_delimiter(name: str) -> str:
    known = {word: mark for mark, word in DELIMITERS.items()} | {"\\t": "\t", "space": SPACES, "whitespace": SPACES}
    mark = known.get(name.lower(), name)
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n':
        raise InputError(f"The delimiter must be one character, tab or spaces, not {quoted(name)}.")
    return mark


def _split(lines: list[str], first: int, delimiter: str, most: int) -> list[_Row]:
    """Split at most `most` lines into cells, starting at line `first`."""
    chosen = lines[first : first + most]
    if delimiter == SPACES:
        chosen = [line.replace("\t", " ").strip() + "\n" for line in chosen]
    if any('"' in line for line in chosen):
        widths = Counter(len(mending.split(line, delimiter)) for line in chosen[:120] if line.strip())
        [(width, _)] = widths.most_common(1) or [(0, 0)]
        chosen = io.StringIO(mending.mended("".join(chosen), delimiter, [width])[0]).readlines()
    reader = csv.reader((line.replace("\0", "") for line in chosen), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], first
    try:
        for found in reader:
            rows.append(_Row(line, first + reader.line_num, list(map(str.strip, found))))
            line = first + reader.line_num
    except csv.Error:  # a huge cell: the delimiter is wrong, or a quote is left open, which `Body` will report
        pass
    return rows


def _with_blank_cells(lines: list[str], rows: list[_Row]) -> list[_Row]:
    """The rows of a table that spaces separate, with an empty cell for each blank in its columns."""
    width = _usual_width(rows)
    # If most rows have a blank, the header and the full rows are wider than the usual row.
    named = {len(row.cells) for row in rows[:5] if all(map(cells.is_word, row.cells))}
    width = max([width, *named & {len(row.cells) for row in rows if any(map(cells.readings, row.cells))}])
    if all(len(row.cells) >= width for row in rows):
        return rows
    top = next(row.line for row in rows if len(row.cells) >= width - 1)
    filled = lines[:top] + mending.with_blanks(lines[top:], width)[0]
    return [row for row in _split(filled, rows[0].line, SPACES, len(lines)) if row.filled]


def _header_of_two_rows(rows: list[_Row], body: int, width: int, delimiter: str) -> tuple[int, list[str], int] | None:
    """The index of its upper row, its names, and the index of the first data row."""
    years = [headers.are_years(row.cells) for row in rows[body : body + 2]]  # a lower row of years passes for data
    for at in range(max(0, body - 3), body - 1 + (years == [True, False])):
        upper, lower = rows[at : at + 2]
        is_pair = upper.end == lower.line and not cells.is_comment(upper.cells[0]) and len(lower.cells) >= width - 1
        fits = len(upper.cells) == width if delimiter == SPACES else len(upper.cells) <= max(width, len(lower.cells))
        if is_pair and fits and (names := headers.joined(upper.cells, lower.cells)):
            if at + 2 < body and rows[at + 2].filled == rows[at + 2].cells[:1]:  # where pandas names its index
                names[0] = rows[at + 2].cells[0]
            return at, names, max(body, at + 2)
    return None


def _after_prose(lines: list[str], first: int) -> int:
    """The line from which to look for the table. A long description above it would outvote its rows."""
    start = first + headers.lines_of_prose(lines[first:])
    is_table = any(_delimiter_score(_split(lines, first, mark, start - first), mark)[1] >= 0.5 for mark in DELIMITERS)
    return first if is_table else start


def _without_closing_delimiters(rows: list[_Row], width: int) -> tuple[list[_Row], int]:
    """The rows and their width, if data rows end in delimiters that the header lacks.

    Such a header would otherwise pass for R's, which is short because it has no name for the first column.
    """
    full = [row for row in rows if len(row.cells) == width]
    above = {len(row.cells) for row in rows if row.line < full[0].line}
    ends = [max(at for at, cell in enumerate(row.cells) if cell) + 1 for row in full]
    firsts = [row.cells[0] for row in full]
    has_row_names = len(set(firsts)) == len(firsts) and all(cell.isdecimal() or cells.is_word(cell) for cell in firsts)
    used = median_high(ends) if not has_row_names and median_high(ends) == width - 1 in above else max(ends)
    # The last named columns may be empty as well, so the header can be longer than what is used.
    fitting = [length for length in above if max(2, used - 1) <= length < width]
    if used == width or not fitting:
        return rows, width
    used = max(used, *fitting)
    return [row if any(row.cells[used:]) else row._replace(cells=row.cells[:used]) for row in rows], used


def _usual_width(rows: list[_Row]) -> int:
    """The commonest width of the rows that hold numbers. A tie goes to the first row's width, then to the widest."""
    plain = [row for row in rows if not cells.is_comment(row.cells[0])] or rows
    with_numbers = [row for row in plain if any(map(cells.readings, row.cells))] or plain
    widths = Counter(len(row.cells) for row in with_numbers)
    return max(widths, key=lambda width: (widths[width], any(len(row.cells) == width for row in plain[:1]), width))


def _delimiter_score(rows: list[_Row], delimiter: str) -> tuple[bool, float]:
    """Score a delimiter; higher is better.

    The first part says whether splitting gives any numbers. The second is the share of rows of the usual width,
    reduced if cells look as though they still hold several values.
    """
    rows = [row for row in rows if row.filled]
    width = _usual_width(rows) if rows else 0
    if width < 2:
        return False, 0.01 if delimiter == "," else 0.0
    regular = [row.cells[:60] for row in rows if len(row.cells) == width]
    words = [cell for row in regular for cell in row if not cells.readings(cell)]
    unsplit = sum(
        sum(bool(cells.readings(part)) for part in re.split(r"[\s;,|]+", word)) >= 2
        or bool(re.search(r"\d[\t;|]|[\t;|]-?\d|\d,$", word))
        for word in words
    )
    seen = sum(map(len, regular))
    # Spaces must give a number in at least half the rows, or a single column of names would be split into words.
    has_numbers = len(words) < seen and (delimiter != SPACES or 2 * (seen - len(words)) >= len(regular))
    tidy = 1 - min(1.0, 2 * unsplit / seen)
    # Spaces occur inside cells too, so they must score clearly better than any other delimiter to win.
    return has_numbers, len(regular) / len(rows) * tidy * (0.7 if delimiter == SPACES else 1.0)


def _numeric_columns(rows: list[_Row], width: int) -> set[int]:
    """The columns that hold at least as many numbers as words."""
    regular = [row.cells for row in rows if len(row.cells) == width][-200:]
    numeric = set()
    for column in range(width):
        found = [row[column] for row in regular]
        while found and not cells.readings(found[0]) and len(regular) - len(found) < 3:  # skip up to 3 header cells
            found.pop(0)
        numbers = sum(map(bool, map(cells.readings, found)))
        if numbers and (2 * numbers >= len(found) or numbers >= sum(map(cells.is_word, found))):
            numeric.add(column)
    return numeric


def _find_start(rows: list[_Row], width: int, numeric: set[int]) -> tuple[int | None, int]:
    """Find the header (None if there is none) and the first data row, as indices into `rows`."""
    if not numeric:
        least = width + (width > 1)
        top = next((at for at, row in enumerate(rows) if len(row.cells) == width and 2 * len(row.filled) >= least), 0)
        table = [row.cells for row in rows[top:]]
        if headers.is_text_data(table):
            return None, top
        are_groups = len(table) > 3 and "" in table[0][1:] and all(table[1]) and not headers.is_text_data(table[1:])
        return top + are_groups, top + are_groups + 1

    def count_numbers(row: _Row) -> int:
        return sum(bool(cells.readings(row.cells[column])) for column in numeric if column < len(row.cells))

    def count_words(row: _Row) -> int:
        """Only in the numeric columns, where a word suggests a header."""
        return sum(cells.is_word(row.cells[column]) for column in numeric if column < len(row.cells))

    def is_data(row: _Row) -> bool:
        numbers, words = count_numbers(row), count_words(row)
        commented = 0 in numeric and cells.is_comment(row.cells[0])
        return numbers > 0 and numbers >= words and not commented and not row.cells[0].endswith(":")

    def header_score(row: _Row) -> int:
        """How many columns the row could name; 0 if it cannot be a header."""
        names = _column_names(row.cells, width, SPACES, [])
        distinct = {name for name in names if name and name[0] not in "(["}
        fits = len(names) == width or (len(names) > width and not cells.is_comment(row.cells[0]))
        enough = 2 * len(distinct) > min(width, len(numeric) + 1) or (not names[0] and len(distinct) == width - 1)
        repeats = all(names[1:]) and count_words(row) == len(numeric)  # as in a, a, a, y
        return len(distinct) if fits and (enough or repeats) and count_words(row) and not is_data(row) else 0

    def is_same_header(row: _Row, later: _Row) -> bool:
        starts_alike = cells.key(row.cells[0]) == cells.key(later.cells[0])
        return row.cells == later.cells or (starts_alike and header_score(row) == width)

    body = next((at for at, row in enumerate(rows) if len(row.cells) == width and is_data(row)), 0)
    # A preamble such as "Rows,150" looks like data. If a blank line and a new header follow it, the table starts there.
    for at in range(body + 1, min(body + 12, len(rows) - 1)):
        gap = rows[at].line > rows[at - 1].end
        if gap and header_score(rows[at]) and not count_numbers(rows[at]) and body + len(rows) > 2 * at:
            if not any(is_same_header(row, rows[at]) for row in rows[:at]):
                body = at + 1
            break
    if headers.is_from_pandas([row.cells for row in rows[body:]]):
        return body, body + 1
    # The first data rows may have only missing values in the numeric columns. Move up to include them.
    while body and len(rows[body - 1].filled) > 1 and not count_words(rows[body - 1]):
        if len(rows[body - 1].cells) > width or (len(rows[body - 1].cells) < width and body == 1):
            break
        body -= 1

    def rank(at: int) -> int:
        """0 if a blank line and then another possible header lie between this row and the data."""
        later = (rows[each] for each in range(at + 1, body) if rows[each].line > rows[each - 1].end)
        return 0 if any(map(header_score, later)) else header_score(rows[at])

    # Group names may stand above the header, and units below it. The upper row wins a tie.
    header = max(range(max(0, body - 3), body), key=rank, default=None)
    if header is None or not header_score(rows[header]):
        is_series = headers.is_series([row.cells for row in rows[body:]], numeric)
        return (body, body + 1) if is_series else (None, body)
    while body - 1 > header and not count_words(rows[body - 1]):
        body -= 1
    if body == header + 1 and body + 1 < len(rows) and set(rows[body].filled) <= {"-", "--", "---", "–", "—"}:
        body += 1  # dashes right below the header underline it, or mean "no unit"
    return header, body


def _column_names(header: list[str], width: int, delimiter: str, below: list[list[str]]) -> list[str]:
    """The column names in a header row."""
    names = list(header)
    if delimiter == SPACES and len(names) == width + 1 and (names[0] == "#" or names[0].endswith(":")):
        names.pop(0)  # NumPy's "# x y", NIST's "Data: y x"
    else:
        names = headers.without_comment_mark(names, below)
    while len(names) > width and not names[-1]:
        names.pop()
    if len(names) == width - 1:
        names.insert(0, "")  # R writes no name above its row names
    return [cells.unescaped(cells.tidy(name)) for name in names]

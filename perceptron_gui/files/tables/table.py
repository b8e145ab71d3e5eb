"""Reading a whole table into columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from perceptron_gui.core.support import InputError, Progress, count, listing, quoted, silent
from perceptron_gui.files.refusal import check_shape
from perceptron_gui.files.tables import cells, source
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.formats.arrays import spelt_out
from perceptron_gui.files.tables.formats.idx import labels_beside
from perceptron_gui.files.tables.formats.opening import open_file, open_text
from perceptron_gui.files.tables.text.body import Body, too_many_values
from perceptron_gui.files.tables.text.layout import Format, Layout, find_layout
from perceptron_gui.files.versions import too_new

POINTS_VERSION = 1
# `save_points` starts a file with this comment when the default choices would read it wrongly.
SAVED = "# perceptron-gui 1: the last column is "
SAVED_GROUPS = "; the first groups the rows"
_TOTALS = re.compile(r"(grand )?totals?|sum|mean|average|summe|gesamt|合计|总计")


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    format: Format  # as it was read, with the detected fields filled in
    sheets: tuple[str, ...]
    notes: list[str]
    first_line: str = ""  # may be the comment that `save_points` writes
    declared: source.Declared = field(default_factory=source.Declared)

    def __len__(self) -> int:
        return len(self.columns[0].numbers)

    @property
    def is_saved(self) -> bool:
        return self.first_line.startswith(SAVED)

    def find_all(self, wanted: Iterable[str | int] | None) -> set[int]:
        return set(map(self.find, wanted or ()))

    def find(self, wanted: str | int) -> int:
        """A column's index, from its name in any letter case or its number from 1."""
        text = cells.key(str(wanted))
        keys = [cells.key(column.name) for column in self.columns]
        for spelling in (text, f"# {text}", text.removeprefix("# ")):  # the mark may be NumPy's, or the name's own
            if spelling in keys and not isinstance(wanted, int):
                return keys.index(spelling)
        if text.isdecimal() and 1 <= int(text) <= len(self.columns):
            return int(text) - 1
        names = listing([quoted(column.name) for column in self.columns], 20)
        raise InputError(f"There is no column {quoted(wanted)}. The columns are {names}.")


def read_table(origin: Path | str, asked: Format, progress: Progress = silent, *, verbatim: bool = False) -> Table:
    """Read a file, a folder or pasted text. `verbatim` also keeps every cell's own text, which is slower."""
    table, labels = _read_one(origin, asked, progress, verbatim), asked.labels
    if labels is None and isinstance(origin, Path) and table.declared.no_target and origin.is_file():
        labels = str(labels_beside(origin) or "") or None
    table = _with_labels(table, Path(labels), progress) if labels else table
    return replace(table, format=replace(table.format, labels=labels, image_shape=asked.image_shape))


def _with_labels(table: Table, path: Path, progress: Progress) -> Table:
    """That file's column becomes the target. Its number of rows shows whether it has a header."""
    asked = Format(header=False, skip_rows=0, delimiter="tab")  # a label may hold spaces, or a decimal comma
    second = _read_one(path, asked, progress, verbatim=False)
    if len(second) == len(table) + 1:
        second = _read_one(path, replace(asked, header=True), progress, verbatim=False)
    if len(second) != len(table):
        raise InputError(f"{path.name} has {count(len(second), 'label')}, but there are {count(len(table), 'row')}.")
    if len(second.columns) > 1:
        raise InputError(f"{path.name} has {len(second.columns):,} columns, but the labels must be one.")
    labels, at = second.columns[-1], len(table.columns)
    columns = [*table.columns, replace(labels, name=labels.name if labels.named else "label", named=True)]
    columns[-1] = replace(columns[-1], name=_with_names(columns, [column.name for column in columns])[-1].name)
    # Beside an IDX file, whole numbers are classes.
    are_classes = table.declared.no_target and not (labels.numbers % 1 > 0).any()
    categories = table.declared.categories | ({at} if are_classes else set())
    declared = replace(table.declared, target=at, categories=categories, no_target="")
    return replace(table, columns=columns, declared=declared)


def _read_one(origin: Path | str, asked: Format, progress: Progress, verbatim: bool) -> Table:
    if asked.decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be a point or a comma, not {quoted(asked.decimal)}.")
    if (asked.skip_rows or 0) < 0:
        raise InputError("The number of rows to skip cannot be negative.")
    if isinstance(origin, Path):
        found = open_file(origin, asked, progress)
    else:
        found = open_text(source.from_text(origin), progress)
    declared = found.declared
    if isinstance(found, source.Parsed):
        is_spelt = verbatim and not (declared.image and declared.image.one_scale)
        columns = [(spelt_out(column) if is_spelt else column).with_na(asked.na) for column in found.columns]
        format = Format(header=columns[0].named, sheet=found.sheet, na=asked.na)
        return Table(columns, format, found.sheets, list(found.notes), declared=declared)
    given = replace(asked, delimiter=found.delimiter or asked.delimiter)
    if declared.has_layout:
        given = replace(given, decimal=".", header=True, skip_rows=0, na=declared.na if asked.na is None else asked.na)
    try:
        table = _read(found, given, progress, verbatim)
    except UnicodeError:
        raise source.wrong_encoding(found) from None
    format = Format(header=True, encoding=asked.encoding, na=given.na) if declared.has_layout else table.format
    return replace(table, format=format, notes=[*found.notes, *table.notes], declared=declared)


def _read(text: source.Source, asked: Format, progress: Progress, verbatim: bool) -> Table:
    head = _first_lines(text, asked.skip_rows or 0)
    if head and (saved := re.match(r"# perceptron-gui (\d{1,9}):", head[0])) and int(saved[1]) > POINTS_VERSION:
        raise too_new(text.name)
    source.check_format(text.name, "".join(head)[:20_000])
    layout = find_layout(head, asked)
    check_shape(0, layout.width, text.name)
    notes = list(layout.notes)
    sampled = [row[at] for row in layout.sample[:300] for at in layout.numeric if at < len(row)]
    marks = cells.decimal_marks(sampled)
    decimal = asked.decimal or ("," if marks == {","} else ".")

    # pandas cannot take the comma as both delimiter and decimal mark. Such cells are read as text, and converted below.
    pandas_decimal = "." if layout.delimiter == "," else decimal
    body = Body(text, layout, pandas_decimal, as_text=verbatim or pandas_decimal != decimal)
    columns = _with_names(body.columns(progress), layout.names or [])
    if body.repeated_headers:
        notes.append(f"Skipped the header where it comes again, in {count(body.repeated_headers, 'line')}.")
    if body.comments:
        notes.append(f"Skipped {count(len(body.comments), 'comment line')}, from {quoted(body.comments[0])}.")
    guessed: list[str] = []
    if not asked.decimal and not marks and layout.delimiter != ",":
        decimal = _decimal_from_all_rows(columns, layout, sampled, guessed)
    columns = [column.with_numbers_read(decimal, bool(asked.decimal), progress) for column in columns]
    columns = [column.with_na(asked.na) for column in _trim(columns, layout.width, not text.declared.has_layout, notes)]
    check_shape(len(columns[0].numbers), 0, text.name)
    for column in columns:
        if column.is_numeric and any(spelling.endswith("%") for spelling in column.spellings):
            notes.append(f"Read the percentages in {quoted(column.name)} as fractions: 50% is 0.5.")
    if not asked.decimal and not head[0].startswith(SAVED):
        columns = [_with_doubt(column, is_sheet=bool(text.sheet)) for column in columns]
    notes += [] if any(column.doubt for column in columns) else guessed
    found = Format(decimal=decimal, header=layout.names is not None, skip_rows=layout.skipped, sheet=text.sheet)
    found = found if text.sheet else replace(found, delimiter=layout.delimiter, encoding=text.encoding)
    return Table(columns, replace(found, na=asked.na), text.sheets, notes, head[0])


def _first_lines(text: source.Source, skipped: int) -> list[str]:
    """The first lines of the text: enough to find the layout, after the `skipped` ones."""
    lines: list[str] = []
    size = 0
    with text.lines() as stream:
        while len(lines) < skipped + 500 and (size < 500_000 or len(lines) < skipped + 5):
            if not (line := stream.readline(1_000_000)):
                break
            if len(line) == 1_000_000:
                raise InputError(f"{text.name} is not a table: line {len(lines) + 1} has over a million characters.")
            if len(lines) >= skipped:
                size += len(line)
            lines.append(line if lines else line.removeprefix("\ufeff"))
    return lines


def _with_names(columns: list[Column], header: list[str]) -> list[Column]:
    """Give every column a unique name, from the header where it has one."""
    taken: set[str] = set()
    named = []
    for at, column in enumerate(columns):
        given = header[at] if at < len(header) else ""
        name = given or f"column {at + 1}"
        while cells.key(name) in taken:
            name = f"{name} ({at + 1})"
        taken.add(cells.key(name))
        named.append(replace(column, name=name, named=bool(given)))
    return named


def _decimal_from_all_rows(columns: list[Column], layout: Layout, sampled: list[str], notes: list[str]) -> str:
    """Find the decimal mark from all the rows, when the first rows do not prove one."""
    numeric = [columns[at] for at in sorted(layout.numeric)]
    if marks := cells.decimal_marks(text for column in numeric for text in column.spellings):
        return "," if marks == {","} else "."
    for column in numeric:
        for code, text in enumerate(column.spellings):
            if "," in text and cells.is_ambiguous(text):
                row = column.text_rows[np.argmax(column.text_codes == code)] + 1
                cell = f"Row {row} of {quoted(column.name)} holds {quoted(text)}"
                cause = f"{cell}, where the comma could mark decimals or thousands."
                raise InputError(f"{cause} Choose the decimal mark (--decimal).")
    if layout.delimiter == ";" and (ambiguous := next(filter(cells.is_ambiguous, sampled), None)):
        notes.append(f"Read the point in {quoted(ambiguous)} as a decimal mark; for thousands, choose the comma.")
    return "."


def _with_doubt(column: Column, *, is_sheet: bool) -> Column:
    """Marked, if a cell such as 19.000 was read as 19 among numbers in their hundreds or thousands."""
    if not column.spellings or not column.is_numeric:
        return column
    small = column.rows_a_thousandth()
    rows = np.intersect1d(small, column.text_rows)
    rows = rows[np.array([cells.is_ambiguous(column.text(row)) for row in rows], bool)]
    # Decimals are meant if the large numbers have three as well, or other small ones have fewer.
    if not len(rows) or re.search(r"\d{4}[.,]\d{3}$|^\d{3}\.000$", column.text(int(np.nanargmax(column.numbers)))):
        return column
    has_decimals = is_sheet or (column.numbers[np.setdiff1d(small, rows)] % 1 > 0).any()
    if has_decimals and not any(column.text(row).endswith("0") for row in rows[: None if is_sheet else 1]):
        return column
    cell = f"Row {rows[0] + 1} of {quoted(column.name)} holds {quoted(column.text(rows[0]))}"
    doubt = f"{cell}, which could have decimals or thousands. Choose the decimal mark (--decimal)."
    return replace(column, doubt=doubt)


def _trim(columns: list[Column], width: int, may_have_footer: bool, notes: list[str]) -> list[Column]:
    """Remove empty rows, footer lines such as totals, and empty unnamed columns on the right."""
    filled = sum((column.filled() for column in columns), np.zeros(len(columns[0].numbers), np.int32))
    keep = filled > 0
    used = np.flatnonzero(keep[-1000:]) + max(0, len(keep) - 1000)
    last_five_upwards = used[::-1][:5] if len(used) > 2 and may_have_footer else ()
    for row in last_five_upwards:
        column = next(column for column in columns if column.text(row))
        text = column.text(row)
        is_footnote = filled[row] == 1 and width > 1 and column is columns[0] and " " in text and cells.is_word(text)
        is_total = _TOTALS.fullmatch(cells.key(text).rstrip(":"))
        if not is_footnote and not (is_total and (column.text_codes == column.spellings.index(text)).sum() == 1):
            break
        keep[row] = False
        notes.append(f"Skipped the line {quoted(text)} below the table.")
    if not keep.any():
        raise InputError("The table has no rows of data.")
    if not keep.all():
        columns = [column.select_rows(keep) for column in columns]
    for column in columns[width:]:
        if (stray := column.filled()).any():
            raise too_many_values(f"Row {stray.argmax() + 1}", width)
    columns = columns[:width]
    while len(columns) > 1 and not columns[-1].named and not columns[-1].filled().any():
        columns.pop()
    return columns

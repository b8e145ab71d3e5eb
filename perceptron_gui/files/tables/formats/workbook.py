"""Workbooks. One sheet becomes comma-separated text, so that the rest of the reader treats it like any CSV file."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from xml.etree import ElementTree
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from perceptron_gui.core.data.notes import About, note
from perceptron_gui.core.support import InputError, Progress, count, listing, quoted
from perceptron_gui.files.refusal import Refused, check_shape, check_size
from perceptron_gui.files.tables.formats import archives
from perceptron_gui.files.tables.source import ADVICE, Declared, Source

_XLS = b"\xd0\xcf\x11\xe0"
_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
# calamine holds a sheet as a full grid from its first value to its last, however few cells between them are filled.
_CELL_BYTES = 32
# Patterns are several times quicker than an XML parser. A cell that is only formatted matches neither.
_PLACE = rb"""r=["']([A-Z]{1,7}+)(\d{1,10}+)["']"""
_CELL = rb"<(?:\w++:)?c(?=\s)(?=[^<>]*?" + _PLACE + rb")"
_FORMULA = rb"<(?:\w++:)?f\b[^<>]*+>(?:(?<=/>)|[^<]*+</[\w:]++>)\s*+"
_VALUE = rb"<(?:\w++:)?(?:v(?:\s[^<>]*+)?>(?<!/>)[^<]|is>)"
_FILLED = re.compile(_PLACE + rb"[^<>]*+>(?<!/>)\s*+(?:" + _FORMULA + rb")?" + _VALUE)
# The empty text that =IF(A1, "", 1) can give is a result, and has the type "str".
_UNCALCULATED = re.compile(_CELL + rb"""(?![^<>]*\st=["']str)[^<>]*+>\s*+""" + _FORMULA + rb"(?!" + _VALUE + rb")")
_PIECE = 1 << 20


@dataclass
class Survey:
    """What calamine does not tell about an .xlsx sheet: its size before it is loaded, and its formulas with no result.

    Counts are by the column's letters.
    """

    filled: Counter[str] = field(default_factory=Counter)
    uncalculated: Counter[str] = field(default_factory=Counter)
    range: str = ""  # of the cells that hold values, such as A1:C9
    cells: int = 0  # in that range


def recognises(name: str, content: bytes) -> bool:
    is_named_so = name.lower().endswith((".xlsx", ".xlsm", ".ods")) and content.startswith(b"PK")
    return is_named_so or content.startswith(_XLS) or bool(_PARTS & set(archives.members(content)))


def read(name: str, content: bytes, wanted: str | None, progress: Progress) -> Source:
    try:
        archive = None if content.startswith(_XLS) else zipfile.ZipFile(io.BytesIO(content))
        if archive:
            check_size(sum(item.file_size for item in archive.filelist), f"Unpacked, {name}")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet, survey = _choose_sheet(name, book, archive, wanted, progress)
    except InputError:
        raise
    except (CalamineError, ParseError, KeyError, *archives.DAMAGE) as error:
        raise Refused(f"{name} is not a table, or is a damaged or locked workbook ({error}). {ADVICE}") from error
    check_shape(sheet.height, sheet.width, name)
    text = io.StringIO()
    writer = csv.writer(text)
    for row in _rows(sheet):
        progress(0)
        writer.writerow([_cell(cell) for cell in row])
        check_size(text.tell(), f"Unpacked, {name}")  # one long text can be shared by every cell
    notes, declared = _uncalculated(survey, sheet.start[1] if sheet.start else 0)
    delimiter = "," if sheet.width > 1 else None  # one column may hold whole lines of a CSV file
    return Source(name, text.getvalue().encode(), "utf-8", sheet.name, _titles(book), notes, declared, delimiter)


def _titles(book: CalamineWorkbook) -> tuple[str, ...]:
    """Of the sheets that hold cells, and not a chart."""
    return tuple(each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet)


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """A cell that is merged down a column is stored in its top row only, but belongs to each."""
    if not sheet.start:
        return
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right:
            merged.setdefault(top, []).append((left - sheet.start[1], bottom))
    running: dict[int, tuple[object, int]] = {}  # for a column, the value and its last row
    for at, found in enumerate(sheet.iter_rows()):
        row: list[object] = list(found)
        running = {column: each for column, each in running.items() if at <= each[1]}
        if running and any(cell != "" for cell in row):
            row = [running[column][0] if column in running else cell for column, cell in enumerate(row)]
        running |= {column: (row[column], bottom) for column, bottom in merged.get(at, ()) if 0 <= column < len(row)}
        yield row


def _cell(cell: object) -> object:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if not isinstance(cell, float):
        return cell
    text = repr(cell).removesuffix(".0")
    # If text cells use decimal commas, 1.234 would be read as 1234. Written as 1.2340, it is unambiguous.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _choose_sheet(
    name: str, book: CalamineWorkbook, archive: zipfile.ZipFile | None, wanted: str | None, progress: Progress
) -> tuple[CalamineSheet, Survey]:
    """The named sheet, or else the first visible one that has rows of numbers, or else the fullest."""

    def load(title: str) -> tuple[CalamineSheet, Survey]:
        survey = _survey_sheet(archive, title, progress) if archive else Survey()
        check_size(_CELL_BYTES * survey.cells, f"Unpacked, the range {survey.range} of {name}")
        return book.get_sheet_by_name(title), survey

    titles = _titles(book)
    if wanted is not None:
        for title in titles:
            if title.casefold() == wanted.strip().casefold():
                return load(title)
        raise InputError(f"{name} has no sheet {quoted(wanted)}. Its sheets are {listing(titles, 20)}.")
    if not titles:
        raise Refused(f"{name} has no sheets of cells.")
    visible = {each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible}
    filled = {}
    for title in [title for title in titles if title in visible] or titles:
        sheet, survey = load(title)
        rows = sheet.to_python(nrows=100)
        if sum(any(type(cell) in (int, float) for cell in row) for row in rows) >= 2:
            return sheet, survey
        filled[title] = sum(cell != "" for row in rows for cell in row)
    return load(max(filled, key=filled.__getitem__))


def _uncalculated(survey: Survey, first_column: int) -> tuple[tuple[str, ...], Declared]:
    """A program that writes formulas seldom works them out, and their cells then read as empty."""
    if not survey.uncalculated:
        return (), Declared()
    remedy = "Open the workbook in a spreadsheet and save it, which stores the results."
    columns = {
        _column_index(letters) - first_column: f"Column {letters} holds formulas with no stored results. {remedy}"
        for letters, amount in survey.uncalculated.items()
        if amount > 1 and amount >= survey.filled[letters]
    }
    amount, where = count(survey.uncalculated.total(), "formula"), listing(list(survey.uncalculated))
    warning = f"{amount} with no stored result, in column {where}, read as empty. {remedy}"
    return (note(About.WARNING, warning),), Declared(uncalculated=columns)


def _column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _survey_sheet(archive: zipfile.ZipFile, title: str, progress: Progress) -> Survey:
    """Empty for another kind of workbook. The size that a sheet states is no guide: it counts formatted cells too."""
    survey, rows, rest = Survey(), list[int](), b""
    if "xl/workbook.xml" not in archive.namelist():
        return survey
    with archive.open(_member(archive, title)) as file:
        while text := rest + (piece := file.read(_PIECE)):
            progress(0)
            end = text.rfind(b"row>") if piece else -1
            text, rest = (text[: end + 4], text[end + 4 :]) if end >= 0 else (text, b"")
            if found := _FILLED.findall(text):
                columns, numbers = zip(*found, strict=True)
                survey.filled.update({letters.decode(): amount for letters, amount in Counter(columns).items()})
                rows += [extreme(map(int, set(numbers))) for extreme in (min, max)]
            if b"<f" in text or b":f" in text:
                survey.uncalculated.update(letters.decode() for letters, _ in _UNCALCULATED.findall(text))
    if rows:
        left, right = min(survey.filled, key=_column_index), max(survey.filled, key=_column_index)
        survey.range = f"{left}{min(rows)}:{right}{max(rows)}"
        survey.cells = (_column_index(right) - _column_index(left) + 1) * (max(rows) - min(rows) + 1)
    return survey


def _member(archive: zipfile.ZipFile, title: str) -> str:
    """The name in the zip of the sheet's XML."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheet = {each.get("name"): each for each in book.iterfind(".//{*}sheet")}[title]
    link = {key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
    by_key = {member.casefold().replace("\\", "/"): member for member in archive.namelist()}
    return by_key["xl/" + target.casefold().removeprefix("/").removeprefix("xl/")]

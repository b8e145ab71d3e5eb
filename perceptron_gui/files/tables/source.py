"""Turning a file into lines of text. Files that are too large, or are not tables, are refused."""

import codecs
import csv
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

import chardet
import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from perceptron_gui.core.support import limits
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import listing, quoted
from perceptron_gui.files.atomic import reason
from perceptron_gui.files.refusal import Refused, check_shape, check_size

_OTHER_FORMATS = {
    "an ARFF file": r"(?im)^@relation\s",
    "a LIBSVM file": r"(?m)^[-+\d.,]+( +qid:\d+)?( +\d+:[-+\d.eE]+)+ *\n[-+\d.,]+( +qid:\d+)?( +\d+:[-+\d.eE]+)+ *$",
    "a JSON file": r'\A\s*(\{\s*"|\[\s*[\[{])',
    "an HTML or XML file": r"(?i)\A\s*<(\?xml|!doctype|html|table|svg)",
    "a PDF file": r"\A%PDF-",
}
_DETECTED_BYTES = 4_000_000  # a file that is plain ASCII this far is read as UTF-8
_ADVICE = "Open a CSV file, delimited text or a workbook."


@dataclass(frozen=True)
class Source:
    """The text of a table, still encoded. `name` is what error messages call it."""

    name: str
    content: bytes
    encoding: str
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding)


def from_text(text: str) -> Source:
    return Source("The pasted text", text.encode(errors="replace"), "utf-8")


def from_file(path: Path, encoding: str | None, sheet: str | None, progress: Progress) -> Source:
    try:
        check_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        raise Refused(f"Cannot read {path}: {reason(error)}.") from error
    check_size(len(content), path.name)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # a zip (.xlsx, .ods), or an .xls file
        return _from_workbook(path.name, content, sheet, progress)
    if sheet is not None:
        raise InputError(f"{path.name} is not a workbook, so it has no sheet {quoted(sheet)}.")
    lines = 0
    for start in range(0, len(content), 1 << 20):  # in pieces, so that other threads get their turn
        progress(0)
        lines += int(np.count_nonzero(np.frombuffer(content, np.uint8)[start : start + (1 << 20)] == ord("\n")))
    # A rough early check, with room for title lines. The rows are counted exactly after parsing.
    check_shape(lines - 1000, 0, path.name)
    encoding = encoding or chardet.detect(content, max_bytes=_DETECTED_BYTES)["encoding"]
    if encoding is None:
        raise Refused(f"{path.name} is not a table: it is an image or some other binary file. {_ADVICE}")
    try:
        source = Source(path.name, content, codecs.lookup("utf-8" if encoding == "ascii" else encoding).name)
        source.lines()
    except LookupError:
        raise InputError(f"There is no text encoding called {quoted(encoding)}.") from None
    return source


def check_format(name: str, head: str) -> None:
    """Refuse text whose beginning shows it to be in another format."""
    for kind, pattern in _OTHER_FORMATS.items():
        if re.search(pattern, head):
            raise Refused(f"{name} is not a table: it looks like {kind}. {_ADVICE}")


def _from_workbook(name: str, content: bytes, wanted: str | None, progress: Progress) -> Source:
    """Convert one sheet to comma-separated text, so that the rest of the reader treats it like any CSV file."""
    try:
        if content.startswith(b"PK"):
            _check_unpacked_size(name, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _choose_sheet(name, book, wanted)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Refused(f"{name} is not a table, or is a damaged or locked workbook ({error}). {_ADVICE}") from error
    check_shape(sheet.height, sheet.width, name)
    text = io.StringIO()
    writer = csv.writer(text)
    for at, row in enumerate(sheet.to_python(skip_empty_area=False)):
        if at % 5000 == 0:
            progress(0)
        writer.writerow([_workbook_cell(cell) for cell in row[sheet.start[1] if sheet.start else 0 :]])
    return Source(name, text.getvalue().encode(), "utf-8", sheet.name, tuple(book.sheet_names))


def _workbook_cell(cell: object) -> object:
    if not isinstance(cell, float):
        return cell
    text = repr(cell).removesuffix(".0")
    # If text cells use decimal commas, 1.234 would be read as 1234. Written as 1.2340, it is unambiguous.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _check_unpacked_size(name: str, content: bytes) -> None:
    """Refuse a small workbook that would fill the memory once it is unpacked."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(item.file_size for item in archive.infolist()), f"Unpacked, {name}")
        for member in archive.namelist():
            if not member.startswith("xl/worksheets/sheet"):
                continue
            with archive.open(member) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(4096))
            if corner:  # a sheet is read into a full grid, however few of its cells are filled
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                check_size(8 * columns * int(corner[2]), f"Unpacked, {name}")


def _choose_sheet(name: str, book: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    """The named sheet, or else the first visible one that has rows of numbers."""
    if wanted is not None:
        for title in book.sheet_names:
            if title.casefold() == wanted.strip().casefold():
                return book.get_sheet_by_name(title)
        raise InputError(f"{name} has no sheet {quoted(wanted)}. Its sheets are {listing(book.sheet_names, 20)}.")
    for metadata in book.sheets_metadata:
        if metadata.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(metadata.name)
            if sum(any(type(cell) in (int, float) for cell in row) for row in sheet.to_python(nrows=100)) >= 2:
                return sheet
    return book.get_sheet_by_index(0)

"""What calamine does not tell about an .xlsx sheet: its size before it is loaded, and its formulas with no result."""

import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from xml.etree import ElementTree

from perceptron_gui.core.support.progress import Progress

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
    """Counts are by the column's letters."""

    filled: Counter[str] = field(default_factory=Counter)
    uncalculated: Counter[str] = field(default_factory=Counter)
    range: str = ""  # of the cells that hold values, such as A1:C9
    cells: int = 0  # in that range


def column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def survey_sheet(archive: zipfile.ZipFile, title: str, progress: Progress) -> Survey:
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
        left, right = min(survey.filled, key=column_index), max(survey.filled, key=column_index)
        survey.range = f"{left}{min(rows)}:{right}{max(rows)}"
        survey.cells = (column_index(right) - column_index(left) + 1) * (max(rows) - min(rows) + 1)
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

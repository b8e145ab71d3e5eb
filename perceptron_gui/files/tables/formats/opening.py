"""Choosing a file's reader. Its content decides, because many data files have no suffix or a wrong one."""

from dataclasses import replace
from pathlib import Path

from perceptron_gui.core.support import InputError, Progress, quoted
from perceptron_gui.files.atomic import reason
from perceptron_gui.files.refusal import Refused, check_size
from perceptron_gui.files.tables import source
from perceptron_gui.files.tables.formats import (
    archives,
    arff,
    folder,
    idx,
    libsvm,
    matlab,
    numpy_files,
    orange,
    quoted_rows,
    workbook,
)
from perceptron_gui.files.tables.source import Parsed, Source
from perceptron_gui.files.tables.text.layout import Format

# Each has `recognises(name, content)` and `read(name, content, sheet, progress)`.
_BINARY = (numpy_files, matlab, idx, workbook)
# Each has `recognises(name, first_lines)` and `read(text, progress)`.
_TEXT = (arff, libsvm, orange, quoted_rows)
_HEAD = 1_000_000  # characters; room for the header of the widest table


def open_file(path: Path, asked: Format, progress: Progress) -> Source | Parsed:
    try:
        if path.is_dir():
            return folder.read(path, asked.image_sides, asked.are_drawings, progress)
        check_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            content = file.read() if path.is_file() else archives.read_all(file, path.name, progress)
    except OSError as error:
        raise Refused(f"Cannot read {path}: {reason(error)}.") from error
    if not archives.is_archive(content) or _is_binary_table(path.name, content):
        return _open(path.name, content, asked, progress)
    name, content, notes, sheet = archives.unpack(path.name, content, asked.sheet, progress)
    if archives.is_archive(content) and not _is_binary_table(name, content):
        raise Refused(f"{path.name} holds another archive. Unpack it, and open the table itself.")
    found = _open(name, content, replace(asked, sheet=sheet), progress)
    return replace(found, notes=(*notes, *found.notes))


def sheets_of(path: Path, progress: Progress) -> tuple[str, ...]:
    """The sheets or arrays that there are to choose from. A pipe can be read only once, so it is not looked into."""
    try:
        return open_file(path, Format(), progress).sheets if path.is_file() else ()
    except InputError:  # reading it with the user's format either succeeds or says why not
        return ()


def open_text(text: Source, progress: Progress) -> Source | Parsed:
    """Delimited text is returned as it is."""
    try:
        with text.lines() as stream:
            head = stream.read(_HEAD).removeprefix("\ufeff")
        lines = head.split("\n")[: -1 if len(head) >= _HEAD - 1 else None]
        for format in _TEXT:
            if format.recognises(text.name, lines):
                found: Source | Parsed = format.read(text, progress)
                return found
    except UnicodeError:
        raise source.wrong_encoding(text) from None
    return text


def _is_binary_table(name: str, content: bytes) -> bool:
    return any(format.recognises(name, content) for format in _BINARY)


def _open(name: str, content: bytes, asked: Format, progress: Progress) -> Source | Parsed:
    for format in _BINARY:
        if format.recognises(name, content):
            found: Source | Parsed = format.read(name, content, asked.sheet, progress)
            return open_text(found, progress) if isinstance(found, Source) and not found.delimiter else found
    if asked.sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheet {quoted(asked.sheet)}.")
    return open_text(source.from_bytes(name, content, asked.encoding, progress), progress)

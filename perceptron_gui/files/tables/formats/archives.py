"""A single table in a .gz or .zip file."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO

from perceptron_gui.core.support import limits
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import listing, quoted
from perceptron_gui.files.refusal import Refused, check_size

# What unpacking raises on damage. A password is a RuntimeError, and so is an unknown method of packing.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError, OverflowError)
_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"
_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$)|/$")  # and folders
_DESCRIPTION = re.compile(r"(?i)(^|/)(readme|licen[cs]e|index$)[^/]*$|\.(names|md|pdf|html?|docx?|info|png|jpe?g)$")
_PIECE = 1 << 20


def is_archive(content: bytes) -> bool:
    return content.startswith((*_ZIP, _GZIP)) or content[257:263] in (b"ustar\0", b"ustar ")


def members(content: bytes) -> list[str]:
    """The names in a zip. Anything else, and a damaged zip, has none."""
    if not content.startswith(_ZIP):
        return []
    try:
        return zipfile.ZipFile(io.BytesIO(content)).namelist()
    except DAMAGE:
        return []


def read_all(file: IO[bytes] | gzip.GzipFile, name: str, progress: Progress) -> bytes:
    """In pieces: a pipe has no size to check beforehand, and `read(n)` sets aside n bytes however few there are."""
    whole = io.BytesIO()
    whole.writelines(_pieces(file, name, progress))
    return whole.getvalue()


def unpack(name: str, content: bytes, progress: Progress) -> tuple[str, bytes, list[str]]:
    """The table's own name, its content, and notes."""
    try:
        if content.startswith(_ZIP):
            return _from_zip(name, content, progress)
        if not content.startswith(_GZIP):
            raise Refused(f"{name} is a tar archive. Unpack it, and open the table itself.")
        # A gzip file does not reliably state its size, so that is measured before anything is kept.
        for _ in _pieces(gzip.GzipFile(fileobj=io.BytesIO(content)), f"Unpacked, {name}", progress):
            pass
        unpacked = read_all(gzip.GzipFile(fileobj=io.BytesIO(content)), name, progress)
        return re.sub(r"(?i)\.gz$", "", name), unpacked, []
    except Refused:
        raise
    except DAMAGE as error:
        raise Refused(f"{name} is damaged or locked, and cannot be unpacked ({error}).") from error


def _pieces(file: IO[bytes] | gzip.GzipFile, name: str, progress: Progress) -> Iterator[bytes]:
    size = 0
    while piece := file.read(_PIECE):
        progress(0)
        size += len(piece)
        if size > limits.FILE_BYTES:
            raise Refused(f"{name} holds more than the limit of {limits.FILE_BYTES / 1e9:g} GB.")
        yield piece


def _from_zip(name: str, content: bytes, progress: Progress) -> tuple[str, bytes, list[str]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = [member for member in archive.namelist() if not _HIDDEN.search(member)]
        if "project.json" in files:
            raise Refused(f"{name} is a project, not a table.")
        tables = [member for member in files if not _DESCRIPTION.search(member)]
        if not tables:
            raise Refused(f"{name} holds no table.")
        if len(tables) > 1:
            names = listing([quoted(member) for member in tables], 6)
            raise Refused(f"{name} holds several files: {names}. Unpack it, and open one table.")
        check_size(archive.getinfo(tables[0]).file_size, f"Unpacked, {name}")  # zipfile reads no more than that
        with archive.open(tables[0]) as file:
            notes = [f"Read {quoted(tables[0])} from {name}."] if len(files) > 1 else []
            return PurePosixPath(tables[0]).name, read_all(file, name, progress), notes

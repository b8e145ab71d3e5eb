"""A single table in a .gz, .bz2, .xz or .zip file."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import IO, Any

from perceptron_gui.core.support import Progress, limits, listing, quoted
from perceptron_gui.files.refusal import Refused, check_shape, check_size

# What unpacking raises on damage. A password is a RuntimeError, and so is an unknown method of packing.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError, OverflowError)
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$)|/$")  # and folders
_DESCRIPTION = re.compile(
    r"(?i)(^|/)(readme[^/]*|licen[cs]e(\.txt)?|index)$|\.(names|md|pdf|html?|docx?|info|png|jpe?g)$"
)
_MAYBE_LICENCE = re.compile(r"(?i)(^|/)licen[cs]e[^/.]*(\.txt|\.rst|\.rtf)?$")  # LICENSE-MIT, but also licenses.txt
_PIECE = 1 << 20
_KEPT_UNMEASURED = 100  # pieces
# The table's own name, its content, notes, and the sheet asked for, unless that named one of several tables in a zip.
_Unpacked = tuple[str, bytes, list[str], str | None]


def is_archive(content: bytes) -> bool:
    is_compressed = any(re.match(start, content) for start in _COMPRESSED)
    return is_compressed or content.startswith(_ZIP) or content[257:263] in (b"ustar\0", b"ustar ")


def members(content: bytes) -> list[str]:
    """The names in a zip. Anything else, and a damaged zip, has none."""
    if not content.startswith(_ZIP):
        return []
    try:
        return zipfile.ZipFile(io.BytesIO(content)).namelist()
    except DAMAGE:
        return []


def read_all(file: IO[bytes], name: str, progress: Progress) -> bytes:
    """In pieces: a pipe has no size to check beforehand, and `read(n)` sets aside n bytes however few there are."""
    whole = io.BytesIO()
    whole.writelines(_pieces(file, name, progress))
    return whole.getvalue()


def unpack(name: str, content: bytes, sheet: str | None, progress: Progress) -> _Unpacked:
    try:
        if content.startswith(_ZIP):
            return _from_zip(name, content, sheet, progress)
        opened = next((opened for start, opened in _COMPRESSED.items() if re.match(start, content)), None)
        if opened is None:
            raise Refused(f"{name} is a tar archive. Unpack it, and open the table itself.")
        # These formats do not reliably state their size, so a large file is measured before it is kept.
        pieces = _pieces(opened(io.BytesIO(content)), f"Unpacked, {name}", progress)
        unpacked = b"".join(islice(pieces, _KEPT_UNMEASURED))
        if sum(map(len, pieces)):
            unpacked = read_all(opened(io.BytesIO(content)), name, progress)
        return re.sub(r"(?i)\.(gz|bz2|xz)$", "", name), unpacked, [], sheet
    except Refused:
        raise
    except DAMAGE as error:
        raise Refused(f"{name} is damaged or locked, and cannot be unpacked ({error}).") from error


def _pieces(file: IO[bytes], name: str, progress: Progress) -> Iterator[bytes]:
    size, lines, is_text = 0, 0, True
    while piece := file.read(_PIECE):
        progress(0)
        size += len(piece)
        if is_text := is_text and b"\0" not in piece:  # text passes the limit on rows long before that on size
            lines += piece.count(b"\n")
            check_shape(lines - 1000, 0, name)
        if size > limits.FILE_BYTES:
            raise Refused(f"{name} holds more than the limit of {limits.FILE_BYTES / 1e9:g} GB.")
        yield piece


def _from_zip(name: str, content: bytes, sheet: str | None, progress: Progress) -> _Unpacked:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = [member for member in archive.namelist() if not _HIDDEN.search(member)]
        if "project.json" in files:
            raise Refused(f"{name} is a project, not a table.")
        tables = [member for member in files if not _DESCRIPTION.search(member)]
        tables = [member for member in tables if not _MAYBE_LICENCE.search(member)] or tables
        if sum(member.lower().endswith((".png", ".jpg", ".jpeg")) for member in files) > 5 * len(tables):
            raise Refused(f"{name} holds pictures, and no table. Unpack it, and open the folder.")
        named = [each for each in tables if sheet in (each, PurePosixPath(each).name, PurePosixPath(each).stem)]
        if len(tables) > 1 and named:
            tables, sheet = named, None
        if not tables:
            raise Refused(f"{name} holds no table.")
        if len(tables) > 1:
            names = listing([quoted(member) for member in tables], 6)
            raise Refused(f"{name} holds several files: {names}. Unpack it, or name one (--sheet).")
        check_size(archive.getinfo(tables[0]).file_size, f"Unpacked, {name}")  # zipfile reads no more than that
        with archive.open(tables[0]) as file:
            notes = [f"Read {quoted(tables[0])} from {name}."] if len(files) > 1 else []
            return PurePosixPath(tables[0]).name, read_all(file, name, progress), notes, sheet

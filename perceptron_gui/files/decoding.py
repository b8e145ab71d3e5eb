"""Turning the bytes of a user's file into text."""

import re

# Those that Windows and its spreadsheets save in. Among all that chardet knows, a rare one often fits a short header.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "gb18030", "cp932", "cp949"),
)
_DETECTED_BYTES = 4_000_000
_PIECE = 20_000  # bytes
_BREAK = re.compile(rb"[,;\t\r\n]")  # none is ever part of a wider character


def encoding_of(content: bytes) -> str | None:
    """None if the content is not text. A file that is plain ASCII as far as we look may go on in UTF-8."""
    import chardet  # not before the window is on screen

    found = chardet.detect(
        _telling_part(content), max_bytes=_DETECTED_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _telling_part(content: bytes) -> bytes:
    """The cells that are not ASCII. Rows of numbers say nothing of the encoding, and would drown a header's letters."""
    head, found, start = content[:_DETECTED_BYTES], b"", 0
    if b"\0" in head:  # in UTF-16 and in binary files, every byte tells
        return head
    while start < len(head) and len(found) < _PIECE:
        end = mark.end() if (mark := _BREAK.search(content, start + _PIECE)) else len(content)
        if not (piece := content[start:end]).isascii():
            found += b"".join(cell + b" " for cell in _BREAK.split(piece) if not cell.isascii())
        start = end
    return found or head

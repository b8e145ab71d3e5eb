"""Turning the bytes of a user's file into text."""

# Those that Windows and its spreadsheets save in. Among all that chardet knows, a rare one often fits a short header.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "gb18030", "cp932", "cp949"),
)
_DETECTED_BYTES = 4_000_000
_BREAKS = bytes.maketrans(b",;\t", b"\n\n\n")  # none is ever part of a wider character


def encoding_of(content: bytes) -> str | None:
    """None if the content is not text. A file that is plain ASCII as far as we look may go on in UTF-8."""
    import chardet  # not before the window is on screen

    found = chardet.detect(
        _telling_part(content), max_bytes=_DETECTED_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _telling_part(content: bytes) -> bytes:
    """The cells that are not ASCII. Rows of numbers say nothing of the encoding, and would drown a header's letters."""
    head = content[:_DETECTED_BYTES]
    if head.isascii() or b"\0" in head:  # in UTF-16 and in binary files, every byte tells
        return head
    whole = head if len(content) == len(head) else head.rpartition(b"\n")[0] or head  # no character is cut in two
    lines = b"\n".join(line for line in whole.splitlines() if not line.isascii())
    return b"".join(cell + b" " for cell in lines.translate(_BREAKS).split(b"\n") if not cell.isascii()) or whole

"""Standard output and standard error, either of which may be full or closed."""

import codecs
import errno
import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.files.atomic import reason

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # Windows gives the second
_PLAIN_SIGNS = {"−": "-", "–": "-", "—": "-", "·": "*", "×": "x", "≤": "<=", "≥": ">=", "≈": "~", "±": "+/-"}
_PLAIN_SIGNS |= {"←": "<-", "→": "->", "√": "sqrt", "∞": "inf", "Σ": "sum", "λ": "lambda", "“": '"', "”": '"', "’": "'"}


def keep_readable() -> None:
    """Spell out the signs that a stream's encoding lacks, as redirected output on Windows does most of ours."""
    codecs.register_error("spell_out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell_out")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text, at = error.object, error.start
    if power := re.match("[⁰¹²³⁴-⁹]+", text[at:]):
        return "^" + unicodedata.normalize("NFKC", power[0]), at + power.end()
    if greek := re.fullmatch(r"GREEK SMALL LETTER (\w+)", unicodedata.name(text[at], "")):
        return _PLAIN_SIGNS.get(text[at], greek[1].lower()), at + 1
    without_accents = unicodedata.normalize("NFKD", text[at]).encode("ascii", "ignore").decode()
    return _PLAIN_SIGNS.get(text[at]) or without_accents or ascii(text[at])[1:-1], at + 1


@contextmanager
def printing() -> Iterator[None]:
    """For a block that prints results. A reader that stops early, as `| head` does, is not an error."""
    if sys.stdout is None or sys.stdout.closed:
        raise InputError("Cannot print the result: standard output is closed.")
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        _silence(sys.stdout)
        if error.errno not in _READER_LEFT:
            raise InputError(f"Cannot print the result to standard output: {reason(error)}.") from error


def warn(notes: Iterable[str]) -> None:
    """Print to standard error. If that fails there is nowhere to say so, and the command goes on."""
    try:
        for note in notes if sys.stderr else ():
            print(note, file=sys.stderr)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    """Python flushes the stream on exit, which would raise the same error again."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())

"""Standard output and standard error, either of which may be full or closed."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from perceptron_gui.core.support import InputError
from perceptron_gui.files.atomic import reason

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # Windows gives the second


def use_utf8() -> None:
    """Redirected output on Windows would have the local code page, which lacks most of our signs."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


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

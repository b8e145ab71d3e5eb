"""Atomic writes: if writing fails part of the way through, the old file is left as it was."""

import glob
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from perceptron_gui.core.support.errors import InputError

PathLike = str | os.PathLike[str]
Stamp = tuple[int, int]
_ABANDONED_AFTER = 3600  # seconds; by then a temporary file that has not grown belongs to no running program


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a temporary file, which replaces `path` if the `with` block ends without an exception."""
    with _beside(path) as (target, partial):
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
        _clear_leftovers(target)


def check_writable(path: PathLike) -> None:
    """Raise the error that `replacing` would, as far as it can be known beforehand. Nothing is changed."""
    with _beside(path) as (target, partial):
        partial.touch(exist_ok=False)
        if target.exists():
            target.open("r+b").close()  # on Windows this fails while a spreadsheet has the file open
        else:
            target.touch(exist_ok=False)  # only the system knows which names it allows
            target.unlink()


def stamp(path: PathLike) -> Stamp | None:
    """A value that changes when the file is written, or None if there is no such file."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def reason(error: OSError) -> str:
    """The system's message, starting in lower case so that it can end a sentence of ours."""
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]


@contextmanager
def _beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    """The file to replace, and a name for a temporary file beside it. An OSError becomes a sentence."""
    if not os.fspath(path):
        raise InputError("Cannot write a file whose name is empty.")
    target = Path(os.path.realpath(path))  # if it is a symbolic link, replace the file that it points to
    partial = target.parent / f"{_prefix(target)}{uuid.uuid4().hex[:8]}.part"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "it is read-only, or not a file")
        yield target, partial
    except OSError as error:
        cause = reason(error) if os.path.isdir(target.parent) else "its folder does not exist"  # noqa: PTH112
        raise InputError(f"Cannot write {path}: {cause}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _prefix(target: Path) -> str:
    return f".{target.name[:50]}."


def _clear_leftovers(target: Path) -> None:
    """Delete the temporary files that a crash left while it wrote this file."""
    with suppress(OSError):
        for leftover in target.parent.glob(glob.escape(_prefix(target)) + "[0-9a-f]" * 8 + ".part"):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_AFTER:
                leftover.unlink()

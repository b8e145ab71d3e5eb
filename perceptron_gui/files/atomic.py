"""Atomic writes: if writing fails part of the way through, the old file is left as it was."""

import glob
import os
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from perceptron_gui.core.support import InputError

PathLike = str | os.PathLike[str]
Stamp = tuple[int, int]
_PAUSES = (0.05, 0.1, 0.2, 0.4)  # seconds
_ABANDONED_AFTER = 3600  # seconds; by then a temporary file that has not grown belongs to no running program


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a temporary file, which replaces `path` if the `with` block ends without an exception."""
    if is_device(path):
        with _explained(path), Path(path).open("wb") as device:
            yield device
        return
    with _beside(path) as (target, partial):
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        _patiently(lambda: partial.replace(target))
        _clear_leftovers(target)


def check_writable(path: PathLike) -> None:
    """Raise the error that `replacing` would, as far as it can be known beforehand. Nothing is changed."""
    with _beside(path) as (target, partial):
        partial.touch(exist_ok=False)
        if target.exists():
            # On Windows this fails while a spreadsheet has the file open.
            _patiently(lambda: target.open("r+b").close())
        else:
            target.touch(exist_ok=False)  # only the system knows which names it allows
            target.unlink()


def is_device(path: PathLike) -> bool:
    """Such as NUL or /dev/null, which is written to and never replaced."""
    with suppress(OSError, ValueError):
        return stat.S_ISCHR(Path(path).stat().st_mode)
    return False


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whatever the links and the letter case. Neither need exist yet."""
    with suppress(OSError):
        return Path(first).samefile(second)
    names = [os.path.realpath(path) for path in (first, second)]
    return names[0].casefold() == names[1].casefold() if sys.platform in ("win32", "darwin") else names[0] == names[1]


def _patiently(action: Callable[[], object]) -> None:
    """Windows refuses to change a file that another program has open, and a scanner lets go within a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            action()
            return
        time.sleep(pause)
    try:
        action()
    except PermissionError as error:
        held = "another program may have it open, such as Excel, a virus scanner or OneDrive"
        raise OSError(0, f"{reason(error)}; {held}. Close it there, or choose another name") from error


def stamp(path: PathLike) -> Stamp | None:
    """A value that changes when the file is written, or None if there is no such file."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def reason(error: OSError) -> str:
    """The system's message, starting in lower case so that it can end a sentence of ours."""
    if isinstance(error, FileNotFoundError):  # Windows has several ways to say it
        return "no such file or folder"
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
        with _explained(path):
            if not os.path.isdir(target.parent):  # noqa: PTH112
                raise OSError(0, "its folder does not exist")
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise OSError(0, "it is read-only, or not a file")
            yield target, partial
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def _explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {reason(error)}.") from error


def _prefix(target: Path) -> str:
    return f".{target.name[:50]}."


def _clear_leftovers(target: Path) -> None:
    """Delete the temporary files that a crash left while it wrote this file."""
    with suppress(OSError):
        for leftover in target.parent.glob(glob.escape(_prefix(target)) + "[0-9a-f]" * 8 + ".part"):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_AFTER:
                leftover.unlink()

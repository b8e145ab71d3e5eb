"""Atomic writes: if writing fails part of the way through, the old file is left as it was."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from perceptron_gui.core.support.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a temporary file, which replaces `path` if the `with` block ends without an exception."""
    target = Path(os.path.realpath(path))  # if it is a symbolic link, replace the file that it points to
    partial = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "it is read-only, or not a file")
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else reason(error)
        raise InputError(f"Cannot write {path}: {cause}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def reason(error: OSError) -> str:
    """The system's message, starting in lower case so that it can end a sentence of ours."""
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]

"""Writing that leaves either the whole new file or the old one."""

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
    """A file that takes the place of `path` only if the block ends well."""
    target = Path(os.path.realpath(path))  # through a link, not over it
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
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]

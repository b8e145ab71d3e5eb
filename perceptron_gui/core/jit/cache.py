"""Compiled loops on disk, one file each. A file that cannot be read or written counts as absent.

Numba's own cache raises on a damaged index, can hang where it may not write (numba#8755), and does not notice an edit
to a function that a loop calls.
"""

import hashlib
import os
import sys
import uuid
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from perceptron_gui.version import __version__


def digest_of_sources(core: Path) -> bytes:
    """Of every file that can go into a loop."""
    training = (f"training/{name}" for name in ("randomness", "kept_weights", "perceptron_epochs"))
    globs = ("jit/*", "rules/**/*", "support/arrays", *training)
    sources = sorted(source for pattern in globs for source in core.glob(f"{pattern}.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


# Taken on import. Later the files may have been edited, and would no longer describe the code that is running.
_SOURCES = digest_of_sources(Path(__file__).parent.parent)


class CacheEntry:
    """The place of one loop. Its name changes with any source file that could go into the loop."""

    def __init__(self, functions: Sequence[Callable[..., Any]], variant: str) -> None:
        from platformdirs import user_cache_path

        names = [f"{function.__module__}.{function.__qualname__}" for function in functions]
        digest = hashlib.sha256(repr([_SOURCES, __version__, sys.version, names, variant]).encode())
        self.name = f"{functions[0].__name__}_{digest.hexdigest()[:16]}"
        folder = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("perceptron-gui", appauthor=False)
        self._path = Path(folder, f"{self.name}.loop")

    @cached_property
    def exists(self) -> bool:
        return self.read() is not None

    def read(self) -> bytes | None:
        try:
            return zlib.decompress(self._path.read_bytes())  # which also tests the checksum
        except (OSError, zlib.error):
            return None

    def write(self, content: bytes) -> None:
        part = self._path.with_suffix(f".{uuid.uuid4().hex}")
        with suppress(OSError):
            try:
                part.parent.mkdir(parents=True, exist_ok=True)
                part.write_bytes(zlib.compress(content))
                part.replace(self._path)
            finally:
                part.unlink(missing_ok=True)

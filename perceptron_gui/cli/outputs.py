"""A command's outputs: checked before the work begins, and each written even if another fails."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from perceptron_gui.cli.streams import warn
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.files.atomic import check_writable


def check_outputs(inputs: Iterable[str | None], outputs: Iterable[str | None]) -> None:
    """Refuse a file that cannot be written, that is being read, or that is to be written twice."""
    taken = {_identity(path) for path in inputs if path}
    for path in outputs:
        if path is None:
            continue
        if _identity(path) in taken:
            raise InputError(f"Cannot write {path}: this command already uses that file. Choose another name.")
        check_writable(path)
        taken.add(_identity(path))


def _identity(path: str) -> object:
    """The same for every name of one file, whatever the links and the letter case."""
    real = os.path.realpath(path)
    if os.path.exists(real) and (status := Path(real).stat()).st_ino:  # noqa: PTH110
        return status.st_dev, status.st_ino
    return os.path.normcase(real)


class Attempts:
    """Steps that follow a run. One that fails says why, and the rest go on."""

    def __init__(self) -> None:
        self.failed = False

    @contextmanager
    def to(self, purpose: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._fail(str(error))
        except MemoryError:
            self._fail(f"There is not enough memory to {purpose}.")
        except Exception as error:
            self._fail(f"Could not {purpose}, because of an unexpected error: {error!r}.")

    def _fail(self, message: str) -> None:
        self.failed = True
        warn([message])

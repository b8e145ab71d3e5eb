"""A command's outputs: checked before the work begins, and each written even if another fails."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from perceptron_gui.cli.streams import warn
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.files.atomic import check_writable, is_device, same_file
from perceptron_gui.session.saved import Saved


def check_outputs(inputs: Iterable[str | None], outputs: Iterable[str | None]) -> None:
    """Refuse a file that cannot be written, that is being read, or that is to be written twice."""
    taken = [path for path in inputs if path]
    for path in outputs:
        if path is None or is_device(path):
            continue
        if any(same_file(path, other) for other in taken):
            raise InputError(f"Cannot write {path}: this command already uses that file. Choose another name.")
        check_writable(path)
        taken.append(path)


def is_web_page(path: str | None) -> bool:
    return str(path).lower().endswith((".html", ".htm"))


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

    def write_page(self, saved: Saved, path: str, threshold: float | None) -> None:
        with self.to("write the web page"):
            from perceptron_gui.lessons.page import save_page

            project = saved.project if threshold is None else replace(saved.project, threshold=float(threshold))
            warn([save_page(replace(saved, project=project), path)])

    def _fail(self, message: str) -> None:
        self.failed = True
        warn([message])

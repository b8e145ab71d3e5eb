"""What the commands share: reading the table, and printing and writing the results."""

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from perceptron_gui.cli.streams import warn
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support import InputError
from perceptron_gui.files.atomic import check_writable, is_device, same_file
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.reading import read, with_test_file
from perceptron_gui.files.tables.table import Table
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.session.saved import Saved


def data_of(arguments: Namespace) -> tuple[Table, Dataset]:
    """Read the table and any test file. Notes on what was left out go to standard error."""
    options = {item.name: getattr(arguments, item.name) for item in fields(Choice) if item.name != "quantity"}
    test_path = None if arguments.test_file is None else Path(arguments.test_file)
    asked, choice = Format.of(vars(arguments)), Choice.of(arguments.model, **options)
    found = read(Path(arguments.file), asked, choice)
    data = with_test_file(found.dataset(), Path(arguments.file), test_path, arguments.test_sheet, asked, choice)
    assert found.table is not None
    warn([*data.notes, *(() if data.test_file is None else data.test_file.notes)])
    return found.table, data


def training_data_of(arguments: Namespace, model: str | None) -> Dataset:
    """Read as `model` needs it, with the rows of any test file joined to it."""
    data = data_of(Namespace(**vars(arguments) | {"model": model}))[1]
    return data if data.test_file is None else data.with_test_rows(data.test_file)


def as_read(data: Dataset) -> dict[str, Any]:
    """The JSON keys that describe the data, for both `inspect` and `train`."""
    return {
        "rows": len(data) - data.test_rows,
        "dropped_rows": data.dropped_rows,
        "target": data.target,
        **({"targets": data.targets} if data.classes is None else {}),
        "features": data.features,
        "classes": data.names or None,
    }


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, allow_nan=False))


def print_fields(lines: dict[str, str]) -> None:
    for name, text in lines.items():
        print(f"{name + ':':<11}{text}")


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
    """Outputs that follow a run. One that fails says why, and the rest go on."""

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

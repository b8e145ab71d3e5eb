"""What the commands share: reading the table, and printing results."""

import json
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from perceptron_gui.cli.streams import warn
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.reading import read, with_test_file
from perceptron_gui.files.tables.table import Table
from perceptron_gui.files.tables.text.layout import Format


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


def training_data_of(arguments: Namespace) -> Dataset:
    """With the rows of any test file joined to it."""
    data = data_of(arguments)[1]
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

"""What the commands share: reading the table, and printing results."""

import json
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from perceptron_gui.cli.streams import warn
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.files.tables import roles
from perceptron_gui.files.tables.layout import Format
from perceptron_gui.files.tables.table import Table, read_table


def table_of(arguments: Namespace, *, verbatim: bool = False) -> Table:
    asked = Format(**{item.name: getattr(arguments, item.name) for item in fields(Format)})
    return read_table(Path(arguments.file), asked, verbatim=verbatim)


def data_of(arguments: Namespace) -> tuple[Table, Dataset]:
    """Read the table and build the data. Notes on what was left out go to standard error."""
    choice = roles.Choice.of(
        arguments.target,
        arguments.features,
        arguments.classes,
        arguments.positive,
        arguments.model,
        arguments.drop_invalid,
    )
    table = table_of(arguments)
    data = roles.build(table, choice, roles.assign(table, choice))
    warn(data.notes)
    return table, data


def as_read(data: Dataset) -> dict[str, Any]:
    """The JSON keys that describe the data, for both `inspect` and `train`."""
    return {
        "rows": len(data),
        "dropped_rows": data.dropped_rows,
        "target": data.target,
        "features": data.features,
        "classes": data.names or None,
    }


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, allow_nan=False))


def print_fields(lines: dict[str, str]) -> None:
    for name, text in lines.items():
        print(f"{name + ':':<11}{text}")

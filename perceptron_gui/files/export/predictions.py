"""A model's predictions for the rows of a table."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.core.support.text import count, listing, quoted
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import row_list
from perceptron_gui.files.tables.roles import unusable_rows
from perceptron_gui.files.tables.table import Table


class Predictions:
    """The table must have been read with `verbatim=True`. A row with a missing feature gets None."""

    def __init__(self, model: Model, table: Table, drop_invalid: bool = False) -> None:
        self.table, self.notes = table, list(table.notes)
        columns = _feature_columns(model, table, self.notes)
        unusable = np.logical_or.reduce([unusable_rows(column, drop_invalid) for column in columns])
        scores = model.scores(np.column_stack([np.where(unusable, 0, column.numbers) for column in columns]))
        unusable |= ~np.isfinite(scores).all(axis=1)
        if unusable.any():
            rows = np.flatnonzero(unusable)
            self.notes.append(f"No prediction for {count(len(rows), 'row')} with a missing value: {row_list(rows)}.")
        top = np.where(unusable, np.array(None), scores.max(axis=1)).tolist()
        self.outputs: dict[str, list[str | float | None]] = {"prediction": top}
        if model.classes is not None:
            labels = np.array([*map(str, model.classes), None], object)[np.where(unusable, -1, model.decide(scores))]
            self.outputs = {"prediction": list(labels), "score": top}

    def rows(self, progress: Progress = silent) -> Iterator[Sequence[object]]:
        """The header, then the table's rows with the outputs beside them."""
        names = [column.name for column in self.table.columns]
        names = [f"{name} (input)" if cells.key(name) in self.outputs else name for name in names]
        yield [*map(cells.escape_formula, names), *self.outputs]
        columns = *(column.texts() for column in self.table.columns), *self.outputs.values()
        for at, row in enumerate(zip(*columns, strict=True)):
            progress(at / len(self.table))
            yield [cells.escape_formula(cell) if isinstance(cell, str) else cell for cell in row]


def _feature_columns(model: Model, table: Table, notes: list[str]) -> list[Column]:
    """Find the column for each of the model's features: by name, or by position if either side has no names."""
    columns, wanted = table.columns, len(model.features)
    by_name = {cells.key(column.name): column for column in columns}
    absent = [name for name in model.features if cells.key(name) not in by_name]
    numbered = all(re.fullmatch(r"column \d+", name) for name in model.features)
    if not absent:
        return [by_name[cells.key(name)] for name in model.features]
    if not table.format.header or numbered:
        numeric = [column for column in columns if column.is_numeric]
        if wanted in (len(columns), len(numeric)):
            return columns if len(columns) == wanted else numeric
        if len(columns) == wanted + 1:
            notes.append(f"Took the first {count(wanted, 'column')} as {listing(model.features)}.")
            return columns[:wanted]
    have = listing([quoted(column.name) for column in columns], 20)
    raise InputError(f"The weights need {listing([quoted(name) for name in absent])}, but the table has only {have}.")

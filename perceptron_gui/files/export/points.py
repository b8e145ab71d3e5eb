"""Saving the points as a CSV file that reads back as the same data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import ALONE, Dataset
from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.support import InputError, Progress, silent
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import sort_labels
from perceptron_gui.files.tables.meaning.kinds import find_kinds
from perceptron_gui.files.tables.meaning.roles import assign
from perceptron_gui.files.tables.table import SAVED, SAVED_GROUPS, Table
from perceptron_gui.files.tables.text.layout import Format

_NUMBERED = " (group number)"  # the data keeps which rows belong together, and not what they were called


def save_points(data: Dataset, path: PathLike, progress: Progress = silent) -> None:
    """Categories and dates are written as text, and gaps as blanks. The rows of a test file are left out."""
    data = data.without_test_rows()
    if not len(data):
        raise InputError("There are no points to save.")
    write_csv(path, _rows(data, progress), progress)


def _rows(data: Dataset, progress: Progress) -> Iterator[Sequence[object]]:
    labels = [_label_cell(name) for name in data.names]
    is_grouped = data.groups is not None
    if data.encoding or is_grouped or data.more_targets or not _reads_back_by_default(data, labels):
        keys = data.present_names
        ranks = " ".join(str(sort_labels(keys).index(key) + 1) for key in keys)
        quantities = f"{len(data.targets)} quantities" if data.more_targets else "a quantity"
        yield [SAVED + (f"classes in the order {ranks}" if keys else quantities) + SAVED_GROUPS * is_grouped]
    first = [f"{data.grouped_by.removesuffix(_NUMBERED)}{_NUMBERED}"] * is_grouped
    yield [cells.escaped(name) for name in (*first, *data.inputs.names, *data.targets)]
    step = 1 + 20_000 // len(data.features)
    for start in range(0, len(data), step):
        progress(start / len(data))
        part = slice(start, start + step)
        rows = zip(_input_cells(data, part), data.values[part].tolist(), strict=True)
        for at, (row, value) in enumerate(rows, start):
            group = [] if data.groups is None else ["" if data.groups[at] == ALONE else int(data.groups[at]) + 1]
            more = [] if data.more_values is None else data.more_values[at].tolist()
            yield [*group, *row, labels[int(value)] if labels else value, *more]


def _input_cells(data: Dataset, part: slice) -> Iterable[Sequence[object]]:
    if data.encoding is None:
        return list(data.X[part].tolist())
    columns = []
    for at, each in enumerate(data.encoding.inputs):
        values = data.encoding.decode(data.X[part], at).tolist()
        if each.kind == "category":
            names = [_label_cell(name) for name in each.categories]
            values = [names[int(code)] for code in values]
        elif each.kind == "date":
            values = [each.text(days, exactly=True) for days in values]
        for row in () if data.gaps is None else np.flatnonzero(data.gaps[part, at]):
            values[row] = ""
        columns.append(values)
    return zip(*columns, strict=True)


def _label_cell(name: str) -> str:
    """A label such as "1" reads back unchanged. One such as "01" or "NA" must be escaped."""
    value = cells.readings(name).get(".")
    return name if value is not None and exact(value) == name else cells.escaped(name)


def _reads_back_by_default(data: Dataset, labels: list[str]) -> bool:
    """Whether the reader's defaults would find the same features, and the same classes in the same order."""
    columns = [Column.of_numbers(data.column_name(at), data.column(at)) for at in range(len(data.features) + 1)]
    if labels:
        numbers = np.array([cells.readings(label).get(".", np.nan) for label in labels])[data.codes]
        rows = np.arange(len(data))
        columns[-1] = replace(columns[-1], numbers=numbers, text_rows=rows, text_codes=data.codes, spellings=labels)
        if columns[-1].is_numeric and len(columns[-1].word_rows):  # a word among numbers may be taken for a typo
            return False
    kinds = find_kinds(Table(columns, Format(), (), []), Choice())
    if any(column.gap_codes or len(column.rows_a_thousandth()) for column in kinds.table.columns):
        return False
    found = assign(kinds, Choice())
    has_same_roles = found.features == list(range(len(data.features)))
    return has_same_roles and (found.labels.names if found.labels else []) == data.present_names

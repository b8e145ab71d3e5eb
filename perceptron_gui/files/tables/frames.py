"""A DataFrame, an array or a Dataset as a Table, so that it is read by the same rules as a file."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support import InputError
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.source import Declared
from perceptron_gui.files.tables.table import Table
from perceptron_gui.files.tables.text.layout import Format

_ROW = (list, tuple, np.ndarray)


def table_of_frame(rows: Any, na: tuple[str, ...] | None = None, y: Any = None, y_name: str = "y") -> Table:
    """From a DataFrame, or anything that makes one. `y` becomes the last column, and the target."""
    if isinstance(rows, list | tuple) and len({len(row) for row in rows if isinstance(row, _ROW)}) > 1:
        raise InputError("X must be rows of values, all of one length.")
    try:
        frame = pd.DataFrame(rows.to_dict(as_series=False) if hasattr(rows, "get_columns") else rows)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be rows of values, all of one length: {error}.") from None
    if not frame.size:
        raise InputError(f"X must have rows and at least one column, but its shape is {frame.shape}.")
    has_header = not all(isinstance(name, int | np.integer) for name in frame.columns)
    is_array = not has_header and not hasattr(rows, "columns")
    names = [f"x{at + 1}" if is_array else str(name) for at, name in enumerate(frame.columns)]
    series = [frame.iloc[:, at] for at in range(len(names))]
    if y is not None:
        labels = y if isinstance(y, pd.Series) else np.asarray(y, None if hasattr(y, "dtype") else object)
        if labels.shape not in ((len(frame),), (len(frame), 1)):
            raise InputError(f"y must have one value for each of the {len(frame)} rows; its shape is {labels.shape}.")
        names.append(f"{y_name} (target)" if y_name.casefold() in map(str.casefold, names) else y_name)
        series.append(labels if isinstance(labels, pd.Series) else pd.Series(labels.ravel()).infer_objects())
    # Numbered columns are those of a file with no header, unless they were handed over as the features.
    named = has_header or y is not None
    columns = [replace(_column(name, each), named=named).with_na(na) for name, each in zip(names, series, strict=True)]
    categories = frozenset(at for at, each in enumerate(series) if isinstance(each.dtype, pd.CategoricalDtype))
    declared = Declared(has_layout=True, target=None if y is None else len(names) - 1, categories=categories)
    return Table(columns, Format(header=has_header, na=na), (), [], declared=declared)


def table_with_targets(rows: Any, y: Any, na: tuple[str, ...] | None) -> Table:
    """The columns of the DataFrame `y` come last."""
    table = table_of_frame(rows, na)
    if len(y) != len(table):
        shape = len(table), len(table.columns)
        raise InputError(f"y must have a row for each row of X, but its shape is {y.shape} and that of X is {shape}.")
    taken, columns = {column.name.casefold() for column in table.columns}, list(table.columns)
    for column in table_of_frame(y, na).columns:
        columns.append(replace(column, name=f"{column.name} (target)") if column.name.casefold() in taken else column)
    return replace(table, columns=[replace(column, named=True) for column in columns])


def _column(name: str, series: Any) -> Column:
    if series.dtype.kind in "biuf":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        return Column.of_numbers(name, np.where(np.isinf(numbers), np.nan, numbers))
    try:
        codes, distinct = pd.factorize(series)
    except TypeError:
        raise InputError(f"The cells of {name} must be single values, and not lists.") from None
    texts = (value.decode(errors="replace") if isinstance(value, bytes) else str(value) for value in distinct)
    rows, spellings = np.flatnonzero(codes >= 0), [text.strip() for text in texts]
    return Column.of_texts(name, len(series), rows, codes[rows], spellings)


def table_of_data(data: Dataset, *, with_target: bool) -> Table:
    """The columns behind the features, with their gaps open again. Another table has other categories and fills."""
    columns = []
    for at, each in enumerate(data.inputs.inputs):
        values = data.inputs.decode(data.X, at)
        values = values if data.gaps is None else np.where(data.gaps[:, at], np.nan, values)
        if each.kind == "number":
            columns.append(Column.of_numbers(each.name, values))
        else:
            rows = np.flatnonzero(~np.isnan(values))
            codes, distinct = pd.factorize(values[rows])
            texts = [each.text(value, exactly=True) for value in distinct]
            columns.append(Column.of_texts(each.name, len(data), rows, codes, texts))
    columns += [_column(data.target, pd.Series(data.y if data.classes else data.values))] if with_target else []
    return Table(columns, Format(header=True), (), [], declared=Declared(has_layout=True))

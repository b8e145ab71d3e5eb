"""A pandas DataFrame as a Table, so that it is read by the same rules as a file."""

from typing import Any

import numpy as np
import pandas as pd

from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.table import Table
from perceptron_gui.files.tables.text.layout import Format


def table_of_frame(rows: Any, na: tuple[str, ...] | None = None) -> Table:
    """From a DataFrame, or anything that makes one. Columns that are only numbered count as having no names."""
    frame = pd.DataFrame(rows)
    named = not isinstance(frame.columns, pd.RangeIndex)
    names = [str(name) if named else f"x{at + 1}" for at, name in enumerate(frame.columns)]
    columns = [_column(name, frame.iloc[:, at]).with_na(na) for at, name in enumerate(names)]
    return Table(columns, Format(header=named, na=na), (), [])


def _column(name: str, series: Any) -> Column:
    if series.dtype.kind in "biuf":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        return Column.of_numbers(name, np.where(np.isinf(numbers), np.nan, numbers))
    codes, distinct = pd.factorize(series)
    rows, spellings = np.flatnonzero(codes >= 0), [str(value).strip() for value in distinct]
    return Column.of_texts(name, len(series), rows, codes[rows], spellings)

"""A pandas DataFrame as a Table, so that it is read by the same rules as a file."""

from typing import Any

import numpy as np
import pandas as pd

from perceptron_gui.core.support.progress import silent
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
    none = np.empty(0, np.int64)
    if series.dtype.kind in "biuf":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        return Column(name, True, np.where(np.isinf(numbers), np.nan, numbers), none, none, [])
    codes, distinct = pd.factorize(series)
    rows, spellings = np.flatnonzero(codes >= 0), [str(value).strip() for value in distinct]
    column = Column(name, True, np.full(len(series), np.nan), rows, codes[rows].astype(np.int64), spellings)
    return column.with_numbers_read(".", False, silent)

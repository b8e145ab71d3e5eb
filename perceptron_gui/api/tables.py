"""DataFrames and rows with text, dates or gaps. They are read by the rules of a file, so pandas loads only here."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.api.inputs import as_dataset, as_matrix, split_target
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import Encoding
from perceptron_gui.core.data.notes import About, Note, is_about
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import listing, quoted

_DATA_OPTIONS = ("encode", "categorical", "date_format", "missing", "na", "ignore", "test_file")


def take_data_options(keywords: dict[str, Any]) -> dict[str, Any]:
    """Remove the options that say how to read the data, and return them. What is left is settings."""
    return {name: value for name in _DATA_OPTIONS if (value := keywords.pop(name, None)) is not None}


def training_data(X: Any, y: Any, target: Any, model: str | None, options: dict[str, Any]) -> Dataset:
    """With the rows of any test file joined to it."""
    test = options.pop("test_file", None)
    if isinstance(X, Dataset) and options:
        raise InputError(f"This data is already read. Give {listing(list(options))} to read_data instead.")
    if isinstance(X, Dataset) and X.test_file is not None and test is None:
        X = X.with_test_rows(X.test_file)
    if options or _has_text_features(X, y, target):
        data = _read_rows(*split_target(X, y, target), target, model, options)
    else:
        data = as_dataset(X, y, target, model)
    return data if test is None else data.with_test_rows(_test_rows(data, test, options.get("date_format")))


def _has_text_features(X: Any, y: Any, target: Any) -> bool:
    if not hasattr(X, "iloc") or not hasattr(X, "columns"):
        return False
    features = split_target(X, y, target)[0]
    others = features.select_dtypes(exclude=["number", "bool"])
    try:
        others.to_numpy(object).astype(np.float64)
    except (TypeError, ValueError):
        return True
    return False


def _read_rows(X: Any, y: Any, target: Any, model: str | None, options: dict[str, Any]) -> Dataset:
    from perceptron_gui.files.tables.choice import Choice, na_codes
    from perceptron_gui.files.tables.frames import table_of_frame
    from perceptron_gui.files.tables.meaning.building import dataset_of

    na, name = na_codes(options.pop("na", None)), str(target or getattr(y, "name", None) or "y")
    table, labels = table_of_frame(X, na), np.asarray(y).ravel()
    if len(labels) != len(table) or not len(table):
        raise InputError(f"y must have one value for each of the {len(table)} rows of X, but it has {len(labels)}.")
    table = replace(table, columns=[*table.columns, *table_of_frame({name: labels}, na).columns])
    read = dataset_of(table, Choice.of(model, target=len(table.columns), **options))
    for note in read.notes:
        if isinstance(note, Note) and note.about & (About.WARNING | About.UNUSED_TEXT):
            warnings.warn(note.body, stacklevel=4)
    typed = as_dataset(read.X, labels[read.ids - 1], name, model)  # the labels keep their own types
    return replace(read, values=typed.values, classes=typed.classes)


def _test_rows(data: Dataset, test: Any, date_format: str | None) -> Dataset:
    from perceptron_gui.files.tables.choice import Choice
    from perceptron_gui.files.tables.frames import table_of_frame
    from perceptron_gui.files.tables.meaning.matching import read_test_rows
    from perceptron_gui.files.tables.reading import read_test_file
    from perceptron_gui.files.tables.text.layout import Format

    choice = Choice(date_format=date_format)
    if isinstance(test, str | os.PathLike):
        return read_test_file(data, Path(test), choice, [], Format())
    return read_test_rows(data, table_of_frame(test, data.inputs.na), choice)


def encoded_rows(encoding: Encoding, X: Any) -> Floats:
    """New rows as the features of a model that has an encoding. An array of those features passes unchanged."""
    from perceptron_gui.files.tables.choice import Choice
    from perceptron_gui.files.tables.frames import table_of_frame
    from perceptron_gui.files.tables.meaning.matching import encode_columns, find_columns

    notes: list[str] = []
    if hasattr(X, "iloc") and np.ndim(X) == 1 and {*encoding.names} <= {*X.index}:  # a row of a DataFrame
        X = X.to_dict()
    if isinstance(X, dict) and not any(map(np.ndim, X.values())):  # one row
        X = [X]
    if isinstance(X, Dataset):
        rows = _encoded_anew(encoding, X, notes)
    elif _is_encoded(encoding, X):
        rows = as_matrix(X)
    else:
        is_one_row = not hasattr(X, "columns") and np.ndim(X) == 1 and not isinstance(X[0], dict)
        table = table_of_frame([X] if is_one_row and len(encoding.inputs) > 1 else X, encoding.na)
        columns = find_columns(encoding.names, table, notes, "The weights need")
        rows, _, unusable = encode_columns(encoding, columns, Choice(), notes)
        if unusable.any():
            raise InputError(f"Row {unusable.argmax() + 1} of X has a gap. To fill gaps, train with missing='median'.")
    for note in notes:
        if not is_about(note, About.FILLED_GAPS):
            warnings.warn(note, stacklevel=4)
    return rows


def _is_encoded(encoding: Encoding, X: Any) -> bool:
    """Numbers in the shape of the features, where the columns themselves would be text or of another number."""
    if not isinstance(X, np.ndarray) or X.dtype.kind not in "biuf" or X.shape[1:] != (len(encoding.features),):
        return False
    return any(each.kind != "number" for each in encoding.inputs)


def _encoded_anew(encoding: Encoding, data: Dataset, notes: list[str]) -> Floats:
    """Data from `read_data` has its own categories and fills, which need not be those of training."""
    from perceptron_gui.files.tables.meaning.values import recoded

    theirs, columns = {name.casefold(): at for at, name in enumerate(data.inputs.names)}, []
    for each in encoding.inputs:
        at = theirs.get(each.name.casefold())
        if at is None or data.inputs.inputs[at].kind != each.kind:
            raise InputError(f"The data has no {each.kind} column {quoted(each.name)}. Read it as training's was read.")
        values = data.inputs.decode(data.X, at)
        if each.kind == "category":
            values = recoded(values.astype(np.int64), data.inputs.inputs[at].categories, each, notes)
        columns.append(values if data.gaps is None or each.fill is None else np.where(data.gaps[:, at], np.nan, values))
    return encoding.encode(columns)

"""DataFrames and arrays as data. The reader needs pandas, so plain arrays of numbers go round it."""

import os
import warnings
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset, check_magnitude
from perceptron_gui.core.data.encoding import Origin
from perceptron_gui.core.data.gap_codes import may_hold_gaps
from perceptron_gui.core.data.images import recognised, sample_of
from perceptron_gui.core.data.notes import About, Note
from perceptron_gui.core.data.targets import check_class_count, for_model, holds_classes
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.rules import predicts_quantity
from perceptron_gui.core.support import Floats, InputError, listing
from perceptron_gui.core.support.arrays import distinct
from perceptron_gui.files.tables.choice import Choice, as_list, na_codes
from perceptron_gui.files.tables.text.layout import Format

if TYPE_CHECKING:
    from perceptron_gui.files.tables.reading import Reading
    from perceptron_gui.files.tables.table import Table

CHOICES = tuple(item.name for item in fields(Choice) if item.name not in ("target", "quantity"))
_DATA_OPTIONS = (*CHOICES, "na", "test_file", "test_sheet", "image_shape")


def take_data_options(keywords: dict[str, Any]) -> dict[str, Any]:
    """Remove the options that say how to read the data, and return them. What is left is settings."""
    return {name: value for name in _DATA_OPTIONS if (value := keywords.pop(name, None)) is not None}


def _flattened(X: Any) -> Any:
    """An array of pictures, with a row for each."""
    return X.reshape(len(X), -1) if isinstance(X, np.ndarray) and X.ndim == 3 and X.size else X


def training_data(X: Any, y: Any, target: Any, model: str | None, options: dict[str, Any]) -> Dataset:
    """With the rows of any test file joined to it."""
    test, sheet = options.pop("test_file", None), options.pop("test_sheet", None)
    _check_sheet(test, sheet)
    if isinstance(X, str | os.PathLike):
        raise InputError("To train on a file, read it first: train(read_data(path)).")
    if _flattened(X) is not X:
        X, options = _flattened(X), {"image_shape": X.shape[1:]} | options
    labels = options.pop("groups") if np.ndim(options.get("groups", "")) and not isinstance(X, Dataset) else None
    is_plain = not options and not hasattr(y, "cat")
    if isinstance(X, Dataset):
        if y is not None or target is not None:
            raise InputError("This data already has its target. Choose another with read_data(..., target=).")
        if options:
            raise InputError(f"This data is already read. Give {listing(list(options))} to read_data instead.")
        data = for_model(X if X.test_file is None or test is not None else X.with_test_rows(X.test_file), model)
    elif y is None and not hasattr(X, "columns"):
        raise InputError("Give the target too: train(X, y).")
    elif (several := _several_quantities(y)) is not None:
        data = _read_several(X, several, target, model, options if labels is None else options | {"groups": "none"})
    elif is_plain and (matrix := _plain_numbers(X)) is not None and _plain_numbers(y) is not None:
        data = replace(as_dataset(matrix, y, target, model), origin=Origin(fills_gaps=True))
        data = replace(data, image=recognised(sample_of(data.X), data.features))
    else:
        data = _read(X, y, target, model, options if labels is None else options | {"groups": "none"})
    if labels is not None:
        data = _grouped(data, np.asarray(labels), len(next(iter(X.values())) if isinstance(X, dict) else X))
    return data if test is None else data.with_test_rows(_test_rows(data, test, sheet, options))


def _several_quantities(y: Any) -> Any:
    """y as a DataFrame, if it has several columns. Those of an array are called y1, y2 and so on."""
    shape = y.shape if hasattr(y, "shape") else np.asarray(y, object).shape
    if len(shape) != 2 or shape[1] < 2:
        return None
    import pandas as pd

    return y if hasattr(y, "iloc") else pd.DataFrame(np.asarray(y), columns=[f"y{k + 1}" for k in range(shape[1])])


def _read_several(X: Any, y: Any, target: Any, model: str | None, options: dict[str, Any]) -> Dataset:
    """The columns of y are put after those of X, and named as the targets."""
    from perceptron_gui.files.tables.frames import table_with_targets

    if target is not None or "targets" in options:
        raise InputError("y already holds the targets. To name them, make it a DataFrame.")
    table = table_with_targets(X, y, na_codes(options.pop("na", None)))
    names = [column.name for column in table.columns]
    own = {"targets": names[-y.shape[1] :]}
    # As with one target, no column is taken for an id.
    if options.keys() <= {"image_shape"} and _plain_numbers(X) is not None:
        own["features"] = names[: -y.shape[1]]
    return _read_table(table, model, options, own).dataset()


def _grouped(data: Dataset, labels: Any, rows: int) -> Dataset:
    """`labels` has a value for each of the `rows` that were given, of which some may have been left out."""
    if labels.shape != (rows,):
        raise InputError(f"groups must be a column's name, or have a value for each of the {rows:,} rows.")
    numbers = np.unique(labels.astype(str), return_inverse=True)[1]
    return replace(data, groups=numbers[data.ids - 1], grouped_by="groups")


def frame_data(
    frame: Any, target: Any, model: str | None, options: dict[str, Any], test: Any, sheet: str | None
) -> Dataset:
    """As for a file, any test rows are left in the data's `test_file`."""
    if not hasattr(frame, "columns"):
        raise InputError("read_data takes a path or a DataFrame. Give arrays to train(X, y).")
    _check_sheet(test, sheet)
    data = _read(frame, None, target, model, options)
    return data if test is None else replace(data, test_file=_test_rows(data, test, sheet, options))


def _check_sheet(test: Any, sheet: str | None) -> None:
    if sheet is not None and not isinstance(test, str | os.PathLike):
        raise InputError("test_sheet needs the path of a test_file. For the training file, give it to read_data.")


def _plain_numbers(X: Any) -> Floats | None:
    """X as floats, if it has no names, text or gaps, and so nothing for the reader to decide."""
    try:
        array = np.asarray(None if hasattr(X, "columns") or isinstance(X, dict) else X)
    except ValueError:  # rows of different lengths
        return None
    if array.dtype.kind not in "biuf":
        return None
    array = np.asarray(array, np.float64)
    return None if array.size and array.ndim in (1, 2) and may_hold_gaps(array.reshape(len(array), -1)) else array


def _read(X: Any, y: Any, target: Any, model: str | None, options: dict[str, Any]) -> Dataset:
    from perceptron_gui.files.tables.frames import table_of_frame

    if isinstance(y, str):
        y, target = None, y
    name = str(target or getattr(y, "name", None) or "y")
    table, named = table_of_frame(X, na_codes(options.pop("na", None)), y, name), dict[str, Any]()
    if y is None and target is not None:  # a DataFrame's columns may be called 0, 1, ...
        named["target"] = str(target) if target in list(X.columns) else target
    if "targets" in options:
        if y is not None:
            raise InputError("Give y or targets, and not both.")
        named["targets"] = [str(at) if at in list(X.columns) else at for at in as_list(options["targets"])]
    found = _read_table(table, model, options, named)
    data = found.dataset()
    if data.classes is None or found.roles is None or found.roles.one_hot or "positive" in options:
        return data
    # The labels keep their own types and spelling, so that predictions can be compared with them.
    given = np.asarray(X[X.columns[found.roles.target]] if y is None else y).ravel()
    firsts = given[[data.ids[(data.codes == code).argmax()] - 1 for code in range(len(data.classes))]].tolist()
    own = [first if _is_spelling_of(first, name) else name for first, name in zip(firsts, data.names, strict=True)]
    return replace(data, classes=tuple(own)) if len({isinstance(label, str) for label in own}) == 1 else data


def _is_spelling_of(label: object, name: str) -> bool:
    """Not "Yes" for the class "yes", which is then the commoner spelling."""
    if isinstance(label, str):
        return label.strip() == name or label.strip().casefold() != name.casefold()
    return isinstance(label, int | float)


def _read_table(table: "Table", model: str | None, options: dict[str, Any], named: dict[str, Any]) -> "Reading":
    """`named` has the options that name its columns. It warns of what the caller would otherwise never see."""
    from perceptron_gui.files.tables.reading import read

    shape = Format.of({"image_shape": options.pop("image_shape", None)}).image_shape
    table = replace(table, format=replace(table.format, image_shape=shape))
    found = read(table, Format(), Choice.of(model, **options | named))
    for note in found.dataset().notes:
        if isinstance(note, Note) and note.about & (About.WARNING | About.GUESS):
            warnings.warn(note.body, stacklevel=5)
    return found


def _test_rows(data: Dataset, test: Any, sheet: str | None, options: dict[str, Any]) -> Dataset:
    from perceptron_gui.files.tables.frames import table_of_frame
    from perceptron_gui.files.tables.meaning.matching import read_test_rows
    from perceptron_gui.files.tables.reading import read_test_file

    choice = Choice.of(None, **options)
    if isinstance(test, str | os.PathLike):
        return read_test_file(data, Path(test), sheet, Format(), choice)
    return read_test_rows(data, table_of_frame(test, data.inputs.na), choice)


def new_rows(model: Model, X: Any) -> Floats:
    """The model's features, from rows in any form. An array that holds just those features passes unchanged."""
    X = _flattened(X)
    encoding, is_labelled = model.encoding, hasattr(X, "iloc") and np.ndim(X) == 1
    if is_labelled and {*encoding.names} <= {*X.index}:  # a row of a DataFrame
        X = X.to_dict()
    if isinstance(X, dict) and not any(map(np.ndim, X.values())):  # one row
        X = [X]
    matrix = None if isinstance(X, Dataset) else _plain_numbers(X)
    if matrix is not None and (model.pipeline.encoding is None or (encoding.has_text and isinstance(X, np.ndarray))):
        rows = as_matrix(matrix[None] if matrix.ndim == 1 and len(model.features) > 1 else matrix)
        if rows.shape[1] == len(model.features):
            return rows

    from perceptron_gui.files.tables.meaning.matching import read_new_rows

    found = read_new_rows(model, _table_of(X, model), Choice())
    if found.unfilled.any():
        raise InputError(f"Row {found.unfilled.argmax() + 1} of X has a gap, and these weights fill none.")
    if found.unseen.any():
        row = found.unseen.argmax() + 1
        raise InputError(f"Row {row} of X has a category that training never saw: {found.unseen_values}.")
    return found.X


def _table_of(X: Any, model: Model) -> "Table":
    from perceptron_gui.files.tables.frames import table_of_data, table_of_frame

    names = model.encoding.names
    if isinstance(X, Dataset):  # read from rows with no target, it has taken one of the features for that
        is_needed = X.target.casefold() in map(str.casefold, names)
        table = table_of_data(X, with_target=is_needed)
        if X.origin and X.origin.header and not X.origin.header[0].startswith("column "):
            return table
        is_alike = X.origin and model.origin and X.origin.header == model.origin.header != ()
        return replace(table, format=replace(table.format, header=bool(is_alike) or X.inputs.names == names))
    is_list = isinstance(X, list | tuple) or getattr(X, "ndim", 0) == 1
    is_flat = is_list and not any(isinstance(each, dict | list | tuple | np.ndarray) for each in X)
    return table_of_frame([list(X)] if is_flat and len(names) > 1 else X, model.encoding.na)


def as_matrix(X: Any) -> Floats:
    """Rows of finite numbers. A flat list is one feature."""
    try:
        matrix = np.asarray(X, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be rows of numbers, all of one length: {error}.") from None
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(f"X must have rows and at least one column, but its shape is {matrix.shape}.")
    check_magnitude(matrix, "X")
    return matrix


def as_dataset(X: Any, y: Any, target: Any, model: str | None) -> Dataset:
    """Arrays of numbers, just as they are."""
    matrix, labels = as_matrix(X), np.asarray(y)
    if labels.shape not in ((len(matrix),), (len(matrix), 1)) or not len(matrix):
        raise InputError(f"y must have one value for each of the {len(matrix)} rows of X; its shape is {labels.shape}.")
    features = tuple(map(str, X.columns if hasattr(X, "columns") else (f"x{at + 1}" for at in range(matrix.shape[1]))))
    name = str(target or getattr(y, "name", None) or "y")
    ids, labels = np.arange(1, len(matrix) + 1), _uniform(labels.ravel())
    if labels.dtype.kind in "iuf":
        check_magnitude(labels, "y")
        if predicts_quantity(model) or (model is None and not holds_classes(name, labels)):
            return Dataset(matrix, labels, features, name, None, ids)
    classes = distinct(labels)
    check_class_count(len(classes), name)
    codes = labels == classes[-1] if len(classes) == 2 else np.searchsorted(classes, labels)
    return for_model(Dataset(matrix, codes.astype(np.float64), features, name, tuple(classes.tolist()), ids), model)


def _uniform(labels: Any) -> Any:
    """Python objects as numbers or as text."""
    if labels.dtype.kind in "biufU":
        return labels
    values = labels.tolist()
    for row, value in enumerate(values):
        if not isinstance(value, str | int | float | np.generic) or value != value:
            raise InputError(f"Row {row + 1} of y holds {value!r}, which is neither a label nor a number.")
    return np.array(values).astype(str) if labels.dtype.kind == "S" else np.array(values)

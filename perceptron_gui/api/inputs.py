"""Arrays of numbers as a Dataset, just as they are."""

from typing import Any

import numpy as np

from perceptron_gui.core.data.dataset import Dataset, check_magnitude
from perceptron_gui.core.data.targets import check_class_count, for_model, holds_classes
from perceptron_gui.core.rules import predicts_quantity
from perceptron_gui.core.support.arrays import Floats, distinct
from perceptron_gui.core.support.errors import InputError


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

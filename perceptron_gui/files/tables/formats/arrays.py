"""From the named arrays of a NumPy or MATLAB file to columns."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from perceptron_gui.core.data.images import ImageForm, square
from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.support import InputError, Progress, listing, quoted
from perceptron_gui.files.refusal import Refused, check_cells
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.source import Declared, Parsed

Shapes = Mapping[str, tuple[int, ...]]
Load = Callable[[str], NDArray[Any]]
Made = TypeVar("Made")

# Beside X, Xval or train_x, the target is y, yval or train_y.
_FEATURES = re.compile(r"(?i)(|.*_|train|test|val)(?:x|data|features|inputs)(|_.*|train|test|val|tr|te)")
_TARGETS = ("y", "target", "targets", "label", "labels")


def from_arrays(name: str, shapes: Shapes, load: Load, wanted: str | None, progress: Progress) -> Parsed:
    """X with its y, or else the only matrix. `wanted` names another X. Nothing is loaded until its shape has passed."""
    shapes = {key: shape for key, shape in shapes.items() if math.prod(shape) > 1}
    pairs = _pairs(name, shapes)
    chosen = next((key for key in pairs if wanted is None or key.casefold() == wanted.strip().casefold()), None)
    if chosen is None:
        raise InputError(f"{name} has no table {quoted(wanted)}. It has {listing(list(map(quoted, pairs)))}.")
    target, shape = pairs[chosen], shapes[chosen]
    labels = None if target is None else _labels(name, shapes[target], shape, lambda: load(target))
    rows = shape[0] if labels is None else len(labels)
    if target is not None and (labels is None or rows not in (shape[0], shape[-1])):
        raise Refused(f"{name} needs one value of {target} for each row, but has {_sizes(shapes, [chosen, target])}.")
    check_cells(rows, math.prod(shape) // rows + (target is not None), name)

    X, notes = load(chosen), []
    if len(X) != rows:
        X = np.moveaxis(X, -1, 0)
        notes.append(f"Took each column of {chosen} as a row, to match {target}.")
    image = image_form(X.shape[1:])
    if X.dtype.names:
        check_cells(rows, len(X.dtype.names), name)
        parts = {field: X[field] for field in X.dtype.names}
    else:  # an image becomes one row
        stem = "column " if target is None else "x"
        parts = {f"{stem}{at + 1}": values for at, values in enumerate(X.reshape(rows, -1).T)}
    columns: list[Column] = []
    for title, values in [*parts.items(), *([] if labels is None else [(str(target), labels)])]:
        progress(len(columns) / len(parts))
        if values.ndim > 1 or values.dtype.kind not in "biufUSM":
            raise Refused(f"{quoted(title)} in {name} holds neither real numbers nor text.")
        is_byte = values.dtype == np.uint8 and values is not labels and (image or square(len(parts)))
        column = Column.of_numbers(title, np.ascontiguousarray(values)) if is_byte else column_of(title, values)
        columns.append(replace(column, named=target is not None or bool(X.dtype.names)))
    if target is not None and "y" not in parts:  # so that yval matches y
        columns[-1] = replace(columns[-1], name="y")
    if unused := [quoted(key) for key in shapes if key not in (chosen, target)]:
        notes.append(f"Read {listing([quoted(key) for key in (chosen, target) if key])}, and not {listing(unused)}.")
    is_one_hot = target is not None and math.prod(shapes[target]) > rows
    if is_one_hot:
        notes.append(f"Read {quoted(target)} as one-hot: a row's class is the place of its 1, counted from 0.")
    last, categories = None if target is None else len(parts), frozenset([len(parts)] if is_one_hot else ())
    declared = Declared(has_layout=True, target=last, categories=categories, image=image)
    has_choice = len(pairs) > 1
    return Parsed(columns, declared, chosen if has_choice else None, tuple(pairs) if has_choice else (), tuple(notes))


def image_form(shape: tuple[int, ...]) -> ImageForm | None:
    """From the shape of one row of an array, if that is a picture's, in grey or with its colours last."""
    sides = [side for side in shape if side > 1]
    is_picture = len(sides) > 1 and min(sides[:2]) >= 3 and sides[2:] in ([], [3])
    return ImageForm(sides[0], sides[1], math.prod(sides[2:])) if is_picture else None


def _labels(
    name: str, shape: tuple[int, ...], X_shape: tuple[int, ...], load: Callable[[], NDArray[Any]]
) -> NDArray[Any] | None:
    """The target as a vector. None if it is a matrix, unless that is one-hot."""
    check_cells(max(shape), math.prod(shape) // max(shape), name)
    y = load()
    if y.size == max(shape):
        return y.reshape(-1)
    if y.ndim == 2 and y.dtype.kind in "biuf" and np.isin(y, (0, 1)).all():
        for rows in (y, y.T):
            if len(rows) in (X_shape[0], X_shape[-1]) and (rows.sum(axis=1) == 1).all():
                return np.asarray(rows.argmax(axis=1))
    return None


def column_of(name: str, values: NDArray[Any]) -> Column:
    if values.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            numbers = np.require(values, np.float64, ["C", "W"])
        numbers[np.isinf(numbers)] = np.nan
        return Column.of_numbers(name, numbers)
    texts = np.strings.decode(values, "utf-8", "replace") if values.dtype.kind == "S" else values.astype(str)
    texts = np.strings.strip(texts)
    rows = np.flatnonzero(texts != ("NaT" if values.dtype.kind == "M" else ""))
    codes, spellings = pd.factorize(texts[rows])
    return Column.of_texts(name, len(values), rows, codes, list(map(str, spellings)))


def spelt_out(column: Column) -> Column:
    """With the text of every cell, as `verbatim` reading promises."""
    if column.spellings:
        return column
    rows = np.flatnonzero(~np.isnan(column.numbers))
    codes, distinct = pd.factorize(column.numbers[rows])
    return replace(column, text_rows=rows, text_codes=codes.astype(np.int64), spellings=list(map(exact, distinct)))


def _pairs(name: str, shapes: Shapes) -> dict[str, str | None]:
    """Each array that could be the table, likeliest first, with its target if it has one."""
    by_key = {key.casefold(): key for key in shapes}
    pairs: dict[str, str | None] = {}
    for key in shapes:
        if match := _FEATURES.fullmatch(key):
            targets = (f"{match[1]}{word}{match[2]}".casefold() for word in _TARGETS)
            pairs[key] = next((by_key[target] for target in targets if target in by_key), None)
    matrices = [key for key, shape in shapes.items() if math.prod(shape) > max(shape)]
    if not any(pairs.values()) and len(matrices) == 1:  # under other names, such as meas and species
        vectors = [key for key in shapes if key not in matrices and max(shapes[key]) == shapes[matrices[0]][0]]
        pairs = {matrices[0]: vectors[0] if len(vectors) == 1 else None}
    pairs = pairs or dict.fromkeys(matrices or (shapes if len(shapes) == 1 else ()))
    if not pairs:
        held = _sizes(shapes, list(shapes)) if shapes else "no array of numbers"
        raise Refused(f"{name} needs arrays called X and y, or one matrix. It has {held}.")
    order = sorted(pairs, key=lambda key: (pairs[key] is None, key.casefold() != "x", "train" not in key.casefold()))
    return {key: pairs[key] for key in order}


def _sizes(shapes: Shapes, keys: list[str]) -> str:
    return listing([f"{quoted(key)} ({' × '.join(map(str, shapes[key]))})" for key in keys])

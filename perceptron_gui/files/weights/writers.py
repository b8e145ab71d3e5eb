"""Writing weights for other programs: as a CSV table, as NumPy arrays, or as a Python module."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from perceptron_gui.core.models.family import KERNEL, LINEAR, NETWORK
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import InputError
from perceptron_gui.explain.equation import centred_terms, kernel_definitions
from perceptron_gui.files.atomic import PathLike, replacing
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.tables.cells import escape_formula
from perceptron_gui.files.weights import stored
from perceptron_gui.files.weights.module import as_module


def check_suffix(path: PathLike) -> None:
    if Path(path).suffix.lower() not in _WRITERS:
        raise InputError(f"Cannot write {path}: the name of a weights file must end in .json, .csv, .npz or .py.")


def save_weights(model: Model, path: PathLike) -> None:
    """Write the weights in the format that the path's suffix names."""
    check_suffix(path)
    _WRITERS[Path(path).suffix.lower()](model, path)


def _write_csv_table(model: Model, path: PathLike) -> None:
    write_csv(path, _TABLES[model.family](model))


def _terms_table(model: Model) -> list[list[object]]:
    """A term and its weight on each row. Weighted and added up, the terms give the model's scores."""
    return _weighted(model, map(escape_formula, centred_terms(model)))


def _kernel_table(model: Model) -> list[list[object]]:
    assert model.kernel
    header, bias, *rows = _weighted(model, (f"kernel row {at}" for at in range(1, model.W.shape[1])))
    rows = [[*row, *point] for row, point in zip(rows, model.kernel.rows.tolist(), strict=True)]
    rows += [[definition] for definition in kernel_definitions(model)]
    return [[*header, *map(escape_formula, model.terms)], bias, *rows]


def _weighted(model: Model, names: Iterable[str]) -> list[list[object]]:
    columns = [f"weight for {label}" for label in model.output_names] if model.outputs > 1 else ["weight"]
    rows = zip(["bias", *names], (model.scoring_weights.T + 0.0).tolist(), strict=True)
    return [["term", *columns], *([name, *weights] for name, weights in rows)]


def _layers_table(model: Model) -> list[list[object]]:
    """A row for each weight of a network."""
    rows: list[list[object]] = [["layer", "unit", "input", "weight"]]
    for layer, W in enumerate(model.layers, 1):
        inputs = map(escape_formula, model.terms) if layer == 1 else (f"unit {at}" for at in range(1, W.shape[1]))
        names = ["bias", *inputs]
        for unit, weights in enumerate((W + 0.0).tolist(), 1):
            rows += [[layer, unit, name, weight] for name, weight in zip(names, weights, strict=True)]
    return rows


def _write_npz(model: Model, path: PathLike) -> None:
    content = stored.to_dict(model)
    names = ("weights", "bias", "features", "classes", "targets", "threshold", "version")
    arrays = {name: content[name] for name in names if content.get(name) is not None}
    for number, layer in enumerate(content.get("layers", ()), 1):
        arrays |= {f"{name}_{number}": values for name, values in layer.items()}
    arrays |= {f"centred_{name}": values for name, values in content.get("centred", {}).items()}
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, json=json.dumps(content).encode(), **arrays)


def _write_module(model: Model, path: PathLike) -> None:
    with replacing(path) as file:
        file.write(as_module(model).encode())


_TABLES = {LINEAR: _terms_table, KERNEL: _kernel_table, NETWORK: _layers_table}
_WRITERS = {".json": stored.save_json, ".csv": _write_csv_table, ".npz": _write_npz, ".py": _write_module}

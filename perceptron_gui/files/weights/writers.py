"""Writing weights for other programs: as a CSV table, as NumPy arrays, or as a Python module."""

import json
from pathlib import Path

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.errors import InputError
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
    """A term and its weight on each row. Weighted and added up, the terms give the model's scores."""
    if model.hidden:
        _write_layers_table(model, path)
        return
    columns = [f"weight for {label}" for label in model.classes or ()] if model.outputs > 1 else ["weight"]
    bias, *rest = (model.scoring_weights.T + 0.0).tolist()
    if model.kernel:
        header = ["term", *columns, *map(escape_formula, model.terms)]
        rows = [[f"kernel row {at + 1}", *rest[at], *row] for at, row in enumerate(model.kernel.rows.tolist())]
        rows += [[definition] for definition in kernel_definitions(model)]
    else:
        header = ["term", *columns]
        rows = [[escape_formula(name), *values] for name, values in zip(centred_terms(model), rest, strict=True)]
    write_csv(path, [header, ["bias", *bias], *rows])


def _write_layers_table(model: Model, path: PathLike) -> None:
    """A row for each weight of a network."""
    rows: list[list[object]] = [["layer", "unit", "input", "weight"]]
    for layer, W in enumerate(model.layers, 1):
        inputs = map(escape_formula, model.terms) if layer == 1 else (f"unit {at}" for at in range(1, W.shape[1]))
        names = ["bias", *inputs]
        for unit, weights in enumerate((W + 0.0).tolist(), 1):
            rows += [[layer, unit, name, weight] for name, weight in zip(names, weights, strict=True)]
    write_csv(path, rows)


def _write_npz(model: Model, path: PathLike) -> None:
    content = stored.to_dict(model)
    arrays = {
        name: content[name]
        for name in ("weights", "bias", "features", "classes", "threshold", "version")
        if content.get(name) is not None
    }
    for number, layer in enumerate(content.get("layers", ()), 1):
        arrays |= {f"{name}_{number}": values for name, values in layer.items()}
    arrays |= {f"centred_{name}": values for name, values in content.get("centred", {}).items()}
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, json=json.dumps(content).encode(), **arrays)


def _write_module(model: Model, path: PathLike) -> None:
    with replacing(path) as file:
        file.write(as_module(model).encode())


_WRITERS = {".json": stored.save_json, ".csv": _write_csv_table, ".npz": _write_npz, ".py": _write_module}

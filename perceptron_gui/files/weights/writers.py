"""Writing weights for other programs: as a CSV table, as NumPy arrays, or as a Python module."""

import json
from pathlib import Path
from pprint import pformat

import numpy as np

from perceptron_gui.core.features.transforms import terms
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import ONE_ROUNDING, ROUNDING, TINY_CHANGE
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.explain.equation import centred_terms, kernel_definitions
from perceptron_gui.files.atomic import PathLike, replacing
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.tables.cells import escape_formula
from perceptron_gui.files.weights import stored


def check_suffix(path: PathLike) -> None:
    if Path(path).suffix.lower() not in _WRITERS:
        raise InputError(f"Cannot write {path}: the name of a weights file must end in .json, .csv, .npz or .py.")


def save_weights(model: Model, path: PathLike) -> None:
    """Write the weights in the format that the path's suffix names."""
    check_suffix(path)
    _WRITERS[Path(path).suffix.lower()](model, path)


def _write_csv_table(model: Model, path: PathLike) -> None:
    """A term and its weight on each row. Weighted and added up, the terms give the model's scores."""
    columns = [f"weight for {label}" for label in model.classes or ()] if model.outputs > 1 else ["weight"]
    bias, *rest = ((model.centred.W if model.centred else model.W).T + 0.0).tolist()
    if model.kernel:
        header = ["term", *columns, *map(escape_formula, model.terms)]
        rows = [[f"kernel row {at + 1}", *rest[at], *row] for at, row in enumerate(model.kernel.rows.tolist())]
        rows += [[definition] for definition in kernel_definitions(model)]
    else:
        header = ["term", *columns]
        rows = [[escape_formula(name), *values] for name, values in zip(centred_terms(model), rest, strict=True)]
    is_ascii = "".join([*model.terms, *map(str, model.classes or ())]).isascii()
    write_csv(path, [header, ["bias", *bias], *rows], byte_order_mark=not is_ascii)


def _write_npz(model: Model, path: PathLike) -> None:
    content = stored.to_dict(model)
    arrays = {
        name: content[name]
        for name in ("weights", "bias", "features", "classes", "version")
        if content[name] is not None
    }
    arrays |= {f"centred_{name}": values for name, values in content.get("centred", {}).items()}
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, json=json.dumps(content).encode(), **arrays)


def _write_module(model: Model, path: PathLike) -> None:
    with replacing(path) as file:
        file.write(as_module(model).encode())


def as_module(model: Model) -> str:
    """The source of a module with `scores(X)` and `predict(X)`.

    Names from the user's data appear only inside string literals, so they can never run as code.
    """
    kernel, later_wins = model.kernel, model.settings.tie == "positive"
    constants: dict[str, object] = {"FEATURES": list(model.features), "TARGET": model.target}
    W = model.centred.W if model.centred else model.W
    arrays, steps = {"BIAS": W[:, 0], "WEIGHTS": W[:, 1:]}, []
    if model.centred:
        arrays["CENTRE"] = model.centred.centre
        steps.append("X = X - CENTRE")
    if model.classes is not None:
        constants["CLASSES"] = list(model.classes)
    if model.settings.degree > 1:
        constants["PRODUCTS"] = terms(len(model.features), model.settings.degree)
        steps.append("X = np.column_stack([X[:, list(columns)].prod(axis=1) for columns in PRODUCTS])")
    if model.pipeline.scaling:
        arrays |= {"MEAN": model.pipeline.scaling.mean, "DEVIATION": model.pipeline.scaling.deviation}
        steps.append("X = (X - MEAN) / DEVIATION")
    if kernel:
        arrays["ROWS"] = kernel.rows
        if not len(kernel.rows):
            steps.append("X = X[:, :0]")
        elif kernel.name == "rbf":
            distances = "np.column_stack([((X - row) ** 2).sum(axis=1) for row in ROWS])"
            steps.append(f"X = np.exp(-{kernel.gamma!r} * {distances})")
        else:
            steps.append(f"X = (1 + X @ ROWS.T) ** {kernel.degree}")
    if model.classes is None:
        answer = ["return scores(X)[:, 0]"]
    elif len(model.W) == 1:
        answer = [f"return np.array(CLASSES)[(scores(X)[:, 0] {'>=' if later_wins else '>'} 0).astype(int)]"]
    else:
        # argmax takes the first of equal scores, so the classes are reversed when a tie goes to the later one.
        order = "[::-1]" if later_wins else ""
        answer = [
            "a = scores(X)[:, ::-1]" if later_wins else "a = scores(X)",
            "top = a.max(axis=1, keepdims=True)",
            f"return np.array(CLASSES{order})[(a >= top - {ROUNDING} * abs(top)).argmax(axis=1)]",
        ]
    body = [
        '"""A row of scores for each row of X, whose columns are FEATURES."""',
        "X = np.asarray(X, float)",
        "X = X.reshape(-1, len(FEATURES)) if X.ndim < 2 else X",
        *steps,
        "a = X @ WEIGHTS.T + BIAS",
        "size, slope = abs(X) @ abs(WEIGHTS.T) + abs(BIAS), abs(WEIGHTS).sum(axis=1)",
        f"rounding = np.minimum({model.rounding} * size, {ONE_ROUNDING} * size + {TINY_CHANGE} * slope)",
        "return np.where(abs(a) < rounding, 0.0, a)",
    ]
    lines = [
        f'"""A trained {model.settings.model} model ({stored.FORMAT})."""',
        "\nimport numpy as np\n",
        *(f"{name} = {pformat(value, compact=True)}" for name, value in constants.items()),
        *(f"{name} = np.array({pformat((value + 0.0).tolist(), compact=True)})" for name, value in arrays.items()),
        "\n\ndef scores(X):",
        *(f"    {line}" for line in body),
        "\n\ndef predict(X):",
        *(f"    {line}" for line in answer),
    ]
    return "\n".join(lines) + "\n"


_WRITERS = {".json": stored.save_json, ".csv": _write_csv_table, ".npz": _write_npz, ".py": _write_module}

"""The functions that `perceptron_gui` exports. pandas loads only inside the one that needs it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from perceptron_gui.api.inputs import as_dataset
from perceptron_gui.api.results import Result, Weights
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import parse, requested
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.weights.stored import load_model

__all__ = ["InputError", "load_weights", "read_data", "train"]


def read_data(
    path: PathLike,
    *,
    target: str | int | None = None,
    features: Sequence[str | int] | None = None,
    classes: Sequence[object] | None = None,
    positive: object | None = None,
    model: str | None = None,
    drop_invalid: bool = False,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read a table. The keywords are the command's data options, and whatever is not given is detected.

    `model` says whether the target is a quantity ("linear") or classes (any other). The data has `X`, `y`,
    `features`, `target`, `classes`, `dropped_rows`, and `notes` on what was left out or merged.
    """
    from perceptron_gui.files.tables import roles
    from perceptron_gui.files.tables.layout import Format
    from perceptron_gui.files.tables.table import read_table

    model = parse("model", model)
    asked = Format(
        delimiter=delimiter, decimal=decimal, encoding=encoding, header=header, skip_rows=skip_rows, sheet=sheet
    )
    choice = roles.Choice.of(target, features, classes, positive, model, drop_invalid)
    table = read_table(Path(path), asked)
    return roles.build(table, choice, roles.assign(table, choice))


def train(X: Any, y: Any = None, *, target: Any = None, curve: bool = False, **settings: Any) -> Result:
    """Train on the data from `read_data`, on arrays X and y, or on a DataFrame and its `target` column.

    The other keywords are the command's settings, with underscores. `curve=True` records the error curve.
    """
    data = as_dataset(X, y, target, parse("model", settings.get("model")))
    problem = Problem(data, requested(settings, data))
    if curve:
        run = Run(problem)
        run.finish()
        return Result(problem, run.state, run.curve.samples)
    start = first_state(problem)
    return Result(problem, Trainer(problem, start).finish(start), None)


def load_weights(path: PathLike) -> Weights:
    """Open a .json or .npz weights file, from `Result.save`, the command or the window."""
    return Weights(load_model(path))

"""The functions that `perceptron_gui` exports. pandas loads only inside the one that needs it."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perceptron_gui.api.experimenting import experiment
from perceptron_gui.api.homework import check, check_gradient, check_step, watch
from perceptron_gui.api.lessons import save_page, save_worksheet
from perceptron_gui.api.results import Result, Weights
from perceptron_gui.api.starting import started
from perceptron_gui.api.tables import CHOICES, frame_data, take_data_options, training_data
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.threshold import checked
from perceptron_gui.core.settings import parse, requested
from perceptron_gui.core.support import InputError
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.files.weights.stored import load_model
from perceptron_gui.session.project import Project, first_axes
from perceptron_gui.session.race import Race, requested_race, with_threshold

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["InputError", "experiment", "load_weights", "race", "read_data", "train"]
__all__ += ["check", "check_gradient", "check_step", "save_page", "save_worksheet", "watch"]


def read_data(
    path: "PathLike | DataFrame",
    *,
    target: str | int | None = None,
    targets: Sequence[str | int] | None = None,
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
    encode: bool | None = None,
    match_case: bool | None = None,
    categorical: Sequence[str | int] | None = None,
    numeric: Sequence[str | int] | None = None,
    date_format: str | None = None,
    missing: str | None = None,
    na: Sequence[object] | None = None,
    ignore: Sequence[str | int] | None = None,
    groups: str | int | None = None,
    test_file: PathLike | None = None,
    test_sheet: str | None = None,
    labels: PathLike | None = None,
    image_shape: tuple[int, int] | str | None = None,
) -> Dataset:
    """Read a file, a folder or a DataFrame. The keywords are the command's data options; the rest is detected.

    `model` says whether the target is a quantity ("linear") or classes (any other). The data has `X`, `y`,
    `features`, `target`, `targets`, `classes`, `dropped_rows`, `image_shape`, and `notes` on what was left out.
    """
    given = dict(locals())  # every argument, by its name
    from perceptron_gui.files.tables.reading import read, with_test_file

    asked = Format.of(given | {"labels": None if labels is None else str(labels)})
    options = {name: given[name] for name in CHOICES}
    if not isinstance(path, str | os.PathLike):
        if labels is not None:
            raise InputError("labels goes with a file. For a DataFrame, give them to train(X, y).")
        options = take_data_options(options | {"na": na, "image_shape": image_shape})
        return _in_floats(frame_data(path, target, parse("model", model), options, test_file, test_sheet))
    choice = Choice.of(parse("model", model), target=target, **options)
    data = _in_floats(read(Path(path), asked, choice).dataset())
    return with_test_file(data, Path(path), None if test_file is None else Path(test_file), test_sheet, asked, choice)


def _in_floats(data: Dataset) -> Dataset:
    """The caller's own arithmetic on bytes would overflow."""
    return replace(data, X=data.X.astype(float, copy=False))


def train(
    X: Any,
    y: Any = None,
    *,
    target: Any = None,
    curve: bool = False,
    threshold: float | None = None,
    from_weights: PathLike | None = None,
    **settings: Any,
) -> Result:
    """Train on the data from `read_data`, on arrays X and y, or on a DataFrame that holds its target.

    The other keywords are the command's settings, with underscores. `curve=True` records the error curve.
    A y with several columns holds several quantities, and each gets an output.
    `threshold` divides two classes: a probability for logistic regression, and otherwise a score.
    `from_weights` names a file to start from: saved weights, or the named matrices of a .mat or .npz.
    Arrays and DataFrames are read by the rules of a file, and take `read_data`'s options but for the format.
    """
    read = partial(training_data, X, y, target, options=take_data_options(settings))
    data, settings, threshold, notes = started(from_weights, settings, threshold, read)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    problem = Problem(data, requested(settings, data))
    threshold = checked(threshold, problem.settings, len(data.names), "threshold")
    return _trained(problem, curve, threshold)


def race(
    X: Any,
    y: Any = None,
    *,
    setting: str,
    values: Iterable[Any],
    target: Any = None,
    curve: bool = False,
    threshold: float | None = None,
    **settings: Any,
) -> dict[Any, Result | InputError]:
    """Train once for each of 2 to 8 `values` of one `setting`. It takes `train`'s data and settings.

    Returns each value's result. A value that cannot be trained has the InputError that says why.
    """
    asked = Race.of(setting, values)
    options = take_data_options(settings)
    model = asked.values[0] if asked.setting == "model" else parse("model", settings.get("model"))
    data = training_data(X, y, target, model, options)
    shared, found = requested_race(data, settings, asked)
    results: dict[Any, Result | InputError] = {
        each.value: _trained(each.problem, curve, each.threshold) if each.problem else InputError(str(each.obstacle))
        for each in with_threshold(found, threshold, "threshold")
    }
    for each in results.values():
        if isinstance(each, Result):
            each._race = Project(data, shared, first_axes(data), threshold=each.threshold, race=asked)
    return results


def _trained(problem: Problem, curve: bool, threshold: float | None = None) -> Result:
    if curve:
        run = Run(problem)
        run.finish()
        return Result(problem, run.state, run.curve.samples, threshold)
    start = first_state(problem)
    return Result(problem, Trainer(problem, start).finish(start), None, threshold)


def load_weights(path: PathLike) -> Weights:
    """Open a .json or .npz weights file, from `Result.save`, the command or the window."""
    return Weights(load_model(path))

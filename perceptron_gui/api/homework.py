"""A student's own weights, training loop, update function and gradient against ours."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.api.tables import take_data_options, training_data
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.rules import predicts_quantity
from perceptron_gui.core.settings import Settings, parse
from perceptron_gui.core.support import Floats, InputError, count
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.state import MOST_ROWS
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.project import SUFFIX, save_project
from perceptron_gui.homework.checking import check_work, homework_settings
from perceptron_gui.homework.functions import GradientReport, StepReport, as_numbers, compare_gradients, compare_steps
from perceptron_gui.homework.pasted import read_text
from perceptron_gui.homework.report import Report
from perceptron_gui.homework.written import Written
from perceptron_gui.session.events.comparing import beside
from perceptron_gui.session.project import NOTE_LETTERS, Project, first_axes
from perceptron_gui.session.saved import Saved

_MOST_ENTRIES = 100_000


def check(X: Any, y: Any = None, mine: Any = None, *, target: Any = None, **settings: Any) -> Report:
    """Compare your own weights with ours: `check(data, mine)` or `check(X, y, mine)`.

    `mine` is rows of weights, one row, the text that your program printed, or the path of a file that holds it.
    The keywords are those of `train`, but the defaults are `order="file"` and `scale=False`.
    """
    if mine is None:
        y, mine = None, y
    if mine is None:
        raise InputError("Give your weights too: check(data, mine) or check(X, y, mine).")
    data = training_data(X, y, target, parse("model", settings.get("model")), take_data_options(settings))
    return check_work(data, homework_settings(settings, data), _as_text(mine))


def check_step(step: Callable[..., Any], *, labels: Any = None, features: int = 2, **settings: Any) -> StepReport:
    """Call `step(w, b, x, y)`, which returns the new `(w, b)`, on small inputs, and compare it with our update.

    For sgd, x is one row of `features` numbers and y its label; otherwise they are a matrix and a vector.
    """
    if not callable(step):
        raise InputError("Give your function itself, without calling it: check_step(step, ...).")
    data = Dataset.blank(regression=predicts_quantity(parse("model", settings.get("model"))))
    chosen = homework_settings(settings, data)
    has_other_inputs = chosen.hidden or chosen.kernel or chosen.degree != 1 or chosen.scale
    if has_other_inputs or chosen.optimizer != "plain" or chosen.method == "newton":
        scope = "check_step takes the plain rule of one layer, on the features as they are."
        raise InputError(f"{scope} For others, use watch.")
    if chosen.lr is None and not chosen.is_perceptron:
        raise InputError("Give the learning rate that your step uses: check_step(step, lr=0.1, ...).")
    pair = as_numbers((chosen.loss.other_class, 1) if labels is None else labels, "labels")
    if pair.shape != (2,) or pair[0] == pair[1] or not isinstance(features, int) or not 1 <= features <= 100:
        raise InputError("labels must be the negative and the positive label, and features a number from 1 to 100.")
    return compare_steps(step, chosen, tuple(pair), features)


def check_gradient(loss: Callable[..., Any], gradient: Callable[..., Any], w: Any) -> GradientReport:
    """Compare `gradient(w)` with the slope of `loss(w)`, found by small nudges. w is an array of any shape."""
    at = as_numbers(w, "w").astype(float)
    if not (callable(loss) and callable(gradient) and 0 < at.size <= _MOST_ENTRIES and np.isfinite(at).all()):
        raise InputError(f"Give two functions of w, and a w of 1 to {_MOST_ENTRIES:,} finite numbers.")
    return compare_gradients(loss, gradient, at)


def _as_text(mine: Any) -> str:
    if isinstance(mine, os.PathLike) or (isinstance(mine, str) and os.path.isfile(mine)):  # noqa: PTH113
        return read_text(Path(mine))
    if isinstance(mine, str):
        return mine
    if hasattr(mine, "to_csv"):
        return str(mine.to_csv(index=False))
    if not hasattr(mine, "__iter__"):
        raise InputError("Your weights must be rows of numbers, text, or the path of a file.")
    rows = list(mine)
    is_one_row = not all(_is_sequence(row) for row in rows)
    return "\n".join(map(_line, [rows] if is_one_row else rows))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _line(row: Any) -> str:
    """A row may be nested, as in `(w, b)`. `repr` keeps every digit, and says if the numbers are float32."""
    return ", ".join(map(_line, row)) if _is_sequence(row) else repr(row)


def watch(X: Any, y: Any = None, *, target: Any = None, **settings: Any) -> "Watch":
    """Record your own training loop, with one `run.log(w, b)` in it. The arguments are those of `check`."""
    data = training_data(X, y, target, parse("model", settings.get("model")), take_data_options(settings))
    return Watch(data, homework_settings(settings, data))


class Watch:
    """Public: `log`, `check`, `save` and `show`."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self._data, self._settings, problem = data, settings, Problem(data, settings)
        self._size, self._biases = problem.size, int(problem.is_bias.sum())
        self._weights: list[list[Floats]] = []
        self._losses: list[Floats | None] = []

    def log(self, *weights: Any, loss: Any = None) -> None:
        """After each update, visit or epoch: `log(w, b)`, `log(theta)` or `log(W1, b1, W2, b2)`. They are copied."""
        if len(self._weights) > MOST_ROWS:
            return
        parts = [as_numbers(each, "What is logged") for each in weights]
        size = sum(each.size for each in parts)
        if size not in (self._size, self._size - self._biases) and (parts or loss is None):
            raise InputError(f"log was given {count(size, 'number')}, but this model has {self._size}, with the bias.")
        self._weights.append(parts)
        self._losses.append(None if loss is None else as_numbers(loss, "The loss"))

    def check(self) -> Report:
        """As `check` does, with the rows that were logged."""
        if not self._weights:
            raise InputError("Nothing was logged yet. Call run.log(w, b) in your loop.")
        has_weights = any(self._weights)
        rows = [self._row(parts) for parts in self._weights if parts]
        losses = [[np.nan] * self._size + [each.sum()] for each in self._losses if each is not None]
        values = np.array(rows if has_weights else losses, np.float64)
        logged = chain.from_iterable(self._weights) if has_weights else self._losses
        is_single = any(each is not None and each.dtype.kind == "f" and each.dtype.itemsize < 8 for each in logged)
        largest = np.where(np.isfinite(values), np.abs(values), 0).max(axis=1, keepdims=True)
        slack = np.tile((1e-5 if is_single else 1e-9) * np.maximum(largest, 1e-3), values.shape[1])
        sizes = np.array([sum(each.size for each in parts) for parts in self._weights if parts] or [0])[:, None]
        is_given = np.arange(self._size + 1) < sizes if has_weights else np.arange(self._size + 1) == self._size
        is_apart = np.broadcast_to(sizes[:, 0] < self._size, len(values))
        slack, counter = np.where(is_given, slack, np.inf), np.full(len(values), np.nan)
        written = Written(values, slack, is_apart, counter, source="what you logged")
        return check_work(self._data, self._settings, written)

    def _row(self, parts: list[Floats]) -> Floats:
        flat = np.concatenate([each.ravel() for each in parts], dtype=np.float64)
        return np.pad(flat, (0, self._size + 1 - len(flat)), constant_values=np.nan)

    def save(self, path: PathLike) -> None:
        """A project that plays your run beside ours, from where they first differ."""
        if Path(path).suffix.lower() != SUFFIX:
            raise InputError(f"Cannot write {path}: the name of a project must end in {SUFFIX}.")
        if (recording := (report := self.check()).recording) is None:
            raise InputError("To be played, a run needs its weights. Log them as well as the loss.")
        note = " ".join([report.headline, *report.findings[:1]])[:NOTE_LETTERS]
        data = replace(self._data, classes=self._data.names or None)
        project = beside(Project(data, self._settings, first_axes(data), own_note=note), recording)
        last = int(recording.moments[-1])
        save_project(Saved(project, race_moment=min(report.moment, last), race_head=last), path)

    def show(self) -> None:
        """Open that project in the window. It has a process of its own, so your script or notebook goes on."""
        self.save(path := Path(tempfile.mkdtemp(prefix="perceptron-gui-"), f"Your run{SUFFIX}"))
        quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
        self._window = subprocess.Popen([sys.executable, "-m", "perceptron_gui", str(path)], **quiet)

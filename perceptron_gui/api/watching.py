"""`watch`: the student's own loop reports its weights as it goes."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.api.tables import take_data_options, training_data
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings, parse
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.core.training.recording import MOST_ROWS
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.project import SUFFIX, save_project
from perceptron_gui.homework.checking import check_work, homework_settings
from perceptron_gui.homework.functions import as_numbers
from perceptron_gui.homework.report import Report
from perceptron_gui.homework.written import Written
from perceptron_gui.session.events.comparing import beside
from perceptron_gui.session.project import NOTE_LETTERS, Project, first_axes
from perceptron_gui.session.saved import Saved


def watch(X: Any, y: Any = None, *, target: Any = None, **settings: Any) -> "Watch":
    """Record your own training loop, with one `run.log(w, b)` in it. The arguments are those of `check`."""
    options = take_data_options(settings)
    data = training_data(X, y, target, parse("model", settings.get("model")), options)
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
        every = [
            each for parts in (self._weights if has_weights else [self._losses]) for each in parts if each is not None
        ]
        is_single = any(each.dtype.kind == "f" and each.dtype.itemsize < 8 for each in every)
        largest = np.where(np.isfinite(values), np.abs(values), 0).max(axis=1, keepdims=True)
        slack = np.tile((1e-5 if is_single else 1e-9) * np.maximum(largest, 1e-3), values.shape[1])
        sizes = np.array([sum(each.size for each in parts) for parts in self._weights if parts] or [0])[:, None]
        is_given = np.arange(self._size + 1) < sizes if has_weights else np.arange(self._size + 1) == self._size
        is_apart = np.broadcast_to(sizes[:, 0] < self._size, len(values))
        written = Written(
            values, np.where(is_given, slack, np.inf), is_apart, np.full(len(values), np.nan), source="what you logged"
        )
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

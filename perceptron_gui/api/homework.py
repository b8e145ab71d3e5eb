"""A student's own weights, update function and gradient against ours."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.api.tables import take_data_options, training_data
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.rules import predicts_quantity
from perceptron_gui.core.settings import parse
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.homework.checking import check_work, homework_settings
from perceptron_gui.homework.functions import GradientReport, StepReport, as_numbers, compare_gradients, compare_steps
from perceptron_gui.homework.pasted import read_text
from perceptron_gui.homework.report import Report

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
    options = take_data_options(settings)
    data = training_data(X, y, target, parse("model", settings.get("model")), options)
    return check_work(data, homework_settings(settings, data), _as_text(mine))


def check_step(step: Callable[..., Any], *, labels: Any = None, features: int = 2, **settings: Any) -> StepReport:
    """Call `step(w, b, x, y)`, which returns the new `(w, b)`, on small inputs, and compare it with our update.

    For sgd, x is one row of `features` numbers and y its label; otherwise they are a matrix and a vector.
    """
    if not callable(step):
        raise InputError("Give your function itself, without calling it: check_step(step, ...).")
    data = Dataset.blank(regression=predicts_quantity(parse("model", settings.get("model"))))
    chosen = homework_settings(settings, data)
    if (
        chosen.hidden
        or chosen.kernel
        or chosen.optimizer != "plain"
        or chosen.method == "newton"
        or chosen.degree != 1
        or chosen.scale
    ):
        raise InputError(
            "check_step takes the plain rule of one layer, on the features as they are. For others, use watch."
        )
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

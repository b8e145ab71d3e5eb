"""What the controls of a lecture offer, and the errors that are shown beside them."""

from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.experiments.design import degrees
from perceptron_gui.core.experiments.results import COLUMNS, Results
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.settings import SPECS
from perceptron_gui.core.support import number, percent
from perceptron_gui.core.training.state import Score
from perceptron_gui.session.race import can_take, suggested
from perceptron_gui.session.state import WindowState
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import bias_variance, styles
from perceptron_gui.views.layers import Axis, Chart, Lines, near, upright


def _decades(first: int, last: int) -> list[float]:
    """1, 2, 5, 10, 20 and so on, between two powers of ten."""
    return [float(f"{digit}e{power}") for power in range(first, last) for digit in (1, 2, 5)] + [10.0**last]


_STOPS: dict[str, list[Any]] = {
    "lr": _decades(-4, 1),
    "l2": [0.0, *_decades(-7, 2)],
    "l1": [0.0, *_decades(-4, 1)],
    "momentum": [*(tenths / 10 for tenths in range(10)), 0.95, 0.99],
    "gamma": _decades(-2, 2),
    "test_size": [tenths / 10 for tenths in range(10)],
    "epochs": [int(each) for each in _decades(0, 4)],
}


def is_slider(name: str) -> bool:
    return SPECS[name].kind in (int, float)


def values(state: WindowState, name: str) -> list[Any]:
    """A slider's stops from left to right, or a list's entries. The value in use is always among them."""
    data, settings, now = state.project.data, state.project.settings, getattr(state.settings, name)
    if name == "degree":
        offered: list[Any] = list(degrees(data))
    elif name == "activation":
        offered = list(SPECS[name].choices)
    elif name == "method":
        offered = [each for each in SPECS[name].choices if can_take(data, settings, name, each)]
    else:
        offered = _STOPS.get(name) or suggested(data, settings, name, 1.0)
    if not is_slider(name):
        return list(dict.fromkeys([*offered, now]))
    return [None] * bool(SPECS[name].unset) + sorted({*offered, now} - {None})


class Reading(NamedTuple):
    text: str
    colour: str = styles.INK  # that of its curve


def readings(state: WindowState) -> dict[str, Reading]:
    """By name: the bias and the variance where there are fresh samples, and otherwise the errors on screen."""
    if Task.FRESH_FITS in state.requests:
        found = state.result(Task.FRESH_FITS)
        terms = bias_variance.terms(found) if found else dict.fromkeys(bias_variance.TERMS, "…")
        return {name: Reading(text) for name, text in terms.items()}
    frame, name = state.frame, "MSE" if state.data.classes is None else "error"
    if frame is None or state.is_racing or (name == "MSE" and frame.settings.method != "newton"):  # the loss is shown
        return {}
    parts = [("Training", frame.train, "train"), ("Test", frame.test, "test")][: 2 if frame.problem.test else 1]
    shown = {}
    for title, fit, part in parts:
        text = _error(fit.score, frame.problem.train.variance) if fit and frame.has_weights else "–"
        shown[f"{title} {name}"] = Reading(text, styles.CURVES[part].colour)
    return shown


def _error(score: Score, variance: float) -> str:
    if score.accuracy is not None:
        return percent(1 - score.accuracy)
    squared = (score.rmse or 0) ** 2
    return number(squared if squared > 1e-15 * variance else 0, 3)  # an exact fit leaves only rounding


def errors_by_degree(results: Results, degree: int) -> Chart:
    """The training and the test error of each degree's exact fit, with a line at the one on screen."""
    tried = np.array([group.settings.degree for group in results.design.groups], np.float64)
    errors = {part: results.table[:, 0, COLUMNS.index(f"{part}_error")] for part in ("train", "test")}
    # Twice a constant's error. A wild fit leaves the plot, since it would flatten the dip that matters.
    top = 2 * float(np.nan_to_num([each[0] for each in errors.values()]).max()) or 1.0
    rect = Rect(-0.5, tried[-1] + 0.5, -0.05 * top, top)
    layers = [
        Lines(near(np.column_stack([tried, each])[np.isfinite(each)], rect), styles.CURVES[part], name=part, z=1)
        for part, each in errors.items()
    ]
    y = Axis("share wrong" if results.design.has_classes else "MSE")
    cursor = Lines(upright([degree], rect), styles.CURSOR, name="this degree")
    return Chart(rect, Axis("degree", counts=True), y, [*layers, cursor])

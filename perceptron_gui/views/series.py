"""The plots of a run against time: the error or the loss, and the mistakes in each epoch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.family import Objective, objective_of
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Floats
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.timeline.mistakes import COUNT, EPOCH
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Pin
from perceptron_gui.views import styles
from perceptron_gui.views.layers import Axis, Chart, Form, Layer, Lines, Marks, Text, drawn, upright

Line = tuple[Floats, Floats]
_NOW = "this update"
_MOST_DOTS = 60  # a longer curve of mistakes per epoch is a plain line


@dataclass(frozen=True)
class CurveView:
    """The user's choices for the error plot."""

    errors: bool  # True plots the share misclassified, and False the loss
    by_epoch: bool = False
    log: bool = False

    @staticmethod
    def usual(settings: Settings) -> "CurveView":
        """The default: errors for the perceptron, and the loss for other models."""
        return CurveView(errors=objective_of(settings) is Objective.ERRORS)

    @property
    def x_column(self) -> int:
        return curve.EPOCH if self.by_epoch else curve.UPDATE

    @property
    def columns(self) -> dict[str, int]:
        if self.errors:
            return {"train": curve.WRONG, "test": curve.TEST_WRONG, "current": curve.CURRENT_WRONG}
        return {"train": curve.LOSS, "test": curve.TEST_LOSS}

    def x_of(self, samples: Floats, update: float) -> float:
        """The place of an update on the horizontal axis."""
        if not self.by_epoch or not len(samples):
            return update
        return float(np.interp(update, samples[:, curve.UPDATE], samples[:, curve.EPOCH]))

    def line(self, samples: Floats, most: int, name: str = "train") -> Line | None:
        """The x and y of one of `columns`, thinned to at most `most` points. None if it has no values."""
        column = self.columns[name]
        missing = np.isnan(samples[:, column])
        if missing.all():
            return None
        known = curve.thin(samples[~missing, : curve.PATH] if missing.any() else samples, most, (column,))
        return known[:, self.x_column], known[:, column] * (100 if self.errors else 1)

    def axes(self, own: list[Line], pinned: list[Line], *, diverged: bool, steady: bool, right: float = 0) -> Chart:
        """An empty chart for the current run's lines and the pinned ones, which reaches at least to `right`.

        The tail of a run that diverged, or that went on long after it had levelled off, is left out of the range so
        that it does not flatten the other lines. A `steady` range changes in steps, so the axes are seldom redrawn.
        """
        lines = own + pinned
        values = np.concatenate([np.ones(0), *(y for _, y in lines)])
        positive = values[values > 0]
        # A log axis has no zero, yet reaching zero errors must be visible. It is drawn at this power of ten.
        floor = float(10 ** np.floor(np.log10(max(positive.min(), 1e-300)) - 0.3)) if len(positive) else 1.0
        top = max([2 * y[0] if diverged and y[-1] > 100 * y[0] else y.max() for _, y in lines], default=0)
        bottom = max(floor, values.min()) if len(values) else floor
        top = top or (50 if self.errors else 1)
        ends = [x[-1] for x, _ in own]
        ends += [x[-1] if self.log else min(x[-1], 2 * _levels_off_at(x, y)) for x, y in pinned]
        right = max([*ends, right, 5 if self.by_epoch else 10])
        bottom, top = np.log10([bottom, max(top, 1.3 * bottom)]) if self.log else (0.0, top)
        if steady:
            bottom, right = np.floor(4 * bottom) / 4, 1.3 ** np.ceil(np.log(right) / np.log(1.3))
        heights = np.array([bottom, top]) + 0.06 * (top - bottom) * np.array([-1, 1])
        rect = Rect(-0.015 * right, 1.03 * right, *(10 ** heights.clip(-307, 307) if self.log else heights).tolist())
        y = Axis("misclassified (%)" if self.errors else "loss")
        y = y._replace(floor=floor, has_zero=len(positive) < len(values)) if self.log else y
        return Chart(rect, Axis("epoch" if self.by_epoch else "update", counts=True), y)


def placed(line: Line, chart: Chart, reach: float = 2) -> Floats:
    """(n, 2) places, from the floor of a log axis to `reach` times the plot's height above its top."""
    (x, y), (_, _, bottom, top), floor = line, chart.rect, chart.y.floor
    if floor is None:
        return np.column_stack([x, np.minimum(y, top + reach * (top - bottom))])
    exponent = np.log10(top) + reach * (np.log10(top) - np.log10(bottom))
    return np.column_stack([x, y.clip(floor, 10 ** min(exponent, 307))])


def run_lines(frame: Frame | None, view: CurveView, most: int) -> dict[str, Line]:
    """By name, the curves up to the update that is shown, and the rest of the training curve as "later"."""
    if frame is None:
        return {}
    split = int(np.searchsorted(frame.curve[:, curve.UPDATE], frame.state.updates, "right"))
    lines = {name: view.line(frame.curve[:split], most, name) for name in view.columns}
    lines["later"] = view.line(frame.curve[max(0, split - 1) :], most) if split < len(frame.curve) else None
    return {name: line for name, line in lines.items() if line}


@lru_cache(maxsize=len(styles.PINNED_RUNS))
def _pinned_line(pin: Pin, view: CurveView, most: int) -> Line | None:
    return view.line(pin.curve, most)


def pinned_chart(
    own: dict[str, Line], pins: Sequence[tuple[str, Pin]], view: CurveView, most: int, *, steady: bool = False
) -> Chart:
    """The axes and the pinned runs, with room for the run's `own` lines."""
    lines = [_pinned_line(pin, view, most) for _, pin in pins]
    diverged = any(pin.model is None for _, pin in pins)
    chart = view.axes(list(own.values()), [line for line in lines if line], diverged=diverged, steady=steady)
    return chart.plus(
        Lines([placed(line, chart)], style, Form.TRACE, name=name, z=1)
        for (name, _), line, style in zip(pins, lines, styles.PINNED_RUNS, strict=False)
        if line
    )


def run_layers(own: dict[str, Line], edits: list[float], chart: Chart) -> list[Layer]:
    """The run's lines, and one at the x of each edit."""
    layers: list[Layer] = []
    for name, line in own.items():
        style, z = styles.CURVES.get(name, styles.LATER), {"train": 4, "test": 3}.get(name, 2)
        # A line of one point would be invisible.
        dot = styles.MarkerStyle(8, style.colour, size_in_print=13) if len(line[0]) == 1 else None
        layers.append(Lines([placed(line, chart)], style, Form.TRACE, dot, name=name, z=z))
    return drawn([*layers, Lines(upright(edits, chart.rect), styles.EDIT, name="edit")])


def live_chart(frame: Frame | None, pins: Sequence[tuple[str, Pin]], view: CurveView, most: int) -> Chart:
    """The whole run, with a dot at the update that is shown."""
    own = run_lines(frame if frame and frame.head.updates else None, view, most)
    chart = pinned_chart(own, pins, view, most, steady=bool(frame and frame.playing))
    if frame is None:
        return chart
    edits = [view.x_of(frame.curve, update) for update, _ in frame.marks[-100:]]
    layers = run_layers(own, edits, chart)
    if edits:
        layers.append(Text("edit", (edits[-1], chart.rect.top), styles.WARNING, lift=0, z=6))
    if frame.train and own:
        x, score = view.x_of(frame.curve, frame.state.updates), frame.train.score
        y = 100 * (score.wrong or 0) / score.rows if view.errors else score.loss
        place = placed((np.array([x]), np.array([y])), chart)
        layers.append(Marks(place, styles.MarkerStyle(8, styles.ACCENT), name=_NOW, listed=False, z=6))
        if frame.state.updates < frame.head.updates:
            layers.append(Lines(upright([x], chart.rect), styles.CURSOR, name=_NOW, listed=False, z=5))
    return chart.plus(layers)


def mistakes_chart(epochs: Floats, most: int) -> Chart:
    """`epochs` has the rows of a `Tally`."""
    places = curve.thin(epochs, most, (COUNT,))[:, [EPOCH, COUNT]]
    right, top = places[:, 0].max(initial=5), places[:, 1].max(initial=3)
    dots = styles.MarkerStyle(7, styles.ACCENT, size_in_print=13) if len(places) <= _MOST_DOTS else None
    line = Lines([places], styles.CURVES["train"], Form.TRACE, dots, name="mistakes", listed=False)
    rect = Rect(1 - 0.05 * right, 1.04 * right, -0.06 * top, 1.06 * top)
    return Chart(rect, Axis("epoch", counts=True), Axis("mistakes", counts=True), [line])


def _levels_off_at(x: Floats, y: Floats) -> float:
    """The x after which y stays within 3% of its range from its final value."""
    away = np.flatnonzero(np.abs(y - y[-1]) > 0.03 * np.ptp(y))
    return float(x[away[-1] + 1]) if len(away) else 0.0

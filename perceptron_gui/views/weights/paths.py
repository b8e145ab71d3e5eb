"""The path of a run through the space of weights. Weights are in training units: standardised, if scaling is on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats
from perceptron_gui.core.timeline import curve
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Pin
from perceptron_gui.views import styles
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.layers import Axis, Chart, Form, Layer, Lines, Marks, drawn, near

Pair = tuple[int, int]  # indices into the flattened weights
TOO_MANY = f"The weights' plots take up to {curve.PATH_WEIGHTS} weights, and no kernel."
ONE_WEIGHT = "This model has one weight, and the loss surface needs two."
MOST_LINES = 7
_MOST_POINTS = 400  # points in a path


def has_path(frame: Frame) -> bool:
    """Whether the run recorded its weights. It does not if there are very many, or with a kernel."""
    return bool(frame.curve.shape[1] > curve.PATH)


def learned_weights(frame: Frame) -> dict[int, str]:
    """The name of each weight that training moves, by its index. Only these can be axes."""
    problem = frame.problem
    names = enumerate(problem.weight_names("bias"))
    return {at: name for at, name in names if frame.settings.bias or not problem.is_bias[at]}


def default_pair(frame: Frame) -> Pair:
    """The first two features' weights for a classifier or under a penalty; otherwise the first two that are learned."""
    learned, prefers_features = learned_weights(frame), frame.data.classes is not None or frame.settings.is_penalised
    if prefers_features and frame.problem.shape[1] > 2 and 2 in learned:  # in a network, 2 may be a unit's bias
        return 1, 2
    first = list(learned)[:2]
    return first[0], first[-1]


def equal_penalty(frame: Frame, pair: Pair, place: Floats) -> list[Floats]:
    """The ring of weights whose penalty is that of `place`: a diamond for L1, and a circle for L2."""
    if not frame.settings.is_penalised or frame.problem.is_bias[list(pair)].any() or not place.any():
        return []
    size, total = np.abs(place).max(), frame.settings.l1 + frame.settings.l2 * np.abs(place).max()
    l1, l2 = frame.settings.l1 / total, frame.settings.l2 * size / total  # in units of `size`, so nothing overflows
    penalty = l1 * np.abs(place / size).sum() + l2 / 2 * ((place / size) ** 2).sum()
    angles = np.linspace(0, 2 * np.pi, 129)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    # In each direction, the radius r solves slope·r + l2·r²/2 = penalty.
    slopes = l1 * np.abs(directions).sum(axis=1, keepdims=True)
    return [size * directions * 2 * penalty / (slopes + np.sqrt(slopes**2 + 2 * l2 * penalty))]


@dataclass(frozen=True, eq=False)
class Paths:
    """The paths in the plane of two weights. Each array is (n, 2)."""

    past: Floats  # up to the update that is shown
    later: Floats  # after it, if the run has been rewound
    pins: dict[str, Floats]
    optimum: Floats
    in_view: Floats  # the points that the view should contain; a diverging path is allowed to leave it

    @staticmethod
    def of(frame: Frame, pair: Pair, extras: Extras) -> "Paths":
        samples, found = _finite(frame.curve), extras.diagnosis
        split = int(np.searchsorted(samples[:, curve.UPDATE], frame.state.updates, "right"))
        parts = samples[:split], samples[max(split - 1, 0) :]
        past, later = (thinned(part)[:, curve.PATH :][:, pair] for part in parts)
        optimum = found.optimum.reshape(1, -1)[:, pair] if found and found.optimum is not None else past[:0]
        pins = {name: _pinned(frame, pin)[:, pair] for name, pin in extras.pins.items()}
        not_diverged = [pins[name] for name, pin in extras.pins.items() if pin.model]
        # The view has room to spare around its points, so most of the penalty's final shape is enough.
        shape = [0.7 * ring for place in optimum for ring in equal_penalty(frame, pair, place)]
        points = np.vstack([np.zeros((1, 2)), past, later, optimum, *not_diverged, *shape])
        limit = 6 * max(np.abs(optimum).max(), np.abs(past[:1]).max(initial=0)) if optimum.any() else 1e12
        return Paths(past, later, pins, optimum, points[np.abs(points).max(axis=1) <= min(limit, 1e12)])

    def layers(self, rect: Rect) -> list[Layer]:
        pins = zip(self.pins.items(), styles.PINNED_RUNS, strict=False)
        faint = styles.WEIGHT_PATH._replace(width=1, alpha=70)
        layers: list[Layer] = [
            Lines(near(self.past, rect), styles.WEIGHT_PATH, Form.TRACE, name="this run", z=3),
            Lines(near(self.later, rect), faint, Form.TRACE, name="this run", listed=False, z=2),
            Marks(self.past[-1:], styles.CURRENT_WEIGHTS, name="this run", listed=False, z=5),
            *(Lines(near(path, rect), style, Form.TRACE, name=name, z=1) for (name, path), style in pins),
        ]
        return drawn([*layers, Marks(self.optimum, styles.OPTIMUM, name="optimum", z=4)])

    def view_rect(self, aspect: float, shown: Rect | None = None) -> Rect:
        """The range for the axes. The current range, `shown`, is kept while it fits, so the axes stay steady."""
        least = 0.1 * (shown.right - shown.left) if shown and len(self.optimum) else 0
        return steady_rect(self.in_view, aspect, shown, least, 0.85)


def steady_rect(places: Floats, aspect: float, shown: Rect | None, least: float, room: float) -> Rect:
    """`shown`, while it holds the places and they span at least `least`. Else `room` times their span each way."""
    low, high = places.min(axis=0), places.max(axis=0)
    span = float((high - low).max())
    if shown and (low >= shown[::2]).all() and (high <= shown[1::2]).all() and not 0 < span < least:
        return shown
    (x, y), half = (low + high) / 2, room * span or 1.0
    wide = half * max(1.0, min(2.5, aspect))
    return Rect(x - wide, x + wide, y - half, y + half)


def against_time(frame: Frame, pair: Pair) -> tuple[list[int], Floats, Floats]:
    """The indices of the weights to plot, the (n,) update numbers, and the (n, weights) values."""
    others = [at for at in learned_weights(frame) if at not in pair]
    shown, samples = sorted({*pair, *others[: MOST_LINES - 2]}), thinned(_finite(frame.curve))
    return shown, samples[:, curve.UPDATE], samples[:, curve.PATH :][:, shown]


def history_chart(updates: Floats, weights: Floats, names: Sequence[str] = ()) -> Chart:
    """A line for each column of the (n, weights) values."""
    lines = [
        Lines([np.column_stack([updates, values])], styles.weight_line(at), Form.TRACE, name=names[at] if names else "")
        for at, values in enumerate(weights.T)
    ]
    rect = Rect.around(np.append(updates, (0, 10)), weights.ravel(), 0.04)
    return Chart(rect, Axis("update", counts=True), Axis("weight"), lines)


def fixed_weights(frame: Frame) -> Floats:
    """The values at which the weights that are not on an axis are held: the current ones, unless they diverged."""
    is_usable = frame.model and frame.state.outcome != "diverged"
    return (frame.state if is_usable else frame.stretches[0].start).parameters


def _finite(samples: Floats) -> Floats:
    return np.asarray(samples[~np.isnan(samples[:, curve.PATH :]).any(axis=1)])


def thinned(samples: Floats, most: int = _MOST_POINTS) -> Floats:
    """Reduce a long path. The start is kept in full, because the weights move most there."""
    if len(samples) <= most:
        return samples
    return samples[np.append(np.arange(most // 2), np.linspace(most // 2, len(samples) - 1, most // 2).astype(int))]


def _pinned(frame: Frame, pin: Pin) -> Floats:
    """A pinned run's (n, weights) path in this run's units. Empty if its model has a different shape."""
    size = frame.state.parameters.size
    if pin.curve.shape[1] != curve.PATH + size or pin.settings.hidden != frame.settings.hidden:
        return np.empty((0, size))
    path = thinned(_finite(pin.curve))[:, curve.PATH :]
    return frame.problem.from_data_units(path)

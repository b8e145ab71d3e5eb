"""Where a run has been among the weights, for the screen and for figures alike. All in the units trained in."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.timeline import curve
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Pin
from perceptron_gui.views.annotations import Extras

Pair = tuple[int, int]  # indices into the flattened weights
TOO_MANY = f"The weights' plots take up to {curve.PATH_WEIGHTS} weights, and no kernel."
MOST_LINES = 7
_DRAWN = 400  # points in a path


def has_path(frame: Frame) -> bool:
    return bool(frame.curve.shape[1] > curve.PATH)


def usual_pair(frame: Frame) -> Pair:
    return (1, 2) if frame.data.classes is not None and frame.problem.shape[1] > 2 else (0, 1)


@dataclass(frozen=True, eq=False)
class Paths:
    """Each is (n, 2), over one pair of weights."""

    past: Floats
    later: Floats
    pins: list[Floats]
    optimum: Floats
    worth_seeing: Floats  # a diverging path may leave the view

    @staticmethod
    def of(frame: Frame, pair: Pair, extras: Extras) -> "Paths":
        samples, found = _finite(frame.curve), extras.diagnosis
        split = int(np.searchsorted(samples[:, curve.UPDATE], frame.state.updates, "right"))
        parts = samples[:split], samples[max(split - 1, 0) :]
        past, later = (_thinned(part)[:, curve.PATH :][:, pair] for part in parts)
        optimum = found.optimum.reshape(1, -1)[:, pair] if found and found.optimum is not None else past[:0]
        pins = [_pinned(frame, pin)[:, pair] for pin in extras.pins.values()]
        settled = [path for path, pin in zip(pins, extras.pins.values(), strict=True) if pin.model]
        points = np.vstack([np.zeros((1, 2)), past, later, optimum, *settled])
        reach = 6 * max(np.abs(optimum).max(), np.abs(past[:1]).max(initial=0)) if optimum.any() else 1e12
        return Paths(past, later, pins, optimum, points[np.abs(points).max(axis=1) <= min(reach, 1e12)])

    def frame(self, aspect: float, shown: Rect | None = None) -> Rect:
        """`shown` is kept while it still suits, so that the view is still while the path moves."""
        low, high = self.worth_seeing.min(axis=0), self.worth_seeing.max(axis=0)
        span = (high - low).max()
        holds = shown and (low >= (shown.left, shown.bottom)).all() and (high <= (shown.right, shown.top)).all()
        if shown and holds and not (len(self.optimum) and 0 < span < 0.1 * (shown.right - shown.left)):
            return shown
        (x, y), half = (low + high) / 2, 0.85 * span or 1.0
        wide = half * max(1.0, min(2.5, aspect))
        return Rect(x - wide, x + wide, y - half, y + half)


def against_time(frame: Frame, pair: Pair) -> tuple[list[int], Floats, Floats]:
    """Which weights are drawn, the updates, and a column of values for each of those weights."""
    others = [at for at in range(frame.state.W.size) if at not in pair]
    shown, samples = sorted({*pair, *others[: MOST_LINES - 2]}), _thinned(_finite(frame.curve))
    return shown, samples[:, curve.UPDATE], samples[:, curve.PATH :][:, shown]


def resting_weights(frame: Frame) -> Floats:
    """Where the weights that are not on an axis stay."""
    return frame.state.W if frame.model and frame.state.outcome != "diverged" else frame.stretches[0].start.W


def _finite(samples: Floats) -> Floats:
    return np.asarray(samples[~np.isnan(samples[:, curve.PATH :]).any(axis=1)])


def _thinned(samples: Floats) -> Floats:
    """The start, where the weights move most, stays whole."""
    if len(samples) <= _DRAWN:
        return samples
    return samples[np.r_[: _DRAWN // 2, np.linspace(_DRAWN // 2, len(samples) - 1, _DRAWN // 2).astype(int)]]


def _pinned(frame: Frame, pin: Pin) -> Floats:
    """Empty if the pin's model has another shape."""
    size = frame.state.W.size
    if pin.curve.shape[1] != curve.PATH + size:
        return np.empty((0, size))
    path = _thinned(_finite(pin.curve))[:, curve.PATH :]
    return frame.problem.from_data_units(path.reshape(-1, frame.problem.shape[1])).reshape(-1, size)

"""The targets of Learning From Data's exercises. They use our own random numbers, so a saved run can be drawn again."""

from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.training import randomness

_POINTS, _TARGET, _FLIPS = (randomness.START + offset for offset in (1, 2, 3))
_RADIUS, _THICKNESS = 10, 5
_EVEN_STEPS = 0xC13FA9A902A6328F, 0x91E10DA5C79E7B1D  # 2⁶⁴ over the plastic number, and over its square


def random_line(size: int, seed: int) -> Dataset:
    """Points in a square, on either side of a line through two more. All may fall on one side."""
    (x1, y1), (x2, y2) = _in_square(2, seed, _TARGET).tolist()
    bias, a, b = x1 * y2 - x2 * y1, y1 - y2, x2 - x1
    X = _in_square(size, seed, _POINTS)
    return replace(_labelled(X, bias + a * X[:, 0] + b * X[:, 1] > 0), target_line=(bias, a, b))


def disc(size: int, seed: int) -> Dataset:
    X = _in_square(size, seed, _POINTS)
    return _labelled(X, (X**2).sum(axis=1) > 0.6)


def semicircles(size: int, seed: int, gap: float) -> Dataset:
    """The upper half ring is centred on the origin, above the middle of the lower one's left end."""
    outwards, around = randomness.uniform(2 * size, seed, _POINTS).reshape(size, 2).T
    radius = np.sqrt(_RADIUS**2 + outwards * ((_RADIUS + _THICKNESS) ** 2 - _RADIUS**2))  # even over the area
    x, y, lower = radius * np.cos(np.pi * around), radius * np.sin(np.pi * around), np.arange(size) % 2 == 1
    return _labelled(np.column_stack([x + lower * (_RADIUS + _THICKNESS / 2), np.where(lower, -y - gap, y)]), lower)


def sine(size: int, seed: int) -> Dataset:
    """Points on sin(πx), with x uniform from −1 to 1 and no noise.

    From one seed to the next, the first two points take steps that cover their square evenly. A mean over a thousand
    seeds is then as good as one over many thousands of independent draws.
    """
    shares = randomness.uniform(size, seed, _POINTS)
    shares[:2] = [(seed + 1) * step % 2**64 / 2**64 for step in _EVEN_STEPS][:size]
    x = 2 * shares - 1
    return Dataset.blank(regression=True).added(x[:, None], np.sin(np.pi * x))


def flipped(data: Dataset, share: float, seed: int) -> Dataset:
    """With this share of the training rows, and of the test rows, moved to the next class."""
    if not share or data.classes is None:
        return data
    values, lots = data.values.copy(), randomness.uniform(len(data), seed, _FLIPS)
    is_test = np.zeros(len(data), bool) if data.is_test is None else data.is_test
    for rows in (np.flatnonzero(~is_test), np.flatnonzero(is_test)):
        chosen = rows[np.argsort(lots[rows])[: round(share * len(rows))]]
        values[chosen] = (values[chosen] + 1) % len(data.classes)
    return replace(data, values=values)


def _in_square(size: int, seed: int, purpose: int) -> Floats:
    return 2 * randomness.uniform(2 * size, seed, purpose).reshape(size, 2) - 1


def _labelled(X: Floats, positive: np.ndarray) -> Dataset:
    return Dataset.blank().added(X, positive.astype(np.float64))

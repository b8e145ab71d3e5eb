"""Synthetic data: logic gates, and shapes generated from a size, a noise level and a seed.

The targets of Learning From Data's exercises use our own random numbers, so that a saved run can be drawn again.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support import Floats
from perceptron_gui.core.training import randomness

GATES = {"AND": (0, 0, 0, 1), "OR": (0, 1, 1, 1), "NAND": (1, 1, 1, 0), "XOR": (0, 1, 1, 0)}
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


@dataclass(frozen=True, kw_only=True)
class Recipe:
    shape: str = "Blobs"
    size: int = 100
    noise: float = 0.3  # the standard deviation of the added noise; the shapes span about 8 units
    seed: int = 0
    classes: int = 2
    margin: float = 0.4
    outliers: float = 0.0  # the share of the points that are moved far from the curve
    flip: float = 0.0  # the share of the labels that are made wrong
    gap: float = 5.0  # between the semicircles


def gate(name: str) -> Dataset:
    inputs, outputs = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array(GATES[name], np.float64)
    return Dataset(inputs, outputs, ("x₁", "x₂"), name, ("0", "1"), np.arange(1, 5), drawn=True)


def generate(recipe: Recipe) -> Dataset:
    data = _TEXTBOOK[recipe.shape][0](recipe) if recipe.shape in _TEXTBOOK else _shape(recipe)
    return flipped(data, recipe.flip, recipe.seed)


def _shape(recipe: Recipe) -> Dataset:
    make, extra = SHAPES[recipe.shape]
    random = np.random.default_rng(recipe.seed)
    data = Dataset.blank(regression=extra == "outliers")
    while extra == "classes" and len(data.names) < recipe.classes:
        data = data.with_new_class()
    codes = np.arange(recipe.size, dtype=np.float64) % max(1, len(data.names))
    points = make(recipe, codes, random)
    if data.classes is not None:
        # Rounding to two decimals keeps the arithmetic easy to check by hand.
        # Separable data gets no noise, which would destroy its margin.
        jitter = 0 if extra == "margin" else random.normal(0, recipe.noise, points.shape)
        return data.added((points + jitter).round(2), codes)
    y = points[:, 1] + random.normal(0, recipe.noise, recipe.size)
    outliers = random.permutation(recipe.size)[: round(recipe.outliers * recipe.size)]
    y[outliers] += random.uniform(3, 7, len(outliers))
    return data.added(points[:, :1].round(2), y.round(2))


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(recipe: Recipe, codes: Floats, random: np.random.Generator) -> Floats:
    centres = _polar(1.6 + 0.3 * recipe.classes, 2.4 + 2 * np.pi * codes / recipe.classes)
    return centres + random.normal(0, 2 * recipe.noise, centres.shape)


def _separable(recipe: Recipe, codes: Floats, random: np.random.Generator) -> Floats:
    """No point is nearer to the line than the margin, and two of each class lie on its edge."""
    depth, along = random.uniform(0, 2.8, len(codes)), random.uniform(-3.5, 3.5, len(codes))
    depth[:4], along[:4] = 0, np.array([-2.0, -1.5, 1.5, 2.0])[: len(codes)]
    # Rounding to two decimals moves a point by at most 0.0071, so the extra 0.0075 keeps the margin.
    across = (2 * codes - 1) * (recipe.margin + 0.0075 + depth) + 0.8
    angle = np.array([random.uniform(-1.2, -0.4)])
    return np.asarray(across[:, None] * _polar(1, angle) + along[:, None] * _polar(1, angle + np.pi / 2))


def _xor(recipe: Recipe, codes: Floats, random: np.random.Generator) -> Floats:
    side = np.where(np.arange(len(codes)) % 4 < 2, 1.0, -1.0)
    return np.asarray(random.uniform(0.8, 3.5, (len(codes), 2)) * np.column_stack([side, side * (1 - 2 * codes)]))


def _circles(recipe: Recipe, codes: Floats, random: np.random.Generator) -> Floats:
    return _polar(1.3 + 2.2 * codes, random.uniform(0, 2 * np.pi, len(codes)))


def _moons(recipe: Recipe, codes: Floats, random: np.random.Generator) -> Floats:
    return (1 - 2 * codes)[:, None] * (_polar(2.7, random.uniform(0, np.pi, len(codes))) - (1.35, 0.6))


def _spirals(recipe: Recipe, codes: Floats, random: np.random.Generator) -> Floats:
    along = np.sqrt(np.linspace(0.02, 1, len(codes)))
    return _polar(4.5 * along, 2.5 * np.pi * along + 2 * np.pi * codes / recipe.classes)


class Curve(NamedTuple):
    """The target behind generated samples, whose x is uniform from −reach to reach."""

    at: Callable[[Floats], Floats]
    reach: float


CURVES = {
    "Noisy line": Curve(lambda x: 0.7 * x + 1, 4),
    "Noisy curve": Curve(lambda x: 0.14 * x**3 - 1.4 * x, 4),
    "Sine": Curve(lambda x: np.sin(np.pi * x), 1),
}


def _on_curve(recipe: Recipe, codes: Floats, random: np.random.Generator) -> Floats:
    curve = CURVES[recipe.shape]
    x = random.uniform(-curve.reach, curve.reach, len(codes))
    return np.column_stack([x, curve.at(x)])


# Each shape's function, and the one optional field of Recipe that applies to it.
# A function takes each point's class code, and returns the points as an array of shape (size, 2).
SHAPES: dict[str, tuple[Callable[[Recipe, Floats, np.random.Generator], Floats], str]] = {
    "Blobs": (_blobs, "classes"),
    "Separable": (_separable, "margin"),
    "XOR": (_xor, ""),
    "Circles": (_circles, ""),
    "Moons": (_moons, ""),
    "Spirals": (_spirals, "classes"),
    "Noisy line": (_on_curve, "outliers"),
    "Noisy curve": (_on_curve, "outliers"),
}
_TEXTBOOK: dict[str, tuple[Callable[[Recipe], Dataset], str]] = {
    "Random line": (lambda recipe: random_line(recipe.size, recipe.seed), ""),
    "Disc": (lambda recipe: disc(recipe.size, recipe.seed), ""),
    "Semicircles": (lambda recipe: semicircles(recipe.size, recipe.seed, recipe.gap), "gap"),
    "Sine": (lambda recipe: sine(recipe.size, recipe.seed), ""),
}
# Every shape, with the fields of Recipe that apply to it besides the size and the seed.
FIELDS = {
    name: {extra, "noise" if name in SHAPES and extra != "margin" else "", "" if name in CURVES else "flip"} - {""}
    for name, (_, extra) in (SHAPES | _TEXTBOOK).items()
}

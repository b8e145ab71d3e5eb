"""The loss over two weights."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import Progress

if TYPE_CHECKING:
    from perceptron_gui.core.training.problem import Problem

_SIDE, _WORK, _LEVELS = 72, 2e8, 12


@dataclass(frozen=True, eq=False)
class Surface:
    rect: Rect
    heights: Floats  # [y, x], from 0 to 1: the loss's rank, or for the perceptron the share misclassified
    contours: list[Floats]
    rows: int  # that it was computed from

    @property
    def image(self) -> NDArray[np.uint8]:
        """RGBA rows from the bottom up: greyer where it is higher, and green where there is no error."""
        rgba = np.empty((*self.heights.shape, 4), np.uint8)
        rgba[:], rgba[:, :, 3] = (110, 118, 160, 0), 190 * self.heights
        rgba[self.heights == 0] = 40, 190, 110, 130
        return rgba


def surface(problem: "Problem", W: Floats, pair: tuple[int, int], rect: Rect, progress: Progress) -> Surface:
    """`pair` indexes the flattened weights; the others stay as in W. Large data is thinned evenly."""
    import contourpy

    rows = problem.train.taken(slice(None, None, int(1 + _SIDE**2 * problem.cost / _WORK)))
    x, y = np.linspace(rect.left, rect.right, _SIDE), np.linspace(rect.bottom, rect.top, _SIDE)
    heights, trail = np.empty((_SIDE, _SIDE)), np.tile(W.ravel(), (_SIDE, 1))
    trail[:, pair[0]] = x
    for at, level in enumerate(y):
        progress(at / _SIDE)
        trail[:, pair[1]] = level
        heights[at] = problem.measure(trail.reshape(-1, *W.shape), rows)[:, int(problem.is_perceptron)]
    if problem.is_perceptron:
        return Surface(rect, heights / len(rows), [], len(rows))
    # Levels by area, closer together near the bottom, suit a bowl of any depth.
    heights = np.nan_to_num(heights).clip(0, 1e200)
    shares = np.linspace(0, 1, 4 * _LEVELS + 1)
    levels = np.quantile(heights, shares**2)
    generator = contourpy.contour_generator(x, y, heights, line_type="Separate")
    contours = [np.asarray(line) for level in np.unique(levels[4:-1:4]) for line in generator.lines(level)]
    return Surface(rect, 0.02 + 0.98 * np.interp(heights, levels, shares), contours, len(rows))

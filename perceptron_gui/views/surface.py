"""The loss as a function of two weights, for the background of the Weights plot."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.training.problem import Problem

_SIDE = 72  # grid points along each axis
_MOST_OPERATIONS = 2e8  # beyond this, the loss is computed from a subset of the rows
_LEVELS = 12  # bands between the contour lines


@dataclass(frozen=True, eq=False)
class Surface:
    rect: Rect
    heights: Floats  # [y, x], from 0 to 1: the loss's rank, or for the perceptron the share misclassified
    contours: list[Floats]
    rows: int  # how many training rows it was computed from

    @property
    def image(self) -> NDArray[np.uint8]:
        """RGBA rows from the bottom up: greyer where it is higher, and green where there is no error."""
        rgba = np.empty((*self.heights.shape, 4), np.uint8)
        rgba[:], rgba[:, :, 3] = (110, 118, 160, 0), 190 * self.heights
        rgba[self.heights == 0] = 40, 190, 110, 130
        return rgba


def surface(problem: Problem, parameters: Floats, pair: tuple[int, int], rect: Rect, progress: Progress) -> Surface:
    """Evaluate the loss on a grid over `rect`. It can be slow, so do not call it on the GUI thread.

    `pair` indexes the flattened weights. The other weights keep their values in `parameters`.
    """
    import contourpy

    rows = problem.train.taken(slice(None, None, int(1 + _SIDE**2 * problem.cost / _MOST_OPERATIONS)))
    x, y = np.linspace(rect.left, rect.right, _SIDE), np.linspace(rect.bottom, rect.top, _SIDE)
    heights, grid_row = np.empty((_SIDE, _SIDE)), np.tile(parameters, (_SIDE, 1))
    grid_row[:, pair[0]] = x
    for at, level in enumerate(y):
        progress(at / _SIDE)
        grid_row[:, pair[1]] = level
        heights[at] = problem.measure(grid_row, rows)[:, int(problem.is_perceptron)]
    if problem.is_perceptron:
        return Surface(rect, heights / len(rows), [], len(rows))
    # Contours at quantiles of the loss suit any scale of loss. Squaring puts more of them near the minimum.
    heights = np.nan_to_num(heights).clip(0, 1e200)
    shares = np.linspace(0, 1, 4 * _LEVELS + 1)
    levels = np.quantile(heights, shares**2)
    generator = contourpy.contour_generator(x, y, heights, line_type="Separate")
    contours = [np.asarray(line) for level in np.unique(levels[4:-1:4]) for line in generator.lines(level)]
    return Surface(rect, 0.02 + 0.98 * np.interp(heights, levels, shares), contours, len(rows))

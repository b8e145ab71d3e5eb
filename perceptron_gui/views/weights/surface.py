"""The loss as a function of two weights, for the background of the Weights plot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.geometry.contours import Contours
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.support import Floats, Progress
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.views.layers import Image, Layer, Lines, Pixels
from perceptron_gui.views.styles import CONTOUR

_SIDE = 72  # grid points along each axis
_MOST_OPERATIONS = 2e8  # beyond this, the loss is computed from a subset of the rows
_LEVELS = 12  # bands between the contour lines


@dataclass(frozen=True, eq=False)
class Surface:
    rect: Rect
    heights: Floats  # [y, x], from 0 to 1: the loss's rank, or for the perceptron the share misclassified
    contours: list[Floats]
    rows: int  # how many training rows it was computed from
    unpenalised: Floats | None = None  # [y, x]: the loss without the penalty, if there is one
    counts_errors: bool = False

    @property
    def image(self) -> Pixels:
        """RGBA rows from the bottom up: greyer where it is higher, and green where there is no error."""
        rgba = np.empty((*self.heights.shape, 4), np.uint8)
        rgba[:], rgba[:, :, 3] = (110, 118, 160, 0), 190 * self.heights
        rgba[self.heights == 0] = 40, 190, 110, 130
        return rgba

    @cached_property
    def layers(self) -> list[Layer]:
        name = "more errors; green is none" if self.counts_errors else "higher loss"
        image = Image(self.rect, self.image, name=name, listed=False, z=-2)
        return [image, Lines(self.contours, CONTOUR, name=name, listed=False, z=-1)]

    def unpenalised_contour(self, place: Floats) -> list[Floats]:
        """Where the loss without the penalty is what it is at `place`."""
        x, y = self.rect.grid(len(self.heights))
        if self.unpenalised is None or not (x[0] <= place[0] <= x[-1] and y[0] <= place[1] <= y[-1]):
            return []
        level = np.interp(place[1], y, [np.interp(place[0], x, row) for row in self.unpenalised])
        return Contours(x, y, self.unpenalised).lines(float(level))


def surface(
    problem: Problem,
    parameters: Floats,
    pair: tuple[int, int],
    rect: Rect,
    progress: Progress,
    side: int = _SIDE,
    most: float = _MOST_OPERATIONS,
) -> Surface:
    """Evaluate the loss on a grid over `rect`. It can be slow, so do not call it on the GUI thread.

    `pair` indexes the flattened weights. The other weights keep their values in `parameters`.
    """
    rows = problem.train.taken(slice(None, None, int(1 + side**2 * problem.cost / most)))
    x, y = rect.grid(side)
    heights, grid_row = np.empty((side, side)), np.tile(parameters, (side, 1))
    penalties = np.empty_like(heights)
    grid_row[:, pair[0]] = x
    for at, level in enumerate(y):
        progress(at / side)
        grid_row[:, pair[1]] = level
        heights[at] = problem.measure(grid_row, rows)[:, problem.objective]
        penalties[at] = problem.penalty(grid_row) * (len(rows) if problem.settings.reduction == "sum" else 1)
    if problem.objective is Objective.ERRORS:
        return Surface(rect, heights / len(rows), [], len(rows), counts_errors=True)
    # Contours at quantiles of the loss suit any scale of loss. Squaring puts more of them near the minimum.
    heights = np.nan_to_num(heights).clip(0, 1e200)
    shares = np.linspace(0, 1, 4 * _LEVELS + 1)
    levels = np.quantile(heights, shares**2)
    contours = [line for level in np.unique(levels[4:-1:4]) for line in Contours(x, y, heights).lines(level)]
    unpenalised = heights - np.nan_to_num(penalties).clip(0, 1e200) if problem.settings.is_penalised else None
    return Surface(rect, 0.02 + 0.98 * np.interp(heights, levels, shares), contours, len(rows), unpenalised)

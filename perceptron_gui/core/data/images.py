"""Rows that are pictures: how the features lie in one, and how to tell pixels from measurements."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.support import Floats

SAMPLE = 300  # rows that are enough to judge by
_LEAST_SIDE = 8


class ImageForm(NamedTuple):
    height: int
    width: int
    channels: int = 1  # a colour array has three numbers for each pixel
    by_column: bool = False  # as MATLAB flattens a picture
    one_scale: bool = False  # whether the pixels share one scale by default

    @property
    def size(self) -> int:
        return self.height * self.width * self.channels

    def grids(self, rows: Floats) -> Floats:
        """(rows, height, width), top row first, in grey."""
        sides = (self.width, self.height) if self.by_column else (self.height, self.width)
        grids = np.asarray(rows, np.float64).reshape(len(rows), *sides, self.channels)
        grids = grids.mean(axis=3) if self.channels > 1 else grids[..., 0]
        return np.asarray(grids.transpose(0, 2, 1) if self.by_column else grids)

    def row(self, grid: Floats) -> Floats:
        return np.repeat((grid.T if self.by_column else grid).ravel(), self.channels)


def sample_of(X: Floats) -> Floats:
    return np.asarray(X[:: 1 + len(X) // SAMPLE], np.float64)


def edges(grids: Floats) -> Floats:
    """(pictures, pixels): those around each."""
    return np.hstack([grids[:, 0], grids[:, -1], grids[:, :, 0], grids[:, :, -1]]).astype(np.float64)


def have_plain_ground(grids: Floats) -> bool:
    """As drawings do, and photographs do not: most of each edge is of one shade, and so is much of the rest."""
    around, alike = edges(grids[:: 1 + len(grids) // SAMPLE]), 0.12 * float(np.ptp(grids))
    ground = np.median(around, axis=1, keepdims=True)
    inside = np.abs(grids[:: 1 + len(grids) // SAMPLE] - ground[:, None]) <= alike
    return bool((np.abs(around - ground) <= alike).mean() > 0.6 and inside.mean() > 0.45)


def paper_and_ink(grids: Floats) -> tuple[float, float]:
    """The value that the pictures' edges mostly have, and the end of their range that is furthest from it."""
    paper, low, high = float(np.median(edges(grids))), float(grids.min()), float(grids.max())
    if not have_plain_ground(grids):
        return high, low
    return paper, low if paper - low > high - paper else high if high > paper else paper + 1


def square(features: int) -> ImageForm | None:
    side = math.isqrt(features)
    return ImageForm(side, side) if side * side == features and side >= _LEAST_SIDE else None


def recognised(sample: Floats, names: Sequence[str]) -> ImageForm | None:
    """Square pictures, if the columns' names say so, or if they are a numbered series that behaves like pixels."""
    form, stems = square(len(names)), {re.sub(r"[\W\d_]", "", name).casefold() for name in names}
    if form is None or len(stems) > 1:
        return None
    if stems <= {"pixel", "pix", "px"} or all(re.fullmatch(r"\d+x\d+", name) for name in names):
        return form
    are_levels = sample.min() >= 0 and sample.max() <= 255 and not (sample % 1).any()
    is_series = stems <= {"", "column", "col", "feature", "x", "f", "p", "v", "a"}
    if not is_series or not (are_levels or np.abs(sample).max() <= 1.5):
        return None
    # A pixel is more like its neighbours, both beside and below it, than like one half a picture away. Along a
    # spectrum or a recording, values only grow less alike with distance.
    centred, side = sample - sample.mean(axis=0), form.width
    beside, away, below = (((centred[:, lag:] - centred[:, :-lag]) ** 2).mean() for lag in (1, side // 2, side))
    return form if max(beside, below) < 0.8 * away else None


def lies_on_its_side(sample: Floats, form: ImageForm) -> bool:
    """For MATLAB's files, in which pictures go column by column unless they were made elsewhere.

    Digits and letters are taller than they are wide, so those that are so already stay as they are.
    """
    grids = form.grids(sample)
    ink = np.abs(grids - paper_and_ink(grids)[0]).sum(axis=0) + 1e-9
    tall, wide = (np.cov(np.arange(len(each)), aweights=each, ddof=0) for each in (ink.sum(axis=1), ink.sum(axis=0)))
    return bool(tall < 1.3 * wide)

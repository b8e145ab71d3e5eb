"""Strokes as a picture that is centred, sized and inked as the data's own are."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.images import ImageForm, paper_and_ink, sample_of
from perceptron_gui.core.support import Floats

_FINE = 28  # smaller pictures are drawn at about this size and then averaged, for their shades of grey
_MOST_SEGMENTS, _MOST_SQUEEZED = 120, 1.5


class Hand(NamedTuple):
    """How pictures are drawn. Lengths are shares of the picture's longer side. The defaults are like MNIST's."""

    paper: float = 0.0
    ink: float = 255.0
    box: tuple[float, float] = (0.71, 0.71)  # the width and the height that the strokes may take
    centre: tuple[float, float] = (0.5, 0.5)  # of the ink's mass, from the top left
    pen: float = 0.09


@lru_cache(maxsize=1)
def hand_of(data: Dataset) -> Hand:
    """Measured on the pictures of a file. Measuring our own drawings would make each a little unlike the last."""
    if data.image is None or data.origin is None or not len(data):
        return Hand()
    grids = data.image.grids(sample_of(data.X))
    paper, ink = paper_and_ink(grids)
    levels = ((grids - paper) / (ink - paper)).clip(0, 1)
    if not len(levels := levels[levels.max(axis=(1, 2)) > 0.3]):
        return Hand(paper, ink)
    side, mass = max(grids.shape[1:]), levels.sum(axis=(1, 2))
    widths, heights = (levels.max(axis=axis).sum(axis=1) / side for axis in (1, 2))
    x, y = ((levels.sum(axis=axis) @ (np.arange(grids.shape[3 - axis]) + 0.5) / mass).mean() for axis in (1, 2))
    # A stroke's area is its length times its width, and its outline is twice its length.
    padded = np.pad(levels, ((0, 0), (1, 1), (1, 1)))
    outline = np.hypot(np.diff(padded, axis=1)[:, :, 1:], np.diff(padded, axis=2)[:, 1:]).sum(axis=(1, 2))
    box = float(np.percentile(widths, 90)), float(np.percentile(heights, 90))
    return Hand(paper, ink, box, (x / side, y / side), float(np.median(2 * mass / outline)) / side)


def as_row(strokes: Sequence[Floats], form: ImageForm, hand: Hand) -> Floats:
    """Each stroke is (points, 2): x and y in any unit, with y downwards."""
    step = 1 + sum(map(len, strokes)) // _MOST_SEGMENTS
    paths = [np.vstack([stroke[::step], stroke[-1:]]) for stroke in strokes]
    starts, ends = np.vstack([path[:-1] for path in paths]), np.vstack([path[1:] for path in paths])
    low, high = np.minimum(starts, ends).min(axis=0), np.maximum(starts, ends).max(axis=0)
    across, down = np.maximum(np.array(hand.box) - hand.pen, 0) / np.maximum(high - low, 1e-9)
    scale = np.array([min(across, down), min(down, _MOST_SQUEEZED * across)])  # a wide one is narrowed to stay tall
    mass = np.average((starts + ends) / 2, axis=0, weights=np.hypot(*(ends - starts).T) + 1e-9)
    fine, side = -(-_FINE // max(form[:2])), max(form[:2])
    # The centre of mass goes where the data's is, as far as the strokes then stay inside the picture.
    inside = hand.pen / 2 - scale * low, np.array([form.width, form.height]) / side - hand.pen / 2 - scale * high
    shift = np.clip(hand.centre - scale * mass, *inside)
    (x0, y0), (dx, dy) = (scale * starts + shift).T, (scale * (ends - starts)).T
    y, x = (np.indices((fine * form.height, fine * form.width))[..., None] + 0.5) / (fine * side)
    along = (((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + 1e-18)).clip(0, 1)
    distance = np.sqrt(((x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2).min(axis=2))
    covered = ((hand.pen / 2 - distance) * fine * side + 0.5).clip(0, 1)
    levels = covered.reshape(form.height, fine, form.width, fine).mean(axis=(1, 3))
    values = hand.paper + levels * (hand.ink - hand.paper)
    return form.row(values.round(0 if abs(hand.ink - hand.paper) >= 15 else 3))

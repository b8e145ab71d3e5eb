"""Too many points to draw one by one: what is in view, as an image and as a few rows to stand for the rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.session.sketching import inside

MOST_MARKERS = 6000
_AT_ONCE = 100_000  # rows; short steps leave the GIL free, and can be cancelled


@dataclass(frozen=True, eq=False)
class Density:
    rect: Rect
    rows: Ints  # every row in view or, with an image, one for each of its cells that holds any
    image: NDArray[np.uint8] | None  # RGBA rows from the bottom up


def density(
    x: Floats, y: Floats, codes: Floats, colours: Floats, rect: Rect, size: tuple[int, int], progress: Progress
) -> Density:
    """Each cell mixes the (classes, 3) `colours` of its points. A lone point keeps enough ink to be seen."""
    (width, height), classes = size, len(colours)
    counts, standing = np.zeros(width * height * classes, np.int64), np.full(width * height, -1)
    few, seen = [], 0
    for start in range(0, len(x), _AT_ONCE):
        progress(start / len(x))
        part = slice(start, start + _AT_ONCE)
        rows = start + inside(x[part], y[part], rect)
        across = ((x[rows] - rect.left) * ((width - 1e-6) / (rect.right - rect.left))).astype(np.int64)
        up = ((y[rows] - rect.bottom) * ((height - 1e-6) / (rect.top - rect.bottom))).astype(np.int64)
        cells = up * width + across
        standing[cells] = rows
        counts += np.bincount(
            cells * classes + (codes[rows].astype(np.int64) if classes > 1 else 0), minlength=len(counts)
        )
        if (seen := seen + len(rows)) <= MOST_MARKERS:
            few.append(rows)
    if seen <= MOST_MARKERS:
        return Density(rect, np.concatenate(few), None)
    filled = np.flatnonzero(standing >= 0)
    mixed = counts.reshape(-1, classes)[filled]
    total = mixed.sum(axis=1)
    image = np.zeros((width * height, 4), np.uint8)
    image[filled, :3] = mixed @ colours / total[:, None]
    image[filled, 3] = 130 + 125 * np.log(total) / np.log(total.max() + 1)
    return Density(rect, standing[filled], image.reshape(height, width, 4))

"""A density image, for when there are too many points to draw one by one."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Ints
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.session.sketching import inside
from perceptron_gui.views.layers import Pixels
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import Shade, class_rgb

MOST_MARKERS = 6000
_CHUNK_ROWS = 100_000  # between chunks, other threads can run and the work can be cancelled


@dataclass(frozen=True, eq=False)
class Density:
    rect: Rect
    rows: Ints  # without an image, every visible row; with one, a row from each cell that has points
    image: Pixels | None  # None if markers will do


def density(scene: Scene, rect: Rect, size: tuple[int, int], shade: Shade, progress: Progress) -> Density:
    """Count the points in a grid of `size` cells over `rect`.

    A cell's colour is the mean of its points' class colours. Its opacity grows with the count, from a minimum that
    keeps a single point visible.
    """
    (width, height), (x, y), codes, classes = size, scene.xy, scene.data.values, len(scene.data.names) or 1
    colours = np.array([class_rgb(code, shade) for code in range(classes)])
    counts, row_of_cell = np.zeros(width * height * classes, np.int64), np.full(width * height, -1)
    visible_rows, visible_count = [], 0
    for start in range(0, len(x), _CHUNK_ROWS):
        progress(start / len(x))
        part = slice(start, start + _CHUNK_ROWS)
        rows = start + inside(x[part], y[part], rect)
        across = ((x[rows] - rect.left) * ((width - 1e-6) / (rect.right - rect.left))).astype(np.int64)
        up = ((y[rows] - rect.bottom) * ((height - 1e-6) / (rect.top - rect.bottom))).astype(np.int64)
        cells = up * width + across
        row_of_cell[cells] = rows
        bins = cells * classes + (codes[rows].astype(np.int64) if classes > 1 else 0)
        counts += np.bincount(bins, minlength=len(counts))
        if (visible_count := visible_count + len(rows)) <= MOST_MARKERS:
            visible_rows.append(rows)
    if visible_count <= MOST_MARKERS:
        return Density(rect, np.concatenate(visible_rows), None)
    filled = np.flatnonzero(row_of_cell >= 0)
    class_counts = counts.reshape(-1, classes)[filled]
    total = class_counts.sum(axis=1)
    image = np.zeros((width * height, 4), np.uint8)
    image[filled, :3] = class_counts @ colours / total[:, None]
    image[filled, 3] = 130 + 125 * np.log(total) / np.log(total.max() + 1)
    return Density(rect, row_of_cell[filled], image.reshape(height, width, 4))

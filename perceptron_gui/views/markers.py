"""The data points, grouped by marker style, so that a toolkit can draw each group in one call."""

from collections.abc import Iterator

import numpy as np

from perceptron_gui.core.support.arrays import Floats, Ints
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import MarkerStyle, class_marker, point_sizes


def marker_groups(scene: Scene, shown: Ints, held_out: Ints | None) -> Iterator[tuple[MarkerStyle, Floats]]:
    """Each style in use, with the (n, 2) coordinates of its points. Test points come last, so they are on top.

    `shown` indexes `scene.xy`, and `held_out` has the ids of the test rows.
    """
    importance = scene.importance
    sizes = point_sizes(len(shown), None if importance is None else importance[shown]).astype(np.int64)
    hollow, codes = scene.hollow(held_out, shown), scene.codes(shown)
    places = np.column_stack([scene.xy[0][shown], scene.xy[1][shown]])
    # One integer for each combination, because np.unique is many times slower on rows than on numbers.
    keys = np.ravel_multi_index((hollow, codes, sizes), (2, codes.max(initial=0) + 1, sizes.max(initial=0) + 1))
    for first in np.unique(keys, return_index=True)[1]:
        yield class_marker(int(codes[first]), int(sizes[first]), bool(hollow[first])), places[keys == keys[first]]

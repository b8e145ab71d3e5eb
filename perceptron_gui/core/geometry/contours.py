"""The level lines of heights on a grid."""

from itertools import pairwise

import numpy as np

from perceptron_gui.core.support import Floats


class Contours:
    def __init__(self, x: Floats, y: Floats, heights: Floats) -> None:
        """`heights` is (len(y), len(x)). Lines stop where it is NaN."""
        # `contour_generator` would make a masked array, which takes longer than the tracing.
        from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

        places, known = np.empty((2, *heights.shape)), np.isfinite(heights)
        places[0], places[1] = x, y[:, None]
        self._tracer = SerialContourGenerator(
            places[0],
            places[1],
            heights,
            np.array(False) if known.all() else ~known,
            corner_mask=True,
            line_type=LineType.Separate,
            fill_type=FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )

    def lines(self, level: float) -> list[Floats]:
        """The (points, 2) lines along which the grid has this height."""
        return [np.asarray(line) for line in self._tracer.lines(level)]

    def rings(self, low: float, high: float) -> list[Floats]:
        """The outlines of where it is between two heights. A ring inside another is a hole."""
        points, offsets = self._tracer.filled(low, high)  # type: ignore[misc]
        return [p[start:end] for p, o in zip(points, offsets, strict=True) for start, end in pairwise(o)]  # type: ignore[arg-type,index]

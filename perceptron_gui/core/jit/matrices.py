"""Matrix arithmetic whose bits depend on neither the processor nor the number of threads, as those of BLAS do."""

import numpy as np

from perceptron_gui.core.jit.marks import in_numpy, inlined
from perceptron_gui.core.jit.rows import LANES
from perceptron_gui.core.support.arrays import Floats


@inlined
def padded(size: int) -> int:
    """The next multiple of LANES."""
    return (size + LANES - 1) // LANES * LANES


def multiply(C: Floats, A: Floats, B: Floats, add: bool) -> None:
    """Put A @ B in the first columns of C, or add it. Each sum runs from its first term to its last.

    B's width must be a multiple of LANES, and the rows of B and C contiguous. `vectors.py` has the compiled form.
    """
    total = C[:, : B.shape[1]]
    if not add:
        total[:] = 0.0
    for k in range(len(B)):
        total += np.multiply.outer(A[:, k], B[k])


def _transpose_all(target: Floats, source: Floats) -> None:
    target[:, : len(source)] = source[:, : len(target)].T


@in_numpy(_transpose_all)
def transpose(target: Floats, source: Floats) -> None:
    """Fill the first columns of `target` from the first columns of `source`."""
    for start in range(0, len(target), LANES):  # a few rows at a time, so that they stay in the cache
        part = target[start : start + LANES]
        for column in range(len(source)):
            values = source[column, start:]
            for row in range(len(part)):
                part[row, column] = values[row]

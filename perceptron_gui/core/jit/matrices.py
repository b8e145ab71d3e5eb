"""Matrix arithmetic whose bits depend on neither the processor nor the number of threads, as those of BLAS do."""

import numpy as np

from perceptron_gui.core.jit.marks import in_numpy, inlined
from perceptron_gui.core.jit.rows import LANES, Order
from perceptron_gui.core.support import Floats


@inlined
def padded(size: int) -> int:
    """The next multiple of LANES."""
    return (size + LANES - 1) // LANES * LANES


def aligned(*shape: int) -> Floats:
    """Zeros that start where a cache line does. Loading LANES numbers from across two lines takes twice as long."""
    room = np.zeros(int(np.prod(shape)) + LANES)
    return room[-room.ctypes.data // 8 % LANES :][: len(room) - LANES].reshape(shape)


def multiply(C: Floats, A: Floats, B: Floats, add: bool, lists: Order | None) -> None:
    """Put A @ B in the first columns of C, or add it. Each sum runs from its first term to its last.

    B's width must be a multiple of LANES, and the rows of B and C contiguous. `vectors.py` has the compiled form,
    which skips the zeros of A if it has `lists`: for each row of A, how many are not 0, and then which.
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
    for row in range(len(target)):
        for column in range(len(source)):
            target[row, column] = source[column, row]

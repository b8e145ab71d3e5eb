"""NumPy's .npy format, on its own or in a zip. Pickles are never loaded."""

import math
from typing import IO, Any

import numpy as np
from numpy.lib import format
from numpy.typing import NDArray


def read_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    read = format.read_array_header_1_0 if format.read_magic(file) == (1, 0) else format.read_array_header_2_0
    shape, _, kind = read(file)
    return shape, kind


def read_npy(file: IO[bytes], size: int) -> NDArray[Any]:
    """`size` is the file's length. NumPy sets aside whatever memory the header asks for, so that is checked first."""
    shape, kind = read_header(file)
    if not kind.hasobject and math.prod(shape) * kind.itemsize > size:
        raise ValueError("an array is cut short")
    file.seek(0)
    array: NDArray[Any] = format.read_array(file, allow_pickle=False)
    file.read()  # zipfile tests the checksum only at the end of a member
    return array

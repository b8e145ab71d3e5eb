"""MATLAB's .mat up to version 7, through SciPy."""

import io
import struct
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import quoted
from perceptron_gui.files.refusal import Refused
from perceptron_gui.files.tables.formats.arrays import Load, Made, Shapes, from_arrays
from perceptron_gui.files.tables.formats.mat_elements import single_variable, variables
from perceptron_gui.files.tables.source import Parsed

_NOT_READ = {b"MATLAB 7.3 MAT-file": "MATLAB's version 7.3", b"# Created by Octave": "Octave's own format"}
_NOT_ARRAYS = ("struct", "object", "function", "opaque", "unknown")
_DAMAGE = (struct.error, zlib.error, OSError, ValueError, TypeError, LookupError, ArithmeticError, MemoryError)


def recognises(name: str, content: bytes) -> bool:
    is_version_4 = name.lower().endswith(".mat") and b"\0\0" in content[:4]  # which has no signature
    return is_version_4 or content.startswith((b"MATLAB 5.0 MAT-file", *_NOT_READ))


def read(name: str, content: bytes, sheet: str | None, progress: Progress) -> Parsed:
    return with_arrays(name, content, progress, lambda shapes, load: from_arrays(name, shapes, load, sheet, progress))


def with_arrays(name: str, content: bytes, progress: Progress, make: Callable[[Shapes, Load], Made]) -> Made:
    """What `make` makes of the arrays, given their shapes and a way to load each."""
    from scipy.io.matlab import MatReadError, loadmat, whosmat

    for start, kind in _NOT_READ.items():
        if content.startswith(start):
            raise Refused(f"{name} is in {kind}. Save it again with save('-v7', 'data.mat', 'X', 'y').")

    def load(key: str) -> NDArray[Any]:
        index = [variable for variable, _, _ in found].index(key)
        checked = content if 0 in content[:4] else single_variable(name, content, index, progress)
        array = loadmat(io.BytesIO(checked), variable_names=[key])[key]
        if not isinstance(array, np.ndarray):  # sparse
            array = array.tocsc()
            array.check_format()
            return np.asarray(array.toarray())
        if array.dtype.kind != "O":
            return array
        if any(cell.size > 1 or cell.dtype.kind not in "biufU" for cell in array.flat):
            raise Refused(f"Each cell of {quoted(key)} in {name} must hold one number or one text.")
        return np.array([str(cell.item()) if cell.size else "" for cell in array.flat]).reshape(array.shape)

    def described(variable: bytes) -> Any:
        try:
            return whosmat(io.BytesIO(variable))[0]
        except TypeError:  # a "string", a table or another object, which has no shape
            return "", (), "opaque"

    try:
        found = whosmat(io.BytesIO(content)) if 0 in content[:4] else list(map(described, variables(content)))
        shapes = {key: shape for key, shape, kind in found if kind not in _NOT_ARRAYS and not key.startswith("__")}
        if not shapes and any(kind == "opaque" for _, _, kind in found):
            raise Refused(f"{name} holds only MATLAB's own objects. Export a table with writetable(T, 'data.csv').")
        return make(shapes, load)
    except InputError:
        raise
    except (MatReadError, *_DAMAGE) as error:
        raise Refused(f"{name} cannot be read as a MATLAB file ({error}).") from error

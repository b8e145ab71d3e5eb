"""MATLAB's .mat up to version 7, through SciPy.

SciPy trusts the tags, and crashes on a wrong one, so a variable is checked before it is read. After its header, a file
of version 5 to 7 is a run of elements, each with a tag that gives its type and length. A variable is one element,
perhaps compressed, whose content is again elements: flags, shape, name, and then values.
"""

import io
import itertools
import struct
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.support import InputError, Progress, quoted
from perceptron_gui.files.refusal import Refused, check_size
from perceptron_gui.files.tables.formats.arrays import Load, Made, Shapes, from_arrays
from perceptron_gui.files.tables.source import Parsed

_NOT_READ = {b"MATLAB 7.3 MAT-file": "MATLAB's version 7.3", b"# Created by Octave": "Octave's own format"}
_NOT_ARRAYS = ("struct", "object", "function", "opaque", "unknown")
_DAMAGE = (struct.error, zlib.error, OSError, ValueError, TypeError, LookupError, ArithmeticError, MemoryError)
_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_VALUE_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _OBJECT, _SPARSE, _LAST_NUMERIC = 1, 2, 3, 5, 15  # classes of variable
_IS_COMPLEX = 0x800
_PIECE = 1 << 16  # unpacks to 68 MB at most


def recognises(name: str, content: bytes) -> bool:
    is_version_4 = name.lower().endswith(".mat") and b"\0\0" in content[:4]  # which has no signature
    return is_version_4 or content.startswith((b"MATLAB 5.0 MAT-file", *_NOT_READ))


def read(name: str, content: bytes, sheet: str | None, progress: Progress) -> Parsed:
    found = with_arrays(name, content, progress, lambda shapes, load: from_arrays(name, shapes, load, sheet, progress))
    return replace(found, declared=replace(found.declared, is_matlab=True))


def with_arrays(name: str, content: bytes, progress: Progress, make: Callable[[Shapes, Load], Made]) -> Made:
    """What `make` makes of the arrays, given their shapes and a way to load each."""
    from scipy.io.matlab import MatReadError, loadmat, whosmat

    for start, kind in _NOT_READ.items():
        if content.startswith(start):
            raise Refused(f"{name} is in {kind}. Save it again with save('-v7', 'data.mat', 'X', 'y').")

    def load(key: str) -> NDArray[Any]:
        index = [variable for variable, _, _ in found].index(key)
        checked = content if 0 in content[:4] else _single_variable(name, content, index, progress)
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
        found = whosmat(io.BytesIO(content)) if 0 in content[:4] else list(map(described, _variables(content)))
        shapes = {key: shape for key, shape, kind in found if kind not in _NOT_ARRAYS and not key.startswith("__")}
        if not shapes and any(kind == "opaque" for _, _, kind in found):
            raise Refused(f"{name} holds only MATLAB's own objects. Export a table with writetable(T, 'data.csv').")
        return make(shapes, load)
    except InputError:
        raise
    except (MatReadError, *_DAMAGE) as error:
        raise Refused(f"{name} cannot be read as a MATLAB file ({error}).") from error


def _variables(content: bytes) -> Iterator[bytes]:
    """For each variable, a file with its beginning alone: enough for its name and shape."""
    order = _byte_order(content)
    for kind, body in _elements(memoryview(content)[_HEADER:], order, padding=1):
        start = zlib.decompressobj().decompress(body[:_PIECE], _PIECE)[8:] if kind == _COMPRESSED else body[:_PIECE]
        yield b"".join([content[:_HEADER], struct.pack(order + "II", _MATRIX, len(start)), start])


def _byte_order(content: bytes) -> str:
    return "<" if content[_HEADER - 2 : _HEADER] == b"IM" else ">"


def _single_variable(name: str, content: bytes, index: int, progress: Progress) -> bytes:
    """A file with only that variable, uncompressed. Damage raises ValueError, struct.error or zlib.error."""
    order = _byte_order(content)
    [(kind, body)] = itertools.islice(_elements(memoryview(content)[_HEADER:], order, padding=1), index, index + 1)
    if kind == _COMPRESSED:
        for size in itertools.accumulate(map(len, _unpacked(body, progress))):  # before anything is kept
            check_size(size, f"Unpacked, a part of {name}")
        body = memoryview(b"".join(_unpacked(body, progress)))[8:]
    _check_matrix(body, order, may_be_cells=True)
    return b"".join([content[:_HEADER], struct.pack(order + "II", _MATRIX, len(body)), body])


def _unpacked(body: memoryview, progress: Progress) -> Iterator[bytes]:
    stream = zlib.decompressobj()
    for start in range(0, len(body), _PIECE):
        progress(0)
        yield stream.decompress(body[start : start + _PIECE])


def _elements(content: memoryview, order: str, padding: int = 8) -> Iterator[tuple[int, memoryview]]:
    at = 0
    while at + 8 <= len(content):
        kind, length = struct.unpack_from(order + "II", content, at)
        if kind >> 16:  # up to four bytes share the tag with their length
            yield kind & 0xFFFF, content[at + 4 : at + 8]
            at += 8
            continue
        if at + length > len(content):  # Octave overstates some lengths by a few bytes
            raise ValueError("it is cut short")
        yield kind, content[at + 8 : at + 8 + length]
        at += 8 + length + -length % padding


def _check_matrix(body: memoryview, order: str, may_be_cells: bool) -> None:
    [flags] = struct.unpack_from(order + "I", body, 8)
    kind = flags & 0xFF
    parts = itertools.islice(_elements(body[16:], order), 2, None)  # after the flags, the shape and the name
    if kind == _CELL and may_be_cells:
        for part, cell in parts:
            if part != _MATRIX:
                raise ValueError("a cell has no array")
            if len(cell):
                _check_matrix(cell, order, may_be_cells=False)
        return
    if kind in (_CELL, _STRUCT, _OBJECT) or kind > _LAST_NUMERIC:
        raise ValueError("a cell holds neither numbers nor text")
    needed = (3 if kind == _SPARSE else 1) + bool(flags & _IS_COMPLEX)
    if [part in _VALUE_TYPES for part, _ in itertools.islice(parts, needed)] != [True] * needed:
        raise ValueError("an array has no values of a known type")

"""NumPy's .npy and .npz."""

import io
import tokenize
import zipfile
from collections.abc import Callable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.support import InputError, Progress
from perceptron_gui.files.npy import read_header, read_npy
from perceptron_gui.files.refusal import Refused, check_size
from perceptron_gui.files.tables.formats import archives
from perceptron_gui.files.tables.formats.arrays import Load, Made, Shapes, from_arrays
from perceptron_gui.files.tables.source import Parsed

_MAGIC = b"\x93NUMPY"
_SPARSE_PARTS = ("format", "shape", "data", "indices", "indptr", "row", "col", "coords", "offsets")


def recognises(name: str, content: bytes) -> bool:
    members = archives.members(content)
    return content.startswith(_MAGIC) or (bool(members) and all(member.endswith(".npy") for member in members))


def read(name: str, content: bytes, sheet: str | None, progress: Progress) -> Parsed:
    return with_arrays(name, content, lambda shapes, load: from_arrays(name, shapes, load, sheet, progress))


def with_arrays(name: str, content: bytes, make: Callable[[Shapes, Load], Made]) -> Made:
    """What `make` makes of the arrays, given their shapes and a way to load each."""
    try:
        return make(*_arrays(name, content))
    except InputError:
        raise
    except (*archives.DAMAGE, SyntaxError, TypeError, KeyError, tokenize.TokenError) as error:
        raise Refused(f"{name} is a damaged NumPy file ({error}).") from error


def _arrays(name: str, content: bytes) -> tuple[Shapes, Load]:
    archive = None if content.startswith(_MAGIC) else zipfile.ZipFile(io.BytesIO(content))
    sizes = {item.filename[:-4]: item.file_size for item in archive.filelist} if archive else {"X": len(content)}
    check_size(sum(sizes.values()), f"Unpacked, {name}")
    if {"json", "bias"} <= sizes.keys():
        raise Refused(f"{name} holds weights, not a table.")

    def opened(key: str) -> IO[bytes]:
        return archive.open(f"{key}.npy") if archive else io.BytesIO(content)

    headers = {key: read_header(opened(key)) for key in sizes}

    def load(key: str) -> NDArray[Any]:
        if headers[key][1].hasobject:
            cause = f"{name} holds pickled Python objects, which are not loaded because they can run code."
            raise Refused(f"{cause} Save the arrays with astype(float) or astype(str).")
        return read_npy(opened(key), sizes[key])

    # A sparse matrix is stored as several arrays: by SciPy under these names, and by hand often with a prefix.
    stems = [key.removesuffix("shape") for key in sizes if key.endswith("shape") and headers[key][0] == (2,)]
    sparse = {
        stem.rstrip("_.") or "X": {part: stem + part for part in _SPARSE_PARTS if stem + part in sizes}
        for stem in stems
        if stem + "data" in sizes and {stem + part for part in ("indptr", "row", "coords", "offsets")} & sizes.keys()
    }
    used = {key for parts in sparse.values() for key in parts.values()}
    shapes = {key: shape for key, (shape, _) in headers.items() if key not in used}
    shapes |= {key: tuple(map(int, load(parts["shape"]))) for key, parts in sparse.items()}

    def load_dense(key: str) -> NDArray[Any]:
        return _dense({part: load(each) for part, each in sparse[key].items()}) if key in sparse else load(key)

    return shapes, load_dense


def _dense(parts: dict[str, NDArray[Any]]) -> NDArray[Any]:
    from scipy.sparse import load_npz

    is_by_row = "indptr" in parts and len(parts["indptr"]) == parts["shape"][0] + 1
    parts.setdefault("format", np.array("csr" if is_by_row else "csc" if "indptr" in parts else "coo"))
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **parts)
    matrix = load_npz(io.BytesIO(file.getvalue()))
    if hasattr(matrix, "check_format"):  # SciPy trusts the indices, and would write outside the array
        matrix.check_format()
    return np.asarray(matrix.toarray())

"""NumPy's .npy and .npz."""

import io
import tokenize
import zipfile
from typing import IO, Any

from numpy.typing import NDArray

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.files.npy import read_header, read_npy
from perceptron_gui.files.refusal import Refused, check_size
from perceptron_gui.files.tables.formats import archives
from perceptron_gui.files.tables.formats.arrays import from_arrays
from perceptron_gui.files.tables.source import Parsed

_MAGIC = b"\x93NUMPY"


def recognises(name: str, content: bytes) -> bool:
    members = archives.members(content)
    return content.startswith(_MAGIC) or (bool(members) and all(member.endswith(".npy") for member in members))


def read(name: str, content: bytes, sheet: str | None, progress: Progress) -> Parsed:
    try:
        return _read(name, content, sheet, progress)
    except InputError:
        raise
    except (*archives.DAMAGE, SyntaxError, TypeError, tokenize.TokenError) as error:
        raise Refused(f"{name} is a damaged NumPy file ({error}).") from error


def _read(name: str, content: bytes, sheet: str | None, progress: Progress) -> Parsed:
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
            raise Refused(
                f"{name} holds pickled Python objects, which are not loaded because they can run code. "
                "Save the arrays with astype(float) or astype(str)."
            )
        return read_npy(opened(key), sizes[key])

    return from_arrays(name, {key: shape for key, (shape, _) in headers.items()}, load, sheet, progress)

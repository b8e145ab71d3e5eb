"""MNIST's own format: a short header, and then one array. The pictures and their labels are two files."""

import math
import re
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np

from perceptron_gui.core.support import Progress
from perceptron_gui.files.refusal import Refused, check_cells
from perceptron_gui.files.tables.formats.arrays import from_arrays
from perceptron_gui.files.tables.source import Parsed

_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def recognises(name: str, content: bytes) -> bool:
    has_header = len(content) >= 8 and content[:2] == b"\0\0" and content[2] in _TYPES and 1 <= content[3] <= 4
    return has_header and not name.lower().endswith(".mat")


def read(name: str, content: bytes, sheet: str | None, progress: Progress) -> Parsed:
    kind, start = np.dtype(_TYPES[content[2]]), 4 + 4 * content[3]
    shape = struct.unpack(f">{content[3]}I", content[4:start].ljust(start - 4, b"\0"))
    check_cells(shape[0], math.prod(shape[1:]), name)
    if not 0 < math.prod(shape) * kind.itemsize == len(content) - start:
        sizes = " × ".join(map(str, shape))
        raise Refused(f"{name} is a damaged IDX file: it does not hold the {sizes} values it says.")
    array = np.frombuffer(content, kind, offset=start).reshape(shape)
    found = from_arrays(name, {"X": shape}, lambda _: array, None, progress)
    if (image := found.declared.image) is None:
        hint = f"{name} holds only labels. Open the file of images, and they are read with it."
        return replace(found, declared=replace(found.declared, no_target=hint if len(shape) == 1 else ""))
    image = image._replace(by_column=name.lower().startswith("emnist"), one_scale=True)
    hint = f"{name} holds pictures, but their labels were not found beside it. Choose that file (--labels)."
    columns = [replace(column, name=f"x{at}", named=True) for at, column in enumerate(found.columns, 1)]
    return Parsed(columns, replace(found.declared, image=image, no_target=hint))


def labels_beside(path: Path) -> Path | None:
    """train-labels-idx1-ubyte for train-images-idx3-ubyte. Either may be packed, or have dots for dashes."""

    def plain(name: str) -> str:
        return re.sub(r"\.(gz|bz2|xz|zip)$|[\W_]", "", name.lower())

    wanted = plain(path.name).replace("images", "labels").replace("idx3", "idx1")
    # Unpacking on Windows often puts each file in a folder of its own name.
    others = path.parent.parent.glob("*/*") if plain(path.parent.name) == plain(path.name) else path.parent.iterdir()
    named = (each for each in others if plain(each.name) == wanted != plain(path.name))
    return min(filter(Path.is_file, named), default=None)

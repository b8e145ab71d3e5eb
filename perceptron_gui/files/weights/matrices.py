"""Weights to start from: our own file, or the named matrices of a .mat or .npz from another program."""

import math
from pathlib import Path

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import silent
from perceptron_gui.core.support.text import listing
from perceptron_gui.files.atomic import PathLike, reason
from perceptron_gui.files.refusal import Refused, check_cells, check_size
from perceptron_gui.files.weights.stored import holds_other_arrays, load_model
from perceptron_gui.session.named_matrices import NAME, Matrices


def load_start(path: PathLike) -> Model | Matrices:
    if not (is_matlab := Path(path).suffix.lower() == ".mat") and not holds_other_arrays(Path(path)):
        return load_model(path)
    from perceptron_gui.files.tables.formats import arrays, matlab, numpy_files  # they load pandas

    def matrices(shapes: arrays.Shapes, load: arrays.Load) -> Matrices:
        found = {}
        for name in filter(NAME.fullmatch, shapes):
            check_cells(math.prod(shapes[name]), 1, str(path))
            array = load(name)
            if array.ndim > 2 or not array.size or array.dtype.kind not in "biuf" or not np.isfinite(array).all():
                raise Refused(f"{name} in {path} is not a matrix of finite numbers.")
            found[name] = array.astype(np.float64)
        if not found:
            held = listing(list(shapes), 6) or "no arrays"
            raise Refused(f"{path} holds {held}, but no weights such as Theta1, or W1 and b1.")
        return found

    try:
        check_size(Path(path).stat().st_size, str(path))
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error
    if is_matlab:
        return matlab.with_arrays(str(path), content, silent, matrices)
    return numpy_files.with_arrays(str(path), content, matrices)

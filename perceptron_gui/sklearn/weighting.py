"""scikit-learn's `sample_weight` and `class_weight`, as a weight for each row."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_array

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import listing, quoted

ClassWeight = str | Mapping[Any, float] | None
_HEAVIEST = 1e50  # so that a weighted sum of squares can be held


def sample_weights(given: Any, rows: int) -> Floats | None:
    if given is None:
        return None
    given = np.full(rows, given) if np.isscalar(given) else given
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight must have one value for each of {rows:,} rows; its shape is {weights.shape}.")
    return _checked(weights, "sample_weight")


def class_weights(given: ClassWeight, classes: NDArray[Any], codes: Floats, counts: Floats | None) -> Floats | None:
    """The weight of each row's class. Row i counts `counts[i]` times towards the size of its class."""
    if given is None:
        return None
    own = codes.astype(np.int64)
    if isinstance(given, str) and given == "balanced":
        sizes = np.bincount(own, counts)
        return np.asarray(sizes.sum() / (np.count_nonzero(sizes) * sizes[own]))
    if not isinstance(given, Mapping):
        raise InputError(f'class_weight must be "balanced", a dict from class to weight, or None, not {quoted(given)}.')
    labels = classes.tolist()
    # A fold may lack a class, so a spare key is taken for a slip only if some class has none.
    if (spare := [key for key in given if key not in labels]) and any(label not in given for label in labels):
        names = listing([repr(label) for label in labels], 6)
        raise InputError(f"class_weight names {spare[0]!r}, but the classes are {names}.")
    return _checked(np.array([given.get(label, 1.0) for label in labels], np.float64), "class_weight")[own]


def _checked(weights: Floats, name: str) -> Floats:
    if not ((weights >= 0) & (weights <= _HEAVIEST)).all():
        raise InputError(f"Each value of {name} must be from 0 to {_HEAVIEST:g}.")
    if not weights.any():
        raise InputError(f"Every value of {name} is zero, so there is nothing to learn from.")
    return weights

"""Numbers such as -999 that stand for a missing value."""

import re

import numpy as np

from perceptron_gui.core.support import Floats

_CODE = re.compile(r"-?9{3,}\.(0|9+)|-99\.(0|9+)|-200\.0")
_FEWEST_OTHERS = 5


def gap_codes(numbers: Floats) -> tuple[float, ...]:
    """The usual codes that lie so far from the column's other numbers that they cannot be measurements."""
    rest, found = numbers, list[float]()
    while len(rest) >= _FEWEST_OTHERS:
        low, high = float(np.fmin.reduce(rest)), float(np.fmax.reduce(rest))
        if not (ends := [end for end in {low, high} if _CODE.fullmatch(repr(end))]):
            return tuple(sorted(code for code in found if low < high and _stands_apart(code, numbers, rest)))
        found += ends
        rest = rest[~np.isin(rest, ends) & ~np.isnan(rest)]
    return ()


def _stands_apart(code: float, numbers: Floats, rest: Floats) -> bool:
    low, high = rest.min(), rest.max()
    distance = max(low - code, code - high)
    if distance > 3 * (high - low):
        return True
    if code > 0 or low < 0:
        return False
    # Where no other number is negative, -999 is a code. One -200 could be a loss, as could several near the rest.
    step = (high - low) / len(np.unique(rest))
    return code <= -999 or bool(np.count_nonzero(numbers == code) > 1 and distance > min(10 * step, high - low))


def may_hold_gaps(numbers: Floats) -> bool:
    """Whether some column of this matrix has NaN, infinity or a code."""
    low, high = numbers.min(), numbers.max()
    if not np.isfinite([low, high]).all():
        return True
    return bool(low <= -99 or high >= 999) and any(map(gap_codes, numbers.T))

"""The point of a convex hull nearest to the origin, by Wolfe's method.

It is the non-negative least-squares problem of a maximum margin, solved here in short NumPy calls because
SciPy's `nnls` holds the GIL until it is done: this way the window stays live and the solve can be cancelled.
"""

from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.progress import Progress

K = TypeVar("K", bound=Hashable)
_MOST_WORK = 1e9  # products; about a second. Then the point reached so far is returned.


class Nearest(NamedTuple, Generic[K]):
    point: Floats
    corners: list[K]  # at most dimensions + 1, whose hull holds the point
    is_origin: bool  # but for rounding


def nearest(lowest: Callable[[Floats], tuple[K, Floats]], dimensions: int, progress: Progress) -> Nearest[K]:
    """`lowest(v)` names and returns the corner of the hull with the smallest dot product with v."""
    name, point = lowest(np.ones(dimensions))
    names, corners, shares = [name], point[None], np.ones(1)
    work = 0
    for _ in range(200 + 100 * dimensions):
        progress(max(len(names) / (dimensions + 1), work / _MOST_WORK))
        if np.linalg.norm(point) <= 1e-11 * np.abs(corners).max():
            needed = [name for name, share in zip(names, shares, strict=True) if share > 1e-12]
            return Nearest(point, needed, True)
        name, corner = lowest(point)
        if work > _MOST_WORK or name in names or point @ corner >= (1 - 1e-10) * (point @ point):
            break
        names, corners, shares = [*names, name], np.vstack([corners, corner]), np.append(shares, 0.0)
        while True:
            work += dimensions * len(corners) ** 2
            wanted, point = _nearest_in_plane(corners)
            if (wanted > 0).all():
                shares = wanted
                break
            # Walk towards that point as far as the hull allows, and drop the corner that is left behind.
            reach = np.where(wanted <= 0, shares / np.maximum(shares - wanted, 1e-300), np.inf)
            drop = int(reach.argmin())
            shares = np.delete(shares + reach[drop] * (wanted - shares), drop).clip(0)
            corners = np.delete(corners, drop, axis=0)
            names.pop(drop)
    return Nearest(point, names, False)


def _nearest_in_plane(corners: Floats) -> tuple[Floats, Floats]:
    """The point nearest to the origin in the corners' affine hull, as shares of them and as a point."""
    if len(corners) == 1:
        return np.ones(1), corners[0]
    basis, triangle = np.linalg.qr((corners[1:] - corners[0]).T)
    along = basis.T @ corners[0]
    point = corners[0] - basis @ along
    point -= basis @ (basis.T @ point)  # once more, since a tiny remainder is mostly rounding
    try:
        rest = np.linalg.solve(triangle, -along)
    except np.linalg.LinAlgError:
        rest = np.linalg.lstsq(triangle, -along)[0]
    return np.concatenate([[1 - rest.sum()], rest]), point

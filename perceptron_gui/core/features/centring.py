"""Moving the origin to the middle of the data.

Far from the origin x and x² are almost the same column, and a formula in x loses its digits to cancellation.
"""

import numpy as np

from perceptron_gui.core.features.transforms import products
from perceptron_gui.core.support.arrays import Floats


def round_centre(X: Floats) -> Floats:
    """A short number near each feature's mean, or 0 if that is near enough."""
    centre = []
    for column in X.T:
        mean, deviation = float(column.mean()), float(column.std())
        if column.min() == column.max() or not deviation:
            centre.append(float(column[0]))
        elif abs(mean) <= deviation / 4:
            centre.append(0.0)
        else:
            centre.append(round(mean, -int(np.floor(np.log10(deviation / 3)))))
    return np.array(centre)


def shift_matrix(shift: Floats, degree: int) -> Floats:
    """M such that, for u = v + shift, a polynomial with weights W in u has weights W @ M in v. The bias is first."""
    every = [(), *products(len(shift), degree)]
    place = {term: at for at, term in enumerate(every)}
    lower = [term for term in every if len(term) < degree]
    times = [[place[tuple(sorted((*term, j)))] for term in lower] for j in range(len(shift))]
    M = np.zeros((len(every), len(every)))
    M[0, 0] = 1
    for at, term in enumerate(every[1:], 1):  # each term is an earlier one times (v_j + shift_j)
        earlier, j = M[place[term[:-1]]], term[-1]
        M[at] = shift[j] * earlier
        M[at, times[j]] += earlier[: len(lower)]
    return M

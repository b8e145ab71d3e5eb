"""Weights that another program made. A run can follow them in place of training."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.support.arrays import Floats, Ints

MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Recording:
    weights: Floats  # (rows, parameters), in the data's units
    slack: Floats  # the same shape: how far a true value may lie from the recorded one
    moments: Ints  # (rows,), rising: the update after which each was recorded
    by_epoch: bool = False  # or the epoch

    def at(self, moment: int) -> Floats | None:
        """The latest weights by then, if there are any."""
        row = int(np.searchsorted(self.moments, moment, "right"))
        return self.weights[row - 1] if row else None

"""Where a run stands, and the weights of another program, which it can follow in place of training."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from perceptron_gui.core.support import Floats, Ints

MOST_ROWS = 20_000
Outcome = Literal["converged", "limit", "diverged"]
OUTCOMES: tuple[Outcome | None, ...] = (None, "converged", "limit", "diverged")  # as tables of numbers hold them
LARGEST_WEIGHT = 1e200  # of a perceptron that has not diverged


class State(NamedTuple):
    """All that training needs to go on. Its arrays are never changed in place."""

    parameters: Floats  # every weight in one flat array, in the units trained in
    updates: int = 0
    epoch: int = 0  # epochs finished
    position: int = 0  # rows visited in the epoch under way
    epoch_updates: int = 0  # updates in the epoch under way or, between epochs, in the last one
    visits: int = 0  # rows visited in all
    outcome: Outcome | None = None
    # The limits and the rate's decay count from the last edit of the data, or an edited run could not go on.
    first_epoch: int = 0
    first_update: int = 0
    # Pocket: the best weights, and their errors. Average: the sum of the weights, and the visit it runs to.
    store: Floats | None = None
    store_count: int = 0
    store_from: int = 0  # the visit at which the average began
    memory: Floats | None = None  # the optimiser's: (values that it remembers, parameters)
    finish_from: int = 0  # the update after which a solver took over to finish the run, or 0

    @property
    def epochs_begun(self) -> int:
        return self.epoch + (self.position > 0)

    @property
    def nbytes(self) -> int:
        return 500 + sum(array.nbytes for array in (self.parameters, self.store, self.memory) if array is not None)


@dataclass(frozen=True)
class Score:
    """How well some weights do on some rows."""

    rows: int
    loss: float
    wrong: int | None  # for classes
    r2: float | None  # for a quantity
    rmse: float | None = None
    data_loss: float | None = None  # the loss without the penalties; None only in old pickles
    # Training leaves the rest empty, and `core/evaluation.py` fills in those that apply.
    baseline: float | None = None  # the accuracy of the training rows' commonest class, or the R² of their mean
    auc: float | None = None
    precision: float | None = None
    recall: float | None = None
    unseen: int = 0  # test rows with a value that training never saw: among `rows` and `wrong`, or left out of R²

    @property
    def accuracy(self) -> float | None:
        return None if self.wrong is None else 1 - self.wrong / self.rows


@dataclass(frozen=True, eq=False)
class Fit:
    """How the weights do on the training rows, or on the test rows."""

    score: Score
    confusion: Ints | None  # [actual class, predicted class]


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

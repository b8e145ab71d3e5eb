"""The perceptron's mistakes in each epoch. They are counted by a replay, because the error curve is thinned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support import Floats, Progress, silent
from perceptron_gui.core.timeline import curve
from perceptron_gui.core.timeline.run import Stretch
from perceptron_gui.core.training.state import State
from perceptron_gui.core.training.trainer import Trainer

EPOCH, COUNT, LAST_UPDATE = range(3)  # the columns of a tally; epochs count from 1
NOT_COUNTED = "Mistakes per epoch are counted for a perceptron that visits every point, one at a time."
_SLICE_COST = 20_000_000  # multiplications between two reports of progress


def are_counted_in(stretches: Sequence[Stretch]) -> bool:
    return all(View.MISTAKES in stretch.problem.views for stretch in stretches)


@dataclass(frozen=True, eq=False)
class Tally:
    """The finished epochs of a run, and where the count stopped."""

    epochs: Floats  # (epochs, 3)
    start: State  # of the stretch that it stopped in
    end: State

    def resumes_at(self, stretches: Sequence[Stretch]) -> int | None:
        """The index of the stretch in which the count can go on, or None if it is of another run."""
        same = (at for at, each in enumerate(stretches) if each.start is self.start)
        return next((at for at in same if self.end.visits <= stretches[at].end.visits), None)

    def until(self, state: State) -> Floats:
        """The epochs up to this moment. The last may be under way."""
        finished = self.epochs[self.epochs[:, EPOCH] <= state.epoch]
        return np.vstack([finished, _row(state)]) if state.position else finished


def count(
    stretches: Sequence[Stretch], progress: Progress = silent, earlier: Tally | None = None, *, thinned: bool = True
) -> Tally:
    """Replay the run, or only what is new since an `earlier` count. A long run is `thinned` like the error curve."""
    first = earlier.resumes_at(stretches) if earlier else None
    if earlier and first is not None:
        state, rows = earlier.end, earlier.epochs.tolist()
    else:
        first, state, rows = 0, stretches[0].start, []
    for at, stretch in enumerate(stretches[first:]):
        if at:
            if stretch.start.epoch > state.epoch:  # an edit cut the epoch short
                rows.append(_row(state))
            state = stretch.start
        problem = stretch.problem
        trainer, most = Trainer(problem, stretch.start), 1 + _SLICE_COST * len(problem.data) // problem.cost
        while state.visits < stretch.end.visits and not state.outcome:
            progress(state.visits / stretches[-1].end.visits)
            epoch = state.epoch
            state, _ = trainer.advance(state, rows=min(most, stretch.end.visits - state.visits))
            if state.epoch > epoch:
                rows.append(_row(state))
            if thinned and len(rows) > curve.CAPACITY:
                rows = curve.thin(np.array(rows), curve.CAPACITY // 2, (COUNT,)).tolist()
    return Tally(np.array(rows, np.float64).reshape(-1, 3), stretches[-1].start, state)


def _row(state: State) -> list[float]:
    return [state.epochs_begun, state.epoch_updates, state.updates]

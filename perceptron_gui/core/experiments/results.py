"""What an experiment found: a few numbers for each run, and their statistics."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.core.experiments.design import Design
from perceptron_gui.core.support import Floats, Ints

OUTCOMES = (None, "converged", "limit", "diverged", "refused")  # refused: its rows could not be trained on
NOT_RUN, CONVERGED, LIMIT, DIVERGED, REFUSED = range(5)
DATA_LOSSES = {"train_loss": "train_data_loss", "test_loss": "test_data_loss"}  # the same without the penalties
MEASURES = ("updates", "epochs", "train_loss", "test_loss", "train_error", "test_error", *DATA_LOSSES.values())
COLUMNS = ("outcome", *MEASURES)


class Statistics(NamedTuple):
    mean: float
    sd: float  # of the runs themselves, dividing by their number
    min: float
    median: float
    max: float

    @staticmethod
    def of(values: Floats) -> "Statistics | None":
        if not len(values):
            return None
        low, high = float(values.min()), float(values.max())
        if low == high:
            return Statistics(low, 0.0, low, low, low)
        unit = 2.0 ** (int(np.frexp(max(-low, high))[1]) - 1)  # exact, and keeps the squares of huge losses finite
        scaled = values / unit
        mean, sd, median = (float(each(scaled)) * unit for each in (np.mean, np.std, np.median))
        return Statistics(mean, sd, low, median, high)


@dataclass(frozen=True, eq=False)
class Results:
    design: Design
    # (groups, runs, COLUMNS). The outcome is an index into OUTCOMES, and a measure that a run lacks is NaN.
    table: Floats

    @cached_property
    def tallies(self) -> Ints:
        """(groups, OUTCOMES): how many runs ended in each way."""
        return np.array([np.bincount(runs[:, 0].astype(np.int64), minlength=len(OUTCOMES)) for runs in self.table])

    @property
    def done(self) -> int:
        return int(self.tallies[:, CONVERGED:].sum())

    @property
    def planned(self) -> int:
        return int(self.tallies.sum())

    def measured(self, group: int, measure: str) -> tuple[Ints, Floats]:
        """The group's runs that have this measure and did not diverge, and their values."""
        outcomes, values = self.table[group, :, 0], self.table[group, :, COLUMNS.index(measure)]
        runs = np.flatnonzero(((outcomes == CONVERGED) | (outcomes == LIMIT)) & np.isfinite(values))
        return runs, values[runs]

    def statistics(self, group: int, measure: str) -> Statistics | None:
        return Statistics.of(self.measured(group, measure)[1])

    @cached_property
    def measures(self) -> list[str]:
        """Those that some run has."""
        made = self.table[self.table[:, :, 0] != REFUSED]
        return [name for at, name in enumerate(MEASURES, 1) if np.isfinite(made[:, at]).any()]

    @property
    def comparable_measures(self) -> list[str]:
        """Each loss once. With a penalty it is the one without, or a larger penalty would look like a worse fit."""
        if not self.design.is_penalised:
            return [name for name in self.measures if name not in DATA_LOSSES.values()]
        return [name for name in self.measures if DATA_LOSSES.get(name) not in self.measures]

    def summary(self, group: int) -> dict[str, Any]:
        """Plain values, as in the command's JSON."""
        tally = self.tallies[group].tolist()
        found = {measure: self.statistics(group, measure) for measure in MEASURES}
        return {
            "vary": dict(self.design.groups[group].varied),
            "runs": sum(tally[CONVERGED:REFUSED]),
            "converged": tally[CONVERGED],
            "diverged": tally[DIVERGED],
            "refused": tally[REFUSED],
            **{measure: statistics and statistics._asdict() for measure, statistics in found.items()},
        }

    def summaries(self) -> list[dict[str, Any]]:
        return [self.summary(group) for group in range(len(self.design.groups))]

    def records(self) -> Iterator[dict[str, Any]]:
        """One for each run that was made. A measure that it lacks is None."""
        design = self.design
        for group, runs in enumerate(self.table):
            for run in map(int, np.flatnonzero(runs[:, 0])):
                outcome, updates, epochs, *scores = runs[run].tolist()
                measures = [int(updates), int(epochs), *(each if np.isfinite(each) else None for each in scores)]
                yield {
                    **design.groups[group].varied,
                    "repeat": run // design.folds,
                    **({"fold": run % design.folds + 1} if design.folds > 1 else {}),
                    "seed": design.seed(group, run),
                    "outcome": OUTCOMES[int(outcome)],
                    **dict(zip(MEASURES, measures, strict=True)),
                }


def empty_table(design: Design) -> Floats:
    table = np.full((len(design.groups), design.runs, len(COLUMNS)), np.nan)
    table[:, :, 0] = NOT_RUN
    return table


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Many fits to fresh samples of a known curve, and their error in its two terms."""

    x: Floats  # (nodes,), ascending; the curves below are their values there
    target: Floats
    mean: Floats
    deviation: Floats  # of the fits
    fits: Floats  # (some, nodes): the first few
    count: int  # of all the fits
    squared_bias: float
    variance: float

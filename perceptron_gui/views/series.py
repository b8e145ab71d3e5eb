"""What the error plot shows: its lines, and the range of its axes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.timeline import curve

Line = tuple[Floats, Floats]
MOST_DOTS = 60  # a longer curve of mistakes per epoch is a plain line


class Extent(NamedTuple):
    """The range of the axes."""

    right: float
    bottom: float  # used on a log axis only; a linear axis starts at 0
    top: float
    # A log axis has no zero, yet reaching zero errors must be visible. It is drawn at this power of ten,
    # which is below every other value.
    floor: float
    has_zero: bool


@dataclass(frozen=True)
class CurveView:
    """The user's choices for the error plot."""

    errors: bool  # True plots the share misclassified, and False the loss
    by_epoch: bool = False
    log: bool = False

    @staticmethod
    def usual(settings: Settings) -> "CurveView":
        """The default: errors for the perceptron, and the loss for other models."""
        return CurveView(errors=settings.is_perceptron)

    @property
    def x_column(self) -> int:
        return curve.EPOCH if self.by_epoch else curve.UPDATE

    @property
    def columns(self) -> dict[str, int]:
        if self.errors:
            return {"train": curve.WRONG, "test": curve.TEST_WRONG, "current": curve.CURRENT_WRONG}
        return {"train": curve.LOSS, "test": curve.TEST_LOSS}

    @property
    def labels(self) -> tuple[str, str]:
        return "epoch" if self.by_epoch else "update", "misclassified (%)" if self.errors else "loss"

    def x_of(self, samples: Floats, update: float) -> float:
        """The place of an update on the horizontal axis."""
        if not self.by_epoch or not len(samples):
            return update
        return float(np.interp(update, samples[:, curve.UPDATE], samples[:, curve.EPOCH]))

    def series(self, samples: Floats, most: int = curve.CAPACITY) -> dict[str, Line]:
        """The x and y of each line that has values, by name, thinned to at most `most` points."""
        found = {}
        for name, column in self.columns.items():
            missing = np.isnan(samples[:, column])
            if not missing.all():
                known = curve.thin(samples[~missing, : curve.PATH] if missing.any() else samples, most, (column,))
                found[name] = known[:, self.x_column], known[:, column] * (100 if self.errors else 1)
        return found

    def extent(self, own: list[Line], pinned: list[Line], diverged: bool) -> Extent:
        """The range of the axes, given the current run's lines and the pinned ones.

        The tail of a run that diverged, or that went on long after it had levelled off, is left out of the range so
        that it does not flatten the other lines.
        """
        lines = own + pinned
        values = np.concatenate([np.ones(0), *(y for _, y in lines)])
        positive = values[values > 0]
        floor = float(10 ** np.floor(np.log10(max(positive.min(), 1e-300)) - 0.3)) if len(positive) else 1.0
        top = max([2 * y[0] if diverged and y[-1] > 100 * y[0] else y.max() for _, y in lines], default=0)
        bottom = max(floor, values.min()) if len(values) else floor
        top = top or (50 if self.errors else 1)
        ends = [x[-1] for x, _ in own] + [
            x[-1] if self.log else min(x[-1], 2 * _levels_off_at(x, y)) for x, y in pinned
        ]
        right = max([*ends, 5 if self.by_epoch else 10])
        return Extent(right, bottom, max(top, 1.3 * bottom) if self.log else top, floor, len(positive) < len(values))


def _levels_off_at(x: Floats, y: Floats) -> float:
    """The x after which y stays within 3% of its range from its final value."""
    away = np.flatnonzero(np.abs(y - y[-1]) > 0.03 * np.ptp(y))
    return float(x[away[-1] + 1]) if len(away) else 0.0

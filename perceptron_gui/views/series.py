"""What the error plot shows, for the screen and for figures alike."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.timeline import curve

Line = tuple[Floats, Floats]


class Extent(NamedTuple):
    """The range of the axes."""

    right: float
    bottom: float  # on a log axis; otherwise it is 0
    top: float
    # Where a log axis puts zero, a power of ten below every other value; left out, convergence would vanish.
    floor: float
    has_zero: bool


@dataclass(frozen=True)
class CurveView:
    errors: bool  # the share misclassified, or else the loss
    by_epoch: bool = False
    log: bool = False

    @staticmethod
    def usual(settings: Settings) -> "CurveView":
        return CurveView(errors=settings.model == "perceptron")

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

    def series(self, samples: Floats, most: int = curve.CAPACITY) -> dict[str, Line]:
        """x and y of each line that has any values."""
        found = {}
        for name, column in self.columns.items():
            missing = np.isnan(samples[:, column])
            if not missing.all():
                known = curve.thin(samples[~missing, : curve.PATH] if missing.any() else samples, most, (column,))
                found[name] = known[:, self.x_column], known[:, column] * (100 if self.errors else 1)
        return found

    def extent(self, own: list[Line], pinned: list[Line], diverged: bool) -> Extent:
        """A pinned run that diverged, or that idled on to its limit, must not flatten the others."""
        lines = own + pinned
        values = np.concatenate([np.ones(0), *(y for _, y in lines)])
        positive = values[values > 0]
        floor = float(10 ** np.floor(np.log10(max(positive.min(), 1e-300)) - 0.3)) if len(positive) else 1.0
        top = max([2 * y[0] if diverged and y[-1] > 100 * y[0] else y.max() for _, y in lines], default=0)
        bottom = max(floor, values.min()) if len(values) else floor
        top = top or (50 if self.errors else 1)
        ends = [x[-1] for x, _ in own] + [x[-1] if self.log else min(x[-1], 2 * _settling(x, y)) for x, y in pinned]
        right = max([*ends, 5 if self.by_epoch else 10])
        return Extent(right, bottom, max(top, 1.3 * bottom) if self.log else top, floor, len(positive) < len(values))


def _settling(x: Floats, y: Floats) -> float:
    """From where the line stays near its end."""
    away = np.flatnonzero(np.abs(y - y[-1]) > 0.03 * np.ptp(y))
    return float(x[away[-1] + 1]) if len(away) else 0.0

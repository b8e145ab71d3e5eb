"""What the error plot shows, for the screen and for figures alike."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.core import curve
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.settings import Settings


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

    def series(self, samples: Floats, most: int = curve.CAPACITY) -> dict[str, tuple[Floats, Floats]]:
        """x and y of each line that has any values."""
        found = {}
        for name, column in self.columns.items():
            known = samples[~np.isnan(samples[:, column]), : curve.PATH]
            if len(known):
                known = curve.thin(known, most, (column,))
                found[name] = known[:, self.x_column], known[:, column] * (100 if self.errors else 1)
        return found


def log_floor(lines: list[Floats]) -> float:
    """Where a log axis puts zero, a power of ten below every other value; left out, convergence would vanish."""
    values = np.concatenate([np.ones(0), *lines])
    positive = values[values > 0]
    return float(10 ** np.floor(np.log10(max(positive.min(), 1e-300)) - 0.3)) if len(positive) else 1.0

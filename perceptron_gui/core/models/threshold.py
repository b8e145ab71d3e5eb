"""The threshold between two classes: a probability if the model gives them, and otherwise a score."""

import math
from numbers import Real

from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import SettingError, quoted
from perceptron_gui.core.support.limits import MAGNITUDE

_LEAST, _MOST = 1e-300, math.nextafter(1, 0)  # the probabilities that still have a finite score


def is_probability(settings: Settings) -> bool:
    return settings.loss.probabilities is not None


def usual(settings: Settings) -> float:
    """The threshold that training aims at."""
    return 0.5 if is_probability(settings) else 0.0


def checked(threshold: object, settings: Settings, classes: int, called: str = "--threshold") -> float | None:
    """The threshold as a float, or None if there is none. `called` is its name in the error."""
    if threshold is None:
        return None
    if classes != 2:
        raise SettingError(f"{called} applies only to two classes.")
    value = float(threshold) if isinstance(threshold, Real) and not isinstance(threshold, bool) else math.nan
    if is_probability(settings) and not 0 < value < 1:
        raise SettingError(f"{called} must be a probability above 0 and below 1, not {quoted(threshold)}.")
    if not abs(value) <= MAGNITUDE:
        raise SettingError(f"{called} must be a score from {-MAGNITUDE:g} to {MAGNITUDE:g}, not {quoted(threshold)}.")
    return value


def as_score(threshold: float, settings: Settings) -> float:
    return math.log(threshold / (1 - threshold)) if is_probability(settings) else threshold


def between(low: float, high: float, settings: Settings) -> float:
    """A threshold of few digits between two scores, one of which may be infinite."""
    if low < 0 < high:
        return usual(settings)
    if is_probability(settings):
        low, high = (_probability(score) for score in (low, high))
    else:
        low, high = max(low, high - 1 - abs(high)), min(high, low + 1 + abs(low))
        low, high = (min(max(score, -MAGNITUDE), MAGNITUDE) for score in (low, high))
    middle = (low + high) / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 17))
    return next((value for value in rounded if low < value < high), middle)


def _probability(score: float) -> float:
    odds = math.exp(-abs(score))
    return min(max((1 if score > 0 else odds) / (1 + odds), _LEAST), _MOST)

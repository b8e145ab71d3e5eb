"""The ticks of logarithmic, category and date axes, and the labels of ticks."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.data.encoding import FIRST_DAY, LAST_DAY, Encoding
from perceptron_gui.core.support import number, shorten

# Round steps of time: NumPy's unit, that unit in days, and how many of it.
_TIME_STEPS = [
    (unit, days, amount)
    for unit, days, amounts in (
        ("s", 1 / 86_400, (1, 5, 15, 30)),
        ("m", 1 / 1440, (1, 5, 15, 30, 60, 180, 360, 720)),
        ("D", 1.0, (1, 2, 7, 14)),
        ("M", 30.44, (1, 2, 3, 6)),
        ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)),
    )
    for amount in amounts
]


@dataclass(frozen=True)
class Scale:
    """An axis that is marked in words."""

    names: tuple[str, str] | None = None  # of 0 and 1 on a category's axis; None for dates

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        if self.names is None:
            return date_ticks(low, high, most)
        return [(float(at), shorten(name, 11)) for at, name in enumerate(self.names) if low <= at <= high]


@dataclass(frozen=True)
class Values(Scale):
    """An experiment's varied values, each at its place."""

    labels: tuple[tuple[float, str], ...] = ()

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        kept: list[tuple[float, str]] = []
        for place, text in sorted(self.labels):
            if not kept or place - kept[-1][0] >= (high - low) / (2 * most + 2):
                kept.append((place, text))
        return kept


@dataclass(frozen=True)
class Powers(Scale):
    """A logarithmic axis, whose places are powers of ten."""

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        return log_ticks(low, high, most + 2)


def scale_of(encoding: Encoding, feature: int) -> Scale | None:
    """None for plain numbers."""
    column = encoding.input_of(feature)
    if column is None or column.kind == "number":
        return None
    if column.kind == "date":
        return Scale()
    return Scale((column.categories[0] if len(column.categories) == 2 else "(others)", encoding.category_of(feature)))


def date_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Up to about `most` round moments between two counts of days since 1970. A time's label has its day above it."""
    low, high = max(low, FIRST_DAY), min(high, LAST_DAY)
    if not low < high:
        return []
    unit, _, amount = next((step for step in _TIME_STEPS if step[1] * step[2] * most >= high - low), _TIME_STEPS[-1])
    kind, offset = f"datetime64[{unit}]", 1970 if unit == "Y" else 0
    first, last = (np.array([low, high]) * 86_400).astype("datetime64[s]").astype(kind).astype(np.int64) + offset
    moments = (np.arange(first - first % amount, last + 1, amount) - offset).astype(kind)
    days = moments.astype("datetime64[s]").astype(np.int64) / 86_400
    ticks = zip(days.tolist(), np.datetime_as_string(moments).tolist(), strict=True)
    return [(day, text.replace("T", "\n")) for day, text in ticks if low <= day <= high]


def log_ticks(low: float, high: float, most: int, zero: float | None = None) -> list[tuple[float, str]]:
    """About `most` round values between 10^low and 10^high, each as its exponent and its label.

    `zero` is the exponent at which zero is drawn, if it is. No other tick goes at or below it.
    """
    low, high = max(low, -307), min(high, 307)
    if not low < high:
        return []
    gap = 0.55 * (high - low) / most  # the least distance at which two labels can be read
    first = low if zero is None else zero + gap
    ticks = [(math.log10(value), short(value, 12)) for value in _round_values(first, high, most, gap)]
    return ticks if zero is None else [(zero, "0"), *ticks]


def _round_values(low: float, high: float, most: int, gap: float) -> list[float]:
    if high - low < 1:  # nearly a linear axis, on which multiples of one step read best
        return _multiples(10**low, 10**high, most, gap)
    stride = math.ceil((high - low) / most)
    digits = (1, 2, 5) if gap < 0.2 else (1, 3) if gap < 0.35 or high - low < 2 else (1,)
    powers = [power for power in range(math.floor(low), math.ceil(high) + 1) if power % stride == 0]
    values = (float(f"{digit}e{power}") for power in powers for digit in digits)
    return [value for value in values if 10**low <= value <= 10**high]


def _multiples(low: float, high: float, most: int, gap: float) -> list[float]:
    rough = (high - low) / most
    if rough <= 1e-12 * high:
        return []
    unit = 10.0 ** math.floor(math.log10(rough))
    step = unit * next(each for each in (1, 2, 5, 10) if each * unit >= 0.7 * rough)
    values: list[float] = []
    for times in range(math.ceil(low / step), math.floor(high / step) + 1):
        if not values or math.log10(times * step / values[-1]) >= gap:
            values.append(times * step)
    return values


def short(value: float, digits: int) -> str:
    """A tick's label, such as 0.5, 2500, 25k or 3M."""
    if abs(value) >= 1e12:
        return number(value, digits)
    for smallest, unit, suffix in ((1e9, 1e9, "B"), (1e6, 1e6, "M"), (1e4, 1e3, "k")):
        if abs(value) >= smallest:
            return number(value / unit, max(digits, 3)) + suffix
    return number(value, digits if abs(value) < 1 else max(digits, 4))

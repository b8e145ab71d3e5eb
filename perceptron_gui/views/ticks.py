"""The ticks of a logarithmic axis, and the labels of ticks."""

import math

from perceptron_gui.core.support.text import number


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

"""Columns of times of day or of durations, which are read as numbers: hours, or seconds for lap times."""

import re
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.encoding import HOURS, SECONDS
from perceptron_gui.core.support import Floats
from perceptron_gui.files.tables.column import Column

# The groups: a minus sign, days, three parts, a fraction of the last, and the "a" or "p" of am and pm.
CLOCK = (
    r"(?i)(-?)(?:(\d{1,6}) days?,? )?(\d{1,6})(?=:| ?[ap])(?::([0-5]\d)(?::([0-5]\d))?([.,]\d+)?)?(?:\s?([ap])\.?m\.?)?"
)
# Such as 1h 30m, 2 min 5 s and PT1H30M. The groups: hours, minutes and seconds.
UNITS = r"(?i)(?=P|\d)(?:PT)?" + "".join(
    rf"(?:(\d{{1,6}}(?:\.\d+)?) ?{unit} ?)?" for unit in ("h(?:ours?|rs?)?", "m(?:in(?:ute)?s?)?", "s(?:ec(?:ond)?s?)?")
)


def format_of(column: Column) -> str | None:
    """None if the column holds no times."""
    if not column.spellings or 4 * len(column.word_rows) < column.number_count:
        return None
    texts = column.spellings[:300]
    words = [text for text in texts if re.search(r"[^\d.,]", text) and not column.means_gap(text, True)]
    clocks = [match for text in words if (match := re.fullmatch(CLOCK, text))]
    units = [match for text in words if (match := re.fullmatch(UNITS, text))]
    # 5m alone may be metres, and 1990s a decade.
    is_clear = clocks or any(sum(map(bool, match.groups())) > 1 or match[0].startswith("PT") for match in units)
    if not is_clear or len(clocks) + len(units) < 0.8 * len(words):
        return None
    short = [match for match in clocks if not match[5] and not match[7]]
    long = [match[0] for match in clocks if match[5]]
    if any(match[6] for match in short):
        return SECONDS
    if not short or not long:
        return HOURS
    # 59:30 beside 1:02:00 is minutes, and 8:30 beside 9:15:20 is hours: whichever is within a factor of √60.
    usual = [np.median([_seconds(text, HOURS) for text in group]) for group in ([each[0] for each in short], long)]
    return SECONDS if usual[0] > 60**0.5 * usual[1] else HOURS


def are_of_day(column: Column) -> bool:
    """Whether its times seem to be read from a clock. Few durations are so long, and yet all under a day."""
    return column.time_format == HOURS and bool(np.nanmedian(column.numbers) >= 6 and np.nanmax(column.numbers) <= 24)


def as_numbers(column: Column, format: str | None) -> Column:
    """A cell that is a number already is taken to be in the format's unit."""
    if format is None:
        return column
    values: Floats = np.array([_seconds(text, format) for text in column.spellings], np.float64)[column.text_codes]
    numbers, is_time = column.numbers.copy(), ~np.isnan(values)
    numbers[column.text_rows[is_time]] = values[is_time] / (3600 if format == HOURS else 1)
    return replace(column, numbers=numbers, time_format=format)


def _seconds(text: str, format: str) -> float:
    """NaN if the text is no time."""
    if match := re.fullmatch(CLOCK, text):
        sign, days, first, second, third, fraction, half = match.groups("")
        hours = int(first) % 12 + 12 * (half in "pP") if half else int(first)
        step = 1 if third or (format == SECONDS and not half) else 60  # seconds in a unit of the last part
        amount = hours * 60 + int(second or 0)
        amount = amount * 60 + int(third) if third else amount
        return (-1 if sign else 1) * (86_400 * int(days or 0) + step * (amount + float(f"0.{fraction[1:]}")))
    if (match := re.fullmatch(UNITS, text)) and any(match.groups()):
        return sum(float(part) * size for part, size in zip(match.groups(0), (3600, 60, 1), strict=True))
    return np.nan

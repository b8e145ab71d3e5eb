"""Columns of dates: finding their format, and counting their days since 1970."""

import re
import threading
import warnings
from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from perceptron_gui.core.data.encoding import UNTIL
from perceptron_gui.core.support import Floats, InputError, SettingError, quoted
from perceptron_gui.files.tables.column import Column

ISO = "ISO8601"  # pandas's name for 2024-01-30, with or without a time
_ONE_AT_A_TIME = threading.Lock()  # threads share the filters of warnings
# pandas guesses no format with a year of two digits, which spreadsheets write.
_SHORT_YEARS = [
    day + time
    for day in ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y", "%d %b %y", "%d/%b/%y")
    for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
]


def days(texts: Sequence[str], format: str) -> Floats:
    """NaN for a text that does not fit the format."""
    since = _moments(texts, format) - pd.Timestamp(0, unit="s", tz="UTC")
    return np.asarray(since / pd.Timedelta(days=1), np.float64)


def _moments(texts: Sequence[str], format: str) -> "pd.Series[pd.Timestamp]":
    last = last_year(format)
    pattern = format.removesuffix(f"{UNTIL}{last}")
    try:
        moments = pd.to_datetime(pd.Series(texts, dtype=object), format=pattern, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise SettingError(f"--date-format {quoted(format)} is not a format such as %d/%m/%Y: {error}") from None
    if last:  # pandas has put the years between 1969 and 2068
        centuries = (last - moments.dt.year) // 100
        for amount in centuries.dropna().unique():
            moments = moments.mask(centuries == amount, moments + pd.DateOffset(years=100 * int(amount)))
    return moments


def last_year(format: str) -> int | None:
    """The latest year that two digits can mean, if the format says."""
    match = re.fullmatch(rf".*%y.*{UNTIL}([12]\d\d\d)", format)
    return int(match[1]) if match else None


def with_last_year(format: str, last: int | None) -> str:
    return f"{format}{UNTIL}{last}" if last and "%y" in format and not last_year(format) else format


def with_century(column: Column, format: str) -> str:
    """The format, with the hundred years that its years of two digits lie in. It then reads alike in any year."""
    if with_last_year(format, now := date.today().year) == format:
        return format
    years = {*_moments(_texts(column), with_last_year(format, now)).dt.year.dropna().astype(int)}
    # No date is in the future, unless they all lie around the present, as due dates do.
    soon = {year + 100 for year in years if year + 100 <= now + 10}
    if (past := {year for year in years if year + 100 not in soon}) and min(past) >= now - 30:
        years = past | soon
    years = years or {now}
    # New rows may be later or earlier than these, so there is room on both sides.
    return with_last_year(format, min(max((min(years) + max(years)) // 2 + 50, now), min(years) + 99))


def formats_of(column: Column, given: str | None = None) -> list[str]:
    """The formats that fit nearly all of the column's text; none if it does not hold dates. `given` is tried first."""
    if column.is_numeric and not given:
        return []
    texts = [text for text in _texts(column)[:2000] if not column.means_gap(text, True)][:300]
    if not texts or not re.search(r"\d", texts[0] + texts[-1]):
        return []
    if given and np.isnan(days(texts, given)).mean() <= 0.2:
        return [given]
    if column.is_numeric:
        return []
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):  # it warns when it has to overrule `dayfirst`
        guesses = [guess_datetime_format(text, dayfirst) for text in texts[:10] for dayfirst in (True, False)]
    # A year first is never followed by the day.
    whole = [each for each in guesses if each and re.search("%Y.*%[mbB]|%[mbB].*%Y", each)]
    candidates = dict.fromkeys([ISO, *(each for each in whole if not re.match("%Y.?%d", each)), *_SHORT_YEARS])
    return [each for each in candidates if np.isnan(days(texts, each)).mean() <= 0.2]


def best_format(column: Column, formats: Sequence[str]) -> str:
    """The one that fits most cells. Raises InputError if two fit as well and disagree."""
    if len(formats) == 1:
        return formats[0]
    texts = _texts(column)
    readings = {each: days(texts, each) for each in formats}
    best = min(readings, key=lambda each: np.isnan(readings[each]).sum())
    for other, values in readings.items():
        differing = np.flatnonzero(np.abs(values - readings[best]) > 0)
        if len(differing) and np.isnan(values).sum() == np.isnan(readings[best]).sum():
            cause = f"In {quoted(column.name)}, {quoted(texts[differing[0]])} could have the day or the month first."
            raise InputError(f"{cause} Choose the date format (--date-format {best} or {other}).")
    return best


def column_days(column: Column, format: str) -> Floats:
    """For each row; NaN where the cell is no date."""
    values, is_number = np.full(len(column.numbers), np.nan), ~np.isnan(column.numbers)
    if is_number.any():  # such as 20240130
        numbers, codes = np.unique(column.numbers[is_number], return_inverse=True)
        values[is_number] = days([f"{number:.15g}" for number in numbers], format)[codes]
    values[column.text_rows] = days(column.spellings, format)[column.text_codes]
    return values


def _texts(column: Column) -> list[str]:
    return column.spellings or [f"{number:.15g}" for number in column.numbers[:300] if not np.isnan(number)]

"""Recognising the columns that say which row this is, and nothing about it."""

import re

import numpy as np

from perceptron_gui.core.data.dataset import ALONE
from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.core.support.text import words
from perceptron_gui.files.tables.column import Column

# These patterns match `words(name)`, so "PassengerId" and "passenger_id" are both "passenger id".
_SUBJECTS = (
    "specimen|subject|patient|participant|respondent|customer|client|employee|student|passenger|user|member|person"
    "|animal|applicant|subj"
)
_THINGS = f"{_SUBJECTS}|sample|record|case|account|order|invoice|transaction|ticket|serial|roll|row|loan|policy|phone"
_ALWAYS = re.compile(
    r"(.* )?(id|uuid|guid|identifier)|id .*|idx|index|no|nr|obs|rows?|row ?names?|s[rl]? ?no|unnamed \d+"
    rf"|.*(编号|序号|学号)|(.* )?({_THINGS}) ?(id|no|nr|num|number|code|key|code number)"
)
_IF_ALL_DIFFER = re.compile(rf"{_THINGS}|.*(id|nummer|n[uú]m[eé]ro)|(.* )?(no|nr|code|key)|ref(erence)?|ssn|mrn|sku")
_ENDS_LIKE_ID = re.compile(r".*(acid|lipid|oid|valid|aid|humid|grid|solid|uid|brid|bid|rapid|covid|turbid)")
# R calls a column with no name X, or ...1.
_IF_IT_COUNTS = re.compile(
    r"[in1]?|n[°º]|.*number|(.* )?(num|index)|seq(uence)?|item|entry|line|observation|instance|example|point|column ?1"
)
_MEASURES = re.compile(
    r"\b([txyz]|time|second|sec|min(ute)?|hour|hr|day|week|month|quarter|year|period|step|age|experience|level|dose"
    r"|size|area|length|depth|height|weight|distance|temp(erature)?|count|quantity|rank|position|trial|feature|input)s?\b"
)


def is_identifier(column: Column, at: int) -> bool:
    """By its name, or by its name and its values. `at` is its place in the table."""
    name, numbers = words(column.name), column.numbers.astype(np.float64, copy=False)
    if not column.named:
        counts_on = at == 0 and len(numbers) >= 20 and not 1000 < numbers[0] < 2100  # from any number but a year
        counts = _counts_rows(numbers - numbers[0] if counts_on else numbers)
        return counts or _are_serial_numbers(numbers[:200], is_first=at == 0)
    if has_id_name(column):
        return True
    if re.search(r"[a-z] \d+$", name) and name != "column 1":  # one of a series, such as pixel 17
        return False
    if not column.is_numeric:  # P01, P02, ... but not the subjects of a timetable
        is_numbered = all(re.search(r"\d|^$", text) for text in column.spellings[:100])
        return bool(re.fullmatch(_SUBJECTS, name)) and is_numbered
    if (np.floor(numbers[:1000]) < numbers[:1000]).any():
        return False
    if re.fullmatch(_SUBJECTS, name) and len(np.unique(numbers[:10_000])) > 2:
        return True
    if _IF_ALL_DIFFER.fullmatch(name) and not _ENDS_LIKE_ID.fullmatch(name):
        return _counts_rows(numbers - numbers[0]) or (len(numbers) >= 8 and not repeats(column))
    if _IF_IT_COUNTS.fullmatch(name) or column.name == "X" or column.name.endswith("#"):
        return _counts_rows(numbers - numbers[0])
    return len(numbers) >= 20 and _counts_rows(numbers) and not _MEASURES.search(name)


def has_id_name(column: Column) -> bool:
    """Whether the name settles it. Above fractions, "NO" is nitric oxide, and "index" is a measurement."""
    name = words(column.name)
    if not column.named or not (column.name == "#" or _ALWAYS.fullmatch(name)):
        return False
    return name.endswith("id") or not (column.numbers[:1000] % 1 > 0).any()


def repeats(column: Column) -> bool:
    """Whether some value is in more than one row."""
    values = column.numbers[~np.isnan(column.numbers)] if column.is_numeric else column.text_codes
    return len(np.unique(values)) < len(values)


def group_numbers(column: Column) -> Ints:
    """For each row, a number from 0 that it shares with the rows of the same value. A gap is ALONE."""
    numbers, is_number = np.full(len(column.numbers), ALONE), ~np.isnan(column.numbers)
    values, numbers[is_number] = np.unique(column.numbers[is_number], return_inverse=True)
    is_gap = np.array([column.means_gap(text, False) for text in column.spellings], bool)
    is_text = ~is_number[column.text_rows] & ~is_gap[column.text_codes]
    texts = np.unique([text.strip() for text in column.spellings], return_inverse=True)[1]
    codes = np.unique(texts[column.text_codes[is_text]], return_inverse=True)[1]
    numbers[column.text_rows[is_text]] = len(values) + codes
    return numbers


def _counts_rows(numbers: Floats) -> bool:
    """Whether the column is 0, 1, 2, ... or 1, 2, 3, ..."""
    if len(numbers) < 3 or numbers[0] not in (0, 1) or numbers[-1] != numbers[0] + len(numbers) - 1:
        return False
    return bool((np.diff(numbers) == 1).all())


def _are_serial_numbers(head: Floats, *, is_first: bool) -> bool:
    """Large numbers that are counted or measured are spread out, and come in no order."""
    if len(head) < 20 or not ((head >= 10_000) & (head % 1 == 0)).all():
        return False
    if len(set(head % 100)) <= len(head) / 4:
        return False
    steps = np.diff(head)
    is_clock = steps.min() == steps.max() > 1
    if np.median(head) < 100_000:  # as many incomes and distances are
        return bool(is_first and not is_clock and steps.min() > 0 and head.max() < 1.5 * head.min())
    _, counts = np.unique([f"{number:.0f}"[:2] for number in head], return_counts=True)
    start_alike = np.sort(counts)[-2:].sum() >= 0.9 * len(head)
    if start_alike and head.max() > 5 * np.median(head):  # the same first digits in numbers of different lengths
        return True
    in_order = (steps >= 0).mean() >= 0.7 and (steps.min() < 0 or head.max() < 2 * head.min())
    return is_first and not is_clock and bool(start_alike or in_order)

"""Guessing which column is the target, and which columns are of no use as features."""

import re

import numpy as np

from perceptron_gui.core.data.targets import looks_like_classes
from perceptron_gui.core.support import limits
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import quoted
from perceptron_gui.files.tables import cells, dates
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import count_labels
from perceptron_gui.files.tables.table import Table

_TARGET_NAMES = ("target", "label", "class", "species", "labels", "classes", "class label", "class_label")
# Names that suggest the target wherever they stand, and names that do so only at either end of the table.
_OUTCOME_NAME = re.compile(
    r"survived|diagnosis|outcome|churn(ed)?|exited|attrition|(is[ _]?)?(fraud|spam)|sale[ _]?price"
    r"|(target|label|class)[ _.].*|.*[ _.](target|label|outcome)"
)
_END_NAME = re.compile(
    r"(.*[ _.])?(y|type|kind|category|variety|status|result|response|quality|grade|score|price|cost|charges|value"
    r"|sales|revenue|profit|demand|salary|yield|mpg)"
)
_REMARK_NAMES = ("remark", "remarks", "note", "notes", "comment", "comments", "备注")
# Names of id columns, such as "id", "No.", "row_number", "patient_id" and "PassengerId".
_ID_NAME = re.compile(
    r"(?i:id|idx|index|no\.?|nr\.?|#|obs|rows?|row[ _.]?(id|names?|n(o|um|umber)\.?)|s(erial|r|l)?[ _./]*no\.?"
    r"|unnamed: \d+|.*[ _.-]id|id[ _.-].*|编号|序号)|.*[a-z]I[dD]"
)
# Names that mean an id only if the column counts the rows. R calls a column with no name X, or ...1.
_COUNTER_NAME = re.compile(
    r"(?i:[in]|n[°º]|№|.*(number|nummer|n[uú]m[eé]ro|#)|(.*[ _.-])?(no|nr|num|index|key|code)\.?|serial|seq(uence)?"
    r"|case|sample|record|item|entry|line|observation|instance|example|point|person|student|patient|subject|customer"
    r"|participant|respondent|employee|user|(customer|user|student|patient|passenger|record|sample|u)id"
    r"|column ?1|\.\.\.1)|X|.*[a-z]N[or]"
)
_CLASS_ID_NAME = re.compile(r"index|(class|label|target|category|species|cluster)[ _.-]?id")
_MEASUREMENTS = 10  # columns; so many in a row are unlikely to end in the target


def default_target(table: Table, notes: list[str]) -> tuple[int, int | None]:
    """The target by the fixed rules, which scripts can rely on; and another column, if that is likelier."""
    columns = table.columns
    names = {at: cells.key(column.name) for at, column in enumerate(columns) if not column.is_empty}
    if not names:
        raise InputError("The table has no rows of data.")
    by_name = [at for wanted in _TARGET_NAMES for at, name in names.items() if name == wanted]
    first, *others = names
    if names[first] == "y" and all(re.fullmatch(r"x_?\d*", names[at]) for at in others):  # y, x1, x2, ...
        by_name.append(first)
    for at in by_name:
        # Points that are all of one class so far are saved with their column of labels last.
        if not _is_constant(columns[at]) or (at == max(names) and names[at] != "species"):
            return at, None
    # Otherwise take the last column, passing over remarks: those have no name, or a name such as "notes".
    remarks = {at for at, name in names.items() if name in _REMARK_NAMES and not columns[at].is_numeric}
    ranked = sorted(names, key=lambda at: (at not in remarks, columns[at].named, at), reverse=True)
    last = next((at for at in ranked if not _why_no_target(table, at)), ranked[0])
    likelier = _likelier_target(table, [at for at in names if at <= last], names)
    if last == ranked[0]:
        return last, likelier
    target = last if likelier is None else likelier
    passed = f"{quoted(columns[ranked[0]].name)} {_why_no_target(table, ranked[0])}"
    notes.append(f"Took {quoted(columns[target].name)} as the target, since {passed}. --target chooses another.")
    return target, None


def _why_no_target(table: Table, at: int) -> str:
    column, has_choice = table.columns[at], len(table.columns) > 2 and len(table) >= 5
    if _is_constant(column):
        return "never varies"
    if _ID_NAME.fullmatch(column.name):
        return "" if _CLASS_ID_NAME.fullmatch(cells.key(column.name)) and _holds_classes(column) else "is an id"
    if has_choice and _numbers_the_rows(column):
        return "numbers the rows"
    if dates.formats_of(column):
        return "holds dates"
    if has_choice and not column.is_numeric:
        if count_labels(column) > limits.CLASSES:
            return f"is text with over {limits.CLASSES} values"
        if count_labels(column) == len(table):
            return "is different text in every row"
    return ""


def _likelier_target(table: Table, usable: list[int], names: dict[int, str]) -> int | None:
    """A column that is likelier than the last of `usable`, by its name or by its place before many measurements."""
    *before, last = usable
    columns = table.columns
    if _OUTCOME_NAME.fullmatch(names[last]):
        return None
    for at in before:
        if _OUTCOME_NAME.fullmatch(names[at]) and not _why_no_target(table, at):
            return at
    front = next((at for at in before if not _why_no_target(table, at) and not looks_like_id(table, at)), None)
    if front is None or _END_NAME.fullmatch(names[last]):
        return None
    is_last_classes = _holds_classes(columns[last])
    is_yes_or_no = is_last_classes and count_labels(columns[last]) == 2
    # Text at the front, such as a "type", is as often a feature if a quantity comes last.
    if _END_NAME.fullmatch(names[front]) and not is_yes_or_no and (is_last_classes or columns[front].is_numeric):
        return front
    rest = [columns[at] for at in usable if at > front]
    if len(rest) < _MEASUREMENTS or not _holds_classes(columns[front]) or not all(each.is_numeric for each in rest):
        return None
    if columns[front].is_numeric and columns[front].named and not re.search(r"\d$", names[last]):
        return None
    # The corner of an image is nearly always blank, which makes its few values look like classes.
    is_corner = len(rest) >= 60 and (rest[-1].numbers == 0).mean() > 0.9
    sample = rest[:: 1 + len(rest) // 30]
    are_measured = 2 * sum(map(_holds_classes, sample)) < len(sample)
    return front if are_measured and (not is_last_classes or (is_corner and _shares_scale(rest))) else None


def _shares_scale(columns: list[Column]) -> bool:
    """Whether a quarter of the columns have the same largest value, as pixels do."""
    _, counts = np.unique([np.nanmax(column.numbers) for column in columns], return_counts=True)
    return bool(4 * counts.max() >= len(columns))


def _holds_classes(column: Column) -> bool:
    """Whether it has a few values that repeat: text, or small whole numbers."""
    if not column.is_numeric:
        return 2 <= count_labels(column) <= min(limits.CLASSES, len(column.numbers) - 1)
    numbers = column.numbers[~np.isnan(column.numbers)]
    return bool(0 < np.ptp(numbers) <= 10) and looks_like_classes(numbers)


def _is_constant(column: Column) -> bool:
    if len(column.numbers) < 2:
        return False
    if column.number_count and not len(column.word_rows):
        return bool(np.nanmin(column.numbers) == np.nanmax(column.numbers))
    # "NA" beside one other class is a gap only until the user says otherwise.
    return count_labels(column) == 1 and not any(
        text.isalpha() and column.means_gap(text, False) for text in column.spellings
    )


def useless_columns(table: Table, target: int) -> dict[int, str]:
    """The columns that are no features whatever their kind, each with the reason."""
    others = {at: column for at, column in enumerate(table.columns) if at != target}
    has_header = table.columns[target].named
    reasons = {}
    for at, column in others.items():
        if column.is_empty:
            reasons[at] = "empty"
        elif (has_header and not column.named) or _ID_NAME.fullmatch(column.name):
            reasons[at] = "an id"
    numeric = [at for at, column in others.items() if at not in reasons and column.is_numeric]
    for at in list(numeric):
        if len(numeric) > 1 and _numbers_the_rows(others[at]):
            reasons[at] = "row numbers"
            numeric.remove(at)
    return reasons


def kept_ids(table: Table, target: int, features: list[int]) -> list[str]:
    """A note for each feature that may be an id."""
    numeric = {at: table.columns[at] for at in features if table.columns[at].is_numeric}
    is_suspect = _is_long_count if table.columns[target].named else _are_long_numbers
    return [
        f"Kept {quoted(column.name)}, but it looks like an id. If it is one, leave it out (--ignore)."
        for at, column in numeric.items()
        if len(numeric) > 1 and (looks_like_id(table, at) or (at == 0 and is_suspect(column.numbers)))
    ]


def looks_like_id(table: Table, at: int) -> bool:
    """For a column with no name. Large numbers that are counted or measured are spread out, and come in no order."""
    column = table.columns[at]
    if column.named or not _are_long_numbers(head := column.numbers[:200]) or np.median(head) < 100_000:
        return False
    digits = [f"{number:.0f}" for number in head]
    _, counts = np.unique([each[:2] for each in digits], return_counts=True)
    start_alike = np.sort(counts)[-2:].sum() >= 0.9 * len(head)
    if start_alike and head.max() > 5 * np.median(head):  # the same first digits in numbers of different lengths
        return True
    steps = np.diff(head)
    is_clock = steps.min() == steps.max() > 1
    in_order = (steps >= 0).mean() >= 0.7 and (steps.min() < 0 or head.max() < 2 * head.min())
    return at == 0 and not is_clock and bool(start_alike or in_order)


def _numbers_the_rows(column: Column) -> bool:
    """A count under a name such as "hours" is a measurement."""
    if not column.named:
        return _counts_rows(column.numbers)
    return bool(_COUNTER_NAME.fullmatch(column.name)) and _counts_rows(column.numbers - column.numbers[0])


def _is_long_count(numbers: Floats) -> bool:
    return len(numbers) >= 30 and _counts_rows(numbers)


def _are_long_numbers(numbers: Floats) -> bool:
    """Whether the column begins with whole numbers of five digits or more, whose last two digits vary."""
    head = numbers[:200]
    return len(head) >= 20 and bool(((head >= 10_000) & (head % 1 == 0)).all()) and len(set(head % 100)) > len(head) / 4


def _counts_rows(numbers: Floats) -> bool:
    """Whether the column is 0, 1, 2, ... or 1, 2, 3, ..."""
    return len(numbers) >= 3 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())

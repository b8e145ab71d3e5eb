"""Guessing which column is the target."""

import re

import numpy as np

from perceptron_gui.core.data.targets import looks_like_classes
from perceptron_gui.core.support import InputError, limits
from perceptron_gui.core.support.text import words
from perceptron_gui.files.tables import times
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import count_labels
from perceptron_gui.files.tables.meaning.identifiers import has_id_name, is_identifier
from perceptron_gui.files.tables.meaning.kinds import Kinds
from perceptron_gui.files.tables.table import Table

# These match `words(name)`. The first two suggest the target wherever they stand.
_TARGET_NAMES = ("target", "label", "class", "species", "labels", "classes", "class label")
_OUTCOME = re.compile(
    r"survived|diagnosis|outcome|churn(ed)?|exited|attrition|(is ?)?(fraud|spam)|sale ?price|medv|median house value"
    r"|.* (target|label|outcome)"
)
_PREFIXED = re.compile(r"(target|label|class) (?!size|rank).*")  # weaker: a "target audience" is none
# Of a column with two values.
_EVENT = re.compile(
    r"(is |has |was |will )?(left|quit|default(ed)?|purchased?|bought|buys?|pass(ed)?|failed|failure|admit(ted)?"
    r"|approved|accepted|clicked|converted|died|dead|death|survival|hired|promoted|subscribed|cancell?ed|readmitted"
    r"|won|success|response|responded|result|malignant|edible|poisonous|dropout|stroke|y)( (?!hand|side).*)?"
    r"|.* (disease|churn|default)|loan status"
)
_PRICE = re.compile(r"(?!.*\b(range|per)\b)(.* )?(price|charges|rent|mpg|msrp|salary|wage)( usd| eur| in .*)?")
# These suggest it only at either end of the table.
_GROUPING = re.compile(r"(.* )?(type|kind|category|variety|status)")
_ANSWER = re.compile(
    r"(.* )?(y|result|response|quality|grade|score|rating|price|cost|charges|value|sales|sold|revenue|profit|demand"
    r"|quantity|salary|yield|mpg|output|decision)|(chance|probability|risk) of .*"
)
_ONE_OF_SEVERAL = re.compile(r".+ (score|rating|grade|value|quantity|cost)")  # such as a credit score
_TRAIT = re.compile(r"sex|gender|smoker|married|transmission|automatic|fuel|garage|parking|furnished")
_REMARKS = ("remark", "remarks", "note", "notes", "comment", "comments", "备注")
_CLASS_ID = re.compile(r"index|(class|label|target|category|species|cluster) ?id")
_MEASUREMENTS = 10  # columns; so many in a row are unlikely to end in the target


def likeliest_target(kinds: Kinds, ignored: set[int], features: set[int]) -> int:
    """The last column that could be the target, unless another is likelier. The user's `features` never are."""
    columns = kinds.table.columns
    names = {at: words(column.name) for at, column in enumerate(columns) if not column.is_empty}
    if not names:
        raise InputError("The table has no rows of data.")
    names = {at: name for at, name in names.items() if at not in ignored} or names
    by_name = [at for wanted in _TARGET_NAMES for at, name in names.items() if name == wanted]
    first, *others = names
    if names[first] == "y" and all(re.fullmatch(r"x( \d+)?", names[at]) for at in others):  # y, x1, x2, ...
        by_name.append(first)
    # Remarks have no name, or a name such as "notes".
    remarks = {at for at, name in names.items() if name in _REMARKS and not columns[at].is_numeric}
    ranked = sorted(names, key=lambda at: (at not in remarks, columns[at].named, at), reverse=True)
    last = next((at for at in ranked if _could_be_target(kinds, at)), ranked[0])
    rivals = {at: name for at, name in names.items() if at == last or (at < last and at not in features)}
    outcomes = (at for at in (last, *rivals) if _OUTCOME.fullmatch(names[at]) and _could_be_target(kinds, at))
    outcome = next(outcomes, None)
    for at in by_name:
        if names[at] == "class" and first < at < last and outcome is not None:  # a passenger's, or a pupil's
            break
        # Points that are all of one class so far are saved with their column of labels last.
        if not _is_constant(columns[at]) or (at == max(names) and names[at] != "species"):
            return at
    return _likelier(kinds, rivals, last) if outcome is None else outcome


def _could_be_target(kinds: Kinds, at: int) -> bool:
    table, column = kinds.table, kinds.table.columns[at]
    if _is_constant(column) or kinds.of_column[at] == "date" or times.are_of_day(column):
        return False
    if has_id_name(column):
        return bool(_CLASS_ID.fullmatch(words(column.name))) and _holds_classes(column)
    if len(table.columns) <= 2 or len(table) < 5:  # there is little to choose from, or to judge by
        return True
    if not column.is_numeric and count_labels(column) > min(limits.CLASSES, len(table) - 1):
        return False
    is_answer = column.named and _ANSWER.fullmatch(words(column.name))
    return bool(is_answer) or not is_identifier(column, at)


def _likelier(kinds: Kinds, names: dict[int, str], last: int) -> int:
    """`last`, or a column before it that is likelier by its name, or by its place before many measurements."""
    columns, before = kinds.table.columns, [at for at in names if at < last]
    is_yes_or_no = _is_two_valued(columns[last]) and not _TRAIT.fullmatch(names[last])
    is_answer = bool(_ANSWER.fullmatch(names[last]))
    if not is_answer and not _EVENT.fullmatch(names[last]):
        for at in (last, *before):
            if _PREFIXED.fullmatch(names[at]) and _could_be_target(kinds, at):
                return at
    if not is_yes_or_no and (not is_answer or names[last] == "salary"):
        for at in before:
            if _EVENT.fullmatch(names[at]) and _is_two_valued(columns[at]):
                return at
    front = next((at for at in before if _could_be_target(kinds, at)), None)
    if front is None or is_answer or (is_yes_or_no and _EVENT.fullmatch(names[last])):
        return last
    is_last_classes = _holds_classes(columns[last])
    prices = [at for at in before if _PRICE.fullmatch(names[at]) and kinds.of_column[at] == "number"]
    if is_last_classes:  # a salary is as often what a class is told from
        prices = [at for at in prices if not re.search("salary|wage", names[at])]
    is_front_answer = _ANSWER.fullmatch(names[front]) and not _ONE_OF_SEVERAL.fullmatch(names[front])
    if is_front_answer and columns[front].is_numeric:
        prices.insert(0, front)
    # Among several columns of yes and no, the last is nothing special.
    flags = (at for at in before if _is_two_valued(columns[at]) and not _TRAIT.fullmatch(names[at]))
    if prices and (not is_yes_or_no or next(flags, None) is not None):
        if _GROUPING.fullmatch(names[last]) and " " not in names[last]:  # "category", but not "fuel type"
            return last
        return next((at for at in prices if re.match("sell|sale|sold", names[at])), prices[0])
    if _GROUPING.fullmatch(names[last]):
        return last
    # Text at the front, such as a "type", is as often a feature if a quantity comes last.
    is_named = _GROUPING.fullmatch(names[front]) or is_front_answer
    if is_named and not is_yes_or_no and (is_last_classes or columns[front].is_numeric):
        return front
    rest = [columns[at] for at in names if at > front]
    if len(rest) < _MEASUREMENTS or not _holds_classes(columns[front]) or not all(each.is_numeric for each in rest):
        return last
    if columns[front].is_numeric and columns[front].named and not re.search(r"\d$", names[last]):
        return last
    # The corner of an image is nearly always blank, which makes its few values look like classes.
    is_corner = len(rest) >= 60 and (rest[-1].numbers == 0).mean() > 0.9
    sample = rest[:: 1 + len(rest) // 30]
    are_measured = 2 * sum(map(_holds_classes, sample)) < len(sample)
    return front if are_measured and (not is_last_classes or (is_corner and _shares_scale(rest))) else last


def one_hot_group(table: Table, target: int) -> list[int]:
    """The target and those of its neighbours that have a single 1 in every row between them, if there are such."""
    columns, group, ones = table.columns, list[int](), np.zeros(len(table), bool)
    for side in (range(target, -1, -1), range(target + 1, len(columns))):
        for at in side:
            flags = columns[at].with_flags().numbers
            is_one = flags == 1
            if not is_one.any() or (ones & is_one).any() or not (is_one | (flags == 0)).all():
                break
            group.append(at)
            ones |= is_one
    if target not in group or not 1 < len(group) < min(len(columns), len(table)) or not ones.all():
        return []
    # In a truth table, the output may be just the opposite of an input.
    is_gate = len(group) == 2 and all(map(_is_two_valued, columns))
    return [] if is_gate or (len(group) == 2 and len(table) < 8) else sorted(group)


def _is_two_valued(column: Column) -> bool:
    return _holds_classes(column) and count_labels(column) == 2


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
    gaps = (text for text in column.spellings if text.isalpha() and column.means_gap(text, False))
    return count_labels(column) == 1 and not any(gaps)

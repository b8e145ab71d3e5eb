"""What each column of a table is for: the target, a feature of some kind, or nothing."""

import re
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.data.encoding import Kind
from perceptron_gui.core.data.notes import About, note
from perceptron_gui.core.data.targets import looks_like_classes
from perceptron_gui.core.support import limits
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, listing, quoted
from perceptron_gui.files.tables import dates
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import SURELY_TOO_MANY, Labels, count_labels, read_labels
from perceptron_gui.files.tables.meaning.defaults import default_target, kept_ids, looks_like_id, useless_columns
from perceptron_gui.files.tables.table import Table

# `save_points` starts a file with this comment when the default choices would read it wrongly.
SAVED = "# perceptron-gui 1: the last column is "
_SAVED_COMMENT = re.compile(re.escape(SAVED) + r"(?:a quantity|classes in the order ([\d ]+))")
_TEXT, _DATES = "text", "dates"


@dataclass(frozen=True, eq=False)
class Roles:
    """A Choice with every default filled in. The preview can show it even when `build` refuses the rows."""

    target: int
    features: list[int]
    kinds: list[Kind]  # of every column
    left_out: dict[int, str]  # why, for the columns that were left out without being asked
    labels: Labels | None  # None if the target is a quantity
    notes: list[str]
    likelier: int | None = None  # a column that is more probably the target, if none was asked for


def assign(table: Table, choice: Choice) -> Roles:
    """Choose the target and the features, and decide whether the target holds classes or a quantity."""
    saved, notes = _SAVED_COMMENT.match(table.first_line), list[str]()
    ignored, left_out = {table.find(name) for name in choice.ignore or ()}, {}
    declared, target, likelier = table.declared, len(table.columns) - 1, None
    if choice.target is not None:
        target = table.find(choice.target)
    elif declared.target is not None:
        target = table.find(declared.target + 1)
    elif not saved:
        target, likelier = default_target(table, notes)
    for at, problem in declared.uncalculated.items():
        if at == target or (at > target and choice.target is None):  # with its results, it could be the target
            raise InputError(problem)
    if likelier in ignored or likelier in {table.find(name) for name in choice.features or ()}:
        likelier = None
    if likelier is not None:
        taken, other = (quoted(table.columns[at].name) for at in (target, likelier))
        notes.append(f"Took {taken} as the target, but {other} looks likelier. --target chooses it.")
    categorical, numeric = _overruled(table, choice)
    categorical |= _declared_codes(table, target) - numeric
    kinds: list[Kind] = [
        "category" if at in categorical or at in declared.categories - numeric else _kind(column, choice)
        for at, column in enumerate(table.columns)
    ]
    if choice.features is not None:
        wanted = list(dict.fromkeys(table.find(name) for name in choice.features))
    else:
        wanted = [at for at in range(len(kinds)) if at != target and at not in ignored]
        left_out = {} if saved else useless_columns(table, target)
        left_out = {at: why for at, why in left_out.items() if at in wanted and at not in categorical}
        left_out |= {at: why for at, why in declared.left_out.items() if at in wanted}
        _leave_out_text(
            table, [at for at in wanted if at not in left_out and at not in categorical], kinds, left_out, choice
        )
        notes += [] if saved else kept_ids(table, target, [at for at in wanted if at not in left_out])
        notes += _left_out_note(table, left_out)
    features = [at for at in wanted if at not in ignored and at not in left_out]
    labels = _labels(table.columns[target], choice, target in categorical, saved if target == len(kinds) - 1 else None)
    return Roles(target, features, kinds, left_out, labels, notes + (labels.notes if labels else []), likelier)


def generous(table: Table, choice: Choice) -> Choice:
    """The window starts from this: the likeliest target, likely ids left out, text encoded and gaps filled."""
    roles = assign(table, replace(choice, encode=True))
    if roles.likelier is not None:
        return generous(table, replace(choice, target=table.columns[roles.likelier].name))
    ids = [table.columns[at].name for at in roles.features if looks_like_id(table, at)]
    if choice.features is None and 0 < len(ids) < len(roles.features):
        return generous(table, replace(choice, ignore=[*(choice.ignore or ()), *ids]))
    has_gaps = any(gap_count(table.columns[at], roles.kinds[at]) for at in roles.features)
    has_text = any(roles.kinds[at] != "number" for at in roles.features)
    return replace(choice, encode=has_text, missing="median" if has_gaps else choice.missing)


def gap_count(column: Column, kind: Kind) -> int:
    if kind == "category" and len(column.spellings) <= SURELY_TOO_MANY:
        return int((read_labels(column).codes < 0).sum())
    return len(column.numbers) - column.number_count - len(column.word_rows)


def _overruled(table: Table, choice: Choice) -> tuple[set[int], set[int]]:
    """The columns that the user calls categories, and those that the user calls numbers."""
    categorical, numeric = (
        {table.find(name) for name in names or ()} for names in (choice.categorical, choice.numeric)
    )
    for at in sorted(numeric):
        name = quoted(table.columns[at].name)
        if at in categorical:
            raise InputError(f"{name} cannot be in both --categorical and --numeric.")
        if not table.columns[at].is_numeric:
            raise InputError(f"{name} does not hold numbers, so it cannot be in --numeric.")
    return categorical, numeric


def _declared_codes(table: Table, target: int) -> set[int]:
    """The columns of numbers that the file calls categories, which count as if `categorical` had named them."""
    return {
        at
        for at, column in enumerate(table.columns)
        if at in table.declared.categories and column.is_numeric and (at == target or not _why_no_category(column))
    }


def _kind(column: Column, choice: Choice) -> Kind:
    if dates.formats_of(column, choice.date_format):
        return "date"
    return "number" if column.is_numeric and (choice.drop_invalid or not column.holds_levels) else "category"


def _leave_out_text(
    table: Table, candidates: list[int], kinds: list[Kind], left_out: dict[int, str], choice: Choice
) -> None:
    has_numbers = any(kinds[at] == "number" for at in candidates)
    for at in candidates:
        if kinds[at] == "category" and (why := _why_no_category(table.columns[at])):
            left_out[at] = why
        elif kinds[at] != "number" and has_numbers and not choice.encode:
            left_out[at] = _TEXT if kinds[at] == "category" else _DATES


def _why_no_category(column: Column) -> str:
    if count_labels(column) > limits.CATEGORIES:
        return f"text with over {limits.CATEGORIES} values"
    if len(read_labels(column).names) <= 1:
        return "all the same"
    return "text, all different" if len(read_labels(column).names) == (read_labels(column).codes >= 0).sum() else ""


def _left_out_note(table: Table, left_out: dict[int, str]) -> list[str]:
    if not left_out:
        return []
    each = listing([f"{quoted(table.columns[at].name)} ({why})" for at, why in sorted(left_out.items())], 12)
    text = f"Left out {count(len(left_out), 'column')}: {each}."
    if {_TEXT, _DATES} & set(left_out.values()):
        return [note(About.UNUSED_TEXT, f"{text} Text and dates can be used too (--encode).")]
    return [text]


def _labels(column: Column, choice: Choice, is_categorical: bool, saved: re.Match[str] | None) -> Labels | None:
    """The target's classes, or None if it is a quantity."""
    quantity = choice.quantity
    if quantity is None and (is_categorical or choice.classes is not None or choice.positive is not None):
        quantity = False
    elif quantity is None and saved:
        quantity = saved[1] is None
    elif quantity is None:
        quantity = column.is_numeric and not looks_like_classes(column.numbers[~np.isnan(column.numbers)])
    if quantity:
        return None
    labels = read_labels(column)
    order = [int(rank) - 1 for rank in saved[1].split()] if saved and saved[1] else []
    if order and sorted(order) == list(range(len(labels.names))):  # the order that the classes were saved in
        codes = np.append(np.argsort(order), -1)[labels.codes]
        return Labels([labels.names[rank] for rank in order], codes, labels.notes)
    return labels

"""What each column of a table is for: the target, a feature, or nothing."""

import re
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.data.dataset import ALONE
from perceptron_gui.core.data.notes import About, note
from perceptron_gui.core.data.targets import holds_classes
from perceptron_gui.core.support import InputError, count, limits, listing, quoted
from perceptron_gui.files.tables.choice import NO_GROUPS, Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import Labels, count_labels, one_hot_labels, read_labels
from perceptron_gui.files.tables.meaning.identifiers import group_numbers, has_id_name, is_identifier
from perceptron_gui.files.tables.meaning.kinds import Kinds
from perceptron_gui.files.tables.meaning.target import likeliest_target, one_hot_group
from perceptron_gui.files.tables.table import SAVED, SAVED_GROUPS, Table

_SAVED_COMMENT = re.compile(re.escape(SAVED) + r"(?:a quantity|classes in the order ([\d ]+))")
_SAVED_QUANTITIES = re.compile(re.escape(SAVED) + r"(\d{1,3}) quantities")
_ID = "an id"


@dataclass(frozen=True, eq=False)
class Roles:
    """A Choice with every default filled in. The preview can show it even when `build` refuses the rows."""

    target: int
    one_hot: list[int]  # if the target is spread over a 0/1 column for each class: those, with `target` among them
    target_name: str
    labels: Labels | None  # None if the target is a quantity
    features: list[int]
    left_out: dict[int, str]  # why, for the columns that were left out without being asked
    notes: list[str]
    groups: int | None = None  # rows that share this column's value stay on one side of every split
    more_targets: tuple[int, ...] = ()  # of several quantities, those after `target`


def assign(kinds: Kinds, choice: Choice) -> Roles:
    """Choose the target and the features, and decide whether the target holds classes or a quantity."""
    table, columns = kinds.table, kinds.table.columns
    ignored, asked = table.find_all(choice.ignore), table.find_all(choice.features)
    groups = _named_groups(table, choice)
    if groups in asked:
        raise InputError(f"{quoted(columns[groups or 0].name)} groups the rows, so it cannot be a feature too.")
    ignored |= set() if groups is None else {groups}
    several = _named_targets(table, choice)
    if several:
        choice = replace(choice, quantity=True)
    target, is_guess = (several[0], False) if several else _target(kinds, choice, ignored, asked)
    if groups is not None and groups in (target, *several):
        raise InputError(f"{quoted(columns[groups].name)} is the target, so it cannot group the rows too.")
    group = [] if table.is_saved or several[1:] else one_hot_group(table, target)
    one_hot = group if is_guess and not choice.quantity and not asked.intersection(group) else []
    name, notes = columns[target].name, list[str]()
    if one_hot:
        name, labels = _shared_name(table, one_hot), one_hot_labels([columns[at] for at in one_hot])
        notes.append(f"Took {listing([quoted(columns[at].name) for at in one_hot], 6)} as the classes of one target.")
    elif is_guess and target < len(columns) - 1:
        notes.append(f"Took {quoted(name)} as the target. --target chooses another.")

    if choice.features is not None:
        wanted, left_out = list(dict.fromkeys(table.find(name) for name in choice.features)), {}
    else:
        wanted = [at for at in range(len(columns)) if at not in (target, *several, *one_hot) and at not in ignored]
        left_out = {at: "part of the target" for at in wanted if at in group}
        left_out |= {at: why for at, why in table.declared.left_out.items() if at in wanted}
        left_out |= _useless(kinds, [at for at in wanted if at not in {*left_out, *kinds.categorical}], choice)
    if left_out:
        each = listing([f"{quoted(columns[at].name)} ({why})" for at, why in sorted(left_out.items())], 12)
        notes.append(f"Left out {count(len(left_out), 'column')}: {each}.")
    features = [at for at in wanted if at not in ignored and at not in left_out]
    found = labels if one_hot else _labels(kinds, target, choice)
    if groups is None and choice.groups is None and not table.is_saved:
        groups = _repeated_identifier(table, left_out, {target, *several, *one_hot, *features})
        if groups is not None:
            text = f"Rows with the same {quoted(columns[groups].name)} stay on one side of every split."
            notes.append(f"{text} --groups none splits them freely.")
    notes = [*(note(About.GUESS, text) for text in notes), *(found.notes if found else [])]
    return Roles(target, one_hot, name, found, features, left_out, notes, groups, several[1:])


def _named_targets(table: Table, choice: Choice) -> tuple[int, ...]:
    """The columns that the user, or a file of saved points, says are the quantities to predict."""
    names, saved = choice.targets, _SAVED_QUANTITIES.match(table.first_line)
    if names is None and saved and choice.target is None and choice.quantity is not False:
        names = range(1, len(table.columns) + 1)[-int(saved[1]) :]
    found = tuple(table.find(name) for name in names or ())
    if len(found) > limits.CLASSES:
        raise InputError(f"There are {len(found):,} targets, but the limit is {limits.CLASSES}.")
    for at in found:
        if found.count(at) > 1:
            raise InputError(f"--targets names {quoted(table.columns[at].name)} twice.")
        if at in table.declared.uncalculated:
            raise InputError(table.declared.uncalculated[at])
    return found


def _named_groups(table: Table, choice: Choice) -> int | None:
    """The column that the user, or a file of saved points, says groups the rows."""
    if choice.groups is None:
        return 0 if table.is_saved and SAVED_GROUPS in table.first_line else None
    return None if str(choice.groups).strip().lower() == NO_GROUPS else table.find(choice.groups)


def _repeated_identifier(table: Table, left_out: dict[int, str], used: set[int]) -> int | None:
    """The first identifier that some rows share, as a patient's visits do. One that all rows share tells none apart."""
    for at, column in enumerate(table.columns):
        if at in used or column.is_empty or not (left_out.get(at) == _ID or is_identifier(column, at)):
            continue
        numbers = group_numbers(column)
        if 1 < numbers.max() + 1 < (numbers != ALONE).sum():
            return at
    return None


def _target(kinds: Kinds, choice: Choice, ignored: set[int], features: set[int]) -> tuple[int, bool]:
    """The column, and whether it is a guess."""
    table, declared = kinds.table, kinds.table.declared
    if declared.no_target:
        raise InputError(declared.no_target)
    if choice.target is not None:
        target, is_guess = table.find(choice.target), False
    elif declared.target is not None or table.is_saved:
        target, is_guess = table.find(len(table.columns) if declared.target is None else declared.target + 1), False
    else:
        target, is_guess = likeliest_target(kinds, ignored, features), True
    for at, problem in declared.uncalculated.items():
        if at == target or (at > target and choice.target is None):  # with its results, it could be the target
            raise InputError(problem)
    return target, is_guess


def _shared_name(table: Table, group: list[int]) -> str:
    """The name "species" for the columns "species_cat" and "species_dog"."""
    stems = {re.sub(r"[_.=][^_.=]*$", "", table.columns[at].name) for at in group}
    name = stems.pop() if len(stems) == 1 and len(min(stems)) > 2 else "class"
    return f"{name} (target)" if any(column.name.casefold() == name.casefold() for column in table.columns) else name


def _useless(kinds: Kinds, candidates: list[int], choice: Choice) -> dict[int, str]:
    """Those of the columns that make no features, each with the reason."""
    table, kind = kinds.table, kinds.of_column
    reasons, has_header = {}, any(column.named for column in table.columns)
    for at in candidates:
        column = table.columns[at]
        is_whole = has_header and not column.named and not (column.numbers % 1 > 0).any()
        if column.is_empty:
            reasons[at] = "empty"
        elif not table.is_saved and (has_id_name(column) or (is_whole and at == 0)):  # as pandas writes its index
            reasons[at] = _ID
        elif is_whole and not column.is_numeric:
            reasons[at] = "text with no name"
        elif kind[at] == "category" and (why := _why_no_category(column)):
            reasons[at] = _ID if is_identifier(column, at) else why
    rest = [at for at in candidates if at not in reasons]
    for at in list(rest):  # on less sure signs, the only feature stays
        if len(rest) > 1 and not table.is_saved and is_identifier(table.columns[at], at):
            reasons[at] = _ID
            rest.remove(at)
    if not choice.encode and any(kind[at] == "number" for at in rest):
        codes = {at for at in table.declared.categories if table.columns[at].is_numeric}  # as if in --categorical
        texts = [at for at in rest if kind[at] != "number" and at not in codes]
        reasons |= {at: "text" if kind[at] == "category" else "dates" for at in texts}
    return reasons


def _why_no_category(column: Column) -> str:
    values = count_labels(column)
    if values > limits.CATEGORIES:
        return f"text with over {limits.CATEGORIES} values"
    if values <= 1:
        return "all the same"
    rows = int((read_labels(column).codes >= 0).sum())
    return "text, all different" if values == rows else "text, nearly all different" if values > 0.85 * rows else ""


def _labels(kinds: Kinds, target: int, choice: Choice) -> Labels | None:
    """The target's classes, or None if it is a quantity."""
    column, quantity = kinds.table.columns[target], choice.quantity
    saved = _SAVED_COMMENT.match(kinds.table.first_line) if target == len(kinds.of_column) - 1 else None
    is_declared = target in kinds.table.declared.categories and kinds.of_column[target] == "category"
    if quantity is None:
        if is_declared or target in kinds.categorical or choice.classes is not None or choice.positive is not None:
            quantity = False
        elif saved:
            quantity = saved[1] is None
        else:
            quantity = column.is_numeric and not holds_classes(column.name, column.numbers[~np.isnan(column.numbers)])
    if quantity:
        return None
    labels = read_labels(column)
    order = [int(rank) - 1 for rank in saved[1].split()] if saved and saved[1] else []
    if order and sorted(order) == list(range(len(labels.names))):  # the order that the classes were saved in
        codes = np.append(np.argsort(order), -1)[labels.codes]
        return Labels([labels.names[rank] for rank in order], codes, labels.notes)
    return labels

"""From the columns and their roles to the recipe, and the Dataset: the usable rows, encoded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.core.data import images
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import HOURS, Encoding, Input, Kind, Origin
from perceptron_gui.core.data.images import ImageForm
from perceptron_gui.core.data.notes import About, note
from perceptron_gui.core.data.targets import check_class_count, exact
from perceptron_gui.core.support import Bools, Floats, InputError, count, limits, listing, percent, quoted
from perceptron_gui.core.support.arrays import are_bytes, distinct
from perceptron_gui.files.tables import cells, dates
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import Labels, read_labels, row_list
from perceptron_gui.files.tables.meaning.identifiers import group_numbers
from perceptron_gui.files.tables.meaning.kinds import Kinds, days_of, numbers_of
from perceptron_gui.files.tables.meaning.roles import Roles
from perceptron_gui.files.tables.table import Table

LARGE_SHARE = 0.1  # of the rows, lost


def build(kinds: Kinds, roles: Roles, choice: Choice) -> Dataset:
    """The Dataset's notes list the rows and columns that were left out, the gaps filled and the labels merged."""
    table = kinds.table
    target, notes = replace(table.columns[roles.target], name=roles.target_name), [*table.notes, *roles.notes]
    for at in (roles.target, *roles.more_targets):
        if at in roles.features:
            raise InputError(f"{quoted(table.columns[at].name)} is the target, so it cannot be a feature too.")
    if not roles.features:
        raise InputError(f"There is no column to learn from, besides the target {quoted(target.name)}.")
    read = [_read_input(table.columns[at], kinds.of_column[at], choice, notes) for at in roles.features]
    y, classes, keep = _read_target(target, roles.labels, choice, notes, is_saved=table.is_saved)
    others = [table.columns[at] for at in roles.more_targets]
    more = {column.name: numbers_of(column, choice.drop_invalid) for column in others}
    for column in (*(table.columns[at] for at in roles.features), target, *others):
        if column.time_format:
            unit, row = "hours" if column.time_format == HOURS else "seconds", int(np.nanargmax(column.numbers))
            notes.append(f"Read {quoted(column.name)} as {unit}: {column.text(row)} is {column.numbers[row]:g}.")
        if column.gap_codes:
            codes = listing(list(map(exact, column.gap_codes)))
            text = f"Took {codes} in {quoted(column.name)} for a gap. --na names the only codes that are gaps."
            notes.append(note(About.GUESS, text))

    gaps = {each.name: rows for each, values in read if (rows := np.isnan(values)).any()}
    no_targets = {name: np.isnan(values) for name, values in ({target.name: y} | more).items()}
    dropped = _dropped_rows(gaps if choice.missing == "drop" else {}, no_targets, keep, target, choice, notes)
    keep &= ~dropped
    kept = slice(None) if keep.all() else keep
    y = y[kept]
    if classes is not None:  # a class can lose all its rows
        present = distinct(y)
        check_class_count(len(present), target.name)
        y = y if len(present) == len(classes) else np.searchsorted(present, y).astype(np.float64)
        classes = tuple(classes[int(code)] for code in present)

    # Numbers with no gaps need no encoding. If new rows have gaps, the medians are found then.
    are_numbers = all(each == Input(each.name) for each, _ in read) and table.format.na is None
    is_whole = choice.missing == "median" and not any(rows[kept].any() for rows in gaps.values())
    is_plain = are_numbers and (is_whole or choice.missing == "drop")
    missing = "drop" if is_plain else choice.missing
    inputs, columns = zip(*(_fitted(each, values[kept], missing) for each, values in read), strict=True)
    encoding = Encoding(inputs, missing, table.format.na)
    _check_features(encoding, [target.name, *more])
    filled = filled_gaps(encoding, list(columns), notes)
    image, ids = _image_form(table, encoding, columns, notes), np.arange(1, len(keep) + 1)[kept]
    is_small = image and is_plain and all(map(are_bytes, columns))
    X: Any = np.stack(columns, axis=1, dtype=np.uint8, casting="unsafe") if is_small else encoding.encode(columns)
    data = Dataset(X, y, encoding.features, target.name, classes, ids, int(dropped.sum()), image=image)
    origin = _origin(table, roles, choice)
    if image:
        grids = image.grids(images.sample_of(X))
        are_blank = np.median(images.edges(grids), axis=1) <= grids.min() + 0.15 * np.ptp(grids)
        origin = replace(origin, image_shape=data.image_shape, are_drawings=bool(are_blank.mean() > 0.9))
    if more:
        data = replace(data, more_targets=tuple(more), more_values=np.column_stack(list(more.values()))[kept])
    if roles.groups is not None:
        column = table.columns[roles.groups]
        data = replace(data, groups=group_numbers(column)[kept], grouped_by=column.name)
    return replace(data, encoding=None if is_plain else encoding, gaps=filled, origin=origin, notes=tuple(notes))


def _image_form(table: Table, encoding: Encoding, columns: Sequence[Floats], notes: list[str]) -> ImageForm | None:
    """What the user says, or else the file, or else the values. It changes no number."""
    sides, declared, features = table.format.image_sides, table.declared.image, len(encoding.features)
    if sides and not (declared and declared[:2] == sides):
        declared = ImageForm(*sides)
    if declared and sides and (declared.size != features or encoding.has_text):
        found = f"{features:,} features{', of which some are not numbers' * encoding.has_text}"
        raise InputError(f"A picture of {sides[0]} × {sides[1]} has {declared.size:,} pixels, but there are {found}.")
    form = declared or images.square(features)
    if table.format.image_shape == "none" or not form or form.size != features or encoding.has_text:
        return None
    sample = np.nan_to_num(np.column_stack([images.sample_of(values) for values in columns]))
    if not declared and not images.recognised(sample, encoding.features):
        return None
    if table.declared.is_matlab and not table.declared.image:
        form = form._replace(by_column=images.lies_on_its_side(sample, form))
    if not declared:
        notes.append(f"Took the features for the pixels of {form.height} × {form.width} pictures.")
    return form._replace(one_scale=form.one_scale or bool(sides))


def _origin(table: Table, roles: Roles, choice: Choice) -> Origin:
    names = tuple(column.name for column in table.columns)
    is_array = table.declared.has_layout and names[:-1] == tuple(f"x{at}" for at in range(1, len(names)))
    one_hot, classes = tuple(names[at] for at in roles.one_hot), tuple(map(str, choice.classes or ()))
    target, header = table.columns[roles.target], () if is_array else names
    formats = target.time_format, table.format.decimal
    codes = dict.fromkeys(code for at in (roles.target, *roles.more_targets) for code in table.columns[at].gap_codes)
    return Origin(header, choice.missing != "drop", one_hot, classes, tuple(codes), *formats)


def _read_input(column: Column, kind: Kind, choice: Choice, notes: list[str]) -> tuple[Input, Floats]:
    if kind == "number" or column.is_empty:
        known = Input(column.name, gap_codes=column.gap_codes, time_format=column.time_format)
        return known, numbers_of(column, choice.drop_invalid)
    if kind == "date":
        format = dates.with_century(column, dates.best_format(column, dates.formats_of(column, choice.date_format)))
        return Input(column.name, kind, date_format=format), days_of(column, format, choice.drop_invalid)
    labels = read_labels(column)
    if len(labels.names) > limits.CATEGORIES:
        cause = f"{quoted(column.name)} has {len(labels.names):,} different values"
        raise InputError(f"{cause}, but the limit is {limits.CATEGORIES} categories. Leave it out of the features.")
    labels.check_case(column.name)
    notes += labels.notes
    values = np.append(np.arange(len(labels.names)), np.nan)[labels.codes]
    return Input(column.name, kind, tuple(labels.names), gap_codes=column.gap_codes), values


def _read_target(
    column: Column, labels: Labels | None, choice: Choice, notes: list[str], *, is_saved: bool
) -> tuple[Floats, tuple[str, ...] | None, Bools]:
    """Each row's quantity or class index, with NaN for a gap; the classes; and which rows are of a chosen class."""
    if labels is None:
        return numbers_of(column, choice.drop_invalid), None, np.ones(len(column.numbers), bool)
    labels.check_case(column.name)
    if column.doubt:
        numbers_of(column, choice.drop_invalid)
    gaps = labels.codes < 0
    if column.is_numeric and choice.classes is None and not is_saved and _has_lone_word(column):
        gaps = np.isnan(numbers_of(column, choice.drop_invalid))
    values, classes, keep = _chosen_classes(labels, choice, column.name, notes)
    values[gaps] = np.nan
    return values, classes, keep


def _dropped_rows(
    gaps: dict[str, Bools], no_targets: dict[str, Bools], keep: Bools, target: Column, choice: Choice, notes: list[str]
) -> Bools:
    gaps, no_target = gaps | no_targets, np.logical_or.reduce(list(no_targets.values()))
    dropped: Bools = np.logical_or.reduce(list(gaps.values())) & keep
    if not dropped.any():
        return dropped
    where = listing([quoted(name) for name, rows in gaps.items() if (rows & keep).any()], 4)
    what = "a missing or unreadable value" if choice.drop_invalid else "a missing value"
    remedy = " Filling the gaps (--missing median) keeps the rows that have a target." * bool(dropped[~no_target].any())
    spelt = [text for text in target.spellings if text.isalpha() and target.means_gap(text, False)]
    if spelt and not target.is_numeric:
        remedy += f" If {quoted(spelt[0])} is a class, let only blanks mean missing (--na '')."
    if not (keep & ~dropped).any():
        raise InputError(f"Every row has {what} in {where}, so no data is left.{remedy}")
    rows = np.flatnonzero(dropped)
    if len(rows) >= LARGE_SHARE * keep.sum():
        share = f"{len(rows):,} of {count(int(keep.sum()), 'row')} ({percent(len(rows) / keep.sum())})"
        notes.append(note(About.WARNING, f"left out {share} with {what} in {where}: {row_list(rows, 5)}.{remedy}"))
    else:
        notes.append(f"Left out {count(len(rows), 'row')} with {what} in {where}: {row_list(rows)}.{remedy}")
    return dropped


def _fitted(raw: Input, values: Floats, missing: str) -> tuple[Input, Floats]:
    """To the rows that are kept. A category that none of them has is forgotten."""
    if raw.kind != "category" and missing == "drop":
        return raw, values
    gaps = np.isnan(values)
    known = np.asarray(values[~gaps] if gaps.any() else values, np.float64)
    if not len(known):
        raise InputError(f"{quoted(raw.name)} has no value to fill its gaps with. Leave it out of the features.")
    fitted = raw.fitted(known, missing)
    if not fitted.unseen:
        return fitted, values
    present = np.unique(known)
    raw = replace(raw, categories=tuple(raw.categories[int(code)] for code in present))
    fitted = raw.fitted(np.searchsorted(present, known).astype(np.float64), missing)
    return fitted, np.where(gaps, np.nan, np.searchsorted(present, values))


def _check_features(encoding: Encoding, targets: list[str]) -> None:
    if not encoding.features:
        raise InputError(f"There is nothing to learn from: {listing(list(map(quoted, encoding.names)))} never varies.")
    # A column's own categories may differ only in letter case.
    names = [name for each in encoding.inputs for name in set(map(cells.key, each.features))]
    names += map(cells.key, targets)
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"Encoding would make a second column called {quoted(twice)}. Rename one, or leave it out.")


def filled_gaps(encoding: Encoding, columns: list[Floats], notes: list[str]) -> Bools | None:
    """(rows, inputs): the gaps that the encoding fills, if there are any. It notes how many."""
    if encoding.missing == "drop":
        return None
    gaps = np.column_stack([np.isnan(values) for values in columns])
    amounts = [(each, int(amount)) for each, amount in zip(encoding.inputs, gaps.sum(axis=0), strict=True) if amount]
    for is_text, value in ((False, encoding.missing), (True, "commonest value")):
        if where := [f"{quoted(each.name)} ({n:,})" for each, n in amounts if (each.kind == "category") == is_text]:
            text = f"Filled the gaps in {listing(where, 6)} with the training rows' {value}."
            notes.append(note(About.FILLED_GAPS, text))
    return gaps if amounts else None


def _has_lone_word(column: Column) -> bool:
    """Whether some word occurs only once. Among numeric labels, that is probably a typo and not a class."""
    codes = column.text_codes[np.isin(column.text_rows, column.word_rows)]
    lone = np.flatnonzero(np.bincount(codes) == 1)
    return any(cells.unescaped(column.spellings[code]) == column.spellings[code] for code in lone)


def _chosen_classes(
    labels: Labels, choice: Choice, target: str, notes: list[str]
) -> tuple[Floats, tuple[str, ...], Bools]:
    """Apply `choice.classes` and `choice.positive`.

    Returns each row's class index, the names of the classes, and a mask that leaves out the rows of other classes.
    """
    chosen = list(range(len(labels.names)))
    if choice.classes is not None:
        chosen = list(dict.fromkeys(labels.find(name, target) for name in choice.classes))
    new_code = np.full(len(labels.names) + 1, -1.0)
    new_code[chosen] = np.arange(len(chosen))
    classes = tuple(labels.names[code] for code in chosen)
    if choice.positive is not None:
        positive = labels.find(choice.positive, target)
        rest = [code for code in chosen if code != positive]
        new_code[rest], new_code[positive] = 0, 1
        name = labels.names[positive]
        classes = (labels.names[rest[0]] if len(rest) == 1 else f"not {name}", name)
    values = new_code[labels.codes]
    keep = (values >= 0) | (labels.codes < 0)
    if not (values >= 0).any():
        raise InputError(f"No row has one of the chosen classes of {quoted(target)}.")
    if not keep.all():
        others = listing([quoted(name) for name, code in zip(labels.names, new_code, strict=False) if code < 0], 4)
        notes.append(f"Left out {count(int((~keep).sum()), 'row')} of other classes: {others}.")
    return values, classes, keep

"""A second table, read by the recipe of the first: for predictions, and as test rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import Encoding, Origin
from perceptron_gui.core.data.gap_codes import gap_codes
from perceptron_gui.core.data.notes import About, note
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Bools, Floats, InputError, count, listing, percent, quoted
from perceptron_gui.core.support.errors import MissingColumnsError
from perceptron_gui.files.tables import cells, times
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import Labels, count_labels, one_hot_labels, places_among, read_labels, row_list
from perceptron_gui.files.tables.meaning.building import LARGE_SHARE, filled_gaps
from perceptron_gui.files.tables.meaning.identifiers import has_id_name, is_identifier
from perceptron_gui.files.tables.meaning.kinds import UNSEEN, numbers_of, values_for
from perceptron_gui.files.tables.table import Table


@dataclass(frozen=True, eq=False)
class NewRows:
    X: Floats
    encoding: Encoding
    filled: Bools | None  # (rows, inputs)
    unfilled: Bools  # the rows with a gap that was not filled
    unseen: Bools  # the rows with a category that training never saw
    unseen_values: str  # which categories, for a message
    notes: list[str]


def read_new_rows(model: Model, table: Table, choice: Choice) -> NewRows:
    """Of the `choice`, only `drop_invalid` and `date_format` apply."""
    columns = find_columns(model.encoding.names, table, model, "The weights need")
    values = _values(columns, model.encoding, model.origin, choice)
    return _encoded(columns, values, model.recipe if _has_gaps(values) else model.encoding)


def _values(columns: Sequence[Column], encoding: Encoding, origin: Origin | None, choice: Choice) -> list[Floats]:
    values = []
    for column, known in zip(columns, encoding.inputs, strict=True):
        if column.na is None or encoding.na is not None:
            column = column.with_na(column.na or encoding.na)
        if column.na is None and origin and known.kind == "number":
            # A large number may be a question about what lies beyond the training rows, so 999 is not guessed anew.
            column = column.with_gap_codes((*known.gap_codes, *(c for c in gap_codes(column.numbers) if c < 0)))
        else:
            column = column.with_gap_codes(known.gap_codes if column.na is None else ())
        values.append(values_for(column, known, choice.drop_invalid, choice.date_format))
    return values


def _has_gaps(values: list[Floats]) -> bool:
    return any(np.isnan(each).any() for each in values)


def _encoded(columns: Sequence[Column], values: list[Floats], encoding: Encoding) -> NewRows:
    unseen, named, notes = np.zeros(len(values[0]), bool), [], list[str]()
    for column, known, each in zip(columns, encoding.inputs, values, strict=True):
        if known.kind == "category" and len(rows := np.flatnonzero(each == UNSEEN)):
            texts = dict.fromkeys(quoted(column.text(row)) for row in rows[:1000])
            named.append(f"{listing(list(texts), 4)} in {quoted(known.name)}")
            unseen[rows], each[rows] = True, 0
    unfilled = np.logical_or.reduce([np.isnan(each) & (encoding.missing == "drop") for each in values])
    filled = filled_gaps(encoding, values, notes)
    return NewRows(encoding.encode(values), encoding, filled, unfilled, unseen & ~unfilled, "; ".join(named), notes)


def read_test_rows(data: Dataset, table: Table, choice: Choice) -> Dataset:
    """The table's rows, for `data.with_test_rows`."""
    origin, encoding = data.origin or Origin(), data.inputs
    has_one_target = not origin.one_hot or data.target in (column.name for column in table.columns)
    names = [*encoding.names, *(data.targets if has_one_target else origin.one_hot)]
    found = find_columns(names, table, data, "Test rows need")
    columns, targets = found[: len(encoding.inputs)], found[len(encoding.inputs) :]
    values = _values(columns, encoding, data.origin, choice)
    if data.encoding is None and origin.fills_gaps and _has_gaps(values):
        encoding = replace(encoding, missing="median").fitted(data.X, None, np.arange(len(data)))
    rows = _encoded(columns, values, encoding)
    notes = [*table.notes, *rows.notes]

    target = times.as_numbers(targets[0], origin.target_time_format).with_gap_codes(origin.target_gap_codes)
    left_out = np.zeros(len(table), bool)
    if data.classes is None:
        y, unknown = numbers_of(target, choice.drop_invalid), left_out
    else:
        labels = read_labels(target.as_spelt(data.names)) if has_one_target else one_hot_labels(targets)
        y, left_out = _class_indices(data, labels, origin, notes)
        unknown = (y < 0) & ~left_out
    others = (each.with_gap_codes(origin.target_gap_codes) for each in targets[1:] if data.more_targets)
    more = [numbers_of(each, choice.drop_invalid) for each in others]
    if (gaps := (rows.unfilled | np.isnan([y, *more]).any(axis=0)) & ~left_out).any():
        where = row_list(np.flatnonzero(gaps))
        notes.append(f"Left out {count(int(gaps.sum()), 'row')} with a missing value: {where}.")
    unseen = (rows.unseen | unknown) & ~gaps & ~left_out
    if unseen.any():
        causes = [rows.unseen_values] if rows.unseen.any() else []
        causes += [f"the class {quoted(target.text(int(unknown.argmax())))}"] if unknown.any() else []
        fate = "Left out" if data.classes is None else "Counted as wrong"
        amount, where = count(int(unseen.sum()), "row"), row_list(np.flatnonzero(unseen))
        notes.append(f"{fate} {amount} with what training never saw ({'; '.join(causes)}): {where}.")
    keep = ~(gaps | unseen | left_out)
    if not keep.any():
        raise InputError(" ".join(["No row of the test file can be scored.", *notes]))
    notes = [note(About.TEST_FILE, each[0].lower() + each[1:]) for each in notes]
    if (lost := int((gaps | unseen).sum())) >= LARGE_SHARE * len(keep):
        share = f"{lost:,} of {count(len(keep), 'row')} ({percent(lost / len(keep))})"
        notes.append(note(About.WARNING | About.TEST_FILE, f"{share} have a gap, or a value that training never saw."))
    return replace(
        data,
        X=rows.X[keep],
        values=y[keep],
        more_values=np.column_stack(more)[keep] if more else None,
        ids=np.flatnonzero(keep) + 1,
        encoding=data.encoding if encoding is data.inputs else encoding,
        gaps=None if rows.filled is None else rows.filled[keep],
        is_test=None,
        groups=None,
        unseen_rows=int(unseen.sum()),
        notes=tuple(notes),
    )


def _class_indices(data: Dataset, labels: Labels, origin: Origin, notes: list[str]) -> tuple[Floats, Bools]:
    """NaN for a gap, and -1 for a class that the data lacks; and the rows of classes that the user did not choose."""
    codes = np.array(places_among(labels.names, data.names), np.float64)
    is_other = (codes < 0) & (np.array(places_among(labels.names, origin.classes)) < 0) & bool(origin.classes)
    if len(data.names) == 2 and data.names[0] == f"not {data.names[1]}":
        codes[(codes < 0) & ~is_other] = 0
    left_out = np.append(is_other, False)[labels.codes]
    if others := [quoted(name) for name, other in zip(labels.names, is_other, strict=True) if other]:
        notes.append(f"Left out {count(int(left_out.sum()), 'row')} of other classes: {listing(others, 4)}.")
    return np.append(codes, np.nan)[labels.codes], left_out


def find_columns(names: Sequence[str], table: Table, first: Dataset | Model, needs: str) -> list[Column]:
    """The column for each name: by name, or by its place in the `first` table if either has no names.

    `needs` begins the error.
    """
    by_name = {cells.key(column.name): column for column in table.columns}
    # The reader drops the "# " that NumPy puts before a header, so a name may lack it on either side.
    for name, column in list(by_name.items()):
        by_name.setdefault(name[2:] if name.startswith("# ") else f"# {name}", column)
    if table.declared.is_sparse:
        zeros = Column.of_numbers("", np.zeros(len(table)))
        by_name = {name: replace(zeros, name=name) for name in names if re.fullmatch(r"x\d+", name)} | by_name
    image = table.declared.image
    if image and first.origin and first.origin.image_shape == image[:2]:  # whatever their names
        own = [column for at, column in enumerate(table.columns) if at not in table.declared.left_out]
        by_name |= dict(zip(map(cells.key, names), own, strict=False))
    absent = [name for name in names if cells.key(name) not in by_name]
    if table.format.header and not absent:
        return [by_name[cells.key(name)] for name in names]
    header = first.origin.header if first.origin else ()
    made_up = r"column \d+|\d{1,2}" if header else r"column \d+|x?\d+|x[₀-₉]*|y|class"
    has_names = not all(re.fullmatch(made_up, name) for name in names) or len(absent) < len(names)
    if table.format.header and has_names:
        have = listing([quoted(column.name) for column in table.columns], 20)
        raise MissingColumnsError(f"{needs} {listing(list(map(quoted, absent)))}, but the table has only {have}.")

    layouts = _layouts(names, header, first)
    if table.declared.has_layout:  # an array holds the features in their own order
        layouts.reverse()
    for columns in (table.columns, [column for column in table.columns if not has_id_name(column)]):
        for layout in layouts:
            found = dict(zip(layout, columns, strict=False))
            if len(layout) == len(columns) and (len(layout) == len(names) or _fits(found, names, first)):
                return [found[name] for name in names]
    # Weights with no origin know no more of their table than names such as "column 2" say.
    if first.origin is None and not absent and names[0].startswith("column ") and _fits(by_name, names, first):
        return [by_name[name] for name in names]
    whole = f", or all {len(header)} that training's table had" if len(header) > len(names) else ""
    raise MissingColumnsError(
        f"{needs} {count(len(names), 'column')} ({listing(list(map(quoted, names)), 20)}){whole}. The table's "
        f"{count(len(table.columns), 'column')} cannot be matched to those without names on both sides."
    )


def _layouts(names: Sequence[str], header: Sequence[str], first: Dataset | Model) -> list[Sequence[str]]:
    """What a table with no names may hold: all that the first did, that without its target, or just what is needed."""
    if first.origin is None and first.classes is not None:  # a last column of classes can be recognised
        header = list(dict.fromkeys([*names, first.target]))
    targets = (first.origin and first.origin.one_hot) or first.targets
    layouts = header, [name for name in header if name not in targets], names
    return [layout for layout in layouts if {*names} <= {*layout}]


def _fits(found: dict[str, Column], names: Sequence[str], first: Dataset | Model) -> bool:
    """False if the columns seem to have moved, as when row numbers come first and there is no target."""
    for each in (first.encoding if isinstance(first, Model) else first.inputs).inputs:
        column = found[each.name].with_flags()
        if each.kind == "number" and not each.time_format and len(column.word_rows) and not column.number_count:
            return False
    target, others = found.get(first.target), [column for name, column in found.items() if name not in names]
    if target is None and len(others) == 1 and others[0].is_numeric:
        # One column was left out, and the target would make the same width. An identifier rises.
        rises = (np.diff(others[0].numbers) > 0).all() and not (others[0].numbers % 1).any()
        return bool(rises) or is_identifier(others[0], 0)
    if target is not None and first.classes is not None and not target.is_empty:
        classes = [str(label) for label in first.classes]
        is_few = count_labels(target) <= 2 * len(classes) + 1
        if not target.is_numeric:
            return True
        if not is_few or max(places_among(read_labels(target).names, classes)) < 0:
            return False
    suspects = [name for at, name in enumerate(found) if name in names and is_identifier(found[name], at)]
    return all(_is_as_trained(name, found[name], first) for name in suspects)


def _is_as_trained(name: str, column: Column, first: Dataset | Model) -> bool:
    """Whether a column that counts the rows is nonetheless this feature, since its median is that of training."""
    inputs = (first.recipe if isinstance(first, Model) else first.inputs).inputs
    usual = next((each.fill for each in inputs if each.name == name), None)
    if usual is None or not column.number_count:
        return len(inputs) == 1
    numbers = column.numbers[~np.isnan(column.numbers)]
    return bool(abs(np.median(numbers) - usual) <= 0.05 * np.ptp(numbers))

"""Finding in a second table the columns that the first had."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.errors import MissingColumnsError
from perceptron_gui.core.support.text import count, listing, quoted
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.labels import count_labels, places_among, read_labels
from perceptron_gui.files.tables.meaning.identifiers import has_id_name, is_identifier
from perceptron_gui.files.tables.table import Table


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
    if (
        (image := table.declared.image) and first.origin and first.origin.image_shape == image[:2]
    ):  # whatever their names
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

"""The one way from a table and the user's choices to the data. The window, the command and the API all take it."""

from dataclasses import dataclass, replace
from pathlib import Path

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.encoding import Origin
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import InputError, Progress, silent
from perceptron_gui.core.support.errors import MissingColumnsError
from perceptron_gui.files.tables.cells import decimal_marks
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.meaning.building import build
from perceptron_gui.files.tables.meaning.kinds import Kinds, find_kinds
from perceptron_gui.files.tables.meaning.matching import read_test_rows
from perceptron_gui.files.tables.meaning.roles import Roles, assign
from perceptron_gui.files.tables.table import Table, read_table
from perceptron_gui.files.tables.text.layout import Format


@dataclass(frozen=True, eq=False)
class Reading:
    """What each stage gave. If one failed, the earlier ones are still here for the preview to show."""

    table: Table | None = None
    kinds: Kinds | None = None
    roles: Roles | None = None
    data: Dataset | None = None
    problem: InputError | None = None

    def dataset(self) -> Dataset:
        """Raises the problem, if there was one."""
        if self.data is None:
            raise self.problem or InputError("Nothing was read.")
        return self.data


def read(origin: Path | str | Table, asked: Format, choice: Choice, progress: Progress = silent) -> Reading:
    """From a file, pasted text, or a Table that is already made, such as a DataFrame's."""
    table = kinds = roles = None
    try:
        table = origin if isinstance(origin, Table) else read_table(origin, asked, progress)
        kinds = find_kinds(table, choice)
        progress(1)
        roles = assign(kinds, choice)
        progress(1)
        return Reading(table, kinds, roles, build(kinds, roles, choice))
    except InputError as error:
        return Reading(table, kinds, roles, problem=error)


def read_rows_to_predict(model: Model, path: Path, asked: Format, progress: Progress = silent) -> Table:
    """With every cell's own text. A few rows may not show whether 1.100 has decimals, but training's table did."""
    asked = _like(model.origin, asked)
    table = read_table(path, asked, progress, verbatim=True)
    mark, texts = model.origin.decimal if model.origin else None, (text for c in table.columns for text in c.spellings)
    may_differ = mark == "," and table.format.decimal == "." and table.format.delimiter not in (",", None)
    if not asked.decimal and (may_differ or any(c.doubt for c in table.columns)) and decimal_marks(texts) <= {mark}:
        return read_table(path, replace(asked, decimal=mark), progress, verbatim=True)
    return table


def _like(origin: Origin | None, asked: Format) -> Format:
    """A second folder's pictures are made like the first's."""
    if not (origin and origin.image_shape):
        return asked
    return replace(asked, image_shape="{}x{}".format(*origin.image_shape), are_drawings=origin.are_drawings)


def with_test_file(
    data: Dataset, own: Path, path: Path | None, sheet: str | None, asked: Format, choice: Choice
) -> Dataset:
    """The test rows are left in the data's `test_file`. A sheet with no path is in the data's `own` file."""
    if path is None and sheet is None:
        return data
    return replace(data, test_file=read_test_file(data, path or own, sheet, asked, choice))


def read_test_file(
    data: Dataset, path: Path, sheet: str | None, asked: Format, choice: Choice, progress: Progress = silent
) -> Dataset:
    """Its layout is detected anew. What detection cannot settle, the decimal mark and the encoding, is as `asked`."""
    format = Format(decimal=asked.decimal, encoding=asked.encoding, sheet=sheet, na=data.inputs.na)
    table = read_table(path, _like(data.origin, format), progress)
    if table.declared.no_target:
        raise MissingColumnsError(table.declared.no_target)
    try:
        return read_test_rows(data, table, choice)
    except InputError as error:
        raise type(error)(f"In {path.name}: {str(error)[0].lower()}{str(error)[1:]}") from None

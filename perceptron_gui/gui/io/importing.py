"""Reads a table for the preview dialog. It uses no Qt, and runs on a job's thread."""

from dataclasses import dataclass
from pathlib import Path

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress
from perceptron_gui.files.refusal import Refused
from perceptron_gui.files.tables import roles
from perceptron_gui.files.tables.building import build
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.layout import Format
from perceptron_gui.files.tables.roles import Roles
from perceptron_gui.files.tables.table import Table, read_table


@dataclass(frozen=True, eq=False)
class Attempt:
    """The result of reading a table, up to the step that failed. `problem` is that step's error, if any."""

    origin: Path | str
    format: Format
    choice: Choice
    table: Table | None = None
    roles: Roles | None = None
    data: Dataset | None = None
    problem: str = ""
    has_words: bool = False  # whether a column of numbers contains stray words


def attempt(origin: Path | str, format: Format, choice: Choice, table: Table | None, progress: Progress) -> Attempt:
    """Read a table and build its data set. Pass the `table` of an earlier attempt to avoid reading it again.

    An error that other choices might fix is returned in the result. Any other raises Refused.
    """
    found, data, problem, words = None, None, "", False
    try:
        table = read_table(origin, format, progress) if table is None else table
        words = any(column.is_numeric and len(column.word_rows) for column in table.columns)
        found = roles.assign(table, choice)
        progress(1)
        data = build(table, choice, found)
    except Refused:
        raise
    except InputError as error:
        problem = str(error)
    return Attempt(origin, format, choice, table, found, data, problem, words)

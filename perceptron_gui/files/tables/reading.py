"""A file, and its test file, from their paths to a Dataset."""

from dataclasses import replace
from pathlib import Path

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.meaning.building import dataset_of
from perceptron_gui.files.tables.meaning.matching import read_test_rows
from perceptron_gui.files.tables.table import Table, read_table
from perceptron_gui.files.tables.text.layout import Format


def read_dataset(path: Path, asked: Format, choice: Choice, test_path: Path | None = None) -> tuple[Table, Dataset]:
    """The test rows are left in the data's `test_file`."""
    table = read_table(path, asked)
    data = dataset_of(table, choice)
    if test_path is None:
        return table, data
    header = [column.name for column in table.columns]
    return table, replace(data, test_file=read_test_file(data, test_path, choice, header, asked))


def read_test_file(
    data: Dataset, path: Path, choice: Choice, header: list[str], asked: Format, progress: Progress = silent
) -> Dataset:
    """Its layout is detected anew. What detection cannot settle, the decimal mark and the encoding, is as `asked`."""
    table = read_table(path, Format(decimal=asked.decimal, encoding=asked.encoding, na=data.inputs.na), progress)
    try:
        return read_test_rows(data, table, choice, header)
    except InputError as error:
        raise type(error)(f"In {path.name}: {str(error)[0].lower()}{str(error)[1:]}") from None

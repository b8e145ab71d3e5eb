"""The error for a file that cannot be opened at all, and the checks for damage and of the size limits."""

from perceptron_gui.core.support import InputError, limits


class Refused(InputError):
    """The file cannot be opened, and choosing another delimiter, encoding or sheet would not help."""


def require(condition: object, message: str) -> None:
    # The compiled loops do not check their indices, so a damaged file must be caught here, or it could crash them.
    if not condition:
        raise ValueError(message)


def check_size(size: int, name: str) -> None:
    if size > limits.FILE_BYTES:
        raise Refused(f"{name} holds {size / 1e9:,.2f} GB, but the limit is {limits.FILE_BYTES / 1e9:g} GB.")


def check_shape(rows: int, columns: int, name: str) -> None:
    if rows > limits.ROWS:
        raise Refused(f"{name} has more rows than the limit of {limits.ROWS:,}.")
    if columns > limits.COLUMNS:
        raise Refused(f"{name} has {columns:,} columns, but the limit is {limits.COLUMNS:,}.")


def check_cells(rows: int, columns: int, name: str) -> None:
    """For a format in which a few bytes can stand for a huge table. Call it before the table is made."""
    check_shape(rows, columns, name)
    if rows * columns > limits.EXPANDED_CELLS:
        most = limits.EXPANDED_CELLS
        raise Refused(f"{name} has {rows:,} rows of {columns:,} columns, but the limit is {most:,} numbers.")

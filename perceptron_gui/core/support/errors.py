"""Errors whose message is a sentence for the user. Code tells them apart by their class alone."""


class InputError(ValueError):
    """The data or a file cannot be used. The message names the cause."""


class SettingError(InputError):
    """A setting is out of range, or the chosen model cannot use it."""


class MissingColumnsError(InputError):
    """A second table lacks columns that the first had."""


class StrayWordError(InputError):
    """A few cells among numbers or dates cannot be read. They could be taken for gaps."""


class AmbiguousError(InputError):
    """The table can be read in more than one way. `answers` has words for each value of the `option` that says how."""

    def __init__(self, message: str, option: str = "", answers: dict[object, str] | None = None) -> None:
        super().__init__(message)
        self.option, self.answers = option, answers or {}


class Cancelled(Exception):
    """Raised by a progress callback to abandon long work."""

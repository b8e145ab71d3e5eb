"""Errors whose message is a sentence for the user. Code tells them apart by their class alone."""


class InputError(ValueError):
    """The data or a file cannot be used. The message names the cause."""


class SettingError(InputError):
    """A setting is out of range, or the chosen model cannot use it."""


class MissingColumnsError(InputError):
    """A second table lacks columns that the first had."""


class StrayWordError(InputError):
    """A few cells among numbers or dates cannot be read. They could be taken for gaps."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon long work."""

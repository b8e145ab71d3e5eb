"""Errors whose message is a sentence for the user."""


class InputError(ValueError):
    """The data or a file cannot be used. The message names the cause."""


class SettingError(InputError):
    """A setting is out of range, or the chosen model cannot use it."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon long work."""

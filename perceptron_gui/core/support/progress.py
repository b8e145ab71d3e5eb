"""How long work reports on itself, and is cancelled."""

from collections.abc import Callable

# Called often with the share done, from 0 to 1. It may raise Cancelled.
Progress = Callable[[float], None]


def silent(share: float) -> None:
    """The progress callback of a caller that is not watching."""

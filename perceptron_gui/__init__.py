"""Train a perceptron, a linear model or a small network, with the same numbers that the window shows.

Only the names in `__all__` are public. They load on first use, so importing this is quick.
"""

from typing import TYPE_CHECKING, Any

from perceptron_gui.version import __version__ as __version__

if TYPE_CHECKING:
    from perceptron_gui.api import *  # noqa: F403

__all__ = ["InputError", "experiment", "load_weights", "race", "read_data", "train"]  # noqa: F405
__all__ += ["check", "check_gradient", "check_step", "save_page", "save_worksheet", "watch"]  # noqa: F405


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from perceptron_gui import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

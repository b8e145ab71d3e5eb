"""Loading Qt before the rest of the window, so that the rest loads sooner."""

import builtins
from importlib import import_module


def load_qt() -> None:
    """Import PySide, and take out the hook that it puts into `import`.

    The hook serves `from __feature__ import`, which we do not use, and it reads the source of every later module.
    """
    plain_import = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain_import

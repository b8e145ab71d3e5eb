"""What the app remembers between launches, and where it keeps things."""

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, QStandardPaths

VERSION = 1
_MOST_RECENT_FILES = 8


def home() -> Path:
    """The folder for preferences, autosaves and the error log."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("PERCEPTRON_GUI_HOME") or Path(usual) / "perceptron-gui")


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, name: str, default: Any) -> Any:
        """The stored value, or `default` if there is none or it has the wrong type."""
        value = self._store.value(name, default)
        return value if isinstance(value, type(default)) else default

    def update(self, values: dict[str, Any]) -> None:
        for name, value in ({"version": self._store.value("version", VERSION)} | values).items():
            self._store.setValue(name, value)
        self._store.sync()

    @property
    def recent(self) -> list[Path]:
        self._store.sync()  # another window may have added one
        return [Path(line) for line in self.get("recent", "").split("\n") if line]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self.update({"recent": "\n".join(map(str, list(paths)[:_MOST_RECENT_FILES]))})

    @property
    def folder(self) -> Path:
        """Where a file dialog starts. The working folder of a program that a menu starts is not the user's."""
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        return Path(self.get("folder", "") or (documents if Path(documents).is_dir() else Path.home()))

    def remember_folder(self, path: Path) -> None:
        self.update({"folder": str(path.absolute().parent)})

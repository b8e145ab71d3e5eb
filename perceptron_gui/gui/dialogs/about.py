"""The About box, and the licences that a bundle carries."""

import sys
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.gui.dialogs.base import Answers, Dialog, ask
from perceptron_gui.gui.widgets.basic import named, row
from perceptron_gui.version import __version__

_OWN = f"perceptron-gui {__version__}\nWatch a model learn. MIT licence."
_QT = "It uses Qt and PySide6, © The Qt Company Ltd. and others, under the GNU LGPL, version 3."
_FIRST = ("README.txt", "Qt")


def show_about(parent: QWidget) -> None:
    credits = "\n".join(sample.credit for sample in SAMPLES.values() if sample.credit)
    others = "Its libraries were installed separately, each under its own licence."
    answers: Answers = {"Close": None}
    if bundle := getattr(sys, "_MEIPASS", None):  # where PyInstaller keeps a bundle's files
        others = "Licences has the text for each library that comes with it, and the offer of Qt's source."
        answers = {"Licences": lambda: LicencesDialog(parent, Path(bundle, "licences")).open(), **answers}
    box = ask(parent, f"{_OWN}\n\n{_QT} {others}\n\n{credits}", answers)
    box.escapeButton().setFocus()


class LicencesDialog(Dialog):
    def __init__(self, parent: QWidget, folder: Path) -> None:
        super().__init__(parent, "Licences", "Close")
        self._folder = folder
        self.text = named(QPlainTextEdit(readOnly=True), "Licence text")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.files = named(QComboBox(), "Licence")
        self.files.currentTextChanged.connect(self._show)
        names = [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
        self.files.addItems(sorted(names, key=lambda name: (not name.startswith(_FIRST), "/" in name, name.lower())))
        self.fill(self.files, self.text, row(None, self.ok))
        self.resize(760, 560)

    def _show(self, name: str) -> None:
        self.text.setPlainText((self._folder / name).read_text(encoding="utf-8", errors="replace"))

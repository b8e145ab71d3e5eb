"""The Help menu's dialogs: the mouse and the keys, About, and the licences that a bundle carries."""

import html
import sys
from pathlib import Path

from PySide6.QtGui import QFontDatabase, QKeySequence
from PySide6.QtWidgets import QComboBox, QMainWindow, QMenu, QPlainTextEdit, QTextBrowser, QWidget

from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.gui.dialogs.base import Answers, Dialog, ask
from perceptron_gui.gui.widgets.basic import named
from perceptron_gui.gui.widgets.layouts import row
from perceptron_gui.version import __version__

_MOUSE = {
    "Place a point; of the other class": "Click; right-click",
    "Snap it to round numbers": "Shift-click",
    "Choose the class to draw, or relabel the selection": "1 to 9",
    "Move a point; pan; zoom": "Drag it; drag the background; wheel",
    "Select points; try your own line": "With the Move tool, drag a box; drag the line",
    "Add or change points without a mouse": "K, then the arrows and Enter; or Data > Table",
    "Put a picture on the stage; beside another": "Click its thumbnail; its +",
    "Go to an update": "Click the error curve or a row of the table",
    "Start from other weights": "Click on the contours, or type under the neuron",
    "Reach any control; use it": "Tab or F6; Space or the arrows",
    "See what a control means": "Rest the mouse on it",
}
_OWN = f"perceptron-gui {__version__}\nWatch a model learn. MIT licence."
_QT = "It uses Qt and PySide6, © The Qt Company Ltd. and others, under the GNU LGPL, version 3."
_FIRST = ("README.txt", "Qt")


class HelpDialog(Dialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, "Mouse and keys", "Close")
        sections = {"On the plots": _MOUSE}
        for title in window.menuBar().actions():
            if isinstance(menu := title.menu(), QMenu):
                sections[title.text().replace("&", "")] = _commands(menu)
        lines = [
            f'<tr><td colspan="2"><h3 style="margin-top:10px">{title}</h3></td></tr>'
            + "".join(f"<tr><td>{html.escape(a)}</td><td>{html.escape(b)}</td></tr>" for a, b in rows.items())
            for title, rows in sections.items()
        ]
        self.text = named(QTextBrowser(), "Commands and their keys")
        self.text.setHtml(f'<table width="100%" cellpadding="2">{"".join(lines)}</table>')
        self.fill(self.text, row(None, self.ok), spacing=10)
        self.resize(740, 600)


def _commands(menu: QMenu, prefix: str = "") -> dict[str, str]:
    """The shortcut of each command in a menu and its submenus, by label."""
    found: dict[str, str] = {}
    for action in menu.actions():
        if isinstance(inner := action.menu(), QMenu):
            found |= _commands(inner, f"{inner.title()} > ")
        elif action.text():
            found[prefix + action.text()] = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return found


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

"""Help: the mouse, and every command with its key."""

import html

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QTextBrowser

from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.widgets.basic import named, row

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

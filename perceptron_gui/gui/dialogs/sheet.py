"""Asking which of a file's sheets holds the test points."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.widgets.basic import label, tooltip


class SheetDialog(Dialog):
    def __init__(self, parent: QWidget, file: str, sheets: Sequence[str], chosen: Callable[[str], None]) -> None:
        super().__init__(parent, "Open test points", "Open")
        self.sheets = QComboBox()
        self.sheets.setAccessibleName("Sheet")
        self.sheets.setToolTip(tooltip("The sheet or array to score on."))
        self.sheets.addItems(sheets)
        self.sheets.setCurrentIndex(next((at for at, name in enumerate(sheets) if "test" in name.lower()), 0))
        self.fill(label(f"Which part of {shorten(file, 40)} holds the test points?"), self.sheets, self.buttons())
        self.accepted.connect(lambda: chosen(self.sheets.currentText()))

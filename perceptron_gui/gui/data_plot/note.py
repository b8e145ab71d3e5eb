"""An example's note, above the plot."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.widgets.basic import button, label, row


class Note(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("note")
        self._document = context.document
        self.text = label(wrap=True)
        self.dismiss = button("✕", "Remove this note.", self._remove, "flat")
        layout = row(self.text, self.dismiss, margins=(12, 7, 8, 7))
        layout.setStretch(0, 1)
        layout.setAlignment(self.dismiss, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        context.document.changed.connect(self._refresh)
        self.hide()

    def _remove(self) -> None:
        # Blank but not empty: the project is still an example, whose settings must not pass to other data.
        self._document.apply(replace(self._document.project, note=" "))

    def _refresh(self) -> None:
        if self._document.project.note != self.text.text():
            self.text.setText(self._document.project.note)
            self.setVisible(bool(self.text.text().strip()))

"""Above the plot: the user's or an example's note, or a warning that reading left out many rows."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from perceptron_gui.core.support.text import without_flags
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.widgets.basic import button, label, row


class Note(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("note")
        self._document = context.document
        self.text = label(wrap=True)
        self.dismiss = button("✕", "Remove this note.", self._remove, "flat")
        self.remedy = button("Change…", "Go back to the preview of the table.", None, "small")
        self.edit = button("Edit…", "Write your own note here.", None, "flat")
        layout = row(self.text, self.remedy, self.edit, self.dismiss, margins=(12, 7, 8, 7))
        layout.setStretch(0, 1)
        for each in (self.edit, self.dismiss):
            layout.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        context.document.changed.connect(self._refresh)
        self.hide()

    def _remove(self) -> None:
        project, data = self._document.project, self._document.data
        if data.warnings:
            notes = tuple(note for note in data.notes if note not in data.warnings)
            self._document.set_data(replace(data, notes=notes))
        else:
            self._document.apply(project.with_own_note(""))

    def _refresh(self) -> None:
        warnings = self._document.data.warnings
        text = without_flags("\n".join(warnings)) or self._document.project.shown_note
        if text != self.text.text():
            self.text.setText(text)
            self.remedy.setVisible(bool(warnings))
            self.edit.setVisible(not warnings)
            self.setVisible(bool(text))

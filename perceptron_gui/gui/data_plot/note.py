"""Above the plot: an example's note, or a warning that reading left out many rows."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.widgets.basic import button, label, row
from perceptron_gui.views.columns import without_flags


class Note(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("note")
        self._document = context.document
        self.text = label(wrap=True)
        self.dismiss = button("✕", "Remove this note.", self._remove, "flat")
        self.remedy = button("Change…", "Go back to the preview of the table.", None, "small")
        layout = row(self.text, self.remedy, self.dismiss, margins=(12, 7, 8, 7))
        layout.setStretch(0, 1)
        layout.setAlignment(self.dismiss, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        context.document.changed.connect(self._refresh)
        self.hide()

    def _remove(self) -> None:
        project, data = self._document.project, self._document.data
        if data.warnings:
            notes = tuple(note for note in data.notes if note not in data.warnings)
            self._document.set_data(replace(data, notes=notes))
        else:  # blank but not empty: the project is still an example, whose settings must not pass to other data
            self._document.apply(replace(project, note=" "))

    def _refresh(self) -> None:
        warnings = self._document.data.warnings
        text = without_flags("\n".join(warnings)) or self._document.project.note
        if text != self.text.text():
            self.text.setText(text)
            self.remedy.setVisible(bool(warnings))
            self.setVisible(bool(text.strip()))

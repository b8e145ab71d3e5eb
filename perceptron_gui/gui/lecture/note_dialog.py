"""Writing the note that is shown above the plot and saved in the project."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.state.document import Document
from perceptron_gui.gui.widgets.basic import label, tooltip


class NoteDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Note", "Keep")
        self._document = document
        self.field = QPlainTextEdit(document.project.shown_note)
        self.field.setAccessibleName("Note")
        self.field.setToolTip(tooltip("Plain text. Clear it to remove the note."))
        self.field.setTabChangesFocus(True)
        self.error = label(style="error", wrap=True)
        about = label("The note is shown above the plot, and saved in the project.", "muted")
        self.fill(about, self.field, self.error, self.buttons())
        self.resize(560, 260)
        self.field.setFocus()

    def accept(self) -> None:
        project, text = self._document.project, self.field.toPlainText().strip()
        try:
            if text != project.shown_note:
                self._document.apply(project.with_own_note(text))
        except InputError as error:
            return self.error.setText(str(error))
        return super().accept()

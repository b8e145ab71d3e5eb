"""Writing the note that is shown above the plot and saved in the project."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import label, named
from perceptron_gui.session.events import editing


class NoteDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, "Note", "Keep")
        self._store = store
        self.field = QPlainTextEdit(store.state.project.shown_note, tabChangesFocus=True)
        named(self.field, "Note", "Plain text. Clear it to remove the note.")
        self.error = label(style="error", wrap=True)
        about = label("The note is shown above the plot, and saved in the project.", "muted")
        self.fill(about, self.field, self.error, self.buttons())
        self.cancel.setAutoDefault(True)  # Enter makes a new line, so the keyboard gets here by Tab
        self.resize(560, 260)
        self.field.setFocus()

    def accept(self) -> None:
        text = self.field.toPlainText().strip()
        try:
            self._store.state.project.with_own_note(text)
        except InputError as error:
            return self.error.setText(str(error))
        self._store.do(editing.write_note, text)
        return super().accept()

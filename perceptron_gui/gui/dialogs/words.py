"""Editing the project's words: the names of its classes and axes, and its note."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from perceptron_gui.core.support import InputError
from perceptron_gui.gui.dialogs.base import Dialog, form
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import label, named
from perceptron_gui.gui.widgets.layouts import Scrolling
from perceptron_gui.session.events import editing, points

_MOST_FEATURES = 100  # a form with more would be slow to build


class NamesDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, code: int = 0) -> None:
        super().__init__(parent, "Rename", "Rename")
        self._store, data = store, store.state.data
        self.classes = [QLineEdit(name) for name in data.names]
        self.features = [QLineEdit(name) for name in data.features[:_MOST_FEATURES]]
        self.target = QLineEdit(data.target)
        kinds = ("Class", self.classes), ("Feature", self.features)
        rows = [(f"{kind} {at}", field) for kind, fields in kinds for at, field in enumerate(fields, 1)]
        for field in (*self.classes, *self.features, self.target):
            named(field, f"New name for {field.text()}", f"The new name for {field.text()}.")
        self.error = label(style="error", wrap=True)
        self.fill(Scrolling().fill(form([*rows, ("Target", self.target)])), self.error, self.buttons())
        self.resize(380, min(560, 120 + 36 * (len(rows) + 1)))
        first = (self.classes or self.features)[code]
        first.setFocus()
        first.selectAll()

    def accept(self) -> None:
        data, target, classes = self._store.state.data, self.target.text(), [field.text() for field in self.classes]
        features = [*(field.text() for field in self.features), *data.features[_MOST_FEATURES:]]
        try:
            data.renamed(features, target, classes)
        except InputError as error:
            return self.error.setText(str(error))
        self._store.do(points.rename, features, target, classes)
        return super().accept()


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

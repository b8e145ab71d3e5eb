"""Renaming the classes and the axes."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Scrolling, label, named
from perceptron_gui.session.events import points

_MOST_FEATURES = 100  # a form with more would be slow to build


class NamesDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, code: int = 0) -> None:
        super().__init__(parent, "Rename", "Rename")
        self._store, data = store, store.state.data
        self.classes = [QLineEdit(name) for name in data.names]
        self.features = [QLineEdit(name) for name in data.features[:_MOST_FEATURES]]
        self.target = QLineEdit(data.target)
        form = QFormLayout()
        for kind, fields in (("Class", self.classes), ("Feature", self.features)):
            for at, field in enumerate(fields, 1):
                form.addRow(f"{kind} {at}", field)
        form.addRow("Target", self.target)
        for field in (*self.classes, *self.features, self.target):
            named(field, f"New name for {field.text()}", f"The new name for {field.text()}.")
        scrolling, self.error = Scrolling(), label(style="error", wrap=True)
        scrolling.fill(form)
        self.fill(scrolling, self.error, self.buttons())
        self.resize(380, min(560, 120 + 36 * form.rowCount()))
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

"""Renaming the classes and the axes."""

from PySide6.QtWidgets import QLineEdit, QWidget

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Scrolling, form, label, named
from perceptron_gui.session.events import points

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
        scrolling, self.error = Scrolling(), label(style="error", wrap=True)
        scrolling.fill(form([*rows, ("Target", self.target)]))
        self.fill(scrolling, self.error, self.buttons())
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

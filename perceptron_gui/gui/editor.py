"""What the user is pointing at, and the edits that the plot, the table and the class list ask for."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.errors import InputError
from perceptron_gui.gui.document import Document
from perceptron_gui.gui.playback import Playback


class Editor(QObject):
    """Edits apply to the points on screen, which after a rewind may be older than the document's."""

    changed = Signal()  # the class or the selection
    probed = Signal()

    def __init__(self, document: Document, playback: Playback, parent: QObject) -> None:
        super().__init__(parent)
        self.probe: Floats | None = None  # the features of the place under the mouse
        self._document, self._playback = document, playback
        self._code, self._selected = 0, np.empty(0, np.int64)
        document.replaced.connect(self._start_over)

    @property
    def data(self) -> Dataset:
        return self._playback.data

    @property
    def code(self) -> int:
        """The class that a click places."""
        return min(self._code, max(0, len(self.data.names) - 1))

    @property
    def selection(self) -> Ints:
        return self.data.locate(self._selected)

    def choose_class(self, code: int) -> None:
        """Selected points take it too."""
        if code < len(self.data.names):
            self._code, rows = code, self.selection
            if (self.data.codes[rows] != code).any():
                self.edit(lambda data: data.assigned(rows, {len(data.features): float(code)}))
            self.changed.emit()

    def select(self, rows: Ints | None) -> None:
        if rows is not None or len(self._selected):
            self._selected = self._selected[:0] if rows is None else self.data.ids[np.sort(rows)]
            self.changed.emit()

    def set_probe(self, features: Floats | None) -> None:
        self.probe = features
        self.probed.emit()

    def edit(self, change: Callable[[Dataset], Dataset], gesture: object = None) -> bool:
        try:
            data = change(self.data)
        except InputError as error:
            self.refuse(str(error))
            return False
        self._selected = data.ids[data.locate(self._selected)]  # a deleted point's number may be given out again
        self._document.set_data(data, gesture)
        return True

    def refuse(self, reason: str) -> None:
        self._document.refused.emit(reason)

    def add_class(self) -> None:
        self.select(None)
        if self.data.classes is None:
            self.refuse("Regression has no classes. Choose another model first.")
        elif self.edit(Dataset.with_new_class):
            self.choose_class(len(self.data.names) - 1)

    def delete_selection(self) -> None:
        if len(rows := self.selection):
            self.edit(lambda data: data.without(rows))

    def select_all(self) -> None:
        self.select(np.arange(len(self.data)))

    def clear(self) -> None:
        if len(self.data):
            self.edit(lambda data: replace(data.without(np.arange(len(data))), dropped_rows=0, notes=()))

    def set_start(self, W: Floats, gesture: object = None, digits: int = 12) -> None:
        """Try these weights, which are in the data's units, and train from them."""
        if np.abs(W).max() <= 1e100:
            start = tuple(float(f"{value:.{digits}g}") for value in W.ravel())
            if start == self._document.settings.init and gesture is None:
                self._playback.reset()
            else:
                self._document.set_settings({"init": start}, gesture)

    def _start_over(self) -> None:
        self._code, self._selected, self.probe = 0, self._selected[:0], None

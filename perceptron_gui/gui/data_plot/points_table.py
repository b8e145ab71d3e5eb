"""The points as a table, linked to the plot's selection."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.support import Floats, InputError, Ints, listing, quoted
from perceptron_gui.files.tables.cells import key
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.grid import Fields
from perceptron_gui.gui.widgets.layouts import Card, column
from perceptron_gui.gui.widgets.typed import typed_number, typed_value
from perceptron_gui.session.events import points, viewing

_MOST_RANGES = 2000  # Qt becomes very slow with more separate ranges of selected rows


class PointsTable(Card):
    typed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._syncing = False  # True while the code, not the user, is changing the table's selection
        self.grid = Fields("Points", "Type in a cell to change it, or in the last row to add a point.", 84, self._typed)
        self.grid.setSelectionBehavior(Fields.SelectionBehavior.SelectRows)
        self.grid.cells.fixed_columns = 1
        self.grid.selectionModel().selectionChanged.connect(self._picked)
        self.setLayout(column(self.grid, margins=(8, 6, 6, 6)))
        self.setMinimumHeight(120)
        store.watch(self.refresh, lambda screen: (screen.state.data,), while_shown=self)
        store.watch(self._show_selection, lambda screen: (screen.selection,), while_shown=self)

    def take_focus(self) -> None:
        """Take the keyboard focus. With few points and no selection, go to the empty row, ready for a new point."""
        self.refresh()
        self.grid.setFocus()
        if not len(self._store.screen.selection):
            self.grid.go_to(len(self._store.state.data) if len(self._store.state.data) <= 100 else 0, 1)

    def refresh(self) -> None:
        data = self._store.state.data

        def cell(row: int, at: int) -> str:
            if row >= len(data):
                return "" if at else "new"
            if not at:
                return f"{data.ids[row]}{' (test)' if data.is_test is not None and data.is_test[row] else ''}"
            if at > len(inputs):
                target = data.column(_target_column(data, at))[row]
                return data.names[int(target)] if data.classes else exact(target)
            each, value = inputs[at - 1], data.input_value(row, at - 1)
            return "" if value is None else exact(value) if each.kind == "number" else each.text(value)

        inputs = data.inputs.inputs
        self._syncing = True
        self.grid.show_cells(["row", *data.inputs.names, *data.targets], len(data) + 1, cell)
        self._syncing = False
        self._show_selection()

    def _selected_rows(self) -> Ints:
        chosen = self.grid.selectionModel().selection()
        is_chosen = np.zeros(len(self._store.state.data), bool)
        for at in range(chosen.count()):
            is_chosen[chosen.at(at).top() : chosen.at(at).bottom() + 1] = True
        return np.flatnonzero(is_chosen)

    def _picked(self) -> None:
        if not self._syncing:
            self._store.do(viewing.select, self._selected_rows())

    def _show_selection(self) -> None:
        rows, cells = self._store.screen.selection, self.grid.cells
        if np.array_equal(rows, self._selected_rows()):
            return
        selection, breaks = QItemSelection(), np.flatnonzero(np.diff(rows) > 1)[:_MOST_RANGES] + 1
        for span in np.split(rows, breaks)[:_MOST_RANGES] if len(rows) else ():
            selection.select(cells.index(int(span[0]), 0), cells.index(int(span[-1]), cells.columnCount() - 1))
        self._syncing = True
        self.grid.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False
        if len(rows):
            self.grid.scrollTo(cells.index(int(rows[0]), 0))

    def _typed(self, row: int, at: int, text: str) -> bool:
        def change(data: Dataset) -> Dataset:
            inputs = data.inputs.inputs
            if row >= len(data):
                data = data.added(_new_row(data), np.array([float(self._store.state.code)]))
            changed = min(row, len(data) - 1)
            if at <= len(inputs):
                return data.with_input(changed, at - 1, typed_value(text, inputs[at - 1]))
            value = _class_code(data, text) if data.classes else typed_number(text)
            return data.assigned(np.array([changed]), {_target_column(data, at): value})

        if done := self._store.do(points.edit, change):
            self.typed.emit()
        return done


def _target_column(data: Dataset, at: int) -> int:
    """As `Dataset.column` counts a target. In the table, the row's number and the inputs come before the first."""
    return len(data.features) + at - 1 - len(data.inputs.inputs)


def _new_row(data: Dataset) -> Floats:
    """(1, features): zeros and first categories. A date is the last row's, since 1970 would lie far off the plot."""
    is_date = [data.inputs.inputs[at].kind == "date" for at in data.inputs.owners]
    return np.where(is_date, data.X[-1:], 0.0) if len(data) else np.zeros((1, len(is_date)))


def _class_code(data: Dataset, text: str) -> float:
    """The class that typed text means: its name, the last word of it ("B" for "Class B"), or a sign for two classes."""
    wanted, names = key(text).replace("−", "-"), [key(name) for name in data.names]
    found = [code for code, name in enumerate(names) if name == wanted]
    found = found or [code for code, name in enumerate(names) if name.endswith((" " + wanted, "-" + wanted))]
    if not found and len(names) == 2 and wanted in ("-1", "0", "1", "+1"):
        found = [int(int(wanted) > 0)]
    if len(found) != 1:
        known = listing([quoted(name) for name in data.names])
        raise InputError(f"There is no class {quoted(text)}. The classes are {known}.")
    return float(found[0])

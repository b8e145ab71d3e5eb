"""The preview's list of columns, each with its use and its gaps."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QMenu

from perceptron_gui.gui.io.importing import Attempt
from perceptron_gui.gui.preview.uses import GROUPS, LEFT_OUT, MORE, TARGET, possible_uses, use_of
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.grid import Grid

_USE = 1  # the column of this list that shows the use


class ColumnList(Grid):
    def __init__(self, chosen: Callable[[int, str], None]) -> None:
        super().__init__("Columns", "Click a column, or press Space, to change how it is used.")
        self._chosen = chosen
        self._found: Attempt | None = None
        self.menu = QMenu(self)
        self.clicked.connect(self._open_below)

    def show_columns(self, found: Attempt) -> None:
        self._found, names = found, [column.name for column in found.table.columns] if found.table else []
        self.menu.close()
        uses = [use_of(found.kinds, found.roles, at) for at in range(len(names))] if found.kinds and found.roles else []
        rows = [
            (names[at], f"{use} ▾", f"{gaps:,}" if gaps else "")
            for at, (use, gaps) in enumerate(zip(uses, found.survey.gaps, strict=True))
        ]
        grounds = {TARGET: theme.TARGET_GROUND, MORE: theme.TARGET_GROUND, GROUPS: "", LEFT_OUT: ""}
        self.show_cells(
            ["column", "used as", "gaps"],
            len(rows),
            lambda row, at: rows[row][at],
            lambda row, _: grounds.get(uses[row], theme.ACCENT_GROUND),
        )
        for at, widest in ((_USE, f"{MORE} ▾"), (_USE + 1, max(["gaps", *(row[2] for row in rows)], key=len))):
            self.horizontalHeader().setSectionResizeMode(at, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(at, self.fontMetrics().horizontalAdvance(widest) + 18)

    def open_menu(self, at: int, place: QPoint) -> None:
        """Offer the uses of a column, at a place on the screen."""
        found = self._found
        if found is None or found.kinds is None or found.roles is None or at < 0:
            return
        self.menu.clear()
        for use in possible_uses(found.kinds, found.roles, at, found.survey.kinds[at]):
            action = self.menu.addAction(use)
            action.setCheckable(True)
            action.setChecked(use == use_of(found.kinds, found.roles, at))
            if not action.isChecked():
                action.triggered.connect(lambda _=False, use=use: self._chosen(at, use))
        self.menu.popup(place)

    def _open_below(self, index: QModelIndex) -> None:
        cell = self.visualRect(index.siblingAtColumn(_USE))
        self.open_menu(index.row(), self.viewport().mapToGlobal(cell.bottomLeft()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._open_below(self.currentIndex())
        else:
            super().keyPressEvent(event)

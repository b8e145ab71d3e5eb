"""A table of text that asks for only the cells on screen."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from perceptron_gui.gui import theme
from perceptron_gui.gui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Cell = Callable[[int, int], str]
ROW_HEIGHT = 22
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT_TO_WINDOW = (Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_Escape, Qt.Key.Key_F1, Qt.Key.Key_F5, Qt.Key.Key_Tab)
_ROOT = QModelIndex()


class _Cells(QAbstractTableModel):
    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self.header: list[str] = []
        self.rows = 0
        self.cell: Cell = lambda row, column: ""
        self.ground: Cell | None = None
        self.typed: Callable[[int, int, str], None] | None = None
        self.fixed_columns = 0

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.header)

    def data(self, index: Index, role: int = 0) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return self.cell(index.row(), index.column())
        if role == Qt.ItemDataRole.BackgroundRole and self.ground:
            colour = self.ground(index.row(), index.column())
            return theme.colour(colour) if colour else None
        if role == Qt.ItemDataRole.ToolTipRole and len(text := self.cell(index.row(), index.column())) > 8:
            return tooltip(text)
        return _RIGHT if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.header):
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.header[section])
        return self.header[section] if role == Qt.ItemDataRole.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.typed and index.column() >= self.fixed_columns else flags

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if self.typed and value != self.cell(index.row(), index.column()):
            self.typed(index.row(), index.column(), value)
        return True


class Grid(QTableView):
    def __init__(self, name: str, tip: str, narrowest: int = 44) -> None:
        super().__init__()
        self.cells = _Cells(self)
        self._kept: int | None = None
        self._needs: list[int] = []
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.setTabKeyNavigation(False)  # or Tab could never leave it
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(narrowest)
        header.setDefaultAlignment(_RIGHT)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_cells(self, header: Sequence[str], rows: int, cell: Cell, ground: Cell | None = None) -> None:
        """Keeps the place, the selection and an edit under way, as far as the table keeps its shape."""
        cells = self.cells
        if len(header) != len(cells.header) or rows < cells.rows:
            place = self.verticalScrollBar().value()
            cells.beginResetModel()
            cells.header, cells.rows, cells.cell, cells.ground = list(header), rows, cell, ground
            cells.endResetModel()
            self.verticalScrollBar().setValue(place)
            return
        cells.header, cells.cell, cells.ground = list(header), cell, ground
        if rows > cells.rows:
            cells.beginInsertRows(_ROOT, cells.rows, rows - 1)
            cells.rows = rows
            cells.endInsertRows()
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def show_rows(self, header: Sequence[str], rows: Sequence[Sequence[str]], ground: Cell | None = None) -> None:
        """A small table, whose columns take the widths that their texts need."""
        self.show_cells(header, len(rows), lambda row, column: rows[row][column], ground)
        longest = (max(texts, key=len) for texts in zip(header, *rows, strict=True))
        self._needs = [min(130, self.fontMetrics().horizontalAdvance(text) + 10) for text in longest]
        self._share_width()

    def _share_width(self) -> None:
        if self._needs:
            header, spare = self.horizontalHeader(), max(0, self.viewport().width() - sum(self._needs))
            header.setMinimumSectionSize(10)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            for at, need in enumerate(self._needs):
                header.resizeSection(at, need + spare // len(self._needs))

    def on_choice(self, chosen: Callable[[QModelIndex], None]) -> None:
        """A cell is chosen by a click, or by Enter."""
        self.clicked.connect(chosen)
        self.activated.connect(chosen)

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())  # Qt's own would make the panel around it scroll

    def keep_in_view(self, row: int) -> None:
        """In the middle, also after the table is resized."""
        self._kept = row
        self.updateGeometries()
        self.verticalScrollBar().setValue(row - self.viewport().height() // ROW_HEIGHT // 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()
        if self._kept is not None:
            self.keep_in_view(self._kept)

    def show_as_fields(self) -> None:
        """Ruled, so that it looks like something to type in."""
        self.setShowGrid(True)
        self.setEditTriggers(self.editTriggers() | QTableView.EditTrigger.SelectedClicked)

    def fit_height(self, most: int = 12) -> None:
        header = self.horizontalHeader()
        wide = (sum(self._needs) or len(self.cells.header) * header.minimumSectionSize()) > self.width()
        self.setFixedHeight(ROW_HEIGHT * min(self.cells.rows, most) + header.sizeHint().height() + 2 + 8 * wide)

    def event(self, event: QEvent) -> bool:
        # Where cells can be typed in, digits and arrows belong to the table, not to the window's shortcuts.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self.cells.typed:
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            if (plain and event.key() not in _LEFT_TO_WINDOW) or event.matches(QKeySequence.StandardKey.Copy):
                event.accept()
                return True
        return super().event(event)

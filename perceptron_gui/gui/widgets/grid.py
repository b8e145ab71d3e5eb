"""Tables of text. Cells are computed on demand, so a table can have millions of rows."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6 import QtCore
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from perceptron_gui.core.support import number
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import named, tooltip

Index = QModelIndex | QtCore.QPersistentModelIndex
Cell = Callable[[int, int], str]
ROW_HEIGHT = 22
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WINDOW_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_Escape, Qt.Key.Key_F1, Qt.Key.Key_F5, Qt.Key.Key_Tab)
_HINTS = QAbstractItemDelegate.EndEditHint
_STEPS = {_HINTS.EditNextItem: 1, _HINTS.SubmitModelCache: 1, _HINTS.EditPreviousItem: -1}  # Tab, Enter, Shift+Tab
_MANY_CELLS = 20_000  # Qt takes a few microseconds to visit each
_ROOT = QModelIndex()
Rows = Sequence[Sequence[str]]

_SIZES = (13, 12, 11)  # of the text, in pixels before the zoom
_ROUNDED = ((11, 7), (10, 7), (11, 6), (10, 6))  # a size, and the letters that a decimal is cut to
_DECIMAL = re.compile(r"−?\d+\.\d+(e−?\d+)?")
_PADDING, _WIDEST = 7, 130


def _row_height() -> int:
    return round(ROW_HEIGHT * theme.look.zoom)


class _Cells(QtCore.QAbstractTableModel):
    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self.header: list[str] = []
        self.rows = 0
        self.cell: Cell = lambda row, column: ""
        self.background: Cell | None = None
        self.typed: Callable[[int, int, str], bool] | None = None  # returns False to refuse the text
        self.refused = False
        self.fixed_columns = 0

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.header)

    def data(self, index: Index, role: int = 0) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return self.cell(index.row(), index.column())
        if role == Qt.ItemDataRole.BackgroundRole and self.background:
            colour = self.background(index.row(), index.column())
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
        changed = value != self.cell(index.row(), index.column())
        self.refused = bool(self.typed and changed and not self.typed(index.row(), index.column(), value))
        return True


class Grid(QTableView):
    def __init__(self, name: str, tip: str, narrowest: int = 44) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.cells = _Cells(self)
        self._row_in_view: int | None = None
        self._needed_widths: list[int] = []
        self.rounds = False  # whether `show_rows` may drop decimals to make every column fit
        self._rows: Rows | None = None
        self._shown_rows: Rows = []
        self._fitted_for: object = None
        self._text_size: int | None = None
        self.setModel(self.cells)
        named(self, name, tip)
        self.setTabKeyNavigation(False)  # otherwise Tab could never leave the table
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(_row_height())
        header = self.horizontalHeader()
        # Given the table's selection, the header would visit every selected cell each time it is painted.
        header.setSelectionModel(QItemSelectionModel(self.cells, self))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(narrowest)
        header.setDefaultAlignment(_RIGHT)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_cells(self, header: Sequence[str], rows: int, cell: Cell, background: Cell | None = None) -> None:
        """Show `cell(row, column)` in each cell, with the colour that `background` gives, if any.

        The selection and any edit in progress are kept, unless the table loses rows or its number of columns changes.
        """
        cells = self.cells
        if len(header) != len(cells.header) or rows < cells.rows:
            place = self.verticalScrollBar().value()
            cells.beginResetModel()
            cells.header, cells.rows, cells.cell, cells.background = list(header), rows, cell, background
            cells.endResetModel()
            self.verticalScrollBar().setValue(place)
            return
        cells.header, cells.cell, cells.background = list(header), cell, background
        if rows > cells.rows:
            cells.beginInsertRows(_ROOT, cells.rows, rows - 1)
            cells.rows = rows
            cells.endInsertRows()
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def show_rows(self, header: Sequence[str], rows: Sequence[Sequence[str]], background: Cell | None = None) -> None:
        """Show a small table, with columns as wide as their text needs."""
        self._rows, self._shown_rows, self._fitted_for = None, rows, None  # a reset of the cells can resize the table
        self.show_cells(header, len(rows), lambda row, column: self._shown_rows[row][column], background)
        self._rows = rows
        self._share_width()

    def _fit_text(self, rows: Rows) -> None:
        if (wanted := (self.viewport().width(), theme.look)) == self._fitted_for:
            return
        self._fitted_for = wanted
        pixels, self._shown_rows, self._needed_widths = fitted(self.cells.header, rows, wanted[0], rounds=self.rounds)
        if pixels != self._text_size:
            self._text_size = pixels
            self.setStyleSheet(f"QTableView, QHeaderView {{ font-size: {pixels}px; }}")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:  # the zoom of the text may have changed
            self.verticalHeader().setDefaultSectionSize(_row_height())

    def _share_width(self) -> None:
        if self._rows is not None:
            self._fit_text(self._rows)
            header, spare = self.horizontalHeader(), max(0, self.viewport().width() - sum(self._needed_widths))
            header.setMinimumSectionSize(10)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            for at, need in enumerate(self._needed_widths):
                header.resizeSection(at, need + spare // len(self._needed_widths))

    def on_choice(self, chosen: Callable[[QModelIndex], None]) -> None:
        """Call `chosen` when the user clicks a cell or presses Enter on it."""
        self.clicked.connect(chosen)
        self.activated.connect(chosen)

    @property
    def _is_large(self) -> bool:
        return self.cells.rows * len(self.cells.header) > _MANY_CELLS

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        """Qt lists every changed cell for a screen reader. In a large table, that is told of the current cell only."""
        if self._is_large:
            self.viewport().update()
        else:
            super().selectionChanged(selected, deselected)

    def keyboardSearch(self, search: str) -> None:
        """Qt looks for typed text in every row."""
        if not self._is_large:
            super().keyboardSearch(search)

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())  # Qt's default is so large that the panel would scroll

    def keep_in_view(self, row: int) -> None:
        """Scroll a row to the middle, and keep it there when the table is resized."""
        self._row_in_view = row
        self.updateGeometries()
        self.verticalScrollBar().setValue(row - self.viewport().height() // _row_height() // 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()
        if self._row_in_view is not None:
            self.keep_in_view(self._row_in_view)

    def fit_height(self, most: int = 12) -> None:
        """Make the table just tall enough for its rows, up to `most` of them."""
        header = self.horizontalHeader()
        wide = (sum(self._needed_widths) or len(self.cells.header) * header.minimumSectionSize()) > self.width()
        scroll_bar = 8 if wide else 0
        heading = 0 if header.isHidden() else header.sizeHint().height()
        self.setFixedHeight(_row_height() * min(self.cells.rows, most) + heading + 2 + scroll_bar)


class Fields(Grid):
    """A table to type in. Tab and Enter go on to the next cell, row after row."""

    def __init__(self, name: str, tip: str, narrowest: int, typed: Callable[[int, int, str], bool]) -> None:
        super().__init__(name, tip, narrowest)
        self.cells.typed = typed
        self._typing = False  # Tab moves between cells only after an edit; before that, it leaves the table
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setShowGrid(True)

    def go_to(self, row: int, column: int) -> None:
        self.selectionModel().setCurrentIndex(self.cells.index(row, column), QItemSelectionModel.SelectionFlag.Clear)

    def _move_on(self, cells: int) -> bool:
        """Move by this many editable cells. Returns False, without moving, at either end of the table."""
        here, fixed = self.currentIndex(), self.cells.fixed_columns
        width = len(self.cells.header) - fixed
        row, column = divmod(here.row() * width + here.column() - fixed + cells, width)
        if inside := 0 <= row < self.cells.rows:
            self.go_to(row, fixed + column)
        return inside

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, _HINTS.NoHint)
        self._typing = True
        if hint in _STEPS and not self.cells.refused:
            self._move_on(_STEPS[hint])

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._typing = False
            here = self.currentIndex()
            if here.column() < self.cells.fixed_columns:
                self.go_to(here.row(), self.cells.fixed_columns)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        stays = self._typing and self.hasFocus() and self._move_on(1 if forwards else -1)
        return stays or super().focusNextPrevChild(forwards)

    def event(self, event: QEvent) -> bool:
        # Digits and arrows belong to the table, not to the window's shortcuts.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            if (plain and event.key() not in _WINDOW_KEYS) or event.matches(QKeySequence.StandardKey.Copy):
                event.accept()
                return True
        return super().event(event)


class Fitted(NamedTuple):
    """A small table fitted into its width: with smaller text and then, if that is allowed, with fewer decimals."""

    pixels: int  # of the text
    rows: Rows
    widths: list[int]


def fitted(header: Sequence[str], rows: Rows, room: int, *, rounds: bool) -> Fitted:
    """The first way that fits. If none does, the usual one, which then scrolls."""
    ways = [(size, 0) for size in _SIZES] + list(_ROUNDED if rounds else ())
    for size, letters in ways:
        shown = [[_rounded(text, letters) for text in line] for line in rows] if letters else rows
        if sum((found := _measured(header, shown, size)).widths) <= room:
            return found
    return _measured(header, rows, _SIZES[0])


def _measured(header: Sequence[str], rows: Rows, size: int) -> Fitted:
    font = theme.font(size)
    width = QFontMetrics(font).horizontalAdvance
    needed = (
        max(map(width, [*title.split("\n"), max(texts, key=len, default="")]))
        for title, *texts in zip(header, *rows, strict=True)
    )
    return Fitted(font.pixelSize(), rows, [min(round(_WIDEST * theme.look.zoom), each + _PADDING) for each in needed])


@lru_cache(maxsize=4096)
def _rounded(text: str, letters: int) -> str:
    """Whole numbers, and the whole part of a decimal, keep their digits."""
    if len(text) <= letters or not _DECIMAL.fullmatch(text):
        return text
    value = float(text.replace("−", "-"))
    shorter = [number(value, digits) for digits in (3, 2, 1)]
    if abs(value) < 0.001:
        shorter.append(f"{value:.0e}".replace("e-0", "e-").replace("-", "−"))
    return next((each for each in shorter if len(each) <= letters), min(shorter, key=len))

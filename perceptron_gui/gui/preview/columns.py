"""The preview's list of columns, what each is used as, and the Choice that changes that.

Columns go by name, which the command shows.
"""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QMenu

from perceptron_gui.core.data.encoding import Kind
from perceptron_gui.files.tables.choice import NO_GROUPS, Choice, Columns
from perceptron_gui.files.tables.meaning.kinds import Kinds
from perceptron_gui.files.tables.meaning.roles import Roles
from perceptron_gui.gui.io.importing import Attempt
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.grid import Grid

_USE = 1  # the column of this list that shows the use
TARGET, GROUPS, LEFT_OUT = "target", "groups", "left out"  # any other use is a feature's kind
MORE = "target too"  # a further quantity
_GROUNDS = {TARGET: theme.TARGET_GROUND, MORE: theme.TARGET_GROUND, GROUPS: "", LEFT_OUT: ""}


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
        columns = zip(names, uses, found.survey.gaps, strict=False)
        rows = [(name, f"{use} ▾", f"{gaps:,}" if gaps else "") for name, use, gaps in columns]
        grounds = [_GROUNDS.get(use, theme.ACCENT_GROUND) for use in uses]
        header = ["column", "used as", "gaps"]
        self.show_cells(header, len(rows), lambda row, at: rows[row][at], lambda row, _: grounds[row])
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


def use_of(kinds: Kinds, roles: Roles, at: int) -> str:
    if at == roles.target or at in roles.one_hot:
        return TARGET
    if at in roles.more_targets:
        return MORE
    if at == roles.groups:
        return GROUPS
    return kinds.of_column[at] if at in roles.features else LEFT_OUT


def possible_uses(kinds: Kinds, roles: Roles, at: int, kind: Kind) -> list[str]:
    """`kind` is what the column is, unless the user or the file makes it a category."""
    if use_of(kinds, roles, at) == TARGET or kinds.table.columns[at].is_empty:
        return [use_of(kinds, roles, at)]
    are_numbers = kind == "number" and kinds.table.columns[roles.target].is_numeric and not roles.one_hot
    return [*dict.fromkeys([kind, "category"]), LEFT_OUT, GROUPS, TARGET, *[MORE] * are_numbers]


def with_use(kinds: Kinds, roles: Roles, choice: Choice, at: int, use: str) -> Choice:
    table, name = kinds.table, kinds.table.columns[at].name

    def listed(names: Columns | None, wanted: bool) -> list[str | int]:
        return [*(each for each in names or () if each != name), *([name] if wanted else [])]

    if use == GROUPS:
        choice, use = replace(choice, groups=name), LEFT_OUT
    elif at == roles.groups:
        choice = replace(choice, groups=NO_GROUPS)
    is_made_category = use == "category" and (kinds.of_column[at] != "category" or name in (choice.categorical or ()))
    choice = replace(
        choice,
        ignore=listed(choice.ignore, use == LEFT_OUT and choice.features is None) or None,
        categorical=listed(choice.categorical, is_made_category) or None,
        numeric=listed(choice.numeric, use == "number" and at in table.declared.categories) or None,
    )
    if use in (TARGET, MORE):
        choice = replace(choice, features=listed(choice.features, False) or None, classes=None, positive=None)
    if use == TARGET:
        return replace(choice, target=name, targets=None, quantity=None)
    if use == MORE or at in roles.more_targets:
        targets = listed([table.columns[each].name for each in (roles.target, *roles.more_targets)], use == MORE)
        choice = replace(choice, target=None, targets=targets, quantity=True)
    if use == MORE:
        return choice
    # Only a list of all the features brings back a column that would be left out by default.
    if choice.features is not None or (use != LEFT_OUT and (at in roles.left_out or at == roles.groups)):
        wanted = {*roles.features} - {at} if use == LEFT_OUT else {*roles.features, at}
        return replace(choice, features=[table.columns[each].name for each in sorted(wanted)], ignore=None)
    return choice

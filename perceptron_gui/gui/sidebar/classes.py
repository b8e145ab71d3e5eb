"""The list of classes: which one a click places, and how many points each has."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QMenu, QPushButton

from perceptron_gui.explain.summary import class_targets
from perceptron_gui.gui.data_plot.points import class_icon
from perceptron_gui.gui.dialogs.names import NamesDialog
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Card, button, clear, column, framed, label, literal, row, tooltip
from perceptron_gui.session.events import points

_ROW_ROOM = 200  # pixels, for a class's name and its count


class ClassesPanel(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self.rows: list[QPushButton] = []
        self.counts: list[QLabel] = []
        self._built_for: object = None
        self._list = column(spacing=1)
        self.add = button("+ Add class", "Add another class to draw.", store.doing(points.add_class), "flat")
        self._all = framed(column(8, label("Classes", "heading"), self._list, self.add, spacing=3))
        self.setLayout(column(self._all))
        store.watch(self.refresh, lambda screen: (screen.state.data, screen.state.settings, screen.state.view))

    def refresh(self) -> None:
        data = self._store.state.data
        self._all.setVisible(bool(data.classes))
        if (data.names, theme.look) != self._built_for:
            self._built_for = data.names, theme.look
            self._rebuild(data.names)
        targets = class_targets(self._store.state.settings.loss, len(data.names))
        for code, amount in enumerate(data.counts):
            self.rows[code].setChecked(code == self._store.state.code)
            self.counts[code].setText(f"({targets[code]})   {amount:,}" if targets[code] else f"{amount:,}")
            room = _ROW_ROOM - self.counts[code].fontMetrics().horizontalAdvance(self.counts[code].text())
            name = self.fontMetrics().elidedText(data.names[code], Qt.TextElideMode.ElideMiddle, room)
            self.rows[code].setText(literal(name))

    def _rebuild(self, names: tuple[str, ...]) -> None:
        clear(self._list)
        self.rows, self.counts = [], []
        for code, name in enumerate(names):
            key = f" (key {code + 1})" if code < 9 else ""
            tip = f"{name}.\nChoose it{key} to draw it. Right-click to rename or remove it."
            each = button(name, name, self._store.doing(points.choose_class, code), "row", checkable=True)
            each.setToolTip(tooltip(tip))
            each.setIcon(class_icon(code))
            self.counts.append(label(style="muted"))
            each.setLayout(row(None, self.counts[-1], margins=(0, 0, 9, 0)))
            each.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            each.customContextMenuRequested.connect(partial(self._menu, code))
            self.rows.append(each)
            self._list.addWidget(each)

    def _menu(self, code: int, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename…", lambda: NamesDialog(self.window(), self._store, code).open())
        if len(self.rows) > 2:
            menu.addAction("Remove, with its points", self._store.doing(points.remove_class, code))
        menu.popup(self.rows[code].mapToGlobal(at))

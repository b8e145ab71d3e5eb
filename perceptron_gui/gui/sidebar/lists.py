"""The sidebar's lists: the slides, the classes and the pinned runs."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QMenu, QPushButton

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.core.support import shorten
from perceptron_gui.explain.summary import class_targets
from perceptron_gui.gui.data_plot.points import class_icon
from perceptron_gui.gui.dialogs.words import NamesDialog
from perceptron_gui.gui.race import RaceDialog
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, Elided, button, coloured, label, literal, tooltip
from perceptron_gui.gui.widgets.layouts import Card, clear, column, framed, row
from perceptron_gui.session.events import comparing, points, slides
from perceptron_gui.session.saved import Saved
from perceptron_gui.views.styles import PIN_COLOURS

_EXAMPLE_NAMES = {each.note: name for name, each in EXAMPLES.items()}
_ROW_ROOM = 200  # pixels, for a class's name and its count


def _name(slide: Saved) -> str:
    project = slide.project
    example = _EXAMPLE_NAMES.get(project.note, project.resolved.loss.label)
    moment = f"degree {project.resolved.degree}" if "degree" in slide.arrangement.controls else ""
    moment = moment or f"update {slide.run.shown.updates if slide.run else 0:,}"
    moment = "experiment" if slide.experiments else "race" if project.race else moment
    first_line = next(iter(project.own_note.splitlines()), "")
    return shorten(first_line, 26) or f"{shorten(example, 24 - len(moment))}, {moment}"


class SlidesPanel(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        on = store.doing
        self.choice = Choice("Slide", "Page Down and Page Up go through the slides.", store.taking(slides.show))
        self.add = button("Add", "Make a slide of what is on screen. (Ctrl+M)", on(slides.add), "small")
        tip = "Have this slide open at the update, and with the pictures, that are on screen."
        self.retake = button("Retake", tip, on(slides.retake), "small")
        self.earlier = button("↑", "Move this slide earlier.", on(slides.move, -1), "small")
        self.later = button("↓", "Move this slide later.", on(slides.move, 1), "small")
        self.delete = button("Delete", "Delete this slide. Undo brings it back.", on(slides.delete), "small")
        buttons = row(self.add, self.retake, self.earlier, self.later, self.delete, None, spacing=3)
        self.setLayout(column(label("Slides", "heading"), self.choice, buttons, 8, spacing=4))
        store.watch(self._refresh, lambda screen: (screen.state.slides, screen.state.visit))

    def _refresh(self) -> None:
        every, at = self._store.state.slides, self._store.state.slide_at
        names = {place: f"{place + 1}. {_name(slide)}" for place, slide in enumerate(every)}
        self.choice.offer({None: "My project", **names}, at)
        self.retake.setEnabled(at is not None)
        self.delete.setEnabled(at is not None)
        self.earlier.setEnabled(bool(at))
        self.later.setEnabled(at is not None and at + 1 < len(every))
        self.setVisible(bool(every))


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


class ComparePanel(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self.names: list[str] = []
        self._look = theme.look
        self._list = column(spacing=0)
        self.menu = QMenu(self)
        self.pin = store.doing(comparing.pin)
        tip = "Keep this run's line, curve and path, to compare the next with. (Ctrl+P)"
        self.pin_button = button("Pin this run", tip, self.pin)
        more = button("Race", "Watch several runs that differ in one setting.", self.menu)
        self.setLayout(column(6, label("Compare", "heading"), row(self.pin_button, more, None), self._list, spacing=5))
        store.watch(self.refresh, lambda screen: (screen.pins,))

    def choose_race(self) -> None:
        state, begin = self._store.state, self._store.taking(comparing.begin_race)
        if len(state.project.data):
            RaceDialog(self.window(), state.project, comparing.rate_in_use(state), begin).open()
        else:
            self._store.refuse(comparing.NO_POINTS)

    def refresh(self) -> None:
        names = list(self._store.screen.pins)
        if (names, theme.look) == (self.names, self._look):
            return
        self.names, self._look = names, theme.look
        clear(self._list)
        for at, (name, ink) in enumerate(zip(names, PIN_COLOURS, strict=False)):
            remove = button("✕", f"Unpin {name}.", self._store.doing(comparing.unpin, at), "flat")
            self._list.addWidget(framed(row(label(coloured("━", ink), rich=True), Elided(text=name), remove)))

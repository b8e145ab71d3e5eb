"""The Compare panel: pinning a run, and starting a race."""

from PySide6.QtWidgets import QMenu

from perceptron_gui.gui.race.dialog import RaceDialog
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Card, Elided, button, clear, coloured, column, framed, label, row
from perceptron_gui.session.events import comparing
from perceptron_gui.views.styles import PIN_COLOURS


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

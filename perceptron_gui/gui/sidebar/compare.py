"""The Compare panel: pinning a run, and starting a race."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from perceptron_gui.gui.race.dialog import RaceDialog
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Elided, button, clear, coloured, column, framed, label, row
from perceptron_gui.session import compare
from perceptron_gui.session.project import Pin
from perceptron_gui.session.race import Race, suggested
from perceptron_gui.views.styles import PIN_COLOURS

_NO_POINTS = "There are no points to race on. Click on the plot to add some, or open a file."


class ComparePanel(QWidget):
    race_pinned = Signal(bool)  # carries whether its clock counted epochs

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.names: list[str] = []
        self._look = theme.look
        self._list = column(spacing=0)
        self.menu = QMenu(self)
        self.pin_button = button(
            "Pin this run", "Keep this run's line, curve and path, to compare the next with. (Ctrl+P)", self.pin
        )
        more = button("Race", "Watch several runs that differ in one setting.", self.menu)
        self.setLayout(column(6, label("Compare", "heading"), row(self.pin_button, more, None), self._list, spacing=5))
        context.watch(self.refresh)

    def pin(self) -> None:
        frame, pins = self._context.playback.current, self._context.document.project.pins
        if self._context.racing.is_on:
            self._pin_contenders()
        elif frame is None or not frame.state.updates:
            self._context.refused.emit("There is no run to pin yet. Press Train first.")
        elif len(pins) >= compare.MOST_PINS:
            self._context.refused.emit(f"At most {compare.MOST_PINS} runs can be pinned. Remove one first.")
        else:
            self._set_pins((*pins, compare.pin(frame)))
            self._context.informed.emit("Pinned. Change a setting and train again, to compare the two.")

    def _pin_contenders(self) -> None:
        document, frame = self._context.document, self._context.racing.frame
        if frame is None or not frame.moment:
            return self._context.refused.emit("There are no runs to pin yet. Press Train first.")
        every = (*document.project.pins, *frame.pins())
        document.apply(replace(document.project, pins=every[-compare.MOST_PINS :], race=None))
        if len(every) > compare.MOST_PINS:
            self._context.informed.emit(f"Only {compare.MOST_PINS} runs stay pinned. Undo brings back the older ones.")
        return self.race_pinned.emit(frame.by_epoch)

    def choose_race(self) -> None:
        context = self._context
        if len(context.document.data):
            RaceDialog(self.window(), context.document.project, self._rate, context.racing.begin).open()
        else:
            context.refused.emit(_NO_POINTS)

    def race_methods(self) -> None:
        self._race("method")

    def race_rates(self) -> None:
        self._race("lr")

    def unpin_all(self) -> None:
        self._set_pins(())

    @property
    def _rate(self) -> float:
        frame = self._context.playback.frame
        return min(max(frame.problem.schedule.first if frame else 0.1, 1e-300), 1e11)

    def _race(self, setting: str) -> None:
        project = self._context.document.project
        if len(project.data):
            self._context.racing.begin(Race.of(setting, suggested(project.data, project.settings, setting, self._rate)))
        else:
            self._context.refused.emit(_NO_POINTS)

    def _set_pins(self, pins: tuple[Pin, ...]) -> None:
        document = self._context.document
        if pins != document.project.pins:
            document.apply(replace(document.project, pins=pins))

    def _remove(self, at: int) -> None:
        pins = self._context.document.project.pins
        self._set_pins(pins[:at] + pins[at + 1 :])

    def refresh(self) -> None:
        names = list(self._context.pins)
        if (names, theme.look) == (self.names, self._look):
            return
        self.names, self._look = names, theme.look
        clear(self._list)
        for at, (name, ink) in enumerate(zip(names, PIN_COLOURS, strict=False)):
            text = Elided()
            text.show_text(name)
            remove = button("✕", f"Unpin {name}.", partial(self._remove, at), "flat")
            self._list.addWidget(framed(row(label(coloured("━", ink), rich=True), text, remove)))

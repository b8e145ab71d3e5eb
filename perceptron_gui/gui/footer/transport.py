"""The playback controls: Train, the step buttons, the timeline and the speed."""

import math
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QSlider, QStyle

from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import count, quoted
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Card, Choice, button, label, named, row
from perceptron_gui.gui.widgets.typed import typed_whole_number
from perceptron_gui.session.events import stepping, transport
from perceptron_gui.views import footer

_TICKS = 1_000_000  # positions of the slider; its value is a 32-bit integer, which a long run would overflow


def _speeds(unit: str) -> dict[Any, str]:
    steady = {speed: f"{count(speed, unit)}/s" for speed in (1, 2, 4, 10, 30, 100, 1000, 10_000)}
    return {None: "Auto", **steady, math.inf: "Unthrottled"}


class _Timeline(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Jump to the clicked position. Qt's default is to move one page towards it."""
        along = round(event.position().x()) - 9
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, self.width() - 18))
        super().mousePressEvent(event)


class Transport(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "bar")
        on = store.doing
        self._span = 0, 0
        self.train = button("Train", "Start or pause training. (Space)", on(transport.toggle), "primary")
        tip = "Go back to the starting weights. Undo brings the run back. (Ctrl+R)"
        self.reset = button("Reset", tip, on(transport.reset), icon="reset")
        self.back = button("Back", "Go back one update. (Left)", on(stepping.step, -1), icon="back")
        self.step = button("Step", "Make one update. (Right)", on(stepping.step, 1), icon="step")
        tip = "Go to the end of this pass over the points. (Shift+Right)"
        self.epoch = button("Epoch", tip, on(transport.step_epoch), icon="epoch")
        self.slider = named(_Timeline(Qt.Orientation.Horizontal), "Timeline", "Drag to any update of the run.")
        self.slider.valueChanged.connect(self._slider_moved)
        self.number = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        named(self.number, "Update number", "Type an update's number, and press Enter to go there.")
        self.number.returnPressed.connect(self._typed)
        self.unit, self.total = label(), label()
        tip = "Auto starts at four updates a second, or more for a network, and gathers pace."
        self.speed = Choice("Speed", tip, store.taking(transport.set_speed)).fitted()
        self.speed.offer(_speeds("update"), None)
        self.export_menu = QMenu(self)
        tip = "Save the weights, the plots or the table of updates."
        self.export = button("Export", tip, self.export_menu, icon="export")
        buttons = (self.train, self.reset, self.back, self.step, self.epoch)
        place = (self.slider, 8, self.unit, self.number, self.total, 8, label("Speed", "muted"), self.speed)
        self.setLayout(row(*buttons, 12, *place, self.export, margins=(14, 9, 14, 9)))
        store.watch(self.refresh, lambda screen: (screen.state.transport,))

    def refresh(self) -> None:
        first, here, last, unit, under_way = footer.timeline(self._store.state)
        self.export.setVisible(not self._store.state.view.presenting)
        if unit != self.unit.text():
            self.unit.setText(unit)
            self.speed.offer(_speeds(unit), self.speed.value)
        self.train.setFixedWidth(round(116 * theme.look.zoom))
        start = "▶ Resume" if under_way else "▶ Train"
        self.train.setText("❚❚ Pause" if self._store.state.transport.playing else start)
        if not self.slider.isSliderDown():
            self._span = first, last
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(min(last - first, _TICKS))
                self.slider.setValue(round((here - first) / max(1, last - first) * self.slider.maximum()))
            self.slider.setEnabled(last > first)
        if not (self.number.hasFocus() and self.number.isModified()):
            self.number.setText(f"{here:,}")
        self.total.setText(f"of {last:,}")
        room = self.number.fontMetrics().horizontalAdvance(f"{10 ** max(3, len(str(last))) - 1:,}")
        self.number.setFixedWidth(room + 26)
        self.total.setFixedWidth(room + round(22 * theme.look.zoom))

    def change_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(max(0, min(self.speed.currentIndex() + steps, self.speed.count() - 1)))
        self._store.do(transport.set_speed, self.speed.value)

    def ask_for_update(self) -> None:
        self.number.setFocus()
        self.number.selectAll()

    def _slider_moved(self, value: int) -> None:
        first, last = self._span
        self._store.do(transport.seek, first + round(value * (last - first) / max(1, self.slider.maximum())))

    def _typed(self) -> None:
        text = self.number.text()
        self.number.clearFocus()
        try:
            update = typed_whole_number(text)
        except InputError:
            update = -1
        if 0 <= update < 10**18:
            self._store.do(transport.seek, update)
        else:
            self._store.refuse(f"An update's number is a whole number from 0, not {quoted(text)}.")
            self.refresh()

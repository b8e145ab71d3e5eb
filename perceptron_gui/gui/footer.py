"""Under the stage: the playback controls, and the status line with its fixes and the progress of jobs."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QProgressBar, QPushButton, QSizePolicy, QSlider, QStyle

from perceptron_gui.core.jit.loops import is_compiling
from perceptron_gui.core.support import InputError, count, quoted
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, button, coloured, label, named, tab_only, tooltip
from perceptron_gui.gui.widgets.layouts import Card, clear, framed, row
from perceptron_gui.gui.widgets.typed import typed_whole_number
from perceptron_gui.session.events import answers, stepping, transport
from perceptron_gui.session.update import Event
from perceptron_gui.views import footer

_TICKS = 1_000_000  # positions of the slider; its value is a 32-bit integer, which a long run would overflow
_OUTCOMES = {
    "converged": ("✓", theme.GOOD),
    "separated": ("✓", theme.GOOD),
    "scored": ("■", theme.MUTED),
    "stalled": ("■", theme.WARNING),
    "limit": ("■", theme.WARNING),
    "diverged": ("✕", theme.WRONG),
}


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


class StatusBar(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "bar")
        self.text = ""
        self.fixes: dict[str, QPushButton] = {}
        self._offers: Mapping[str, Event] = {}
        self._shown: object = None
        self._label = label(wrap=True, rich=True)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._buttons = row()
        self._job_label, self._bar = label(style="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", "Stop this, and leave everything as it was.", self._cancel, "small")
        self._progress = framed(row(self._job_label, self._bar, self.cancel))
        self.warning = label(rich=True)
        self.setLayout(row((self._label, 1), self._buttons, self.warning, self._progress, margins=(14, 2, 14, 1)))
        self._progress.hide()
        self.warning.hide()
        self._ticker = QTimer(self, interval=120)  # the delay keeps quick jobs from flashing a progress bar
        self._ticker.timeout.connect(self._show_progress)
        store.jobs.changed.connect(self._jobs_changed)
        store.watch(self.refresh, lambda screen: (screen.state,))

    def show_autosave_failure(self, cause: str) -> None:
        """Keep a warning beside the messages, until this is called with no cause."""
        self.warning.setToolTip(tooltip(cause))
        self.warning.setVisible(bool(cause))

    def _jobs_changed(self) -> None:
        if not self._store.jobs.shown and self._store.worker.seek_progress is None:
            self._progress.hide()
        elif not self._ticker.isActive():
            self._ticker.start()

    def _show_progress(self) -> None:
        job, state, sought = self._store.jobs.shown, self._store.state, self._store.worker.seek_progress
        if job:
            self._job_label.setText(job.label + "…")
            self._bar.setMaximum(100 if job.progress else 0)
            self._bar.setValue(int(100 * job.progress))
        elif sought is not None:
            self._job_label.setText("Racing to that moment…" if state.is_racing else "Going to the update…")
            self._bar.setMaximum(100)
            self._bar.setValue(int(100 * sought))
        elif state.is_settled:
            self._ticker.stop()
        self._progress.setVisible(job is not None or sought is not None)

    def _cancel(self) -> None:
        if self._store.jobs.shown:
            self._store.jobs.cancel_shown()
        elif self._store.worker.seek_progress is not None:
            self._store.do(answers.cancel_worker)

    def refresh(self) -> None:
        if not self._store.state.is_settled and not self._ticker.isActive():  # it may be a long seek
            self._ticker.start()
        shown = footer.status(self._store.screen, is_compiling())
        self._offers = shown.offers
        key = shown.text, shown.is_error, shown.verdict, list(shown.offers), theme.look
        if key == self._shown:
            return
        self._shown = key
        self.warning.setText(coloured("Autosave failed: save your work", theme.WRONG))
        self.text, markup = shown.text, coloured(shown.text, theme.WRONG if shown.is_error else theme.INK)
        if verdict := shown.verdict:
            sign, ink = _OUTCOMES[verdict.kind]
            self.text = f"{verdict.headline} {shown.text}"
            markup = f"<b>{coloured(f'{sign} {verdict.headline}', ink)}</b> {markup}"
        self._label.setText(markup)
        self._label.setToolTip(tooltip(self.text))
        if list(self._offers) != list(self.fixes):
            clear(self._buttons)
            tip = "Do this now. Undo takes back a change of settings."
            self.fixes = {name: button(name, tip, partial(self._accept_offer, name), "small") for name in self._offers}
            for each in self.fixes.values():
                self._buttons.addWidget(tab_only(each))  # a click removes it, so must not focus it
                each.show()
        self._fit()

    def _fit(self) -> None:
        """Two lines are always there, so that the plots seldom move. A longer message gets up to four."""
        line, margins = self._label.fontMetrics().lineSpacing(), 8
        beside = sum(each.sizeHint().width() + 6 for each in self.fixes.values())
        needed = self._label.heightForWidth(max(200, self.width() - 34 - beside))
        self.setFixedHeight(margins + min(max(needed, 2 * line + 2), 4 * line + 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _accept_offer(self, name: str) -> None:
        offer = self._offers[name]
        self._store.do(offer.change, *offer.arguments)

"""The Compare panel: pinning a run, and racing methods or sweeping the rate, which pin several runs at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Job
from perceptron_gui.gui.widgets.basic import Elided, button, clear, coloured, column, framed, label, row
from perceptron_gui.session import compare
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Pin
from perceptron_gui.views.styles import PIN_COLOURS


class ComparePanel(QWidget):
    raced = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._job: Job | None = None
        self.names: list[str] = []
        self._look = theme.look
        self._list = column(spacing=0)
        self.menu = QMenu(self)
        self.pin_button = button(
            "Pin this run", "Keep this run's line, curve and path, to compare the next with. (Ctrl+P)", self.pin
        )
        more = button("Race", "Train several runs from the same start, and pin them.", self.menu)
        self.setLayout(column(6, label("Compare", "heading"), row(self.pin_button, more, None), self._list, spacing=5))
        context.watch(self.refresh)
        context.document.replaced.connect(self._cancel)

    def pin(self) -> None:
        frame, pins = self._context.playback.current, self._context.document.project.pins
        if frame is None or not frame.state.updates:
            self._context.refused.emit("There is no run to pin yet. Press Train first.")
        elif len(pins) >= compare.MOST_PINS:
            self._context.refused.emit(f"At most {compare.MOST_PINS} runs can be pinned. Remove one first.")
        else:
            self._set_pins((*pins, compare.pin(frame)))
            self._context.informed.emit("Pinned. Change a setting and train again, to compare the two.")

    def race(self) -> None:
        self._start(compare.race, "Racing the methods")

    def sweep(self) -> None:
        self._start(compare.sweep, "Sweeping the rate")

    def unpin_all(self) -> None:
        self._set_pins(())

    def _start(self, contenders: Callable[[Frame], list[Settings]], title: str) -> None:
        """In a background job, train one run for each of the settings that `contenders` gives, and pin them."""
        playback = self._context.playback
        frame = playback.current
        if frame is None:
            return self._context.refused.emit(playback.obstacle or "The data is still being prepared.")
        self._cancel()
        self._job = self._context.jobs.start(
            lambda progress: compare.run_all(frame.data, contenders(frame), progress, frame.problem),
            self._finish,
            title,
        )
        return None

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _finish(self, pins: list[Pin]) -> None:
        every = (*self._context.document.project.pins, *pins)
        self._set_pins(every[-compare.MOST_PINS :])
        if len(every) > compare.MOST_PINS:
            self._context.informed.emit(f"Only {compare.MOST_PINS} runs stay pinned. Undo brings back the older ones.")
        self.raced.emit()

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

"""The race's table of results."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QLabel

from perceptron_gui.gui.plotting.painter import marker_pixmap
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Elided, StageCard, button, clear, label, row
from perceptron_gui.session.events import comparing
from perceptron_gui.views import race
from perceptron_gui.views.styles import CONTENDER_MARKERS


class RaceTable(StageCard):
    def __init__(self, store: Store, change: Callable[[], None], pin: Callable[[], object]) -> None:
        super().__init__(store)
        self._cells: list[list[Elided]] = []
        self._built_for: object = None
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(10)
        self._grid.setVerticalSpacing(2)
        self.change = button("Change…", "Race another setting, or other values.", change, "small")
        self.pin = button("Pin all", "End the race, and keep its runs as pins. (Ctrl+P)", pin, "small")
        tip = "Go back to the single run. Undo brings the race back."
        self.end = button("End race", tip, store.doing(comparing.end_race), "small")
        self._slices = Elided("muted")
        head = row(label("Race", "heading"), 4, self._slices, self.change, self.pin, self.end, spacing=4)
        self.weights, self.working = Elided("strong"), Elided()
        self.fill(head, self._grid, self.weights, self.working, None, spacing=3, margins=(10, 6, 10, 8))
        store.watch(self.refresh, lambda screen: (screen.state.transport.race, screen.scene.plane), while_shown=self)

    @property
    def rows(self) -> list[list[str]]:
        return [[cell.text() for cell in cells] for cells in self._cells]

    def refresh(self) -> None:
        frame = self._store.state.transport.race
        rows = race.table(frame) if frame else [[]]
        if (len(rows), len(rows[0]), theme.look) != self._built_for:
            self._built_for = len(rows), len(rows[0]), theme.look
            self._build(len(rows), len(rows[0]))
        are_slices = self._store.screen.scene.plane.hidden and not self._store.state.data.image
        self._slices.show_text("The lines are slices." if are_slices else "")
        is_watched, step = bool(frame and frame.race.recording), frame.working if frame else None
        lines = [" = ".join(filter(None, line)) for line in step.working[-2:]] if step else []
        self.weights.show_text("      ".join(race.weights(frame)) if frame and is_watched else "")
        self.working.show_text("\n".join([f"Our latest update: {step.story[0]}", *lines]) if step and lines else "")
        self.working.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self.weights.setVisible(is_watched)
        self.working.setVisible(is_watched)
        standings = [None, *frame.standings] if frame else [None]
        for cells, texts, each in zip(self._cells, rows, standings, strict=True):
            for cell, text in zip(cells, texts, strict=True):
                if each and cell is cells[-1]:
                    cell.show_text(f"{text}: {each.message}" if each.outcome == "refused" else text, each.message)
                else:
                    cell.show_text(text)

    def _build(self, rows: int, columns: int) -> None:
        clear(self._grid)
        self._cells = [
            [Elided("" if line else "muted", right=0 < at < columns - 1) for at in range(columns)]
            for line in range(rows)
        ]
        for at in range(max(self._grid.columnCount() - 1, columns)):  # a grid never loses its columns
            self._grid.setColumnStretch(1 + at, 0 if at >= columns else 3 if 0 < at < columns - 1 else 4)
        for line, cells in enumerate(self._cells):
            for at, cell in enumerate(cells):
                self._grid.addWidget(cell, line, 1 + at)
            if cells:  # the outcome starts on the left, and would touch the number before it
                cells[-1].setContentsMargins(10, 0, 0, 0)
        for line, marker in zip(range(1, rows), CONTENDER_MARKERS, strict=False):
            key, pixmap = QLabel(), marker_pixmap(marker, theme.look, self.devicePixelRatioF()).copy()
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            key.setPixmap(pixmap)
            self._grid.addWidget(key, line, 0)

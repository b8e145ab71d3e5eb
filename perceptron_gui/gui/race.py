"""The dialog that asks what to race, and the table of its results."""

import re
from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QWidget

from perceptron_gui.core.settings import SPECS
from perceptron_gui.core.support import InputError
from perceptron_gui.gui.dialogs.base import Dialog, form
from perceptron_gui.gui.plotting.painter import marker_pixmap
from perceptron_gui.gui.sidebar.settings import field_text, typed_value
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, Elided, button, label, literal, named, show_if
from perceptron_gui.gui.widgets.layouts import StageCard, clear, column, framed, row
from perceptron_gui.session.events import comparing
from perceptron_gui.session.project import Project
from perceptron_gui.session.race import MOST_CONTENDERS, Race, can_race, suggested, value_name
from perceptron_gui.views import race
from perceptron_gui.views.styles import CONTENDER_MARKERS


class RaceDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project, rate: float, begin: Callable[[Race], object]) -> None:
        """`rate` is the learning rate in use, around which others are suggested."""
        super().__init__(parent, "Race a setting", "Race")
        self._project, self._rate = project, rate
        offered = {name: spec.label for name, spec in SPECS.items() if can_race(project.data, project.settings, name)}
        first = [project.race and project.race.setting, "optimizer", "method"]
        self.setting = Choice("Setting", "The one setting in which the runs differ.", self._offer_values)
        self.setting.offer(offered, next(name for name in first if name in offered))
        self.boxes: dict[Any, QCheckBox] = {}
        self._box_list = column(spacing=4)
        self._ticks = framed(self._box_list)
        self.values = named(QLineEdit(), "Values", f"From 2 to {MOST_CONTENDERS} values, with semicolons between them.")
        self.values.textChanged.connect(self._check)
        self._help, self.problem = label(style="muted", wrap=True), label(style="error", wrap=True)
        values = framed(column(self._ticks, self.values, self._help, self.problem, None))
        self.fill(form([("Setting", self.setting), ("Values", values)]), None, self.buttons(), spacing=12)
        self.setMinimumSize(440, 330)
        self.accepted.connect(lambda: begin(self.race()))
        self._offer_values(self.setting.value)

    def _offer_values(self, setting: str) -> None:
        project, spec = self._project, SPECS[setting]
        usual = suggested(project.data, project.settings, setting, self._rate)
        chosen = project.race.values if project.race and project.race.setting == setting else usual[:MOST_CONTENDERS]
        is_list = bool(spec.choices) or spec.kind is bool
        clear(self._box_list)
        self.boxes = {value: QCheckBox(literal(value_name(setting, value))) for value in usual if is_list}
        for value, box in self.boxes.items():
            box.setChecked(value in chosen)
            box.toggled.connect(self._check)
            self._box_list.addWidget(box)
        self._ticks.setVisible(is_list)
        self.values.setVisible(not is_list)
        texts = [] if is_list else [field_text(setting, value) or spec.unset for value in chosen]
        self.values.setText("; ".join(texts))
        typing = "\n\nPut semicolons between the values." + " A fraction such as 1/118 will do." * (spec.kind is float)
        self._help.setText(spec.help + ("" if is_list else typing))
        self._check()

    def race(self) -> Race:
        """Raises InputError if the values do not make one."""
        setting, text = self.setting.value, self.values.text()
        if self.values.isHidden():
            return Race.of(setting, [value for value, box in self.boxes.items() if box.isChecked()])
        # A comma with no space after it may mark decimals, unless it is the only separator in sight.
        separator = next((each for each in (";", r",\s", r"(?<=\d)\s+(?=[\d.])") if re.search(each, text)), ",")
        return Race.of(setting, [typed_value(setting, part) for part in re.split(separator, text) if part.strip()])

    def _check(self) -> None:
        try:
            self.race()
            self.problem.setText("")
        except InputError as error:
            self.problem.setText(str(error))
        self.ok.setEnabled(not self.problem.text())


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
        show_if(is_watched, self.weights, self.working)
        standings = [None, *frame.standings] if frame else [None]
        for cells, texts, each in zip(self._cells, rows, standings, strict=True):
            for cell, text in zip(cells, texts, strict=True):
                if each and cell is cells[-1]:
                    cell.show_text(f"{text}: {each.message}" if each.outcome == "refused" else text, each.message)
                else:
                    cell.show_text(text)

    def _build(self, rows: int, columns: int) -> None:
        clear(self._grid)
        styles = ["muted", *[""] * (rows - 1)]
        self._cells = [[Elided(style, right=0 < at < columns - 1) for at in range(columns)] for style in styles]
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

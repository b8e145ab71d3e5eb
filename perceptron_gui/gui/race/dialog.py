"""The dialog that asks what to race."""

import re
from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from perceptron_gui.core.settings import SPECS
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.gui.dialogs.base import Dialog
from perceptron_gui.gui.sidebar.setting_text import field_text, typed_value
from perceptron_gui.gui.widgets.basic import Choice, clear, column, form, framed, label, literal, named
from perceptron_gui.session.project import Project
from perceptron_gui.session.race import MOST_CONTENDERS, Race, can_race, suggested, value_name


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

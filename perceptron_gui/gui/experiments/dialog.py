"""The dialog that sets up an experiment. The model and its settings are those of the sidebar."""

from dataclasses import dataclass, field

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from perceptron_gui.catalog.synthetic import FIELDS
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.experiments.design import MOST_RUNS, OPTIONS, VARIABLE, Design, Generator
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import InputError, count
from perceptron_gui.experiments.planning import USUAL_ROWS, from_panel, plan, sweep_of
from perceptron_gui.experiments.trials import KINDS
from perceptron_gui.gui.dialogs.base import Dialog, NumberField, form
from perceptron_gui.gui.widgets.basic import Choice, label, named
from perceptron_gui.gui.widgets.layouts import framed, row

# Each number's first value and its step.
_NUMBERS = {
    "rows": (USUAL_ROWS, 10),
    "test_rows": (Generator.test_rows, 100),
    "noise": (Generator.noise, 0.05),
    "gap": (Generator.gap, 0.5),
    "flip": (Generator.flip, 0.05),
    "repeats": (1000, 100),
    "folds": (1, 1),
}
_SUGGESTED = {
    "rows": "10, 20, 40",
    "flip": "0, 0.1, 0.2",
    "gap": "0.2, 1, 5",
    "noise": "0.1, 0.3, 1",
    "hidden": "2, 4, 8, 4x3",
    "batch_size": "1, 8, 32",
    "lr": "0.001, 0.01, 0.1, 1",
    "epochs": "1, 10, 100",
    "degree": "1, 2, 3, 4",
    "l2": "0, 0.001, 0.01, 0.1",
    "l1": "0, 0.001, 0.01, 0.1",
    "scale": "on, off",
    "bias": "on, off",
}


@dataclass
class Form:
    """What was last run, for the next time that the dialog opens."""

    kind: str = ""  # to generate; empty for the document's data
    numbers: dict[str, float] = field(default_factory=dict)
    varied: list[tuple[str, str]] = field(default_factory=lambda: [("", "")] * 2)


class ExperimentDialog(Dialog):
    chosen = Signal(object)  # the Design

    def __init__(self, parent: QWidget, data: Dataset, settings: Settings, last: Form) -> None:
        super().__init__(parent, "Experiment", "Run")
        self._data, self._settings, self._last = data, settings, last
        self._design: Design | None = None
        self.source = Choice("Data", "The same data for every repeat, or new data each time.", lambda _: self._check())
        own = {"": "The points in the window"} if len(data) else {}
        kinds = {kind: f"New each time: {shape}" for kind, shape in KINDS.items()}
        self.source.offer(own | kinds, last.kind or ("" if own else "random-line"))
        self._form = form([("Data", self.source)])
        self.fields: dict[str, NumberField] = {}
        for name, (first, step) in _NUMBERS.items():
            spec = OPTIONS[name]
            span = (1, MOST_RUNS) if name == "folds" else (spec.low, spec.high)
            tip = spec.help + (" 1 is no cross-validation." if name == "folds" else "")
            self.fields[name] = NumberField(spec.label, tip, span, step, last.numbers.get(name, first))
            self.fields[name].textChanged.connect(self._check)
            self._form.addRow(spec.label, self.fields[name])
        self.varied = [self._vary_row(title, *each) for title, each in zip(("Vary", "And"), last.varied, strict=True)]
        self.note = label(style="muted", wrap=True)
        self.note.setMinimumSize(430, 3 * self.note.fontMetrics().height())
        self.fill(self._form, self.note, None, self.buttons(), spacing=10)
        self.accepted.connect(self._accept)
        self._check()

    def _vary_row(self, title: str, name: str, text: str) -> tuple[Choice, QLineEdit]:
        def suggest(chosen: str) -> None:
            values.setText(_SUGGESTED.get(chosen) or ", ".join(VARIABLE[chosen].choices) if chosen else "")
            self._check()

        choice = Choice(title, "Run everything once for each of several values.", suggest).fitted()
        choice.offer({"": "Nothing"} | {each: spec.label for each, spec in VARIABLE.items()}, name)
        values = QLineEdit(text)
        named(values, f"{title}: values", "The values, with commas between them, or semicolons if they hold commas.")
        values.textChanged.connect(self._check)
        self._form.addRow(title, framed(row(choice, values)))
        return choice, values

    def _check(self) -> None:
        """Show the fields that apply, and say what would be run, or why it cannot be."""
        kind, names = self.source.value, [choice.value for choice, _ in self.varied]
        applying = {"repeats", "folds"} | ({"rows", "test_rows", *FIELDS[KINDS[kind]]} if kind else set())
        applying -= {*names, "test_rows" if self.fields["folds"].value > 1 else ""}
        for choice, values in self.varied:
            values.setEnabled(bool(choice.value))
        self._form.setRowVisible(self._form.rowCount() - 1, any(names))
        try:
            self._design = self._planned(applying - {"repeats"})
            if self._design.repeats_can_differ:
                self._design = self._planned(applying)
            else:
                applying.remove("repeats")
        except InputError as error:
            self._design = None
            self.note.setText(str(error))
        else:
            groups = self._design.groups
            models = " and ".join(dict.fromkeys(group.settings.loss.label for group in groups))
            runs = count(self._design.runs * len(groups), "run")
            alike = "" if "repeats" in applying else " Nothing is left to chance, so a repeat would be the same."
            self.note.setText(f"{runs} of {models}, with the sidebar's other settings.{alike}")
        for name, each in self.fields.items():
            self._form.setRowVisible(each, name in applying)
        self.ok.setEnabled(self._design is not None)

    def _planned(self, names: set[str]) -> Design:
        fields = {name: each for name, each in self.fields.items() if name in names}
        for each in fields.values():
            if each.problem:
                raise InputError(each.problem)
        options = {name: each.value for name, each in fields.items() if (name, each.value) != ("folds", 1)}
        sweep = sweep_of((choice.value, values.text()) for choice, values in self.varied if choice.value)
        source = self.source.value or self._data
        return plan(source, from_panel(self._settings, source, sweep, "folds" in options) | options, sweep)

    def _accept(self) -> None:
        if self._design:
            self._last.kind = self.source.value
            self._last.numbers = {name: each.value for name, each in self.fields.items()}
            self._last.varied = [(choice.value, values.text()) for choice, values in self.varied]
            self.chosen.emit(self._design)

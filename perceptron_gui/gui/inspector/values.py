"""The part of the Results panel that lists the bias and the weights, with enough digits to hand in."""

from PySide6.QtWidgets import QHeaderView, QWidget

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support.text import number, quoted
from perceptron_gui.explain.equation import digits_needed
from perceptron_gui.explain.summary import class_targets
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import button, column, label, row
from perceptron_gui.gui.widgets.grid import Grid
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import report

_DIGITS = 8


class Values(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._frame: Frame | None = None
        self.grid = Grid("Bias and weights", "The bias and the weights, in the data's own units.")
        self.grid.horizontalHeader().hide()
        self.copy = button("Copy", "Copy these names and values.", self._copy, "small")
        self.signs = label(style="muted", wrap=True)
        self.setLayout(
            column(row(label("Bias and weights", "heading"), None, self.copy), self.grid, self.signs, spacing=3)
        )

    def show_frame(self, frame: Frame) -> None:
        self.setVisible(View.NEURON in frame.problem.views)
        self.copy.setVisible(not self._store.state.view.presenting)
        if self.isHidden() or frame.model is None or frame is self._frame:
            return
        self._frame, (names, values) = frame, report.named_weights(frame)
        digits = digits_needed(frame.model, _DIGITS) if frame.model.weighs_terms and not frame.playing else _DIGITS
        self.grid.show_cells(["", ""], len(names), lambda at, side: number(values[at], digits) if side else names[at])
        self.grid.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Fixed)
        self.grid.setColumnWidth(1, self.grid.fontMetrics().horizontalAdvance("0" * (digits + 7)))
        self.grid.fit_height(9)
        classes = frame.data.names
        if len(classes) == 2:
            low, high = class_targets(frame.problem.loss, 2)
            self.signs.setText(f"{quoted(classes[1])} is {high}, and {quoted(classes[0])} is {low}.")
        self.signs.setVisible(len(classes) == 2)

    def _copy(self) -> None:
        cell = self.grid.cells.cell
        lines = (f"{cell(at, 0)}\t{cell(at, 1).replace('−', '-')}\n" for at in range(self.grid.cells.rows))
        self._store.copy("".join(lines), "Copied the bias and the weights.")

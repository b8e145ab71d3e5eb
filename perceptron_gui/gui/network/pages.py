"""Two of a network's pages: an update, one phase at a time, and the weights as a table to type in."""

import html

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import InputError, number
from perceptron_gui.explain.phases import SECTIONS, Phase
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Sheet
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, Paragraph, button, coloured, label
from perceptron_gui.gui.widgets.grid import Fields
from perceptron_gui.gui.widgets.layouts import Card, column, framed, row
from perceptron_gui.gui.widgets.typed import typed_number
from perceptron_gui.session.events import editing, stepping, viewing
from perceptron_gui.views.network.diagram import Unit, bias_index, layer_sizes, unit_name
from perceptron_gui.views.network.unfolding import Drawing, heading, row_names


class PhaseCanvas(Sheet):
    def __init__(self, store: Store) -> None:
        super().__init__("Backpropagation", self.refresh, least_height=0)
        self._store = store
        self.drawing: Drawing | None = None
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def refresh(self) -> None:
        state, size = self._store.state, (self.width(), self.height())
        unfolded, hides = state.unfolded, state.quiz.is_asking
        self.drawing = Drawing.of(unfolded, state.phase, size, theme.look.zoom, hides) if unfolded else None
        self.show_layers(self.drawing.layers if self.drawing else [])

    def _weight_at(self, event: QMouseEvent) -> tuple[int, bool] | None:
        """The weight to follow, and whether it was itself pointed at. A unit stands for one of its weights."""
        if self.drawing is None:
            return None
        diagram, (x, y) = self.drawing.diagram, (event.position().x(), event.position().y())
        if unit := diagram.unit_at(x, y):
            first = bias_index(diagram.sizes, unit if unit.layer else unit._replace(layer=1, place=0))
            return first + 1 + (0 if unit.layer else unit.place), False
        if (unit := diagram.unit_at(x, y - 18 * diagram.zoom)) and unit.layer:  # its bias is written below it
            return bias_index(diagram.sizes, unit), True
        edge = diagram.edge_at(x, y)
        return None if edge is None else (edge, True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor if self._weight_at(event) else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self._weight_at(event):
            self._store.do(stepping.follow, found[0], to_chain=found[1])


class UnfoldingPage(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self.sentence, self.canvas, self.legend = Paragraph("strong"), PhaseCanvas(store), Legend()
        self.formula, self.count = label(style="working", wrap=True, rich=True, centred=True), label(style="muted")
        self.sections = {
            name: button(name, "Go to this part.", store.doing(stepping.go_to_section, name), "small", checkable=True)
            for name in SECTIONS
        }
        tip = "The point of the batch to follow."
        self.rows = Choice("Point", tip, lambda at: store.do(viewing.choose, row=at), "small").fitted()
        self.controls = framed(row(*self.sections.values(), self.rows, spacing=3))  # for the card's first row
        key = row((self.legend, 1), self.count)
        self.setLayout(column(self.sentence, (self.canvas, 1), key, self.formula, spacing=3))

    def refresh(self) -> None:
        """Call only while there is an update to unfold."""
        state = self._store.state
        unfolded, at = state.unfolded, state.phase
        assert unfolded
        phase, names = unfolded.phases[at], row_names(unfolded)
        self.sentence.show_text(phase.sentence)
        self.formula.setMinimumHeight(2 * self.formula.fontMetrics().lineSpacing() + 16)
        self.formula.setText(_formula(phase, hides_result=state.quiz.is_asking))
        self.count.setText(heading(unfolded, at))
        for name, each in self.sections.items():
            each.setChecked(name == phase.section)
        self.rows.offer(dict(enumerate(names)), state.view.row)
        self.rows.setVisible(len(names) > 1)
        self.canvas.refresh()
        self.canvas.setAccessibleDescription(phase.sentence)
        self.legend.show_keys(self.canvas.layers, state.view.framing)


def _formula(phase: Phase, *, hides_result: bool) -> str:
    rule, numbers, result = phase.line
    result = f"<b>{coloured('?' if hides_result else result, theme.ACCENT)}</b>"
    if not numbers:
        return f"{html.escape(rule)} = {result}"
    return f"{html.escape(rule)}<br>{coloured(f'= {numbers} {phase.equals}', theme.MUTED)} {result}"


def type_weight(store: Store, index: int, text: str) -> bool:
    """Returns False if the text is refused."""
    try:
        return store.do(editing.type_weight, index, typed_number(text))
    except InputError as error:
        store.refuse(str(error))
        return False


class WeightTable(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self._model: Model | None = None
        self.layer = Choice("Layer", "The layer whose weights are shown.", lambda _: store.redraw(), "small")
        self.fields = Fields("The layer's weights", "Each row is a unit. Type a weight to try it.", 76, self._typed)
        self.fields.cells.fixed_columns = 1
        self.fields.on_choice(self._select)
        self.setLayout(column(self.layer, self.fields, spacing=4))

    def show_model(self, model: Model) -> None:
        self._model, last = model, len(model.layers)
        names = {layer: f"Into hidden layer {layer}" for layer in range(1, last)}
        self.layer.offer(names | {last: "Into the output"}, self.layer.value)
        layer = self.layer.value
        W = model.layers[layer - 1]
        sources = model.terms if layer == 1 else [f"unit {at}" for at in range(1, W.shape[1])]

        def cell(place: int, at: int) -> str:
            if at:
                return number(W[place, at - 1], 5)
            return unit_name(model, Unit(layer, place)) if layer == last else f"unit {place + 1}"

        self.fields.show_cells(["", "bias", *sources], len(W), cell)

    def _index(self, place: int, at: int) -> int:
        assert self._model
        return bias_index(layer_sizes(self._model), Unit(self.layer.value, place)) + at - 1

    def _select(self, cell: QModelIndex) -> None:
        if cell.column():
            self._store.do(viewing.choose, selected_weight=self._index(cell.row(), cell.column()))

    def _typed(self, place: int, at: int, text: str) -> bool:
        return type_weight(self._store, self._index(place, at), text)

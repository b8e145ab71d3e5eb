"""The network's page for backpropagation: one phase of an update, with its sentence and its formula."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from perceptron_gui.explain.phases import SECTIONS, Phase
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.painter import Sheet
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Card, Choice, Paragraph, button, coloured, column, framed, label, row
from perceptron_gui.session.events import stepping, viewing
from perceptron_gui.views.network.diagram import bias_index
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

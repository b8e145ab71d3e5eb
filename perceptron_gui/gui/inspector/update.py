"""The Update panel: the rule with this update's numbers, and the table of updates."""

import html
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support import Progress, number, shorten
from perceptron_gui.core.support.text import superscript
from perceptron_gui.core.timeline.history import table
from perceptron_gui.core.training.network import Place
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.explain.backpropagation import PARTS
from perceptron_gui.explain.explanation import Part, Working
from perceptron_gui.explain.phases import Kind
from perceptron_gui.files.csv_out import as_csv
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, Elided, button, coloured, label, one_of, show_if_any
from perceptron_gui.gui.widgets.grid import ROW_HEIGHT, Grid
from perceptron_gui.gui.widgets.layouts import Scrolling, column, framed, row
from perceptron_gui.session.events import transport, viewing
from perceptron_gui.session.frame import Frame, Page

_COPIED_ROWS = 10_000
_ONE_LINE = 38  # letters of a network's rule, numbers and result that fit side by side
_TIPS = {
    PARTS[0]: "Each unit's score a and output h, and then the loss L.",
    PARTS[1]: "Each unit's δ, from the output back to the first layer.",
    PARTS[2]: "One weight's chain rule, and its step.",
}
_GRAM = "Gram matrix"
_MOST_POINTS = 200  # in the Gram matrix


class UpdatePanel(Scrolling):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._page: Page | None = None
        self._phase: int | None = None  # of an unfolded update, whose part is shown
        self.title = Elided("heading")
        self.copy = button("Copy table", "Copy the updates up to this one, for a spreadsheet.", self._copy, "small")
        # A network's working is long, so it is shown a part at a time.
        self._part, self._selected = PARTS[0], store.state.view.selected_weight
        self.parts = {name: button(name, tip, partial(self._show_part, name), "small") for name, tip in _TIPS.items()}
        one_of(self, self.parts.values())
        self._parts_row = framed(row(*self.parts.values(), None, spacing=4))
        self.chooser = WeightChooser(lambda index: store.do(viewing.choose, selected_weight=index))
        self._column: int | None = None  # the weight that the table shows
        self.story = label(wrap=True)
        self.working = label(style="working", wrap=True, rich=True)
        self.note = label(style="muted", wrap=True)
        self.table = Grid("Updates", "The weights after each update. Click a row to go there.")
        self.table.setMinimumHeight(5 * ROW_HEIGHT // 2)
        self.table.rounds = True
        self.table.on_choice(self._go_to)
        self.story.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.gram = GramSection()
        self.gram.fold.toggled.connect(lambda: QTimer.singleShot(30, self, lambda: self.ensureWidgetVisible(self.gram)))
        told = self.title, self._parts_row, self.chooser, self.story, self.working
        self.fill(column(*told, (self.table, 1000), self.note, self.gram, None, spacing=5))

    def refresh(self) -> None:
        frame = self._store.state.frame
        step, page = (frame.explanation, frame.page) if frame else (None, None)
        state = frame.state if frame and frame.state.updates else None
        if state:
            self.title.show_text(f"Update {state.updates:,} · epoch {step.epoch if step else state.epochs_begun:,}")
        else:
            self.title.show_text("The starting weights" if frame and frame.head.updates else "No update yet")
        weight = self._follow_selection(frame)
        told = Part(step.story, step.working) if step else Part([_why_no_working(frame)], [])
        if (passes := self._store.state.passes) and weight is not None:
            told = passes.parts(weight)[self._part]
        if self._store.state.is_unfolding and self._store.state.quiz.is_on:
            told, page = Part(["The working is hidden while you predict."], []), None
        show_if_any(self.story, "\n".join(told.story))
        lines = enumerate(working_text(line, compact=weight is not None) for line in told.working)
        show_if_any(self.working, "".join(f'<div style="margin-top:{5 if at else 0}px">{x}</div>' for at, x in lines))
        show_if_any(self.note, step.note if step else "")
        self.gram.show_frame(frame)
        self.copy.setVisible(state is not None and not self._store.state.view.presenting)
        self.table.setVisible(bool(page and page.updates))
        if frame and page and page.updates and (page is not self._page or weight != self._column):
            self._page, here = page, frame.state.updates - page.updates[0]
            self._column, header, cells = weight, page.header, page.cells
            if weight is not None and frame.problem.network:
                header = [*header[:3], frame.problem.network.place(weight).name(), *header[3:]]
                values = (number(parameters[weight]) for parameters in page.parameters)
                cells = [[*line[:3], value, *line[3:]] for line, value in zip(cells, values, strict=True)]
            self.table.show_rows(header, cells, lambda at, _: theme.ACCENT_GROUND if at == here else "")
            self.table.keep_in_view(here)

    def _follow_selection(self, frame: Frame | None) -> int | None:
        """Show a network's controls, and return the flat index of the weight to follow."""
        selected = self._store.state.view.selected_weight
        if selected != self._selected and selected is not None:
            self._part = PARTS[-1]
        self._selected = selected
        if (unfolded := self._store.state.unfolded) and self._store.state.phase != self._phase:
            self._phase = self._store.state.phase
            kind = unfolded.phases[self._phase].kind
            self._part = PARTS[0 if kind.value <= Kind.LOSS.value else 1 if kind is Kind.DELTAS else 2]
        shown = bool(frame and View.NETWORK in frame.problem.views and frame.state.updates)
        self._parts_row.setVisible(shown)
        self.chooser.setVisible(shown and self._part == PARTS[-1])
        if not (frame and shown):
            return None
        weight = selected if selected is not None and selected < frame.problem.size else 1
        self.parts[self._part].setChecked(True)
        self.chooser.show_weight(frame.problem, weight)
        return weight

    def _show_part(self, name: str) -> None:
        self._part = name
        self.refresh()

    def _go_to(self, index: QModelIndex) -> None:
        if self._page and index.row() < len(self._page.updates):
            self._store.do(transport.seek, self._page.updates[index.row()])

    def _copy(self) -> None:
        frame = self._store.state.frame
        if frame is None:
            return

        def as_text(progress: Progress) -> str:
            return as_csv(table(frame.stretches, frame.state.updates, progress, _COPIED_ROWS), "\t")

        spread = f", {_COPIED_ROWS:,} evenly spaced rows of it" if frame.state.updates > _COPIED_ROWS else ""
        done = partial(self._store.copy, message=f"Copied the table of updates{spread}.")
        self._store.jobs.start(as_text, done, "Copying the table")


def working_text(line: Working, compact: bool = False) -> str:
    rule, result = html.escape(line.rule), f"<b>{html.escape(line.result).replace(', ', ',&nbsp;')}</b>"
    if not line.numbers:
        return f"{rule}: {result}"
    between = " = " if compact and sum(map(len, line)) <= _ONE_LINE else "<br>"
    numbers = coloured(line.numbers + " =", theme.MUTED) if line.numbers != line.result else ""
    return f"{rule}{between}{numbers} {result}"


def _why_no_working(frame: Frame | None) -> str:
    if frame is None or not frame.state.updates:
        return "Press Train or Step. Each update is worked out here, with its own numbers, to check by hand."
    if frame.model is None:
        return "The weights have grown too large to show. Step back to see how."
    if frame.page is None:
        return frame.withheld or "Pause to see an update worked out."
    return "No update has been made since the edit. The table shows the run as it was before."


class WeightChooser(QFrame):
    """Choosing one of a network's weights by its layer, its unit and what it multiplies."""

    def __init__(self, chosen: Callable[[int], object]) -> None:
        """`chosen` is given the weight's flat index."""
        super().__init__()
        self._chosen = chosen
        self._shown: tuple[Problem, int] | None = None
        self.layer = Choice("Layer", "The layer of the unit that the weight feeds.", self._picked)
        self.unit = Choice("Unit", "The unit that the weight feeds.", self._picked)
        self.source = Choice("Input", "What the weight multiplies.", self._picked)
        self.setLayout(row(self.layer, self.unit, self.source, spacing=4))

    def show_weight(self, problem: Problem, index: int) -> None:
        if self._shown == (problem, index) or not problem.network:
            return
        self._shown, shapes = (problem, index), problem.network.shapes
        layer, unit, source = problem.network.place(index)
        units, width = shapes[layer]
        if layer:
            names = [f"h{superscript(layer)}[{at}]" for at in range(1, width)]
        else:
            names = [shorten(name, 24) for name in problem.pipeline.term_names(problem.data.features)]
        self.layer.offer({at: f"Layer {at + 1}" for at in range(len(shapes) - 1)} | {len(shapes) - 1: "Output"}, layer)
        self.unit.offer({at: f"unit {at + 1}" for at in range(units)}, unit)
        self.source.offer({0: "bias"} | {at: f"from {name}" for at, name in enumerate(names, 1)}, source)

    def _picked(self, _: object) -> None:
        if self._shown and (network := self._shown[0].network):
            units, width = network.shapes[self.layer.value]
            place = Place(self.layer.value, min(self.unit.value, units - 1), min(self.source.value, width - 1))
            self._chosen(network.index(place))


class GramSection(QWidget):
    """The folded part of the Update panel: the dual form's Gram matrix."""

    def __init__(self) -> None:
        super().__init__()
        self._frame: Frame | None = None
        tip = "The kernel of each pair of training points: with the linear kernel, their dot product."
        self.fold = button(_GRAM, tip, lambda: self.show_frame(self._frame), "flat", checkable=True)
        self.grid = Grid(_GRAM, f"{tip} The row that this update used is marked.", narrowest=60)
        self.setLayout(column(self.fold, self.grid, spacing=0))

    def show_frame(self, frame: Frame | None) -> None:
        self._frame = frame = frame if frame and View.GRAM in frame.problem.views else None
        self.setVisible(frame is not None)
        if frame is None:
            return
        is_open, train = self.fold.isChecked(), frame.problem.train  # with a kernel, its X is the Gram matrix
        part = f" of the first {_MOST_POINTS} points" if len(train) > _MOST_POINTS else ""
        self.fold.setText(("▾ " if is_open else "▸ ") + _GRAM + part)
        self.grid.setVisible(is_open)
        if is_open:
            points = [str(point) for point in frame.data.ids[train.index[:_MOST_POINTS]]]
            used = set(frame.explanation.rows.tolist()) if frame.explanation else set()
            self.grid.show_cells(
                ["point", *points],
                len(points),
                lambda row, at: number(train.X[row, at - 1]) if at else points[row],
                lambda row, _: theme.ACCENT_GROUND if train.index[row] in used else "",
            )
            self.grid.fit_height(8)

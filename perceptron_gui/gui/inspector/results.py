"""The Results panel: scores, the confusion matrix, the weights, and predictions for new points."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from perceptron_gui.core.models.family import View
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import InputError, listing, number, quoted, shorten
from perceptron_gui.explain.equation import digits_needed
from perceptron_gui.explain.summary import class_targets, threshold_text
from perceptron_gui.gui.inspector.roc import RocSection
from perceptron_gui.gui.stage.confusion import highlight
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, button, coloured, label, named, show_if_any, tooltip
from perceptron_gui.gui.widgets.grid import Grid
from perceptron_gui.gui.widgets.layouts import Card, Scrolling, column, framed, row
from perceptron_gui.gui.widgets.typed import typed_row
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import panes, report
from perceptron_gui.views.styles import NEGATIVE_WEIGHT, POSITIVE_WEIGHT

_WIDEST, _PER_CLASS = 640, 90  # pixels. Any wider, and the eye loses the row between a name and its number.
_DIGITS = 8  # of the listed weights
_BAR_HEIGHT = 19
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ResultsPanel(Scrolling):
    def __init__(self, store: Store, predict_file: Callable[[], None]) -> None:
        super().__init__()
        self._store = store
        self.scores = Grid("Scores", "How the weights do on the training rows, and on any held out.")
        matrix_tip = "Each row is an actual class, and each column a predicted one. Click a cell to see its points."
        self.confusion = Grid("Confusion matrix", matrix_tip)
        tip = "Precision is the share of a class's predictions that are right; recall, of its points that are found."
        self.per_class = Grid("Precision and recall", tip)
        self.confusion.on_choice(self._highlight)
        self._baseline = label(style="muted", wrap=True)
        self.warning = label(wrap=True, rich=True)
        self.roc = RocSection(store)
        self.roc.plot.released.connect(self.refresh)
        self.roc.fold.toggled.connect(lambda: QTimer.singleShot(30, self, self._reveal_roc))  # once it is laid out
        tip = "Which rows the matrix and the ROC curve count."
        self.rows = Choice("Rows", tip, lambda _: self.refresh(), "small").fitted()
        matrix = (row(label("Confusion matrix", "heading"), None, self.rows), self.confusion, self.per_class, self.roc)
        self._classes = framed(column(*matrix, spacing=3))
        self.bars = Bars()
        self.output_class = Choice("Class", "The class whose weights are shown.", lambda _: self.refresh(), "small")
        self.output_class.setMinimumContentsLength(12)
        self._bars_note = label(style="muted", wrap=True)
        heading = row(label("Weights", "heading"), None, self.output_class)
        self._weights = framed(column(heading, self.bars, self._bars_note, spacing=3))
        self.point, self.prediction = named(QLineEdit(), "New point"), label(wrap=True)
        self.point.textChanged.connect(self.refresh)
        self.file = button("File…", "Predict every row of a file, and save the result as CSV.", predict_file)
        predict = (label("Predict", "heading"), row(self.point, self.file), self.prediction)
        self.values = Values(store)
        scores = self.scores, self.warning, self._baseline, self._classes
        self._contents = framed(column(*scores, self.values, self._weights, *predict))
        self._placeholder = label(wrap=True)
        self.fill(column(self._placeholder, self._contents, None))

    def refresh(self) -> None:
        frame = self._store.state.frame
        model = self._store.state.predictor if panes.scored(self._store.state) else None
        self._contents.setVisible(model is not None)
        self._placeholder.setVisible(model is None)
        if frame is None or model is None:
            diverged = "The run diverged, so there is nothing to score."
            waiting = "Scores appear here once there are weights. Press Train."
            return self._placeholder.setText(diverged if frame and frame.state.updates else waiting)
        self._contents.setMaximumWidth(round(theme.look.zoom * max(_WIDEST, _PER_CLASS * len(frame.data.names))))
        rankings = self._store.screen.rankings if len(frame.data.names) == 2 else None
        results = report.Results.of(frame, model, rankings)
        self._show_scores(frame, model, results)
        self.values.show_frame(frame)
        self._classes.setVisible(model.classes is not None)
        if model.classes is not None:
            self._show_confusion(frame, model, results)
        self._weights.setVisible(model.weighs_terms)
        if model.weighs_terms:
            names = {k: shorten(name, 24) for k, name in enumerate(frame.data.output_names)}
            self.output_class.offer(names, self.output_class.value)
            self.output_class.setVisible(len(model.W) > 1)
            bars, note = report.bars(frame, self.output_class.value if len(model.W) > 1 else 0)
            self.bars.show_bars(bars)
            self._bars_note.setText(note)
        return self._predict(model)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The plot grows when the panel takes the stage."""
        super().resizeEvent(event)
        self.roc.plot.setFixedHeight(max(round(210 * theme.look.zoom), min(self.width() - 260, self.height() - 90)))

    def _reveal_roc(self) -> None:
        if self.roc.plot.isVisible():
            foot = self.roc.plot.mapTo(self._contents, self.roc.plot.rect().bottomLeft()) + self._contents.pos()
            self.ensureVisible(0, foot.y(), 0, 0)

    @staticmethod
    def _fill(grid: Grid, table: list[list[str]], background: Callable[[int, int], str] | None = None) -> None:
        grid.show_rows(table[0], table[1:], background)
        grid.fit_height()

    def _show_scores(self, frame: Frame, model: Model, results: report.Results) -> None:
        self._fill(self.scores, report.scores(frame, results))
        chosen = "" if model.threshold is None else f"At a threshold of {threshold_text(model.threshold)}. "
        warning = report.warning(frame, results)
        if not self.roc.plot.is_dragged:  # text that comes and goes would move the plot under the mouse
            self._baseline.setText(chosen + report.baseline_note(frame))
            show_if_any(self.warning, warning and coloured(warning, theme.WARNING))

    def _show_confusion(self, frame: Frame, model: Model, results: report.Results) -> None:
        parts = ({True: "test rows"} if frame.test else {}) | {False: "training rows"}
        self.rows.offer(parts, self.rows.value if self.rows.count() > 1 else True)
        part = "test" if self.rows.value else "train"
        self.roc.setVisible(results.rankings is not None)
        if results.rankings:
            self.roc.show_curve(results.rankings, part, model)
        fit = results.fits.get(part)
        if fit and (matrix := fit.confusion) is not None:

            def background(actual: int, at: int) -> str:
                if at == 0 or not matrix[actual, at - 1]:  # column 0 has the names
                    return ""
                return theme.GOOD_GROUND if actual == at - 1 else theme.WRONG_GROUND

            names = frame.data.names
            cells = [[name, *(f"{amount:,}" for amount in counts)] for name, counts in zip(names, matrix, strict=True)]
            self._fill(self.confusion, [["predicted →", *names], *cells], background)
            self._fill(self.per_class, report.precision_and_recall(names, matrix))

    def _highlight(self, index: QModelIndex) -> None:
        if index.column():
            highlight(self._store, bool(self.rows.value), index.row(), index.column() - 1)

    def _predict(self, model: Model) -> None:
        names = model.encoding.names
        self.point.setPlaceholderText(", ".join(shorten(name, 16) for name in names[:8]))
        self.point.setToolTip(tooltip(f"Type a new point: {listing(names, 30)}."))
        try:
            self.prediction.setText(report.prediction(model, typed_row(self.point.text(), model.encoding)))
        except InputError as error:
            self.prediction.setText(str(error))


class Values(Card):
    """The part of the Results panel that lists the bias and the weights, with enough digits to hand in."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self._frame: Frame | None = None
        self.grid = Grid("Bias and weights", "The bias and the weights, in the data's own units.")
        self.grid.horizontalHeader().hide()
        self.copy = button("Copy", "Copy these names and values.", self._copy, "small")
        self.signs = label(style="muted", wrap=True)
        heading = row(label("Bias and weights", "heading"), None, self.copy)
        self.setLayout(column(heading, self.grid, self.signs, spacing=3))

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


class Bars(QWidget):
    """Weights as labelled bars."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Weights as bars")
        self.bars: list[tuple[str, float, float]] = []

    def show_bars(self, bars: list[tuple[str, float, float]]) -> None:
        """Each bar is a name, the weight to print beside it, and its signed length."""
        self.bars = bars
        self.setFixedHeight(round(_BAR_HEIGHT * theme.look.zoom) * len(bars))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        tall, numbers = round(_BAR_HEIGHT * theme.look.zoom), 70 * theme.look.zoom
        names, half = 0.38 * self.width(), (0.62 * self.width() - numbers - 6) / 2
        zero = names + 6 + half
        longest = max((abs(length) for *_, length in self.bars), default=0) or 1
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            painter.fillRect(QRectF(zero, 0, 1, self.height()), theme.colour(theme.LINE))
            for at, (name, weight, length) in enumerate(self.bars):
                bar = QRectF(zero, at * tall + 4, half * length / longest, tall - 8).normalized()
                painter.fillRect(bar, theme.colour(POSITIVE_WEIGHT if length > 0 else NEGATIVE_WEIGHT))
                name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, int(names))
                painter.drawText(QRectF(0, at * tall, names, tall), _RIGHT, name)
                beside = QRectF(self.width() - numbers - 2, at * tall, numbers, tall)
                painter.drawText(beside, _RIGHT, number(weight, 3))

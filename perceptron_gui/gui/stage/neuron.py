"""The model drawn as a neuron, with one point passing through it, and its weights to type."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.core.models.family import View
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, number, percent
from perceptron_gui.core.support.text import subscript
from perceptron_gui.gui.network.pages import type_weight
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.painter import polygon
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Paragraph, button, label, tooltip
from perceptron_gui.gui.widgets.grid import Fields
from perceptron_gui.gui.widgets.layouts import StageCard, row
from perceptron_gui.session.events import editing
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import report
from perceptron_gui.views.layers import Lines
from perceptron_gui.views.styles import NEGATIVE_WEIGHT, POSITIVE_WEIGHT, Dash, LineStyle, class_colour

_LEFT, _CENTRE = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROW, _WIDTH, _TEXT = 38, 300, 11  # pixels: the least that it needs, before it is scaled to fill the card
KEYS = [
    Lines([], LineStyle(POSITIVE_WEIGHT, 2.5), name="positive weight"),
    Lines([], LineStyle(NEGATIVE_WEIGHT, 2, Dash.DASHED), name="negative weight"),
]
_MOST_INPUTS, _MOST_ROWS = 5, 4


@dataclass(frozen=True)
class Signals:
    """The values at each stage of the neuron, for one point."""

    inputs: list[tuple[str, float | None, float | None]]  # name, value, weight; None in the "n more" row
    total: float  # the weighted sum
    activation: str  # step, sigmoid, softmax, highest or identity
    output: str
    ink: str  # the output's colour
    words: dict[int, str] = field(default_factory=dict)  # by input: a category or a date, shown for its value


def _activation_sketch(activation: str, x: Floats) -> Floats:
    """The shape of an activation function, for its icon. Both x and the result run from -1 to 1."""
    if activation == "identity":
        return x
    if activation in ("sigmoid", "softmax", "tanh"):
        return np.tanh(3 * x)
    return np.where(x > 0, 1.0, -1.0)


class NeuronDiagram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Neuron")
        self.signals: Signals | None = None

    def show_signals(self, signals: Signals | None) -> None:
        self.signals = signals
        self.update()

    @property
    def scale(self) -> float:
        """As large as fits, within reason."""
        tall = max(140, _ROW * len(self.signals.inputs if self.signals else ()))
        return max(0.5, min(self.width() / _WIDTH, self.height() / tall, 1.5 * theme.look.zoom))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.signals:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                font = painter.font()
                font.setPixelSize(_TEXT)
                font.setHintingPreference(font.HintingPreference.PreferNoHinting)
                painter.setFont(font)
                painter.scale(self.scale, self.scale)
                self._paint(painter, self.signals)

    def _paint(self, painter: QPainter, signals: Signals) -> None:
        width, height = self.width() / self.scale, self.height() / self.scale
        middle, row_height = height / 2, min(height / max(1, len(signals.inputs)), 2.2 * _ROW)
        texts = [*(name for name, _, _ in signals.inputs), *signals.words.values(), "−0.0000"]
        left = min(max(map(painter.fontMetrics().horizontalAdvance, texts)) + 14, 0.45 * width)
        total, gate = QPointF(left + 0.52 * (width - left), middle), QPointF(left + 0.8 * (width - left), middle)

        def write(text: str, box: QRectF, ink: str, align: Qt.AlignmentFlag = _CENTRE) -> None:
            painter.setPen(theme.colour(ink))
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
            painter.drawText(box, align, text)

        heaviest = max((abs(weight or 0) for _, _, weight in signals.inputs), default=0) or 1
        rows = len(signals.inputs)
        starts = [QPointF(left, middle + (at + 0.5 - rows / 2) * row_height) for at in range(rows)]
        for start, (_, _, weight) in zip(starts, signals.inputs, strict=True):
            ink = theme.FAINT if not weight else POSITIVE_WEIGHT if weight > 0 else NEGATIVE_WEIGHT
            style = Qt.PenStyle.DashLine if (weight or 0) < 0 else Qt.PenStyle.SolidLine
            painter.setPen(QPen(theme.colour(ink), 1 + 4 * abs(weight or 0) / heaviest, style, Qt.PenCapStyle.FlatCap))
            painter.drawLine(start, total)
        for line, (start, (name, value, weight)) in enumerate(zip(starts, signals.inputs, strict=True)):
            painter.setPen(QPen(theme.colour(theme.MUTED), 1.2))
            painter.setBrush(theme.colour(theme.PAPER))
            painter.drawEllipse(start, 5, 5)
            write(name, QRectF(0, start.y() - 14, left - 10, 14), theme.MUTED, _RIGHT)
            shown = "" if value is None else signals.words.get(line, number(value))
            write(shown, QRectF(0, start.y(), left - 10, 14), theme.INK, _RIGHT)
            if weight is not None:
                text, at = f"× {number(weight, 3)}", start + (total - start) * 0.36
                room = painter.fontMetrics().horizontalAdvance(text) + 8
                box = QRectF(at.x() - room / 2, at.y() - 8, room, 16)
                painter.setPen(theme.colour(theme.LINE))
                painter.drawRoundedRect(box, 4, 4)
                write(text, box, theme.INK)

        painter.setPen(QPen(theme.colour(theme.MUTED), 1.4))
        painter.drawLine(total, gate)
        painter.drawLine(gate, gate + QPointF(0, 38))
        painter.setBrush(theme.colour(theme.GROUND))
        painter.drawEllipse(total, 18, 18)
        painter.drawRoundedRect(QRectF(gate.x() - 21, middle - 18, 42, 36), 6, 6)
        write("Σ", QRectF(total.x() - 18, middle - 18, 36, 36), theme.INK)
        sum_box = QRectF(total.x() - 22, middle - 36, gate.x() - total.x() + 60, 16)
        write(f"a = {number(signals.total, 3)}", sum_box, theme.INK, _LEFT)
        self._paint_activation(painter, gate, signals)
        write(signals.activation, QRectF(gate.x() - 18, middle - 50, width - gate.x() + 18, 14), theme.MUTED, _LEFT)
        room = min(painter.fontMetrics().horizontalAdvance(signals.output) + 14, int(0.45 * width))
        box = QRectF(min(gate.x() - room / 2, width - room - 1), middle + 38, room, 22)
        painter.setPen(QPen(theme.colour(signals.ink), 1.6))
        painter.setBrush(theme.colour(theme.PAPER))
        painter.drawRoundedRect(box, 6, 6)
        write(signals.output, box.adjusted(4, 0, -4, 0), theme.INK)

    @staticmethod
    def _paint_activation(painter: QPainter, centre: QPointF, signals: Signals) -> None:
        x = np.append(np.linspace(-1, 1, 40), np.tanh(signals.total / 4))  # the last x marks this point
        y = _activation_sketch(signals.activation, x)
        places = np.column_stack([centre.x() + 15 * x, centre.y() - 10 * y])
        painter.setPen(QPen(theme.colour(theme.INK), 1.4))
        painter.drawPolyline(polygon(places[:-1]))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(theme.ACCENT))
        painter.drawEllipse(QPointF(*places[-1]), 3.2, 3.2)


class NeuronCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._probe: Floats | None = None
        self.caption, self.diagram, self.legend = Paragraph("muted"), NeuronDiagram(), Legend()
        self.caption.setToolTip(tooltip("Hover over the data to send any point through."))
        self._title = label("Type weights to try your own line, then train from it.", "muted", wrap=True)
        self.weights = Fields("Weights", "Type a weight to try your own line.", 72, self._typed)
        tip = "Grow the neuron into a network, whose boundary can bend."
        self.grow = button("+ Add a hidden layer", tip, store.doing(editing.add_layer), "flat")
        below = self.legend, self.weights, self._title, self.grow
        self.fill(row((self.caption, 1)), (self.diagram, 1), *below, spacing=4)
        store.watch(self.refresh, while_shown=self)

    def probe(self, features: Floats | None) -> None:
        """Send the place under the mouse through the neuron."""
        self._probe = features
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        frame, presenting = self._store.state.frame, self._store.state.view.presenting
        frame = frame if frame and View.NEURON in frame.problem.views else None
        self.grow.setVisible(not presenting)
        self.legend.show_keys(KEYS)
        model = frame.model if frame else None
        editable = bool(frame and model and frame.problem.family.has_own_weights)
        self._title.setVisible(editable and not presenting)
        if not editable:
            self.weights.hide()
        if frame is None or model is None:
            self.diagram.show_signals(None)
            waiting = "The neuron appears once there are points to train on."
            return self.caption.show_text("The weights have grown too large to show." if frame else waiting)
        x, description = self._point(frame)
        has_value = not np.isnan(model.inputs(x[None])).any()
        self.diagram.show_signals(_signals(model, x, frame) if has_value else None)
        which = "the class that wins" if model.classes else "the first target"
        winner = f" This is the neuron of {which}." if len(model.W) > 1 else ""
        no_value = "A term has no value at the point under the mouse."
        self.caption.show_text(f"{description} goes through.{winner}" if has_value else no_value)
        if editable:
            self._show_weights(model, list(frame.data.output_names) if len(model.W) > 1 else [])

    def _show_weights(self, model: Model, names: list[str]) -> None:
        self.weights.cells.fixed_columns = fixed = int(bool(names))
        widest = max(map(self.fontMetrics().horizontalAdvance, [*names, *model.terms[:50], "−0.00000"])) + 10
        self.weights.horizontalHeader().setMinimumSectionSize(min(widest, round(190 * theme.look.zoom)))
        fits = widest * (fixed + model.W.shape[1]) <= self.diagram.width() and len(model.W) <= _MOST_ROWS
        self.weights.setVisible(fits or not self._store.state.view.presenting)
        first = int(not model.settings.bias)
        header = ["class" if model.classes else "target"][:fixed] + ["bias", *model.terms][first:]
        W = model.W[:, first:]
        self.weights.show_cells(header, len(W), lambda k, at: names[k] if at < fixed else number(W[k, at - fixed], 5))
        self.weights.fit_height(_MOST_ROWS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _point(self, frame: Frame) -> tuple[Floats, str]:
        """The features of the point to show, and the start of a sentence that says which point it is."""
        probe = self._probe
        if probe is not None and len(probe) == len(frame.data.features):
            return probe, "The point under the mouse"
        at = frame.explanation.rows[0] if frame.explanation and len(frame.explanation.rows) else 0
        return frame.problem.X[at], f"Point {frame.data.ids[at]}"

    def _typed(self, k: int, at: int, text: str) -> bool:
        frame = self._store.state.frame
        if not (frame and frame.model):
            return False
        term = int(not frame.settings.bias) + at - self.weights.cells.fixed_columns
        return type_weight(self._store, k * frame.model.W.shape[1] + term, text)


def _signals(model: Model, x: Floats, frame: Frame) -> Signals:
    """The values in the neuron for the point x. Of many inputs, only those with the largest effect are shown."""
    scores = np.nan_to_num(model.sums(x[None]))
    code = 0 if model.classes is None else int(model.decide(scores)[0])
    k = code if len(model.W) > 1 else 0
    values, weights = model.inputs(x[None])[0], model.W[k, 1:]
    shown = np.arange(len(values))
    if len(values) > _MOST_INPUTS:
        effects = report.effects(frame, k) if model.weighs_terms else values * weights
        shown = np.sort(np.argsort(-np.abs(np.nan_to_num(effects)), kind="stable")[: _MOST_INPUTS - 1])
    names = {at: model.terms[at] if model.weighs_terms else f"K(x, s{subscript(at + 1)})" for at in shown.tolist()}
    words = {}
    for line, at in enumerate(names):
        is_feature = at < len(model.features) and names[at] == model.features[at]  # and not a product or a kernel
        each = model.encoding.input_of(at) if is_feature else None
        if each and each.kind == "category":
            names[at] = each.name
            words[line] = f"{number(x[at], 2)}: {'not ' * (not x[at])}{model.encoding.category_of(at)}"
        elif each and each.kind == "date":
            words[line] = each.text(x[at])[:10]
    inputs: list[tuple[str, float | None, float | None]] = [
        (name, float(np.nan_to_num(values[at])), float(weights[at])) for at, name in names.items()
    ]
    if len(values) > len(shown):
        inputs.append((f"{len(values) - len(shown)} more", None, None))
    if model.settings.bias:
        inputs.append(("bias", 1.0, float(model.W[k, 0])))
    total = float(scores[0, k])
    ink = theme.INK if model.classes is None else class_colour(code)
    if squash := model.settings.loss.squash:
        function, output = model.settings.output_activation, number(squash.output(scores)[0, k])
        output += "" if model.classes is None else f": {model.classes[code]}"
    elif model.classes is None:
        function, output = "identity", number(total)
    elif model.has_probabilities:
        function = "softmax" if len(model.W) > 1 and model.settings.loss.joint_slopes else "sigmoid"
        output = f"{percent(model.probabilities(scores)[0, code])} {model.classes[code]}"
    else:
        function, output = "highest" if len(model.W) > 1 else "step", str(model.classes[code])
    return Signals(inputs, total, function, output, ink, words)

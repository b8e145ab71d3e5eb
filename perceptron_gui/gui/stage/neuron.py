"""One point passing through the neuron, and its weights to type."""

import numpy as np
from PySide6.QtGui import QResizeEvent

from perceptron_gui.core.models.family import View
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import number, percent, subscript
from perceptron_gui.gui.network.weight_table import type_weight
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.stage.neuron_diagram import KEYS, NeuronDiagram, Signals
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Paragraph, StageCard, button, label, row, tooltip
from perceptron_gui.gui.widgets.grid import Fields
from perceptron_gui.session.events import editing
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import report
from perceptron_gui.views.styles import class_colour

_MOST_INPUTS, _MOST_ROWS = 5, 4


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
            names = list(frame.data.output_names) if len(model.W) > 1 else []
            self.weights.cells.fixed_columns = fixed = int(bool(names))
            widest = max(map(self.fontMetrics().horizontalAdvance, [*names, *model.terms[:50], "−0.00000"])) + 10
            self.weights.horizontalHeader().setMinimumSectionSize(min(widest, round(190 * theme.look.zoom)))
            fits = widest * (fixed + model.W.shape[1]) <= self.diagram.width() and len(model.W) <= _MOST_ROWS
            self.weights.setVisible(fits or not presenting)
            first = int(not model.settings.bias)
            self.weights.show_cells(
                ["class" if model.classes else "target"][:fixed] + ["bias", *model.terms][first:],
                len(model.W),
                lambda k, at: names[k] if at < fixed else number(model.W[k, first + at - fixed], 5),
            )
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

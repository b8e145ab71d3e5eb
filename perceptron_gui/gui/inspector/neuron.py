"""The Neuron panel: one point sent through the model, and weights that can be typed."""

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import number, percent, subscript
from perceptron_gui.files.tables.cells import typed_number
from perceptron_gui.gui.inspector.neuron_diagram import NeuronDiagram, Signals
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Scrolling, column, label
from perceptron_gui.gui.widgets.grid import Fields
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import report
from perceptron_gui.views.styles import class_colour

_INPUTS = 5


class NeuronPanel(Scrolling):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.caption = label(style="muted", wrap=True)
        self.diagram = NeuronDiagram()
        self._title = label("Type weights to try your own line, then train from it.", "muted", wrap=True)
        self.weights = Fields("Weights", "Type a weight to try your own line.", 72, self._typed)
        self.fill(column(self.diagram, self.weights, self._title, self.caption, None))
        context.editor.probed.connect(self._probed)

    def _probed(self) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        frame = self._context.playback.frame
        model = frame.model if frame else None
        typable = bool(model and not model.settings.kernel)
        self._title.setVisible(typable)
        self.weights.setVisible(typable)
        if frame is None or model is None:
            self.diagram.show_signals(None)
            return self.caption.setText(
                "The weights have grown too large to show."
                if frame
                else "The neuron appears once there are points to train on."
            )
        x, whose = self._point(frame)
        self.diagram.show_signals(_signals(model, x, frame))
        winner = " This is the neuron of the class that wins." * (len(model.W) > 1)
        self.caption.setText(f"{whose} goes through. Solid edges are positive, dashed ones negative.{winner}")
        if typable:
            names = list(frame.data.names) if len(model.W) > 1 else []
            self.weights.cells.fixed_columns = fixed = int(bool(names))
            self.weights.show_cells(
                ["class"] * fixed + ["bias", *model.terms],
                len(model.W),
                lambda k, at: names[k] if at < fixed else number(model.W[k, at - fixed], 5),
            )
            self.weights.fit_height()
        return None

    def _point(self, frame: Frame) -> tuple[Floats, str]:
        probe = self._context.editor.probe
        if probe is not None and len(probe) == len(frame.data.features):
            return probe, "The point under the mouse"
        row = frame.explanation.rows[0] if frame.explanation and len(frame.explanation.rows) else 0
        return frame.data.X[row], f"Hover over the plot to send any point. Now point {frame.data.ids[row]}"

    def _typed(self, k: int, at: int, text: str) -> bool:
        playback, start = self._context.playback, self._context.document.settings.init
        model = playback.frame.model if playback.frame else None
        if model is None:
            return False
        # A quick typist is ahead of the frames.
        waiting = not playback.settled and isinstance(start, tuple) and len(start) == model.W.size
        W = np.reshape(start, model.W.shape) if waiting else model.W.copy()
        try:
            W[k, at - self.weights.cells.fixed_columns] = typed_number(text)
        except InputError as error:
            self._context.refused.emit(str(error))
            return False
        self._context.editor.set_start(W)
        return True


def _signals(model: Model, x: Floats, frame: Frame) -> Signals:
    scores = np.nan_to_num(model.scores(x[None]))
    code = 0 if model.classes is None else int(model.decide(scores)[0])
    k = code if len(model.W) > 1 else 0
    values, weights = model.inputs(x[None])[0], model.W[k, 1:]
    shown = np.arange(len(values))
    if len(values) > _INPUTS:
        effects = values * weights if model.kernel else report.effects(frame, k)
        shown = np.sort(np.argsort(-np.abs(np.nan_to_num(effects)), kind="stable")[: _INPUTS - 1])
    names = {at: f"K(x, s{subscript(at + 1)})" if model.kernel else model.terms[at] for at in shown.tolist()}
    inputs: list[tuple[str, float | None, float | None]] = [
        (name, float(np.nan_to_num(values[at])), float(weights[at])) for at, name in names.items()
    ]
    inputs += [(f"{len(values) - len(shown)} more", None, None)] * (len(values) > len(shown))
    inputs.append(("bias", 1.0, float(model.W[k, 0])))
    total = float(scores[0, k])
    if model.classes is None:
        return Signals(inputs, total, "identity", number(total), theme.INK)
    output = str(model.classes[code])
    if model.settings.model == "logistic":
        output = f"{percent(model.probabilities(scores)[0, code])} {output}"
        return Signals(inputs, total, "softmax" if len(model.W) > 1 else "sigmoid", output, class_colour(code))
    return Signals(inputs, total, "highest" if len(model.W) > 1 else "step", output, class_colour(code))

"""The tabs beside the plot. A panel is built when it is first shown, and only the visible one is refreshed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QStackedLayout

from perceptron_gui.gui.inspector.neuron import NeuronPanel
from perceptron_gui.gui.inspector.results import ResultsPanel
from perceptron_gui.gui.inspector.update import UpdatePanel
from perceptron_gui.gui.inspector.weights import WeightsPanel
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.widgets.basic import button, column, row
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.paths import Pair

Panel = UpdatePanel | WeightsPanel | NeuronPanel | ResultsPanel
TABS = {
    "Update": "The rule with this update's numbers in it, and the table of updates.",
    "Weights": "The loss over two weights, with the path that training took.",
    "Neuron": "The model as a neuron or a network, with weights that you can type.",
    "Results": "Scores, the confusion matrix, the ROC curve, the weights as bars, and new predictions.",
}


class Inspector(QFrame):
    chosen = Signal()  # a tab was asked for

    def __init__(self, context: Context, predict_file: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._factories: dict[str, Callable[[], Panel]] = {
            "Update": partial(UpdatePanel, context),
            "Weights": partial(WeightsPanel, context),
            "Neuron": partial(NeuronPanel, context),
            "Results": partial(ResultsPanel, context, predict_file),
        }
        self.panels: dict[str, Panel] = {}
        self.tab = ""
        self.buttons = {
            name: button(name, tip, partial(self.show_tab, name), checkable=True) for name, tip in TABS.items()
        }
        group = QButtonGroup(self)
        for each in self.buttons.values():
            group.addButton(each)
        self._stack = QStackedLayout()
        self.setLayout(column(row(*self.buttons.values(), None), self._stack, spacing=8, margins=(10, 9, 8, 8)))
        context.watch(self.refresh)
        self.show_tab("Update")

    def show_tab(self, name: str) -> None:
        if name not in self.panels:
            self.panels[name] = self._factories[name]()
            self._stack.addWidget(self.panels[name])
        self.tab = name
        self.buttons[name].setChecked(True)
        self._stack.setCurrentWidget(self.panels[name])
        self.chosen.emit()
        self.refresh()

    def refresh(self) -> None:
        if not self.isHidden():
            self.panels[self.tab].refresh()

    def choices(self, frame: Frame | None) -> tuple[Pair | None, int]:
        """The pair of weights and the class that the panels show."""
        weights, results = self.panels.get("Weights"), self.panels.get("Results")
        pair = weights.pair_for(frame) if frame and isinstance(weights, WeightsPanel) else None
        chosen = results.output_class.value if isinstance(results, ResultsPanel) else 0
        return pair, chosen if frame and chosen and chosen < frame.problem.outputs else 0

"""The tabs beside the plot. A panel is built when it is first shown, and only the visible one is refreshed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QSplitter

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.gui.inspector.neuron import NeuronPanel
from perceptron_gui.gui.inspector.results import ResultsPanel
from perceptron_gui.gui.inspector.update import UpdatePanel
from perceptron_gui.gui.inspector.weights import WeightsPanel
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Card, button, column, row
from perceptron_gui.session.events import viewing
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.weights.paths import Pair

Panel = UpdatePanel | WeightsPanel | NeuronPanel | ResultsPanel
TABS = {
    "Update": "The rule with this update's numbers in it, and the table of updates.",
    "Weights": "The loss over two weights, with the path that training took.",
    "Neuron": "The model as a neuron or a network, with weights that you can type.",
    "Results": "Scores, the confusion matrix, the ROC curve, the weights as bars, and new predictions.",
}


class Inspector(Card):
    chosen = Signal()  # a tab was asked for

    def __init__(self, store: Store, predict_file: Callable[[], None], show_working: Callable[[], None]) -> None:
        super().__init__(store)
        self._probe: Floats | None = None
        self._factories: dict[str, Callable[[], Panel]] = {
            "Update": partial(UpdatePanel, store),
            "Weights": partial(WeightsPanel, store),
            "Neuron": partial(NeuronPanel, store, show_working, lambda: self._probe),
            "Results": partial(ResultsPanel, store, predict_file),
        }
        self.panels: dict[str, Panel] = {}
        self.tab = ""
        self.buttons = {
            name: button(name, tip, partial(self.show_tab, name), checkable=True) for name, tip in TABS.items()
        }
        group = QButtonGroup(self)
        for each in self.buttons.values():
            group.addButton(each)
        self._together: list[str] | None = None  # the panels of a presentation, which has no tabs
        self._stack = QSplitter(childrenCollapsible=False, handleWidth=14)
        self._stack.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setLayout(
            column(row(*self.buttons.values(), None, spacing=4), self._stack, spacing=6, margins=(10, 9, 8, 8))
        )
        store.watch(self.refresh, while_shown=self._stack)
        self.show_tab("Update")

    def show_tab(self, name: str) -> None:
        self.tab = name
        self.buttons[name].setChecked(True)
        self._show_panels()
        self.chosen.emit()
        self.refresh()

    def show_together(self, names: list[str] | None, way: Qt.Orientation = Qt.Orientation.Horizontal) -> None:
        """Show these panels at once, in equal shares. None goes back to the tabs."""
        self._together = names
        for each in self.buttons.values():
            each.setVisible(names is None)
        self._stack.setOrientation(way)
        self._show_panels()
        self._stack.setSizes([10_000] * self._stack.count())
        self.refresh()

    @property
    def _shown(self) -> list[str]:
        return [self.tab] if self._together is None else self._together

    def _show_panels(self) -> None:
        for name in self._shown:
            if name not in self.panels:
                self.panels[name] = self._factories[name]()
                place = [tab for tab in TABS if tab in self.panels].index(name)
                self._stack.insertWidget(place, self.panels[name])
        for name, panel in self.panels.items():
            panel.setVisible(name in self._shown)
        self._store.do(viewing.choose, shows_results="Results" in self._shown)

    def refresh(self) -> None:
        if not self.isHidden():
            for name in self._shown:
                self.panels[name].refresh()

    def probe(self, features: Floats | None) -> None:
        """Send the place under the mouse through the neuron."""
        self._probe = features
        if isinstance(panel := self.panels.get("Neuron"), NeuronPanel) and panel.follows_mouse:
            panel.refresh()

    def choices(self, frame: Frame | None) -> tuple[Pair | None, int]:
        """The pair of weights and the class that the panels show."""
        weights, results = self.panels.get("Weights"), self.panels.get("Results")
        pair = weights.pair_for(frame) if frame and isinstance(weights, WeightsPanel) else None
        chosen = results.output_class.value if isinstance(results, ResultsPanel) else 0
        return pair, chosen if frame and chosen and chosen < frame.problem.outputs else 0

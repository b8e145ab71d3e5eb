"""The working: the tabs for the update and the results. Only the visible one is refreshed."""

from collections.abc import Callable
from functools import cached_property

from perceptron_gui.gui.inspector.results import ResultsPanel
from perceptron_gui.gui.inspector.update import UpdatePanel
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import button, one_of
from perceptron_gui.gui.widgets.layouts import StageCard, column, row
from perceptron_gui.session.events import viewing
from perceptron_gui.session.frame import Frame

_TIPS = {
    "Update": "The rule with this update's numbers in it, and the table of updates.",
    "Results": "Scores, the confusion matrix, the ROC curve, the weights as bars, and new predictions. (Ctrl+8)",
}


class Inspector(StageCard):
    def __init__(self, store: Store, predict_file: Callable[[], None]) -> None:
        super().__init__(store)
        self._predict_file = predict_file
        self.working = UpdatePanel(store)
        self.buttons = {
            tab: button(tab, tip, store.doing(viewing.choose, tab=tab), "small") for tab, tip in _TIPS.items()
        }
        one_of(self, self.buttons.values())
        self._tabs = column(self.working, spacing=4)
        head = row(*self.buttons.values(), None, self.working.copy, spacing=4)
        self.fill(head, self._tabs, spacing=4, margins=(8, 8, 4, 6))
        store.watch(self.refresh, while_shown=self)

    @cached_property
    def results(self) -> ResultsPanel:
        """Built when it is first shown."""
        self._tabs.addWidget(panel := ResultsPanel(self._store, self._predict_file))
        return panel

    def refresh(self) -> None:
        tab = self._store.state.view.tab
        self.buttons[tab].setChecked(True)
        self.working.setVisible(tab == "Update")
        if tab == "Results" or "results" in vars(self):
            self.results.setVisible(tab == "Results")
        if tab == "Results":
            self.working.copy.hide()
        (self.results if tab == "Results" else self.working).refresh()

    def output_class(self, frame: Frame | None) -> int:
        """The one whose weights are shown as bars."""
        chosen = self.results.output_class.value if "results" in vars(self) else 0
        return chosen if frame and chosen and chosen < frame.problem.outputs else 0

"""In place of the curve while a control sets the degree of an exact fit: the errors at every degree."""

from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Elided
from perceptron_gui.gui.widgets.layouts import StageCard, row
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import controls


class DegreesCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.plot, self.legend = Plot("Errors against the degree", left=54, grid="y"), Legend()
        self.fill(row((Elided("strong", "The errors at each degree"), 1)), (self.plot, 1), self.legend)
        store.watch(self.refresh, lambda screen: (screen.state.project, screen.state.answers), while_shown=self)

    def refresh(self) -> None:
        """While the next curves are on their way, the last ones stay."""
        if results := self._store.state.result(Task.DEGREES):
            self.plot.show_chart(controls.errors_by_degree(results, self._store.state.settings.degree))
            self.legend.show_keys(self.plot.layers)

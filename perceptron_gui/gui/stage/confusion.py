"""The confusion matrix on the stage or, in regression, the residuals."""

from functools import partial

from perceptron_gui.core.support import Floats, Ints, count, percent
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Choice, Elided
from perceptron_gui.gui.widgets.layouts import StageCard, row
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import staging, viewing
from perceptron_gui.views import confusion, panes, report


def highlight(store: Store, of_test_rows: bool, actual: int, predicted: int) -> None:
    """Select the points that one cell of the confusion matrix counts."""
    frame, model = store.state.current, store.state.predictor

    def show(rows: Ints) -> None:
        if frame and store.state.data.same_points(frame.data):
            store.do(viewing.select, rows)
            store.do(staging.share, Pane.DATA)
            shown = count(len(rows), "picture") if frame.data.image else f"{count(len(rows), 'point')} on the plot"
            store.inform(f"Highlighted {shown}. Escape clears that.")

    if frame and model and frame.data.classes:
        find = partial(report.cell_rows, frame, model, of_test_rows, actual, predicted)
        store.jobs.start(lambda _: find(), show)


class ConfusionCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.plot, self.legend, self.summary = Plot("Confusion matrix", grid=""), Legend(), Elided("strong")
        self.rows = Choice("Rows", "Which rows the matrix counts.", lambda _: self.refresh(), "small").fitted()
        self.fill(row((self.summary, 1), self.rows), (self.plot, 1), self.legend)
        self.plot.picked.connect(self._pick)
        store.watch(self.refresh, while_shown=self)

    def refresh(self) -> None:
        state = self._store.state
        frame, names = panes.scored(state), state.data.names
        self.rows.setVisible(bool(frame and frame.test and names))
        self.rows.offer({True: "test rows", False: "training rows"}, self.rows.value is not False)
        self.plot.setAccessibleName("Confusion matrix" if names else "Residuals")
        matrix = panes.confusion(self._store.screen, self.rows.value)
        if frame and matrix is not None:
            self.plot.show_chart(confusion.chart(frame.data.names, matrix))
            right, total, about = int(matrix.trace()), int(matrix.sum()), "In a sample, " * frame.estimated
            self.summary.show_text(f"{about}{right:,} of {total:,} right ({percent(right / max(1, total))})")
        elif frame and not frame.data.classes:
            self.plot.show_chart(report.residuals(frame))
            self.summary.show_text("Each point's actual value, less its prediction")
        else:
            diverged = state.frame and state.frame.state.updates
            self.plot.show_chart(confusion.blank(names))
            self.summary.show_text("The run diverged." if diverged else "Press Train to fill this in.")
        self.legend.show_keys(self.plot.layers)

    def _pick(self, place: Floats) -> None:
        if panes.scored(self._store.state) and (classes := len(self._store.state.data.names)):
            highlight(self._store, self.rows.value, *confusion.cell_at(place, classes))

"""Under the stage, while the working is not on screen: one sentence and one formula about the update."""

from PySide6.QtGui import QResizeEvent

from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Card, Elided, column
from perceptron_gui.views import panes


class Caption(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sentence, self.formula = Elided(), Elided("strong")
        self.setLayout(column(self.sentence, self.formula, spacing=0, margins=(12, 4, 8, 4)))
        store.watch(self.refresh, lambda screen: (screen.state.frame, screen.state.view), while_shown=self)

    def refresh(self) -> None:
        """The longest form of each that fits on its line."""
        told, frame = panes.told(self._store.state), self._store.state.frame
        is_playing = frame and frame.playing
        waiting = (
            "Pause to see an update worked out." if is_playing else "Press Step, and the update is worked out here."
        )
        units = frame.settings.units if frame and frame.problem.pipeline.scaling else ""
        self.sentence.show_first_that_fits([*panes.sentences(told, frame)] or [waiting])
        self.formula.show_first_that_fits(panes.formulas(told, units))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

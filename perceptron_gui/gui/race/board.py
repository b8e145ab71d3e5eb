"""The parts of the window that a race brings, and when each is redrawn."""

from dataclasses import replace
from itertools import cycle

from PySide6.QtCore import QObject, Signal

from perceptron_gui.figures.picture import Picture
from perceptron_gui.gui.race.cards import ContoursCard, CurvesCard
from perceptron_gui.gui.race.table import RaceTable
from perceptron_gui.gui.sidebar.compare import ComparePanel
from perceptron_gui.gui.state.context import Context


class RaceBoard(QObject):
    built = Signal()  # `curves` and `contours` now exist

    def __init__(self, context: Context, compare: ComparePanel) -> None:
        super().__init__(context)
        self._racing = racing = context.racing
        self._context, self._is_built = context, False
        self.table = RaceTable(context, compare.choose_race, compare.pin)
        racing.moved.connect(self._on_new_frame)
        racing.changed.connect(self.table.refresh)
        context.watch(self.refresh)

    def _build(self) -> None:
        """The cards wait for the first race, so that the window opens sooner."""
        self.curves, self.contours = CurvesCard(self._context), ContoursCard(self._context)
        self._turns, self._is_built = cycle([self.curves, None, self.contours, None]), True
        self.built.emit()

    def refresh(self) -> None:
        self._draw()
        self.table.refresh()

    def _on_new_frame(self) -> None:
        """In a fast race the lines on the data move in every frame, and the two cards take turns."""
        self._context.moved.emit()
        if not (self._racing.is_fast and self._is_built):
            self._draw()
        elif card := next(self._turns):
            card.refresh()

    def _draw(self) -> None:
        if self._racing.is_on and not self._is_built:
            self._build()
        if self._is_built:
            self.curves.refresh()
            self.contours.refresh()

    def added_to(self, picture: Picture) -> Picture:
        """The picture of the race, if there is one on screen."""
        frame = self._racing.frame
        return replace(picture, curve=self.curves.view, pair=self.contours.pair, race=frame) if frame else picture

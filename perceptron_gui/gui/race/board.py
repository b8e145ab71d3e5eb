"""The parts of the window that a race brings, and when each is redrawn."""

import time
from dataclasses import replace
from itertools import cycle

import numpy as np
from PySide6.QtCore import QObject, Signal

from perceptron_gui.figures.picture import Picture
from perceptron_gui.gui.data_plot.canvas import Canvas
from perceptron_gui.gui.plotting.items import Lines
from perceptron_gui.gui.race.cards import ContoursCard, CurvesCard
from perceptron_gui.gui.race.racing import Racing
from perceptron_gui.gui.race.table import RaceTable
from perceptron_gui.gui.sidebar.compare import ComparePanel
from perceptron_gui.gui.state.context import Context
from perceptron_gui.views import styles

_OUTLINING = 0.008  # seconds of a frame for curved boundaries; those left over come first in the next


class Boundaries:
    """Each contender's line on the data plot."""

    def __init__(self, canvas: Canvas, racing: Racing) -> None:
        self._canvas, self._racing = canvas, racing
        self.lines = [canvas.add(Lines(20, style)) for style in styles.CONTENDER_LINES]
        self._drawn: dict[int, tuple[object, ...]] = dict.fromkeys(range(len(self.lines)), ())  # stalest first

    def refresh(self) -> None:
        frame, scene, rect = self._racing.frame, self._canvas.shown, self._canvas.shown_rect
        models = dict(enumerate(each.model for each in frame.standings)) if frame else {}
        end = time.perf_counter() + (_OUTLINING if self._racing.playing and frame else np.inf)
        for at, drawn in list(self._drawn.items()):
            wanted = (models.get(at), scene.plane, rect)
            if wanted != drawn and time.perf_counter() < end:
                del self._drawn[at]
                self._drawn[at] = wanted
                self.lines[at].show(scene.outline(models.get(at), rect))


class RaceBoard(QObject):
    built = Signal()  # `curves` and `contours` now exist

    def __init__(self, context: Context, canvas: Canvas, compare: ComparePanel) -> None:
        super().__init__(context)
        self._racing = racing = context.racing
        self.boundaries = Boundaries(canvas, racing)
        self._context, self._is_built = context, False
        self.table = RaceTable(context, compare.choose_race, compare.pin)
        racing.moved.connect(self._on_new_frame)
        racing.changed.connect(self.table.refresh)
        canvas.box.sigRangeChanged.connect(self.boundaries.refresh)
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
        if not (self._racing.is_fast and self._is_built):
            return self._draw()
        if card := next(self._turns):
            card.refresh()
        return self.boundaries.refresh()

    def _draw(self) -> None:
        self.boundaries.refresh()
        if self._racing.is_on and not self._is_built:
            self._build()
        if self._is_built:
            self.curves.refresh()
            self.contours.refresh()

    def added_to(self, picture: Picture) -> Picture:
        """The picture of the race, if there is one on screen."""
        frame = self._racing.frame
        return replace(picture, curve=self.curves.view, pair=self.contours.pair, race=frame) if frame else picture

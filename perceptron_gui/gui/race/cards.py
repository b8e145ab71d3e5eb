"""The two cards that take the place of the curve and the contours during a race."""

from dataclasses import replace

import numpy as np

from perceptron_gui.gui.error_plot.card import ErrorCard
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.weight_plane import WeightPlane
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Paragraph, StageCard, row
from perceptron_gui.views import race
from perceptron_gui.views.series import CurveView
from perceptron_gui.views.weights import paths


class CurvesCard(ErrorCard):
    """The race's clock decides the horizontal axis, and its table has the numbers."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.plot.setAccessibleName("Error curves of the race")
        self.by_epoch.hide()
        self.readout.hide()
        self.plot.hovered.disconnect()

    @property
    def usual(self) -> CurveView:
        frame = self._store.state.transport.race
        return race.usual_view(frame) if frame else CurveView(errors=False)

    @property
    def view(self) -> CurveView:
        return replace(super().view, by_epoch=self.usual.by_epoch)

    def refresh(self) -> None:
        self._offer(self._measures())
        if frame := self._store.state.transport.race:
            chart = race.curves_chart(frame, self.view, steady=self._store.state.transport.playing, right=frame.head)
            self.plot.show_timeline(chart, np.array([[0.0, 0], [frame.head, frame.head]]))
            self.legend.show_keys(race.keys(frame), frame.race)
        else:
            self.plot.show_layers([])


class PathsCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._start: object = None  # of the race that the axes were set up for
        self.plane = WeightPlane("Paths of the race over the loss", store.jobs, self.refresh)
        self.plot, self.legend, self.note = self.plane.plot, Legend(), Paragraph("muted")
        self.fill(row((self.plane.choices, 1)), (self.plot, 1000), self.legend, self.note, None)
        store.watch(self.refresh, while_shown=self)

    @property
    def pair(self) -> paths.Pair | None:
        return self.plane.pair if self._start else None

    def refresh(self) -> None:
        frame, plane = self._store.state.transport.race, self.plane
        for each in (plane.choices, self.plot, self.legend):
            each.setVisible(bool(frame and frame.on_contours))
        if not (frame and frame.start and frame.on_contours):
            self._start = None
            self.plot.show_layers([])
            self.note.show_text(paths.TOO_MANY if frame and frame.start else "")
            return
        if frame.start is not self._start:
            self._start = frame.start
            plane.offer(dict(enumerate(frame.start.problem.weight_names("bias"))), paths.default_pair(frame.start))
            plane.set_pair(plane.pair)
        contours = race.Contours.of(frame, plane.pair)
        self.plot.show_layers(race.path_layers(contours, plane.fit(contours.view_rect)))
        plane.show_loss(contours.problem, contours.held, is_racing=self._store.state.transport.playing)
        self.legend.show_keys([*race.keys(frame), *(self.plot.surface.layers if self.plot.surface else ())], frame.race)
        if self.plot.problem and self.plot.problem.train is contours.problem.train:
            self.note.show_text(contours.caption)

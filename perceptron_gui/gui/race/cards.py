"""The two cards that take the place of the error curve and the tabs during a race."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.jit.loops import is_compiling
from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.race.plots import RaceContours, RaceCurves
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.threads.jobs import Job
from perceptron_gui.gui.widgets.basic import Choice, button, column, framed, label, row
from perceptron_gui.session.events import transport
from perceptron_gui.session.project import with_axis
from perceptron_gui.views import race
from perceptron_gui.views.screen import Screen
from perceptron_gui.views.series import CurveView
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.surface import Surface

_SURFACE_INTERVAL = 0.5  # seconds between loss surfaces in a moving race


def _inputs(screen: Screen) -> tuple[object, ...]:
    return screen.state.transport.race, screen.state.transport.playing


class CurvesCard(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("card")
        self._store = store
        self._errors: dict[bool, bool] = {}  # the user's choice of measure, in place of each usual one
        self.plot = RaceCurves()
        self.measure = Choice("Measure", "What the curves show.", self._choose, "small").fitted()
        self.log = button("Log", "Use a logarithmic vertical axis.", self.refresh, "small", checkable=True)
        self.setLayout(column(row(self.measure, None, self.log), self.plot, spacing=3, margins=(10, 8, 8, 2)))
        self.setMinimumHeight(190)
        self.plot.picked.connect(self._seek)
        store.watch(self.refresh, _inputs, while_shown=self.plot)

    @property
    def view(self) -> CurveView:
        frame = self._store.state.transport.race
        usual = race.usual_view(frame) if frame else CurveView(errors=False)
        errors = self._has_classes and self._errors.get(usual.errors, usual.errors)
        return replace(usual, errors=errors, log=self.log.isChecked())

    @property
    def _has_classes(self) -> bool:
        frame = self._store.state.transport.race
        return bool(frame and frame.start and frame.start.data.classes)

    def _choose(self, errors: bool) -> None:
        if frame := self._store.state.transport.race:
            self._errors[race.usual_view(frame).errors] = errors
            self.refresh()

    def _seek(self, moment: int) -> None:
        if frame := self._store.state.transport.race:
            self._store.do(transport.seek, min(moment, frame.head))

    def refresh(self) -> None:
        frame, view = self._store.state.transport.race, self.view
        options = {True: "Misclassified", False: "Loss"} if self._has_classes else {False: "Loss"}
        self.measure.offer(options, view.errors)
        if frame:
            self.plot.show_race(frame, view, steady=self._store.state.transport.playing)
        else:
            self.plot.show_layers([])


class ContoursCard(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("card")
        self._store = store
        self.pair: paths.Pair | None = None
        self._start: object = None  # of the race that the axes were set up for
        self._names: list[str] = []
        self._rect: Rect | None = None
        self._job: Job | None = None
        self._surface_key: tuple[object, ...] = ()
        self._next_surface = 0.0
        self.plot = RaceContours()
        self.across = Choice(
            "Horizontal weight", "The weight on the horizontal axis.", partial(self._choose, 0), "small"
        )
        self.up = Choice("Vertical weight", "The weight on the vertical axis.", partial(self._choose, 1), "small")
        choices = row(self.up, label("against", "muted"), self.across)
        choices.setStretch(0, 1)
        choices.setStretch(2, 1)
        self._contents, self.note = framed(column(choices, self.plot, spacing=2)), label(style="muted", wrap=True)
        layout = column(self._contents, self.note, spacing=2, margins=(10, 8, 8, 6))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        store.watch(self.refresh, _inputs, while_shown=self.note)

    def _choose(self, which: int, weight: int) -> None:
        self._set_axes(with_axis(self.pair or (0, 1), which, weight))
        self.refresh()

    def _set_axes(self, pair: paths.Pair) -> None:
        self.pair, self._rect, self._surface_key, self._next_surface = pair, None, (), 0.0
        if self._job:
            self._job.cancel()
            self._job = None
        options = {at: shorten(name, 30) for at, name in enumerate(self._names)}
        self.across.offer(options, pair[0])
        self.up.offer(options, pair[1])
        self.plot.name_axes(*(self._names[at] for at in pair))
        self.plot.show_surface(None)

    def refresh(self) -> None:
        frame = self._store.state.transport.race
        self._contents.setVisible(bool(frame and frame.on_contours))
        if not (frame and frame.start and frame.on_contours):
            self.pair = self._start = None
            self.plot.show_layers([])
            return self.note.setText(paths.TOO_MANY if frame and frame.start else "")
        if frame.start is not self._start or self.pair is None:
            before, self._start, self._names = self._names, frame.start, frame.start.problem.weight_names("bias")
            self._set_axes(self.pair if self.pair and before == self._names else paths.default_pair(frame.start))
        assert self.pair
        contours, box = race.Contours.of(frame, self.pair), self.plot.view.box
        self._rect = contours.view_rect(box.width() / max(box.height(), 1), self._rect)
        self.plot.show_rect(self._rect)
        self.plot.show_paths(contours.paths)
        return self._compute_surface(contours, self._rect)

    def _compute_surface(self, contours: race.Contours, rect: Rect) -> None:
        key = (rect, contours.host.contender, np.delete(contours.held, contours.pair).tobytes())
        too_soon = self._store.state.transport.playing and time.perf_counter() < self._next_surface
        if self._job or key == self._surface_key or (too_soon and (rect,) == self._surface_key[:1]):
            return
        if self._store.state.transport.playing and self.plot.surface and is_compiling():
            return  # in plain Python it would hold up the compiler
        self._surface_key = key
        self._job = self._store.jobs.start(partial(contours.surface, rect), partial(self._show, contours.caption))

    def _show(self, caption: str, found: Surface) -> None:
        self._job, self._next_surface = None, time.perf_counter() + _SURFACE_INTERVAL
        self.plot.show_surface(found)
        self.note.setText(caption)
        self.refresh()

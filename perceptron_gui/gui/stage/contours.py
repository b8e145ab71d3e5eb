"""The paths of a run or a race over the loss surface or, in its place, each weight against time."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.jit.loops import is_compiling
from perceptron_gui.core.support import Floats, shorten
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.threads.jobs import Jobs, Latest
from perceptron_gui.gui.widgets.basic import Choice, Paragraph, button, label, show_if
from perceptron_gui.gui.widgets.layouts import StageCard, framed, row
from perceptron_gui.session.events import editing, transport, viewing
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import with_axis
from perceptron_gui.views import race
from perceptron_gui.views.layers import Axis, Lines, upright
from perceptron_gui.views.styles import CURSOR
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.forces import force_layers, forces
from perceptron_gui.views.weights.paths import Pair
from perceptron_gui.views.weights.surface import Surface, surface

_SURFACE_INTERVAL = 0.5  # seconds between loss surfaces in a moving race


class SurfacePlot(Plot):
    surface: Surface | None = None
    problem: Problem | None = None  # whose loss it is

    def show_surface(self, problem: Problem | None, found: Surface | None) -> None:
        self.problem, self.surface = problem, found
        self.show_layers(found.layers if found else [], "surface")


class WeightPlane:
    """Two weights that the user chooses, and the loss over them. A card lays out its `choices` and its `plot`."""

    def __init__(self, name: str, jobs: Jobs, refresh: Callable[[], object]) -> None:
        """`refresh` is called when the user has chosen an axis, and when a surface has arrived."""
        self._refresh, self._job = refresh, Latest(jobs)
        self.pair, self.names = (0, 1), dict[int, str]()
        self.range: Rect | None = None  # of the axes; None has it found anew
        self._asked: tuple[object, ...] = ()  # the inputs of the last surface that was asked for
        self._next_surface = 0.0
        self.plot = SurfacePlot(name, left=54, grid="")
        self.across, self.up = (
            Choice(f"{way} weight", f"The weight on the {way.lower()} axis.", partial(self._choose, which), "small")
            for which, way in enumerate(("Horizontal", "Vertical"))
        )
        self.choices = framed(row((self.up, 1), label("against", "muted"), (self.across, 1)))

    def offer(self, names: dict[int, str], usual: Pair) -> None:
        """The weights that can be axes, by index. The user's pair is kept for as long as these are the same."""
        if names != self.names:
            self.names = names
            self.set_pair(usual)

    def set_pair(self, pair: Pair) -> None:
        """Start with an empty plot."""
        self.pair, self.range, self._asked = pair, None, ()
        self._job.cancel()
        for choice, at in zip((self.across, self.up), pair, strict=True):
            choice.offer({each: shorten(name, 30) for each, name in self.names.items()}, at)
        self.plot.show_axes(*(Axis(self.names[at]) for at in pair))
        self.plot.show_surface(None, None)

    def _choose(self, which: int, weight: int) -> None:
        self.set_pair(with_axis(self.pair, which, weight))
        self._refresh()

    def fit(self, view_rect: Callable[[float, Rect | None], Rect]) -> Rect:
        """`view_rect` gives the range of the axes from the plot's shape and their range so far."""
        box = self.plot.view.box
        self.range = view_rect(box.width() / max(box.height(), 1), self.range)
        self.plot.show_rect(self.range)
        return self.range

    def show_loss(self, problem: Problem, held: Floats, *, is_racing: bool = False) -> None:
        """Start a job for the surface if its inputs changed. The weights that are not on an axis are `held`."""
        wanted = self.range, problem.train, np.delete(held.ravel(), self.pair).tobytes()
        if self.range is None or wanted == self._asked:
            return
        if is_racing:  # a surface takes time from the contenders and, in plain Python, would hold up the compiler
            too_soon = time.perf_counter() < self._next_surface and wanted[:1] == self._asked[:1]
            if self._job.is_running or too_soon or (self.plot.surface and is_compiling()):
                return
        elif self._job.is_running and wanted[:2] == self._asked[:2]:
            return
        self._asked = wanted
        self._job.start(partial(surface, problem, held, self.pair, self.range), partial(self._take, problem))

    def _take(self, problem: Problem, found: Surface) -> None:
        self._next_surface = time.perf_counter() + _SURFACE_INTERVAL
        self.plot.show_surface(problem, found)
        if self.plot.isVisible():
            self._refresh()


class ContoursCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._rows: object = None  # the training rows that the axes were fitted to
        self.plane = WeightPlane("Loss over two weights", store.jobs, self.refresh)
        self.space, self.history = self.plane.plot, Plot("Each weight against time", left=54)
        self.space.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.legend, self.note = Legend(), Paragraph("muted")
        tip = "Show each weight against time, in place of the loss over two of them."
        self.in_time = button("In time", tip, store.doing(viewing.toggle, "weights_in_time"), "small", checkable=True)
        head = row((self.plane.choices, 1000), None, self.in_time, spacing=4)
        self.fill(head, (self.space, 1000), (self.history, 1000), self.legend, self.note, None)
        self.space.picked.connect(self._start_from)
        store.watch(self.refresh, while_shown=self)

    def _start_from(self, place: Floats) -> None:
        if (frame := self._store.state.frame) and paths.has_path(frame):
            self.refresh()  # makes sure that the pair is valid for this frame's weights
            parameters = paths.fixed_weights(frame).copy()
            parameters[list(self.plane.pair)] = place
            self._store.do(editing.set_start, frame.problem.to_data_units(parameters[None]), digits=6)
            self._store.do(transport.play)

    def pair_for(self, frame: Frame) -> paths.Pair:
        return self.plane.pair if self.plane.names == paths.learned_weights(frame) else paths.default_pair(frame)

    def refresh(self) -> None:
        frame = self._store.state.frame
        usable = frame is not None and paths.has_path(frame)
        if frame and usable:
            self.plane.offer(paths.learned_weights(frame), paths.default_pair(frame))
        in_time = self._store.state.view.weights_in_time or len(self.plane.names) < 2
        self.in_time.setChecked(in_time)
        show_if(usable and not in_time, self.space, self.plane.choices)
        self.history.setVisible(usable and in_time)
        self.in_time.setVisible(usable and len(self.plane.names) > 1)
        self.legend.setVisible(usable)
        if frame is None or not usable:
            waiting = "The loss over two weights appears once there are points to train on."
            return self.note.show_text(paths.TOO_MANY if frame else waiting)
        (self._show_history if in_time else self._show_plane)(frame)
        return self.legend.show_keys((self.history if in_time else self.space).layers, self._store.state.view.framing)

    def _show_plane(self, frame: Frame) -> None:
        plane = self.plane
        if frame.problem.train is not self._rows:
            self._rows = frame.problem.train
            plane.range = plane.range if isinstance(frame.settings.init, tuple) or frame.state.updates else None
        found = paths.Paths.of(frame, plane.pair, self._store.screen.extras)
        rect = plane.fit(found.view_rect)
        self.space.show_layers(found.layers(rect))
        plane.show_loss(frame.problem, paths.fixed_weights(frame))
        acting = forces(frame, plane.pair, rect, self.space.pixel, self.space.surface)
        self.space.show_layers(force_layers(acting), "forces")
        self._describe(frame)

    def _show_history(self, frame: Frame) -> None:
        shown, updates, weights = paths.against_time(frame, self.plane.pair)
        chart = paths.history_chart(updates, weights, [shorten(self.plane.names[weight], 30) for weight in shown])
        cursor = Lines(upright([frame.state.updates], chart.rect), CURSOR, name="this update", z=2)
        self.history.show_chart(chart.plus([cursor]))
        alone = "" if len(shown) > 1 else paths.ONE_WEIGHT
        self.note.show_text(f"In {frame.settings.units} units." if frame.settings.scale else alone)

    def _describe(self, frame: Frame) -> None:
        found, rows = self.space.surface, len(frame.problem.train)
        parts = [] if self._store.state.view.presenting else ["Click to start from there."]
        if len(self.plane.names) > 2:
            parts.append("Other weights are as now.")
        if frame.settings.scale:
            parts.append(f"In {frame.settings.units} units.")
        if found and found.rows < rows:
            parts.append(f"From {found.rows:,} of the rows.")
        self.note.show_text(" ".join(parts))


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
        show_if(frame and frame.on_contours, plane.choices, self.plot, self.legend)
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

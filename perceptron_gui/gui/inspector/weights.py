"""The Weights panel: the path of the run over the loss surface."""

import html
from functools import partial

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.inspector.weight_space import WeightHistory, WeightSpace
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Job
from perceptron_gui.gui.widgets.basic import Choice, Scrolling, coloured, column, framed, label, row
from perceptron_gui.session.events import editing, transport
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import with_axis
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.styles import FORCES, Dash, weight_line
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.forces import forces
from perceptron_gui.views.weights.surface import Surface, surface

_SIGNS = {Dash.SOLID: "➝", Dash.DASHED: "╌", Dash.DOTTED: "┈"}


class WeightsPanel(Scrolling):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._pair, self._names = (0, 1), dict[int, str]()
        self._rect: Rect | None = None
        self._rows: object = None  # the training rows that the surface was computed from
        self._surface_key: tuple[object, ...] = ()
        self._job: Job | None = None
        self.space, self.history = WeightSpace(), WeightHistory()
        self.across = Choice(
            "Horizontal weight", "The weight on the horizontal axis.", partial(self._choose, 0), "small"
        )
        self.up = Choice("Vertical weight", "The weight on the vertical axis.", partial(self._choose, 1), "small")
        self.note, self._key = label(style="muted", wrap=True), label(style="muted", wrap=True, rich=True)
        choices = row(self.up, label("against", "muted"), self.across)
        choices.setStretch(0, 1)
        choices.setStretch(2, 1)
        self.legend = label(style="muted", wrap=True, rich=True)
        self._plane = framed(column(choices, self.space, self.legend, spacing=2))
        layout = column(self._plane, self.note, self.history, self._key, spacing=2)
        layout.setStretch(0, 6)
        layout.setStretch(2, 2)
        self._contents, self._placeholder = framed(layout), label(wrap=True)
        outer = column(self._placeholder, self._contents, None)
        outer.setStretch(1, 1000)
        self.fill(outer)
        self.space.picked.connect(self._start_from)

    def _choose(self, which: int, weight: int) -> None:
        self._pair, self._rect = with_axis(self._pair, which, weight), None
        self.refresh()

    def _start_from(self, place: Floats) -> None:
        if (frame := self._store.state.frame) and paths.has_path(frame):
            self.refresh()  # makes sure that `_pair` is valid for this frame's weights
            parameters = paths.fixed_weights(frame).copy()
            parameters[list(self._pair)] = place
            self._store.do(editing.set_start, frame.problem.to_data_units(parameters[None]), digits=6)
            self._store.do(transport.play)

    def pair_for(self, frame: Frame) -> paths.Pair:
        return self._pair if self._names == paths.learned_weights(frame) else paths.default_pair(frame)

    def refresh(self) -> None:
        frame = self._store.state.frame
        usable = frame is not None and paths.has_path(frame)
        self._contents.setVisible(usable)
        self._placeholder.setVisible(not usable)
        if frame is None or not usable:
            waiting = "The loss over two weights appears once there are points to train on."
            return self._placeholder.setText(paths.TOO_MANY if frame else waiting)
        for plot, height in ((self.space, 220), (self.history, 100)):
            plot.setMinimumHeight(round(height * theme.look.zoom))
        names = paths.learned_weights(frame)
        if names != self._names:
            self._names, self._pair, self._rect = names, paths.default_pair(frame), None
        self._plane.setVisible(len(names) > 1)
        if len(names) > 1:
            self._show_plane(frame)
        else:
            self.note.setText(paths.ONE_WEIGHT)
        return self._show_history(frame)

    def _show_plane(self, frame: Frame) -> None:
        store, names = self._store, self._names
        options = {at: shorten(name, 30) for at, name in names.items()}
        self.across.offer(options, self._pair[0])
        self.up.offer(options, self._pair[1])
        self.space.name_axes(*(names[at] for at in self._pair))
        if frame.problem.train is not self._rows:
            self._rows = frame.problem.train
            self._rect = self._rect if isinstance(frame.settings.init, tuple) or frame.state.updates else None
        found, box = (
            paths.Paths.of(frame, self._pair, Extras(store.screen.pins, store.screen.extras.diagnosis)),
            self.space.view.box,
        )
        self._rect = found.view_rect(box.width() / max(box.height(), 1), self._rect)
        self.space.show_rect(self._rect)
        self.space.show_paths(found)
        self._compute_surface(frame)
        self._show_forces(frame, self._rect)
        self._describe(frame)

    def _show_forces(self, frame: Frame, rect: Rect) -> None:
        found = forces(frame, self._pair, rect, self.space.pixel, self.space.surface)
        self.space.show_forces(found)
        self.legend.setText(
            "&nbsp; ".join(
                f"{coloured(_SIGNS[FORCES[key].dash], FORCES[key].colour)}&nbsp;{name.replace(' ', '&nbsp;')}"
                for key, (name, _) in found.items()
                if name
            )
        )
        # Entries come and go from one update to the next. Their room is kept, so that the plot holds still.
        lines = (
            0
            if frame.problem.is_perceptron
            else 1 + ("v" in frame.problem.optimizer.memory) + frame.settings.is_penalised
        )
        self.legend.setMinimumHeight(lines * self.legend.fontMetrics().lineSpacing())
        self.legend.setVisible(bool(lines))

    def _show_history(self, frame: Frame) -> None:
        shown, updates, weights = paths.against_time(frame, self._pair)
        self.history.show_weights(updates, weights, frame.state.updates)
        words = (html.escape(shorten(self._names[weight], 30)).replace(" ", "&nbsp;") for weight in shown)
        self._key.setText(
            "&nbsp; ".join(f"{coloured('━', weight_line(at).colour)}&nbsp;{w}" for at, w in enumerate(words))
        )

    def _compute_surface(self, frame: Frame) -> None:
        """Start a job for the surface if its inputs changed. A job for other data or axes is cancelled."""
        parameters = paths.fixed_weights(frame)
        place = (frame.problem.train, self._pair, self._rect)
        wanted = (*place, np.delete(parameters.ravel(), self._pair).tobytes())
        if self._job and place != self._surface_key[:3]:
            self._job.cancel()
            self._job = None
        if self._job or wanted == self._surface_key or self._rect is None:
            return
        if self._surface_key[1:2] != (self._pair,):
            self.space.show_surface(None)
        self._surface_key = wanted
        self._job = self._store.jobs.start(
            partial(surface, frame.problem, parameters, self._pair, self._rect), self._show_surface
        )

    def _show_surface(self, found: Surface) -> None:
        self._job = None
        self.space.show_surface(found)
        if self.isVisible():
            self.refresh()

    def _describe(self, frame: Frame) -> None:
        found, rows = self.space.surface, len(frame.problem.train)
        parts = ["Greyer is more errors; green is none." if frame.problem.is_perceptron else "Greyer is a higher loss."]
        if self.space.has_optimum:
            parts.append("★ is the optimum.")
        parts.append("Click to start from there.")
        if len(self._names) > 2:
            parts.append("Other weights are as now.")
        if frame.settings.scale:
            parts.append("In standardised units.")
        if found and found.rows < rows:
            parts.append(f"From {found.rows:,} of the rows.")
        self.note.setText(" ".join(parts))

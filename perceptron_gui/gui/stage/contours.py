"""The path of the run over the loss surface or, in its place, each weight against time."""

from PySide6.QtCore import Qt

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.plotting.weight_plane import WeightPlane
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Paragraph, StageCard, button, row
from perceptron_gui.session.events import editing, transport, viewing
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.layers import Lines, upright
from perceptron_gui.views.styles import CURSOR
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.forces import force_layers, forces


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
        for each in (self.space, self.plane.choices):
            each.setVisible(usable and not in_time)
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

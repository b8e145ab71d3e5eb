"""The Weights panel: the path of the run over the loss surface."""

from PySide6.QtCore import Qt

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.family import Objective
from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.plotting.painter import key
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.plotting.weight_plane import WeightPlane
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Scrolling, column, framed, label, legend_text
from perceptron_gui.session.events import editing, transport
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.layers import Lines, legend, upright
from perceptron_gui.views.styles import CURSOR, weight_line
from perceptron_gui.views.weights import paths
from perceptron_gui.views.weights.forces import force_layers, forces


class WeightsPanel(Scrolling):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._rows: object = None  # the training rows that the axes were fitted to
        self.plane = WeightPlane("Loss over two weights", store.jobs, self.refresh)
        self.space, self.history = self.plane.plot, Plot("Each weight against time", left=54)
        self.space.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.legend, self._key = (label(style="muted", wrap=True, rich=True) for _ in range(2))
        self.note, self._placeholder = label(style="muted", wrap=True), label(wrap=True)
        self._contents = framed(
            column((self.plane, 6), self.legend, self.note, (self.history, 2), self._key, spacing=2)
        )
        self.fill(column(self._placeholder, (self._contents, 1000), None))
        self.space.picked.connect(self._start_from)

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
        self._contents.setVisible(usable)
        self._placeholder.setVisible(not usable)
        if frame is None or not usable:
            waiting = "The loss over two weights appears once there are points to train on."
            return self._placeholder.setText(paths.TOO_MANY if frame else waiting)
        for plot, height in ((self.space, 220), (self.history, 100)):
            plot.setMinimumHeight(round(height * theme.look.zoom))
        self.plane.offer(paths.learned_weights(frame), paths.default_pair(frame))
        self.plane.setVisible(len(self.plane.names) > 1)
        if len(self.plane.names) > 1:
            self._show_plane(frame)
        else:
            self.legend.hide()
            self.note.setText(paths.ONE_WEIGHT)
        return self._show_history(frame)

    def _show_plane(self, frame: Frame) -> None:
        plane = self.plane
        if frame.problem.train is not self._rows:
            self._rows = frame.problem.train
            plane.range = plane.range if isinstance(frame.settings.init, tuple) or frame.state.updates else None
        found = paths.Paths.of(frame, plane.pair, self._store.screen.extras)
        rect = plane.fit(found.view_rect)
        self.space.show_layers(found.layers(rect))
        plane.show_loss(frame.problem, paths.fixed_weights(frame))
        self._show_forces(frame, rect)
        self._describe(frame, has_optimum=bool(len(found.optimum)))

    def _show_forces(self, frame: Frame, rect: Rect) -> None:
        layers = force_layers(forces(frame, self.plane.pair, rect, self.space.pixel, self.space.surface))
        self.space.show_layers(layers, "forces")
        self.legend.setText(legend_text(map(key, legend(layers))))
        # Entries come and go from one update to the next. Their room is kept, so that the plot holds still.
        descends = frame.problem.objective is Objective.LOSS
        lines = 1 + ("v" in frame.problem.optimizer.memory) + frame.settings.is_penalised if descends else 0
        self.legend.setMinimumHeight(lines * self.legend.fontMetrics().lineSpacing())
        self.legend.setVisible(bool(lines))

    def _show_history(self, frame: Frame) -> None:
        shown, updates, weights = paths.against_time(frame, self.plane.pair)
        chart = paths.history_chart(updates, weights)
        self.history.show_chart(chart.plus([Lines(upright([frame.state.updates], chart.rect), CURSOR, z=2)]))
        names = (shorten(self.plane.names[weight], 30) for weight in shown)
        self._key.setText(legend_text(("━", weight_line(at).colour, name) for at, name in enumerate(names)))

    def _describe(self, frame: Frame, *, has_optimum: bool) -> None:
        found, rows = self.space.surface, len(frame.problem.train)
        counts_errors = frame.problem.objective is Objective.ERRORS
        parts = ["Greyer is more errors; green is none." if counts_errors else "Greyer is a higher loss."]
        if has_optimum:
            parts.append("★ is the optimum.")
        parts.append("Click to start from there.")
        if len(self.plane.names) > 2:
            parts.append("Other weights are as now.")
        if frame.settings.scale:
            parts.append(f"In {frame.settings.units} units.")
        if found and found.rows < rows:
            parts.append(f"From {found.rows:,} of the rows.")
        self.note.setText(" ".join(parts))

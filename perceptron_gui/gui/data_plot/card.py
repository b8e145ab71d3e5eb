"""The data plot with its tools, equation, legend and choice of view."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSlider

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.family import View
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import listing, shorten, vector
from perceptron_gui.explain.equation import equation, equation_lines, summary
from perceptron_gui.gui.data_plot.canvas import Canvas
from perceptron_gui.gui.data_plot.cursor import Cursor
from perceptron_gui.gui.data_plot.tools import TOOLS, Toolbox
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, Elided, Paragraph, button, label, named, one_of, show_if
from perceptron_gui.gui.widgets.layouts import StageCard, column, framed, row
from perceptron_gui.session.arrangement import Mode, Tool
from perceptron_gui.session.events import editing, viewing
from perceptron_gui.session.sketching import inside
from perceptron_gui.session.state import Framing
from perceptron_gui.views import annotations
from perceptron_gui.views.columns import describe_row, short_features
from perceptron_gui.views.data_plot import signed_class_keys
from perceptron_gui.views.layers import Layer
from perceptron_gui.views.network.diagram import layer_sizes
from perceptron_gui.views.race import keys as contenders
from perceptron_gui.views.scene import Scene

_ROOM_BESIDE_TOOLS = 600  # pixels of the plot's width
# The hint on an empty plot: True for classification, and False for regression.
_WELCOME = {
    True: "Click to place a point, and right-click for the other class.\nThen press Train. Or drop a CSV file here.",
    False: "Click to place (x, y) samples.\nThen press Train. Or drop a CSV file here.",
}


class DataCard(StageCard):
    """Shows the screen's scene, and sends the user's choices as events."""

    sample_wanted = Signal()
    probed = Signal(object)  # the features of the place under the mouse, or None

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._framing: Framing | None = None
        self._queued: set[object] = set()
        self.canvas = Canvas(store.jobs)
        self.toolbox = Toolbox(self.canvas, store)
        self._fitted_for: tuple[object, ...] = ()  # what the axes meant when the view was last fitted

        self.tools = {
            tool: button(tool.value, tip, store.doing(viewing.choose_tool, tool), icon=tool.value.lower())
            for tool, tip in TOOLS.items()
        }
        one_of(self, self.tools.values())
        self.radius = named(QSlider(Qt.Orientation.Horizontal), "Radius", "The radius of the brush and the eraser.")
        self.radius.setRange(6, 80)
        self.radius.setValue(store.state.view.brush_radius)
        self.radius.setFixedWidth(70)
        self.radius.valueChanged.connect(lambda pixels: store.do(viewing.choose, brush_radius=pixels))
        self.equation = Elided("strong", right=True)
        fit = button("", "Fit the view to the points. (F)", self.fit, icon="fit")
        self.legend, self.cursor_keys = Legend(), Cursor(self.canvas, store)

        tip = "How to show more features than the plot has axes."
        self.views = Choice("View", tip, lambda mode: store.do(viewing.choose, mode=mode), "small").fitted()
        self.across, self.up = self._axis_choice(0, "Horizontal"), self._axis_choice(1, "Vertical")
        self._against = label("against", "muted")
        self.caption = Paragraph("muted")
        choices = row(self.views, (self.up, 9), self._against, (self.across, 9), None)
        self._view_controls = framed(column(choices, self.caption, spacing=2))

        self.hint = label(style="welcome", centred=True)
        self.hint.setParent(self.canvas)
        self.hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.sample = button("Try a sample", "Load points to train on straight away.", self.sample_wanted.emit)
        self.sample.setParent(self.canvas)
        self.toolbar = framed(row(*self.tools.values(), fit, self.radius, spacing=4))
        head, self._second_row = row(self.toolbar, (self.equation, 1000), None), row()
        self.fill(head, self._second_row, self.canvas, self.legend, self._view_controls, margins=(9, 9, 10, 6))

        self.canvas.box.sigRangeChanged.connect(self._report_rect)
        self.canvas.gesture_changed.connect(lambda: store.do(viewing.choose, dragging=self.canvas.in_gesture))
        self.canvas.hovered.connect(self._hover)
        self.canvas.legend_changed.connect(self._show_legend)
        self.canvas.box.sigResized.connect(self._centre_hint)
        store.watch(self._show_scene, in_every_frame=True)
        store.watch(self.refresh, while_shown=self)
        store.watch(self._show_tool, lambda screen: (screen.state.view.tool,))
        store.watch(self._end_previews, lambda screen: (screen.state.queued,))

    def _axis_choice(self, at: int, way: str) -> Choice:
        picked = self._store.taking(editing.set_axis, at)
        choice = Choice(f"{way} axis", f"The feature on the {way.lower()} axis.", picked, "small")
        choice.setMinimumContentsLength(4)
        choice.setMaximumWidth(260)
        return choice

    def _show_tool(self) -> None:
        tool = self._store.state.view.tool
        self.tools[tool].setChecked(True)
        self.radius.setVisible(tool in (Tool.BRUSH, Tool.ERASE))
        self.canvas.show_outline(None)

    def _end_previews(self) -> None:
        """That of an edit to large data stays a little longer, until the density image has caught up."""
        before, self._queued = self._queued, {each.gesture for each in self._store.state.queued}
        for gesture in before - self._queued:
            QTimer.singleShot(200, self, partial(self.canvas.show_pending, gesture, None))

    def _report_rect(self) -> None:
        self._store.do(viewing.look_at, self.canvas.shown_rect, self.canvas.shown.by_score)

    def fit(self) -> None:
        self._show_rect(self.canvas.shown.bounds())

    def reveal(self) -> None:
        """Fit the view if a typed point lies outside it."""
        (x, y), rect = self.canvas.shown.xy, self.canvas.shown_rect
        if len(x) <= 1000 and len(inside(x, y, rect)) < len(x):
            self.fit()

    def _show_rect(self, rect: Rect) -> None:
        self.canvas.fit(rect, square=annotations.suits_equal_axes(self.canvas.shown, rect))

    def _show_scene(self) -> None:
        screen, rect = self._store.screen, None
        scene, framing = screen.scene, screen.state.view.framing
        if framing is not self._framing:  # of another document, or of a visit
            self._framing, self._fitted_for, rect = framing, (), framing.rect
            self.canvas.forget()
        has_other_target = (scene.data.classes is None) != (self.canvas.shown.data.classes is None)
        self.canvas.show_scene(scene, screen.run_scene, screen.held_out, screen.extras)
        meaning = (scene.plane.axes, scene.by_score, scene.data.classes is None and not scene.data.drawn)
        if meaning != self._fitted_for or (scene.by_score and self._needs_refit(scene.bounds())):
            self._fitted_for = meaning
            self._show_rect(rect or scene.bounds())
            self._report_rect()
        elif has_other_target:  # drawn classes have become samples, or the other way round
            self._show_rect(self.canvas.shown_rect)

    def refresh(self) -> None:
        self.toolbar.setVisible(not self._store.state.view.presenting)
        self._place_equation()
        shown, run = self.canvas.shown, self.canvas.run_scene
        data, model = shown.data, run.model if run else None
        self.equation.show_text(self._equation(model) if model else "", equation(model, 6, 30) if model else "")
        self._show_views(shown, run)
        self.canvas.show_selection(self._store.screen.selection)
        self._show_legend(self.canvas.run_layers)
        self.hint.setText(_WELCOME[data.classes is not None])
        show_if(not len(data), self.hint, self.sample)
        self._centre_hint()

    def _place_equation(self) -> None:
        """Beside the tools, on up to two lines. Where they leave it too little room, below them on one."""
        is_narrow = self.canvas.width() < _ROOM_BESIDE_TOOLS * theme.look.zoom
        is_below = is_narrow and not self.toolbar.isHidden()
        if is_below != bool(self._second_row.count()):
            (self.head if is_below else self._second_row).removeWidget(self.equation)
            (self._second_row if is_below else self.head).insertWidget(0 if is_below else 1, self.equation, 1000)
            QTimer.singleShot(0, self, self.refresh)  # once it has its new width
        lines = 1 if is_below or (self.toolbar.isHidden() and not is_narrow) else 2
        self.equation.setFixedHeight(lines * self.equation.fontMetrics().height())
        self.equation.setVisible(not self._store.state.is_racing)

    def _equation(self, model: Model) -> str:
        """The equation on one or two lines. If it is too wide, try x₁, x₂ and so on as names, and then a summary."""
        room, metrics = self.equation.width(), self.equation.fontMetrics()
        if View.NETWORK in model.family.views:
            shape = "-".join(map(str, layer_sizes(model)))
            forms = summary(model), f"{shape} network\nof {model.activation.label} units", shape
            return next((text for text in forms if metrics.size(0, text).width() <= room), "")
        if words := annotations.in_place_of_equation(model):
            return words
        for form in (model,) if model.encoding.has_text else (model, model.numbered()):
            for lines in range(1, 1 + self.equation.maximumHeight() // metrics.height()):
                parts = equation_lines(form, lines)
                if max(map(metrics.horizontalAdvance, parts)) <= room:
                    return "\n".join(parts)
        return summary(model)

    def _needs_refit(self, bounds: Rect) -> bool:
        """Whether the scores have grown or shrunk enough to refit the axes. Refitting at every update would jitter."""
        if not self.canvas.follows_fit:
            return False
        rect, spans = np.array(self.canvas.shown_rect).reshape(2, 2), np.array(bounds).reshape(2, 2)
        edge_distance = np.abs(rect - spans).max(axis=1) / np.diff(spans, axis=1)[:, 0]
        overflow = ((spans - rect) * (-1, 1)).max(axis=1) / np.diff(spans, axis=1)[:, 0]
        return bool((edge_distance > 0.3).any() or (overflow > 0.06).any())

    def _show_views(self, shown: Scene, run: Scene | None) -> None:
        """Update the choice of view and axes, which appears only if some features are not on an axis."""
        data = shown.data
        self._view_controls.setVisible(bool(shown.plane.hidden))
        if not shown.plane.hidden:
            return
        score = "Score" if data.classes else "Predicted and actual"
        chose_scores = self._store.state.view.mode is Mode.SCORE
        mode = Mode.SCORE if shown.by_score or chose_scores else Mode.SLICE
        self.views.offer({Mode.SLICE: "Slice", Mode.SCORE: score}, mode)
        names = dict(enumerate(short_features(data.inputs, 20)))
        self.across.offer(names, shown.plane.axes[0])
        self.up.offer(names, shown.plane.axes[1])
        self.across.setVisible(not shown.by_score)
        show_if(not shown.by_score and data.classes, self.up, self._against)
        waiting = "The score view appears once there are weights." if chose_scores else ""
        waiting = waiting and ("A race has no score view." if self._store.state.is_racing else waiting)
        self.caption.show_text((run and run.caption) or waiting or f"The data has {len(names)} features.")

    def _show_legend(self, layers: list[Layer]) -> None:
        """The sidebar names the classes, and a presentation hides it."""
        screen, names = self._store.screen, self.canvas.shown.data.names
        state, race = screen.state, screen.state.transport.race
        classes = signed_class_keys(names, state.settings) if state.view.presenting else []
        marks = [each for each in layers if each.name not in names and each.name != "contender"]
        selected = [each for each in self.canvas.layers if each.name == "selected"]
        self.legend.show_keys([*classes, *(contenders(race) if race else ()), *marks, *selected], state.view.framing)

    def _hover(self, position: QPointF | None) -> None:
        """Describe the point under the mouse in place of the legend, and send it through the neuron."""
        canvas = self.canvas
        place = None if position is None else canvas.place_of(position)
        if self.toolbox.has_circle:
            canvas.show_outline(None if place is None else self.toolbox.circle(place))
        if place is None or canvas.in_gesture:
            self.legend.say("")
            return self.probed.emit(None)
        scene, hit = canvas.shown, canvas.rows_near(place)
        movable = (len(hit) and not self.toolbox.has_circle and not scene.by_score) or self.toolbox.line_near(place)
        canvas.viewport().setCursor(Qt.CursorShape.OpenHandCursor if movable else Qt.CursorShape.CrossCursor)
        self.legend.say(self._describe(scene, int(hit[0])) if len(hit) else "")
        if len(hit):
            return self.probed.emit(scene.features_of(int(hit[0])))
        return self.probed.emit(None if scene.by_score else scene.plane.lift(*self.toolbox.rounded(place[None]).T)[0])

    @staticmethod
    def _describe(scene: Scene, at: int) -> str:
        data, model = scene.data, scene.model
        if data.classes:
            target = shorten(data.names[int(data.values[at])])
        else:
            target = f"{shorten(listing(data.targets))} {vector(np.atleast_1d(data.all_values[at]), 6)}"
        parts = [f"Row {data.ids[at]}", describe_row(data, at, () if scene.by_score else scene.plane.axes), target]
        if model:
            scores = model.scores(scene.features_of(at)[None])[0]
            name = "scores" if len(scores) > 1 else "score"
            parts.append(f"{name if data.classes else 'predicted'} {vector(scores)}")
        return " · ".join(parts)

    def _centre_hint(self) -> None:
        if not self.hint.isHidden():
            self.hint.adjustSize()
            self.sample.adjustSize()
            middle = self.canvas.box.sceneBoundingRect().center().toPoint()
            self.hint.move(middle.x() - self.hint.width() // 2, middle.y() - self.hint.height() - 12)
            self.sample.move(middle.x() - self.sample.width() // 2, middle.y() + 12)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_scene()
        self.refresh()

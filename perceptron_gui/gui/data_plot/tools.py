"""What the mouse does on the data plot."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.family import family_of
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.gui.data_plot.canvas import REACH, Canvas, Gesture
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.session import sketching
from perceptron_gui.session.arrangement import Tool
from perceptron_gui.session.events import editing, points, viewing
from perceptron_gui.session.state import Change
from perceptron_gui.views.layers import NOWHERE
from perceptron_gui.views.styles import MarkerStyle, class_marker

TOOLS = {
    Tool.POINT: "Click to place a point, right-click for the other class, and hold Shift to snap to round numbers. "
    "Drag a point to move it, or the background to pan. The wheel zooms. (P)",
    Tool.BRUSH: "Drag to spray points; with the right button, of the other class. (B)",
    Tool.MOVE: "Drag a box to select points. Then drag them, choose a class for them, or press Delete. "
    "Drag the line to try your own: its middle shifts it, and its ends turn it. (M)",
    Tool.ERASE: "Click or drag to erase the points in the circle. (E)",
}
LIVE_CELLS = 100_000  # data with more values than this is edited at the end of a drag, not during it


class Toolbox:
    """Starts the right gesture for each mouse press, according to the tool and to what is under the mouse."""

    def __init__(self, canvas: Canvas, store: Store) -> None:
        self.canvas, self.store = canvas, store
        self.random = np.random.default_rng()
        self.snap = False
        canvas.begin = self._begin

    @property
    def tool(self) -> Tool:
        return self.store.state.view.tool

    @property
    def radius(self) -> int:
        return self.store.state.view.brush_radius

    @property
    def has_circle(self) -> bool:
        return self.tool in (Tool.BRUSH, Tool.ERASE) and not self.canvas.shown.by_score

    def circle(self, place: Floats) -> Floats:
        angles = np.linspace(0, 2 * np.pi, 48)
        return np.asarray(place + self.radius * self.canvas.pixel * np.column_stack([np.cos(angles), np.sin(angles)]))

    def rounded(self, places: Floats) -> Floats:
        """Round coordinates to about the precision of a pixel or, with Shift held, to round numbers."""
        steps = self.canvas.pixel * (200 if self.snap else 3)
        return np.column_stack([sketching.tidy(places[:, axis], steps[axis]) for axis in (0, 1)]).clip(-1e100, 1e100)

    def line_near(self, place: Floats) -> tuple[Model, Floats] | None:
        """The model and its line's ends, if the line is under the mouse and can be dragged."""
        scene, lines = self.canvas.run_scene, self.canvas.boundary
        model = scene.model if scene and not scene.by_score else None
        is_one_line = model and model.straight and len(model.W) == 1 and family_of(model.settings).has_own_weights
        if self.tool != Tool.MOVE or not (model and lines and is_one_line):
            return None
        (x, y), (along_x, along_y) = (np.array([place, lines[0][1]]) - lines[0][0]) / self.canvas.pixel
        return (model, lines[0]) if abs(x * along_y - y * along_x) < REACH * np.hypot(along_x, along_y) else None

    def _begin(self, event: QMouseEvent) -> Gesture:
        canvas, state = self.canvas, self.store.state
        place, left = canvas.place_of(event.position()), event.button() == Qt.MouseButton.LeftButton
        self.snap = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        code = state.code if left else (state.code + 1) % max(1, len(state.data.names))
        if not left and event.button() != Qt.MouseButton.RightButton:
            return _Pan(self, place)
        if canvas.shown.by_score:  # a position in the score view does not determine a point's features
            return _Box(self, place) if self.tool == Tool.MOVE else _Pan(self, place)
        if self.tool == Tool.BRUSH:
            return _Spray(self, place, code)
        if self.tool == Tool.ERASE:
            return _Erase(self, place)
        if left and len(hit := canvas.rows_near(place)):
            return _Move(self, place, hit[:1])
        if self.tool == Tool.POINT:
            return _Point(self, place, code)
        line = self.line_near(place)
        return _Line(self, place, *line) if line else _Box(self, place)


class _ToolGesture(Gesture):
    """The base of the tools' gestures. One that edits the data implements `edit_for`, and calls `change`."""

    def __init__(self, tools: Toolbox, place: Floats) -> None:
        self.tools, self.canvas, self.store, self.start = tools, tools.canvas, tools.store, place
        # Identifies this gesture to the undo history and the worker. `self` would leak widgets to another thread.
        self.token = object()
        self.plane = self.canvas.shown.plane
        self._data_shape = self._current_data_shape()
        # Every edit copies the data, so large data is edited only once, when the button is released.
        self._defers, self._pending = self.store.state.data.X.size > LIVE_CELLS, NOWHERE

    def _current_data_shape(self) -> tuple[object, ...]:
        return self.store.state.view.framing, self.store.state.project.shape

    def change(self, places: Floats, mark: MarkerStyle, *, adds: bool = True) -> None:
        """Apply the edit for these (n, 2) places. For large data, show a preview and apply it in `end`.

        `adds` keeps the places from earlier calls, as a brush does; otherwise these replace them.
        """
        if self._defers:
            self._pending = np.vstack([self._pending, places]) if adds else places
            self.canvas.show_pending(self.token, (self._pending, mark))
        elif self._data_shape == self._current_data_shape():  # a shortcut can change the data in mid-drag
            self.store.do(points.edit, self.edit_for(places), self.token)

    def edit_for(self, places: Floats) -> Change:
        """The function that makes the edit. It may run on another thread, so it must not refer to a widget."""
        raise NotImplementedError

    def end(self) -> None:
        fits = len(self._pending) and self._data_shape == self._current_data_shape()
        if not (fits and self.store.do(points.edit_later, self.edit_for(self._pending), self.token)):
            self.canvas.show_pending(self.token, None)


class _Placing(_ToolGesture):
    def __init__(self, tools: Toolbox, place: Floats, code: int) -> None:
        super().__init__(tools, place)
        self.code = code

    def edit_for(self, places: Floats) -> Change:
        return partial(sketching.placed, plane=self.plane, places=self.tools.rounded(places), code=self.code)


class _Pan(_ToolGesture):
    def drag(self, place: Floats) -> None:
        self.canvas.pan(self.start - place)

    def click(self) -> None:
        if self.canvas.shown.by_score:
            self.store.refuse("Points cannot be drawn in this view. Choose the slice, below the plot.")


class _Point(_Placing, _Pan):
    """A click places a point, and a drag pans."""

    def click(self) -> None:
        self.store.do(viewing.select, None)
        self.change(self.start[None], class_marker(self.code, 11))


class _Move(_ToolGesture):
    """Drags a point, or the whole selection if the point is part of it."""

    def __init__(self, tools: Toolbox, place: Floats, hit: Ints) -> None:
        super().__init__(tools, place)
        selection = self.store.screen.selection
        self._hit, self._rows = hit, selection if hit[0] in selection else hit
        self._ids, self._from = self.store.state.data.ids[self._rows], self.canvas.shown.places(self._rows)

    def drag(self, place: Floats) -> None:
        self._shift = (place - self.start)[None]
        self.change(self._from[:: 1 + len(self._from) // 2000] + self._shift, MarkerStyle(9, theme.ACCENT), adds=False)

    def edit_for(self, places: Floats) -> Change:
        # A single point is rounded. For several, only the shift is rounded, which keeps their arrangement.
        if len(self._ids) == 1:
            to = self.tools.rounded(places)
        else:
            to = sketching.without_float_dust(self._from + self.tools.rounded(self._shift))
        return partial(sketching.moved, plane=self.plane, ids=self._ids, places=to)

    def click(self) -> None:
        # The Point tool must not select, because choosing the next class to draw would relabel the selection.
        self.store.do(viewing.select, self._hit if self.tools.tool == Tool.MOVE else None)


class _Spray(_Placing):
    def __init__(self, tools: Toolbox, place: Floats, code: int) -> None:
        super().__init__(tools, place, code)
        self.store.do(viewing.select, None)
        self._spray(place)

    def drag(self, place: Floats) -> None:
        if np.hypot(*((place - self.start) / self.canvas.pixel)) >= 10:
            self._spray(place)

    def _spray(self, place: Floats) -> None:
        self.start, amount = place, 1 + self.tools.radius // 16
        radius, angle = np.sqrt(self.tools.random.random(amount)), 2 * np.pi * self.tools.random.random(amount)
        offsets = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
        self.change(place + self.tools.radius * self.canvas.pixel * offsets, class_marker(self.code, 8))


class _Erase(_ToolGesture):
    def __init__(self, tools: Toolbox, place: Floats) -> None:
        super().__init__(tools, place)
        self.drag(place)

    def drag(self, place: Floats) -> None:
        """Erase along the whole segment since the last event, because a fast mouse reports widely spaced positions."""
        stops = 1 + int(2 * np.hypot(*((place - self.start) / self.canvas.pixel)) / self.tools.radius)
        centres = np.linspace(place, self.start, min(stops, 50), endpoint=False)
        self.start = place
        self.change(centres, MarkerStyle(2 * self.tools.radius / theme.look.zoom, theme.PAPER))

    def edit_for(self, places: Floats) -> Change:
        return partial(sketching.erased, plane=self.plane, centres=places, reach=self.tools.radius * self.canvas.pixel)


class _Box(_ToolGesture):
    """Selects the points inside a dragged rectangle. With Shift, it adds them to the selection."""

    _rect: Rect | None = None

    def drag(self, place: Floats) -> None:
        (left, right), (bottom, top) = np.sort([self.start, place], axis=0).T
        self._rect = Rect(left, right, bottom, top)
        self.canvas.show_outline(self._rect.corners)

    def end(self) -> None:
        self.canvas.show_outline(None)
        scene = self.canvas.shown
        rows = sketching.inside(*scene.xy, self._rect) if self._rect else np.empty(0, np.int64)
        rows = rows if scene.rows is None else scene.rows[rows]
        self.store.do(viewing.select, np.union1d(rows, self.store.screen.selection) if self.tools.snap else rows)


class _Line(_ToolGesture):
    """Drags the model's line: its middle third shifts it, and its ends rotate it. With no bias it can only rotate."""

    def __init__(self, tools: Toolbox, place: Floats, model: Model, ends: Floats) -> None:
        super().__init__(tools, place)
        self._model, self._ends = model, ends
        self._distance_to_ends = np.hypot(*((ends - place) / self.canvas.pixel).T)

    def drag(self, place: Floats) -> None:
        if self._distance_to_ends.min() > self._distance_to_ends.sum() / 3:
            ends = self._ends + (place - self.start)
        else:
            ends = np.array([self._ends.mean(axis=0), place])
        model, plane = self._model, self.canvas.shown.plane
        W = sketching.through(model, plane, ends) if model.settings.bias else sketching.turned(model, plane, place)
        if W is not None:
            self.store.do(editing.set_start, W, self.token, digits=5)

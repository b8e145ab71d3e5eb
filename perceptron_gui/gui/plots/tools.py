"""What the mouse does on the data plot."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core import sketching
from perceptron_gui.core.arrays import Floats, Ints
from perceptron_gui.core.geometry import Rect
from perceptron_gui.core.model import Model
from perceptron_gui.gui.editor import Editor
from perceptron_gui.gui.plots.canvas import REACH, Canvas, Gesture

TOOLS = {
    "Point": "Click to place a point, right-click for the other class, and hold Shift to snap to round numbers. "
    "Drag a point to move it, or the background to pan. The wheel zooms. (P)",
    "Brush": "Drag to spray points; with the right button, of the other class. (B)",
    "Move": "Drag a box to select points. Then drag them, choose a class for them, or press Delete. "
    "Drag the line to try your own: its middle shifts it, and its ends turn it. (M)",
    "Erase": "Click or drag to erase the points in the circle. (E)",
}


class Toolbox:
    def __init__(self, canvas: Canvas, editor: Editor) -> None:
        self.canvas, self.editor = canvas, editor
        self.tool, self.radius = "Point", 24  # pixels
        self.random = np.random.default_rng()
        self.snap = False
        canvas.begin = self._begin

    @property
    def has_circle(self) -> bool:
        return self.tool in ("Brush", "Erase") and not self.canvas.shown.by_score

    def circle(self, place: Floats) -> Floats:
        angles = np.linspace(0, 2 * np.pi, 48)
        return np.asarray(place + self.radius * self.canvas.pixel * np.column_stack([np.cos(angles), np.sin(angles)]))

    def rounded(self, places: Floats) -> Floats:
        """To what a pixel can tell apart; with Shift, to round numbers."""
        steps = self.canvas.pixel * (200 if self.snap else 3)
        return np.column_stack([sketching.tidy(places[:, axis], steps[axis]) for axis in (0, 1)]).clip(-1e100, 1e100)

    def place(self, places: Floats, code: int, gesture: object = None) -> None:
        plane = self.canvas.shown.plane
        self.editor.edit(lambda data: sketching.placed(data, plane, self.rounded(places), code), gesture)

    def line_near(self, place: Floats) -> tuple[Model, Floats] | None:
        """The model and its line's ends, if the line is under the mouse and can be dragged."""
        scene, lines = self.canvas.run_scene, self.canvas.overlays.lines
        model = scene.model if scene and not scene.by_score else None
        if self.tool != "Move" or not (model and lines and model.straight) or len(model.W) > 1 or model.settings.kernel:
            return None
        (x, y), (along_x, along_y) = (
            (place - lines[0][0]) / self.canvas.pixel,
            (lines[0][1] - lines[0][0]) / self.canvas.pixel,
        )
        return (model, lines[0]) if abs(x * along_y - y * along_x) < REACH * np.hypot(along_x, along_y) else None

    def _begin(self, event: QMouseEvent) -> Gesture:
        canvas, editor = self.canvas, self.editor
        place, left = canvas.place_of(event.position()), event.button() == Qt.MouseButton.LeftButton
        self.snap = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        code = editor.code if left else (editor.code + 1) % max(1, len(editor.data.names))
        if not left and event.button() != Qt.MouseButton.RightButton:
            return _Pan(self, place, None)
        if canvas.shown.by_score:  # a place there is not a row of features
            return _Box(self, place) if self.tool == "Move" else _Pan(self, place, None, explain=True)
        if self.tool == "Brush":
            return _Spray(self, place, code)
        if self.tool == "Erase":
            return _Erase(self, place)
        if left and len(hit := canvas.rows_near(place)):
            return _Move(self, place, hit[:1])
        if self.tool == "Point":
            return _Pan(self, place, code)
        line = self.line_near(place)
        return _Line(self, place, *line) if line else _Box(self, place)


class _Held(Gesture):
    def __init__(self, tools: Toolbox, place: Floats) -> None:
        self.tools, self.canvas, self.editor, self.start = tools, tools.canvas, tools.editor, place
        self.token = object()  # names this gesture to the undo history and to the worker, which must hold no widget


class _Pan(_Held):
    """A drag pans. A click places a point, if there is a class for it."""

    def __init__(self, tools: Toolbox, place: Floats, code: int | None, explain: bool = False) -> None:
        super().__init__(tools, place)
        self._code, self._explain = code, explain

    def drag(self, place: Floats) -> None:
        self.canvas.pan(self.start - place)

    def click(self) -> None:
        self.editor.select(None)
        if self._code is not None:
            self.tools.place(self.start[None], self._code)
        elif self._explain:
            self.editor.refuse("Points cannot be drawn in this view. Choose the slice, below the plot.")


class _Move(_Held):
    def __init__(self, tools: Toolbox, place: Floats, hit: Ints) -> None:
        super().__init__(tools, place)
        selection = self.editor.selection
        self._hit, self._rows = hit, selection if hit[0] in selection else hit
        self._ids, self._from = self.editor.data.ids[self._rows], self.canvas.shown.places(self._rows)

    def drag(self, place: Floats) -> None:
        plane, rows = self.canvas.shown.plane, self.editor.data.locate(self._ids)
        if len(rows) == len(self._ids):  # or a key has deleted them meanwhile
            shift = (place - self.start)[None]
            # One point lands on round numbers; many keep their own digits, and so their shape.
            to = self.tools.rounded(self._from + shift) if len(rows) == 1 else self._from + self.tools.rounded(shift)
            to = to if len(rows) == 1 else sketching.without_float_dust(to)
            self.editor.edit(lambda data: sketching.moved(data, plane, rows, to), self.token)

    def click(self) -> None:
        # With the Point tool nothing stays selected, or choosing the next class would relabel it.
        self.editor.select(self._hit if self.tools.tool == "Move" else None)


class _Spray(_Held):
    def __init__(self, tools: Toolbox, place: Floats, code: int) -> None:
        super().__init__(tools, place)
        self._code = code
        self.editor.select(None)
        self._puff(place)

    def drag(self, place: Floats) -> None:
        if np.hypot(*((place - self.start) / self.canvas.pixel)) >= 10:
            self._puff(place)

    def _puff(self, place: Floats) -> None:
        self.start, amount = place, 1 + self.tools.radius // 16
        radius, angle = np.sqrt(self.tools.random.random(amount)), 2 * np.pi * self.tools.random.random(amount)
        offsets = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
        self.tools.place(place + self.tools.radius * self.canvas.pixel * offsets, self._code, self.token)


class _Erase(_Held):
    def __init__(self, tools: Toolbox, place: Floats) -> None:
        super().__init__(tools, place)
        self.drag(place)

    def drag(self, place: Floats) -> None:
        """Along the whole way, since a quick mouse reports only now and then."""
        stops = 1 + int(2 * np.hypot(*((place - self.start) / self.canvas.pixel)) / self.tools.radius)
        way = np.linspace(place, self.start, min(stops, 50), endpoint=False)
        rows, self.start = np.concatenate([self.canvas.rows_near(at, self.tools.radius) for at in way]), place
        if len(rows):
            self.editor.edit(lambda data: data.without(rows), self.token)


class _Box(_Held):
    def __init__(self, tools: Toolbox, place: Floats) -> None:
        super().__init__(tools, place)
        self._rect: Rect | None = None

    def drag(self, place: Floats) -> None:
        (left, right), (bottom, top) = np.sort([self.start, place], axis=0).T
        self._rect = Rect(left, right, bottom, top)
        self.canvas.show_outline(self._rect.corners)

    def end(self) -> None:
        self.canvas.show_outline(None)
        scene = self.canvas.shown
        rows = sketching.inside(*scene.xy, self._rect) if self._rect else np.empty(0, np.int64)
        rows = rows if scene.rows is None else scene.rows[rows]
        self.editor.select(np.union1d(rows, self.editor.selection) if self.tools.snap else rows)


class _Line(_Held):
    def __init__(self, tools: Toolbox, place: Floats, model: Model, ends: Floats) -> None:
        super().__init__(tools, place)
        self._model, self._ends = model, ends
        self._reach = np.hypot(*((ends - place) / self.canvas.pixel).T)

    def drag(self, place: Floats) -> None:
        if self._reach.min() > self._reach.sum() / 3:
            ends = self._ends + (place - self.start)
        else:
            ends = np.array([self._ends.mean(axis=0), place])
        W = sketching.through(self._model, self.canvas.shown.plane, ends)
        if W is not None:
            self.editor.set_start(W, self.token, digits=5)

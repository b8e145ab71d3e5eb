"""The drawing area of the data plot. It draws scenes, and passes mouse events to the current tool."""

import time
from collections.abc import Callable
from dataclasses import replace
from operator import is_not
from typing import cast

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QShowEvent

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, Ints
from perceptron_gui.gui.data_plot.points import Points
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Jobs
from perceptron_gui.views import data_plot
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.layers import Layer, Lines, Marks
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import BOUNDARY, Dash, LineStyle, MarkerStyle

REACH = 8  # the mouse counts as over a point or line within this many pixels
_DRAG_THRESHOLD = 4  # a press becomes a drag once the mouse has moved this many pixels
_OUTLINING = 0.008  # seconds of a frame for a race's curved boundaries; those left over come first in the next


class Gesture:
    """Handles the mouse from a press to its release. A `place` is an (x, y) array in the plot's units."""

    def drag(self, place: Floats) -> None:
        pass

    def click(self) -> None:
        """Called, before `end`, if the button is released without a drag."""

    def end(self) -> None:
        pass


class Canvas(Plot):
    """What is `hovered` is a QPointF."""

    legend_changed = Signal(object)
    gesture_changed = Signal()  # one began or ended

    def __init__(self, jobs: Jobs) -> None:
        super().__init__("Data plot")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.begin: Callable[[QMouseEvent], Gesture] = lambda event: Gesture()
        self.box.setMouseEnabled(True, True)  # for zooming with the wheel; the handlers below take all other events
        self.box.setLimits(xMin=-1e101, xMax=1e101, yMin=-1e101, yMax=1e101, minXRange=1e-100, minYRange=1e-100)
        self.points = Points(self, jobs)
        self.pending: dict[object, Marks] = {}  # by gesture, previews of edits to large data that are not yet applied
        self._lanes: dict[int, Model | None] = {}  # the contenders' models as they are drawn, the stalest first
        self._catch_up = QTimer(self, singleShot=True, interval=50)
        self._catch_up.timeout.connect(self._draw_run)
        # The scenes last drawn. See `DataView` for the difference between the two.
        self.shown = Scene(Dataset.blank(), Plane.through(Dataset.blank(), (0, 1)))
        self.run_scene: Scene | None = None
        self.run_layers: list[Layer] = []
        self._extras, self._held_out = Extras(), cast(Ints | None, None)
        self._points_key: tuple[object, ...] = ()
        self._fitted: Rect | None = None  # the range to keep in view on resizing, until the user pans or zooms
        self._gesture: Gesture | None = None
        self._button, self._pressed_at, self._dragged = Qt.MouseButton.NoButton, QPointF(), False
        self.box.sigRangeChanged.connect(self._range_changed)
        self.box.sigRangeChangedManually.connect(self._stop_fitting)
        self.box.sigResized.connect(self._refit)

    def show_scene(self, shown: Scene, run: Scene | None, held_out: Ints | None, extras: Extras) -> None:
        self.shown, self.run_scene, self._held_out, self._extras = shown, run, held_out, extras
        if not self.isVisible() and self._points_key:
            return
        frame = shown.frame
        alpha = frame.state.parameters if frame and shown.sizes_by_alpha else None
        # The points are redrawn only if one of these is a different object. Comparing values would be too slow.
        key = (shown.data.X, shown.data.values, shown.plane.axes, held_out, alpha, frame if shown.by_score else None)
        if not self._points_key or any(map(is_not, key, self._points_key)):
            self._points_key = key
            self.points.show_points(shown, held_out)
        axes = data_plot.axes(shown, self.shown_rect)
        self.show_axes(axes.x, axes.y)
        self._draw_run()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.show_scene(self.shown, self.run_scene, self._held_out, self._extras)

    @property
    def boundary(self) -> list[Floats]:
        """The lines of the run's own model."""
        own = (each for each in self.layers if isinstance(each, Lines) and each.style is BOUNDARY)
        return [line for each in own for line in each.lines]

    def show_selection(self, rows: Ints) -> None:
        marker = MarkerStyle(22, theme.ACCENT_PALE, theme.ACCENT)
        some = rows[:: 1 + len(rows) // 2000]
        layers = [Marks(self.shown.places(some), marker, name="selected", z=9)] if len(rows) else []
        self.show_layers(layers, "selection")

    def show_pending(self, gesture: object, stroke: tuple[Floats, MarkerStyle] | None) -> None:
        """Show the preview of one gesture's edit, or remove it if `stroke` is None."""
        self.pending.pop(gesture, None)
        if stroke:
            self.pending[gesture] = Marks(stroke[0][:: 1 + len(stroke[0]) // 2000], stroke[1], z=11)
        self.show_layers(list(self.pending.values()), "pending")

    def forget(self) -> None:
        """Drop all that belongs to the document that was shown."""
        self.cancel_gesture()
        self.points.clear_density()
        self.pending.clear()
        self.show_layers([], "pending")

    def show_outline(self, ring: Floats | None) -> None:
        """Show the brush's circle or the selection box, as an (n, 2) polygon. None hides it."""
        style = LineStyle(theme.ACCENT, 1.2, Dash.DASHED)
        self.show_layers([] if ring is None else [Lines([np.vstack([ring, ring[:1]])], style, z=30)], "outline")

    def fit(self, rect: Rect, *, square: bool) -> None:
        """Show all of `rect`, also after the plot is resized. `square` gives both axes one scale."""
        self.box.setAspectLocked(square)
        self._fitted = rect
        self._refit()

    def pan(self, shift: Floats) -> None:
        self._fitted = None
        self.box.translateBy(x=shift[0], y=shift[1])

    def nudge(self, across: float, up: float) -> None:
        """Pan by these fractions of the view's width and height."""
        rect = self.shown_rect
        self.pan(np.array([across * (rect.right - rect.left), up * (rect.top - rect.bottom)]))

    def zoom(self, factor: float) -> None:
        self._fitted = None
        self.box.scaleBy((1 / factor, 1 / factor))

    def rows_near(self, place: Floats, pixels: float = REACH) -> Ints:
        return self.points.near(place, pixels * self.pixel)

    def cancel_gesture(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            self.gesture_changed.emit()
            gesture.end()

    def _stop_fitting(self) -> None:
        self._fitted = None

    def _refit(self) -> None:
        if self._fitted:
            self.box.setRange(xRange=self._fitted[:2], yRange=self._fitted[2:], padding=0)
        self.points.rebin()

    def _range_changed(self) -> None:
        self._draw_run()
        self.points.rebin()

    def _draw_run(self) -> None:
        if not self.isVisible():
            return
        scene, rect, extras = self.run_scene or self.shown, self.shown_rect, self._extras
        if extras.lanes or self._lanes:
            extras = replace(extras, lanes=self._lanes_in_time(scene, rect))
        layers = data_plot.run(scene, extras, rect, self.pixel, shade=theme.shade)
        layers += [] if scene.held_out is None else [data_plot.TEST_KEY]
        layers += [data_plot.ALPHA_KEY] if scene.sizes_by_alpha else []
        self.show_layers(layers)
        self.run_layers = layers
        self.legend_changed.emit(layers)

    def _lanes_in_time(self, scene: Scene, rect: Rect) -> tuple[Model | None, ...]:
        """The contenders' models, with the one last drawn in place of any that there is no time to outline."""
        wanted, end = self._extras.lanes, time.thread_time() + _OUTLINING
        if len(wanted) != len(self._lanes):
            self._lanes = dict.fromkeys(range(len(wanted)))
        for at, last in list(self._lanes.items()):
            if wanted[at] is not last and time.thread_time() > end:
                self._catch_up.start()
            elif wanted[at] is not last:
                del self._lanes[at]
                self._lanes[at] = wanted[at]
                scene.outline(wanted[at], rect)  # which is cached
        return tuple(self._lanes[at] for at in range(len(wanted)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self._gesture is None and self.covers(event.position()):
            self._button, self._pressed_at, self._dragged = event.button(), event.position(), False
            self._gesture = self.begin(event)
            self.gesture_changed.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._gesture and not event.buttons() & self._button:  # the button was released over another window
            self.cancel_gesture()
        self._dragged |= (position - self._pressed_at).manhattanLength() > _DRAG_THRESHOLD
        if self._gesture and self._dragged:
            self._gesture.drag(self.place_of(position))
        self.hovered.emit(position if self.covers(position) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._button:
            if not self._dragged:
                self._gesture.click()
            self.cancel_gesture()

    @property
    def follows_fit(self) -> bool:
        """False once the user has panned or zoomed."""
        return self._fitted is not None

    @property
    def equal_axes(self) -> bool:
        return bool(self.box.state["aspectLocked"])

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

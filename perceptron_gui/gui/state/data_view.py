"""What the data plot shows and which tool is in use. GUI thread only."""

from dataclasses import replace
from enum import Enum

import numpy as np
from PySide6.QtCore import QObject, Signal

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.geometry.boundaries import Plane, Rect
from perceptron_gui.core.support.arrays import Ints
from perceptron_gui.files.project import Saved
from perceptron_gui.gui.race.racing import Racing
from perceptron_gui.gui.state.document import Document
from perceptron_gui.gui.state.editor import Editor
from perceptron_gui.gui.state.playback import Playback
from perceptron_gui.session.project import with_axis
from perceptron_gui.views import band
from perceptron_gui.views.network.diagram import Unit
from perceptron_gui.views.scene import Scene


class Mode(Enum):
    """How to show data that has more features than the plot has axes. Project files store these values."""

    AUTO = "auto"  # the slice, until it gives a false picture of the model; then the scores
    SLICE = "slice"  # two features, with the others held at their means
    SCORE = "score"  # each point's score, to which all features contribute


class Tool(Enum):
    """What the mouse does on the plot."""

    POINT = "Point"
    BRUSH = "Brush"
    MOVE = "Move"
    ERASE = "Erase"


class DataView(QObject):
    """The state of the data plot. `DataCard` draws it; menus, saving and exporting use it without the widget."""

    changed = Signal()  # the mode or an overlay
    tool_changed = Signal()
    rect_changed = Signal()
    working_wanted = Signal()  # for the selected weight
    restored = Signal(object)  # a document was opened; carries its saved Rect, or None

    def __init__(self, document: Document, playback: Playback, racing: Racing, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._playback, self._editor = document, playback, editor
        self._racing = racing
        self.mode, self.tool = Mode.AUTO, Tool.POINT
        self.brush_radius = 24  # pixels; the eraser's too
        self.show_margin = self.show_vector = False
        self.selected_weight: int | None = None  # of a network, as an index into the flat parameters
        self._bands = {True: True, False: False}  # whether it is shown: where it is usual, and for other models
        self.hovered_unit: Unit | None = None
        self.show_unit_lines = self.large_network = False
        # The plot keeps these two up to date, because they depend on its size and on the mouse.
        self.rect = Rect(0, 1, 0, 1)  # the visible range of the axes
        self.dragging = False
        # The points are drawn from `scene`, and the model from `run_scene`, which lags a little during a drag.
        self.scene = Scene(Dataset.blank(), Plane.through(Dataset.blank(), (0, 1)))
        self.run_scene: Scene | None = None
        self.held_out: Ints | None = None  # the ids of the test rows
        self._slice_has_misled = False  # stays set, so that the view does not flip back and forth during a run
        self._layer_shapes: list[tuple[int, int]] = []
        self._cached_plane: tuple[Dataset, Plane] | None = None
        document.replaced.connect(self._restore)
        self.update_scenes()

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.changed.emit()

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.tool_changed.emit()
        if tool is not Tool.MOVE:
            self._editor.select(None)

    def set_brush_radius(self, pixels: int) -> None:
        self.brush_radius = pixels

    def toggle_margin(self) -> None:
        self.show_margin = not self.show_margin
        self.changed.emit()

    @property
    def show_band(self) -> bool:
        return self._bands[band.is_usual(self._document.settings)]

    def toggle_band(self) -> None:
        self._bands[band.is_usual(self._document.settings)] = not self.show_band
        self.changed.emit()

    def toggle_vector(self) -> None:
        self.show_vector = not self.show_vector
        self.changed.emit()

    def select_weight(self, index: int | None) -> None:
        if index != self.selected_weight:
            self.selected_weight = index
            self.changed.emit()

    def hover_unit(self, unit: Unit | None) -> None:
        if unit != self.hovered_unit:
            self.hovered_unit = unit
            self.changed.emit()

    def toggle_unit_lines(self) -> None:
        self.show_unit_lines = not self.show_unit_lines
        self.changed.emit()

    def toggle_large_network(self) -> None:
        self.large_network = not self.large_network
        self.changed.emit()

    def set_axis(self, axis: int, column: int) -> None:
        """Show a column on the horizontal (0) or vertical (1) axis. If the other axis has it, the two swap.

        The axes are stored in the project, so that Undo restores them.
        """
        project, self.mode = self._document.project, Mode.SLICE
        self._document.apply(replace(project, axes=with_axis(project.axes, axis, column)))

    def update_scenes(self) -> None:
        """Rebuild the scenes from the document and the current frame. `Context` calls this before any redraw."""
        playback = self._playback
        data, frame = playback.data, None if self._racing.is_on else playback.frame
        plane = self._plane(data)
        network = frame.problem.network if frame else None
        if frame and (shapes := network.shapes if network else []) != self._layer_shapes:
            self._layer_shapes, self.selected_weight, self.hovered_unit = shapes, None, None  # they would mean others
        run = Scene(frame.data, plane, frame) if frame else None
        if run and self.mode is Mode.AUTO and not self._slice_has_misled and not self.dragging:
            self._slice_has_misled = run.slice_misleads()
        wants_scores = self.mode is Mode.SCORE or (self.mode is Mode.AUTO and self._slice_has_misled)
        if wants_scores and plane.hidden and run and run.model:
            self.scene = run = replace(run, by_score=True)
        else:
            self.scene = Scene(data, plane, frame if frame and frame.data.same_points(data) else None)
        self.run_scene = run
        if race := self._racing.frame:
            self.held_out = Scene(data, plane, race.start).held_out if race.shares_test_rows else None
        elif run or playback.settled:  # otherwise keep the hollow markers until the next frame arrives
            self.held_out = run.held_out if run else None

    def _plane(self, data: Dataset) -> Plane:
        """The slice through the data. It is cached, because finding the means reads every row."""
        axes = self._document.project.axes
        if not self._cached_plane or self._cached_plane[0] is not data or self._cached_plane[1].axes != axes:
            new, old = Plane.through(data, axes), self._cached_plane and self._cached_plane[1]
            is_same = old and old.axes == axes and np.array_equal(old.anchor, new.anchor)
            self._cached_plane = data, old if old and is_same else new  # what is drawn is cached for each plane
        return self._cached_plane[1]

    def _restore(self, saved: Saved) -> None:
        self.mode = next((mode for mode in Mode if mode.value == saved.view), Mode.SLICE)
        self._slice_has_misled, self.dragging, self.held_out = False, False, None
        self.update_scenes()
        rect = saved.rect
        self.restored.emit(rect if rect and rect.left < rect.right and rect.bottom < rect.top else None)

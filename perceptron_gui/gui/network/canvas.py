"""The network drawn as units and edges, with a plus and a minus over each hidden layer."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QPushButton, QSizePolicy

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models import family
from perceptron_gui.core.support.limits import HIDDEN_LAYERS, HIDDEN_UNITS
from perceptron_gui.gui.plotting.painter import blank_pixmap, paint
from perceptron_gui.gui.plotting.plot import Sheet
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import button, tab_only
from perceptron_gui.session.events import editing, viewing
from perceptron_gui.session.frame import Frame
from perceptron_gui.views.layers import Layer, Lines, Pixels
from perceptron_gui.views.network.diagram import Diagram, Unit, as_trained, bias_index, layer_sizes
from perceptron_gui.views.network.pictures import tile_pictures
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import LineStyle

_BUTTON = 19  # pixels
_FRAMES_A_PICTURE = 3  # in a run too fast to read; that is still 20 pictures a second


class NetworkCanvas(Sheet):
    """The edges are slow to draw, so they are a cached layer. In a fast run they change less often than the units."""

    pointed = Signal()  # the mouse moved to another edge, or off one
    typing_wanted = Signal()  # the selected weight was double-clicked, or is one to set by hand

    def __init__(self, store: Store) -> None:
        super().__init__("Network", self._fit, least_height=170)
        self._store = store
        self._unit: Unit | None = None  # the one that is marked as under the mouse
        self._selected: int | None = None
        self._frames_missed = 0
        self._shown: tuple[Scene, Rect] | None = None
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.diagram: Diagram | None = None
        self.pictures: dict[Unit, Pixels] = {}
        self.hovered_edge: int | None = None
        self._frame: Frame | None = None  # the one whose edges are shown
        self._diagram_key: tuple[object, ...] = ()
        self._backdrop: QPixmap | None = None
        self.fewer = [self._button("−", "Remove a unit from", layer, -1) for layer in range(HIDDEN_LAYERS)]
        self.more = [self._button("+", "Add a unit to", layer, 1) for layer in range(HIDDEN_LAYERS)]

    def _button(self, sign: str, words: str, layer: int, more: int) -> QPushButton:
        change = self._store.doing(editing.change_units, layer, more)
        made = tab_only(button(sign, f"{words} layer {layer + 1}.", change, "round"))
        made.setParent(self)
        made.hide()
        return made

    def show_network(self, scene: Scene | None, rect: Rect, unit: Unit | None, selected: int | None) -> None:
        """`rect` is the range of the data plot. The hovered `unit` and the `selected` weight are marked."""
        self._unit, self._selected = unit, selected
        frame, zoom = scene.frame if scene else None, theme.look.zoom
        if not (scene and frame and frame.model and family.View.NETWORK in frame.problem.views):
            return
        key = (frame.problem, layer_sizes(frame.model), scene.plane.axes, self.size(), theme.look)
        if key != self._diagram_key:
            top = (_BUTTON + 5) * zoom
            self.diagram = Diagram.of(frame.model, scene.plane.axes, self.width(), self.height(), top, zoom)
            self._diagram_key, self.hovered_edge, self._frame = key, None, None
            self.pictures = {}
            self._place_buttons(self.diagram)
        if frame is not self._frame:
            self._frame, self._backdrop = frame, None
        self._draw_pictures(scene, rect)

    def show_pictures(self, scene: Scene | None, rect: Rect) -> None:
        """The units alone, for a new frame of a fast run or a new range of the data plot."""
        self._frames_missed += 1
        only_moved = scene and scene.frame and scene.frame.playing and self._shown and self._shown[1] == rect
        if not only_moved or self._frames_missed >= _FRAMES_A_PICTURE:
            self._draw_pictures(scene, rect)

    def _draw_pictures(self, scene: Scene | None, rect: Rect) -> None:
        self._frames_missed = 0
        model = scene.frame.model if scene and scene.frame else None
        if self.diagram and scene and model and layer_sizes(model) == self.diagram.sizes:
            self._shown, self.pictures = (scene, rect), tile_pictures(scene, rect, self.diagram.tiles, theme.shade)
            self.update()

    def _place_buttons(self, diagram: Diagram) -> None:
        side = round(min(_BUTTON * diagram.zoom, (diagram.columns[1] - diagram.columns[0]) / 2 - 2))
        for layer, (fewer, more) in enumerate(zip(self.fewer, self.more, strict=True), 1):
            exists = layer < len(diagram.sizes) - 1
            for each, shift in ((fewer, -side), (more, 1)):
                each.setVisible(exists)
                if exists:
                    each.setGeometry(round(diagram.columns[layer]) + shift, 0, side, round(_BUTTON * diagram.zoom))
            more.setEnabled(exists and diagram.sizes[layer] < HIDDEN_UNITS)

    def _fit(self) -> None:
        self._backdrop = None
        if self._shown:
            self.show_network(*self._shown, self._unit, self._selected)

    def _point_at(self, position: QPointF | None) -> int | None:
        """Returns the weight that a click there selects: an edge's own, or a unit's bias."""
        unit, edge = None, None
        if self.diagram and position is not None:
            unit = self.diagram.unit_at(position.x(), position.y())
            edge = None if unit else self.diagram.edge_at(position.x(), position.y())
        clickable = edge is not None or (unit and unit.layer)
        self.setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        self._store.do(viewing.choose, hovered_unit=unit)
        if edge != self.hovered_edge:
            self.hovered_edge = edge
            self.pointed.emit()
            self.update()
        return bias_index(self.diagram.sizes, unit) if self.diagram and unit and unit.layer else edge

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def hideEvent(self, event: QHideEvent) -> None:
        self.leaveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        """Not at once: Qt may be part way through hiding a splitter's children, which a refresh can rearrange."""
        QTimer.singleShot(0, self, partial(self._point_at, None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._store.do(viewing.choose, selected_weight=self._point_at(event.position()))
        if self._store.state.settings.has_threshold_units and self._store.state.view.selected_weight is not None:
            self.typing_wanted.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self._store.state.view.selected_weight is not None:
            self.typing_wanted.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        diagram, frame, view = self.diagram, self._frame, self.view
        if not (diagram and frame and frame.model):
            return super().paintEvent(event)
        with QPainter(self) as painter:
            if self._backdrop is None:
                self._backdrop = blank_pixmap(self.size(), view.ratio, theme.PAPER)
                with QPainter(self._backdrop) as cached:
                    paint(cached, view, [*diagram.strokes(frame), *diagram.labels])
            painter.drawPixmap(0, 0, self._backdrop)
            layers: list[Layer] = [
                Lines(diagram.curves[diagram.edges == index], LineStyle(colour, width))
                for index, ink in ((self.hovered_edge, theme.MUTED), (self._selected, theme.INK))
                if index is not None
                for colour, width in ((theme.PAPER, 7), (ink, 3))
            ]
            biases = (
                unit for unit in diagram.tiles if unit.layer and bias_index(diagram.sizes, unit) == self._selected
            )
            marked = [self._unit] if self._selected is None else [self._unit, *biases]
            paint(painter, view, [*layers, *diagram.units(self.pictures, marked), *diagram.numbers(as_trained(frame))])

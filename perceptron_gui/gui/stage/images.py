"""For data whose rows are pictures: the card that takes the data plot's place, and the drawing pad."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats, shorten
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Sheet
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, Elided, button, show_if, tab_only
from perceptron_gui.gui.widgets.layouts import StageCard, row
from perceptron_gui.session.events import points, viewing
from perceptron_gui.views import panes
from perceptron_gui.views.images.board import Board
from perceptron_gui.views.images.pad import Pad


def _holds(place: Rect, point: QPointF) -> bool:
    return place.left <= point.x() <= place.right and place.top <= point.y() <= place.bottom


class PicturesCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sheet, self.legend, self.summary = Sheet("Pictures", self.refresh), Legend(), Elided("strong")
        self.board: Board | None = None
        self.fill(row((self.summary, 1)), (self.sheet, 1), self.legend, margins=(12, 8, 10, 6))
        self.sheet.pressed.connect(self._pick)
        store.watch(self.refresh, while_shown=self, in_every_frame=True)

    def refresh(self) -> None:
        screen, size = self._store.screen, (self.sheet.width(), self.sheet.height())
        data, frame = screen.scene.data, screen.scene.frame
        if data.image:
            look = theme.look.zoom, theme.shade
            self.board = Board(data, frame, size, *look, screen.selection, screen.state.threshold)
            self.sheet.show_layers(self.board.layers)
            self.legend.show_keys(self.board.layers)
            self.summary.show_text(self.board.title)

    def _pick(self, point: QPointF) -> None:
        """A click selects a picture, which Delete then removes. A click elsewhere selects none."""
        rows = [row for place, row in self.board.shown_rows.items() if _holds(place, point)] if self.board else []
        self._store.do(viewing.select, np.array(rows) if rows else None)
        if rows:
            self._store.inform("Delete removes this picture, and Escape clears the selection.")


class PadCard(StageCard):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.strokes: list[Floats] = []
        self.pad: Pad | None = None
        self._is_drawing = False
        self.sheet, self.summary = Sheet("Drawing pad", self.refresh), Elided("strong")
        self.sheet.setCursor(Qt.CursorShape.CrossCursor)
        self.clear = button("Clear", "Wipe the pad.", self._clear, "small")
        self.add = button("Add as", "Add the drawing to the data, as one of this class.", self._add, "small")
        tip = "The class that Add gives it. (1 to 9)"
        self.label = Choice("Class of the drawing", tip, lambda code: store.do(viewing.choose, code=code), "small")
        head = row((self.summary, 1), self.clear, self.add, self.label.fitted(), spacing=4)
        self.fill(head, (self.sheet, 1), spacing=6, margins=(12, 8, 8, 8))
        for each in (self.clear, self.add, self.label):
            tab_only(each)
        self.sheet.pressed.connect(self._begin)
        self.sheet.dragged.connect(self._extend)
        store.watch(self.refresh, while_shown=self)
        store.watch(self._clear, lambda screen: (screen.state.file.generation,))

    def refresh(self) -> None:
        state, size = self._store.state, (self.sheet.width(), self.sheet.height())
        data, frame = state.data, panes.scored(state)
        if not data.image:
            return
        model = state.predictor if frame and frame.data.sizes == data.sizes else None
        self.pad = Pad(data, model, self.strokes, size, theme.look.zoom, theme.shade)
        self.sheet.show_layers(self.pad.layers)
        self.summary.show_first_that_fits([self.pad.sentence, self.pad.guess])
        self.label.offer({code: shorten(name, 10) for code, name in enumerate(data.names)}, state.code)
        show_if(data.names, self.add, self.label)
        for each in (self.clear, self.add):
            each.setEnabled(bool(self.strokes))

    def _begin(self, point: QPointF) -> None:
        self._is_drawing = bool(self.pad and _holds(self.pad.square, point))
        self.strokes += [np.empty((0, 2))] * self._is_drawing
        self._extend(point)

    def _extend(self, point: QPointF) -> None:
        if self.pad and self._is_drawing and self.strokes:
            square = self.pad.square
            place = np.array([point.x() - square.left, point.y() - square.top]) / (square.right - square.left)
            self.strokes[-1] = np.vstack([self.strokes[-1], place.clip(0, 1)])
            self.refresh()

    def _clear(self) -> None:
        self.strokes = []
        self.refresh()

    def _add(self) -> None:
        if self._store.do(points.add_drawing, self.strokes):
            self._clear()

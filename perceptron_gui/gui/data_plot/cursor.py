"""Placing, moving and removing points by keyboard."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support import Floats, Ints, vector
from perceptron_gui.gui.data_plot.canvas import Canvas
from perceptron_gui.gui.data_plot.tools import LIVE_CELLS
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.session import sketching
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import points, staging, viewing
from perceptron_gui.session.state import Change
from perceptron_gui.views.layers import Lines, Marks
from perceptron_gui.views.styles import Dash, LineStyle, MarkerStyle

_KEY = Qt.Key
_Way = tuple[int, int]
_ARROWS: dict[int, _Way] = {_KEY.Key_Left: (-1, 0), _KEY.Key_Right: (1, 0), _KEY.Key_Up: (0, 1), _KEY.Key_Down: (0, -1)}
_ENTER, _DELETE = (_KEY.Key_Return, _KEY.Key_Enter), (_KEY.Key_Delete, _KEY.Key_Backspace)
_STEP, _FINE_STEP = 14, 2  # pixels, at least


class Cursor(QObject):
    """While it is on the plot, the arrows move it and do not step the run."""

    def __init__(self, canvas: Canvas, store: Store) -> None:
        super().__init__(canvas)
        self._canvas, self._store = canvas, store
        self.place: Floats | None = None
        self._carried: Ints | None = None  # the id of the point that has been picked up
        canvas.installEventFilter(self)
        store.watch(self.end, lambda screen: (screen.state.view.framing, screen.scene.by_score))

    def begin(self) -> None:
        self._store.do(staging.share, Pane.DATA)
        if self._canvas.shown.by_score:
            return self._store.refuse("Points cannot be drawn in this view. Choose the slice, below the plot.")
        self._canvas.setFocus()
        self.place, self._carried = self._canvas.shown_rect.corners.mean(axis=0), None
        return self._move((0, 0), _STEP)

    def end(self) -> None:
        self.place = self._carried = None
        self._canvas.show_layers([], "cursor")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self.end()
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        key, is_plain = event.key(), not event.modifiers() & Qt.KeyboardModifier.AltModifier
        is_for_cursor = self.place is not None and is_plain and key in (*_ARROWS, *_DELETE, _KEY.Key_Escape)
        is_ours = key in _ENTER or is_for_cursor
        if is_ours and event.type() == QEvent.Type.KeyPress:
            self._press(key, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        if is_ours:
            event.accept()  # before a shortcut can take it
        return is_ours

    def _press(self, key: int, is_fine: bool) -> None:
        if self.place is None:
            return self.begin()
        if key == _KEY.Key_Escape:
            self.end()
            return self._store.inform("The arrows step through the run again.")
        plane, places, under = self._canvas.shown.plane, self.place[None], self._under()
        if key in _ARROWS:
            return self._move(_ARROWS[key], _FINE_STEP if is_fine else _STEP)
        if key in _DELETE:
            gone, self._carried = under if self._carried is None else self._carried, None
            return self._edit(partial(_without, ids=gone))
        if self._carried is not None:
            carried, self._carried = self._carried, None
            return self._edit(partial(sketching.moved, plane=plane, ids=carried, places=places))
        if len(under):
            self._carried = under
            return self._show()
        return self._edit(partial(sketching.placed, plane=plane, places=places, code=self._store.state.code))

    def _edit(self, change: Change) -> None:
        self._store.do(viewing.select, None)
        edit = points.edit_later if self._store.state.data.X.size > LIVE_CELLS else points.edit
        if self._store.do(edit, change, object()) and self.place is not None:
            self._show()

    def _under(self) -> Ints:
        """The id of the nearest point, if one is close. Every place is that close to some stop of the cursor."""
        assert self.place is not None
        reach = 0.71 * float((self._steps(_STEP) / self._canvas.pixel).max())
        return np.asarray(self._canvas.shown.data.ids[self._canvas.rows_near(self.place, reach)[:1]])

    def _steps(self, pixels: int) -> Floats:
        """For each axis, the smallest round number that is this long."""
        least = pixels * self._canvas.pixel
        choices = 10 ** np.floor(np.log10(least)) * np.array([[1], [2], [2.5], [5], [10]])
        return np.asarray(np.where(choices >= least, choices, np.inf).min(axis=0))

    def _move(self, way: _Way, pixels: int) -> None:
        assert self.place is not None
        steps, rect = self._steps(pixels), self._canvas.shown_rect
        place = sketching.without_float_dust((np.round(self.place / steps) + way) * steps)
        self.place = np.where(np.equal(way, 0) & any(way), self.place, place).clip(-1e100, 1e100)
        if not len(sketching.inside(self.place[:1], self.place[1:], rect)):
            self._canvas.pan(way * steps)
        self._show()

    def _show(self) -> None:
        assert self.place is not None
        (x, y), rect, under = self.place, self._canvas.shown_rect, self._under()
        hairs = [np.array([[x, rect.bottom], [x, rect.top]]), np.array([[rect.left, y], [rect.right, y]])]
        held, scene = under if self._carried is None else self._carried, self._canvas.shown
        ring = Marks(scene.places(scene.data.locate(held)), MarkerStyle(24, edge=theme.ACCENT, edge_width=2), z=30)
        self._canvas.show_layers([Lines(hairs, LineStyle(theme.ACCENT, 1.2, Dash.DASHED), z=30), ring], "cursor")
        if self._carried is not None:
            does = f"puts point {self._carried[0]} down here"
        else:
            does = f"picks up point {under[0]}, and Delete removes it" if len(under) else "places a point"
        keys = "The arrows move, finely with Shift. Escape ends."
        self._store.inform(f"At {vector(self.place)}: Enter {does}. {keys}")


def _without(data: Dataset, ids: Ints) -> Dataset:
    return data.without(rows) if len(rows := data.locate(ids)) else data

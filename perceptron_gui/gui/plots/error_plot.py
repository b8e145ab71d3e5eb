"""The error curve."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core import curve
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.frame import Frame
from perceptron_gui.core.geometry import Rect
from perceptron_gui.core.project import Pin
from perceptron_gui.core.scene import PIN_COLOURS
from perceptron_gui.core.series import CurveView, log_floor
from perceptron_gui.gui import theme
from perceptron_gui.gui.plots.base import DASHED, DOTTED, Plot, path_of, pen, set_places

_DRAWN = 500  # points in a line; the plot is narrower than that


class ErrorPlot(Plot):
    picked = Signal(object)  # an update
    hovered = Signal(object)  # a sample of the curve, or None

    def __init__(self) -> None:
        super().__init__("Error curve", left=54)
        self.x_axis.whole = True
        self.showGrid(False, True, 0.1)
        self._pins = [self.add_curve(1, pen(ink, 1.4)) for ink in PIN_COLOURS]
        self._later = self.add_curve(2, pen(theme.ACCENT_PALE, 1.6))
        self.lines = {
            "current": self.add_curve(2, pen(theme.FAINT)),
            "test": self.add_curve(3, pen(theme.TEST, 1.6)),
            "train": self.add_curve(4, pen(theme.ACCENT, 1.8)),
        }
        self._edits = self.add_path(0, pen(theme.WARNING, 1.2, DASHED))
        self._edit_name = self.add(pg.TextItem(color=theme.WARNING, anchor=(1, 0.15)), 6)
        self._cursor = self.add_path(5, pen(theme.INK, alpha=150))
        self._pointer = self.add_path(5, pen(theme.MUTED, 1, DOTTED))
        self._dot = self.add_marks(6, 8, None, theme.ACCENT)
        self._samples, self._view = np.empty((0, curve.PATH)), CurveView(errors=True)

    def show_run(self, frame: Frame | None, pins: list[Pin], view: CurveView) -> None:
        self._samples, self._view = frame.curve if frame and frame.head.updates else self._samples[:0], view
        split = int(np.searchsorted(self._samples[:, curve.UPDATE], frame.state.updates, "right")) if frame else 0
        series = view.series(self._samples[:split], _DRAWN)
        drawn: dict[Any, tuple[Floats, Floats] | None] = {item: series.get(name) for name, item in self.lines.items()}
        drawn[self._later] = view.series(self._samples[max(0, split - 1) :], _DRAWN).get("train")
        for at, item in enumerate(self._pins):
            drawn[item] = view.series(pins[at].curve, _DRAWN).get("train") if at < len(pins) else None
        known = [xy for xy in drawn.values() if xy]
        floor = log_floor([y for _, y in known])

        def height(y: Floats) -> Floats:
            return np.log10(np.maximum(y, floor)) if view.log else y

        rect = self._fit(known, floor, any(pin.model is None for pin in pins))
        for item, xy in drawn.items():
            x, y = xy or (np.empty(0), np.empty(0))
            item.setData(x, np.minimum(height(y), 3 * rect.top - 2 * rect.bottom))
        here = np.empty((0, 2))
        if frame and frame.train and len(self._samples):
            score, state = frame.train.score, frame.state
            value = 100 * (score.wrong or 0) / score.rows if view.errors else score.loss
            here = np.array([[self._x_of(state.updates), height(np.array(value))]])
        set_places(self._dot, here)
        self._cursor.setPath(self._upright(here[:, 0] if frame and frame.state.updates < frame.head.updates else []))
        marks = frame.marks if frame else []
        self._edits.setPath(self._upright([self._x_of(update) for update, _ in marks[-100:]]))
        self._edit_name.setVisible(bool(marks))
        if marks:
            edit = self._x_of(marks[-1][0])
            self._edit_name.setText("edit")
            self._edit_name.setAnchor((1 if edit > rect.right / 2 else 0, 0.15))
            self._edit_name.setPos(edit, rect.top)
        self.name_axes(*view.labels)

    def _fit(self, lines: list[tuple[Floats, Floats]], floor: float, diverged: bool) -> Rect:
        """A pinned run that diverged would flatten the others, so then the scale follows where the lines begin."""
        log = self._view.log
        right = max([x[-1] for x, _ in lines], default=0)
        top = max([2 * y[0] if diverged and y[-1] > 100 * y[0] else y.max() for _, y in lines], default=0)
        top = top or (50 if self._view.errors else 1)
        self.y_axis.is_log = log
        self.y_axis.log_floor = np.log10(floor) if log and any((y <= 0).any() for _, y in lines) else None
        bottom = 0.0
        if log:
            bottom = np.log10(max(floor, min([y.min() for _, y in lines], default=floor)))
            top = max(np.log10(top), bottom + 0.1)
        pad, right = 0.06 * (top - bottom), max(right, 5 if self._view.by_epoch else 10)
        rect = Rect(-0.015 * right, 1.03 * right, bottom - pad, top + pad)
        self.show_rect(rect)
        self.y_axis.picture = None
        return rect

    def _x_of(self, update: float) -> float:
        samples = self._samples
        if not self._view.by_epoch or not len(samples):
            return update
        return float(np.interp(update, samples[:, curve.UPDATE], samples[:, curve.EPOCH]))

    def _upright(self, xs: Any) -> Any:
        rect = self.shown_rect
        return path_of(np.array([[x, rect.bottom], [x, rect.top]]) for x in xs)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.covers(event.position()):
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        samples, x = self._samples, self.place_of(event.position())[0]
        if not len(samples):
            return
        xs = samples[:, self._view.x_column]
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(round(float(np.interp(x, xs, samples[:, curve.UPDATE]))))
        nearest = int(np.abs(xs - x).argmin())
        self._pointer.setPath(self._upright([xs[nearest]]))
        self.hovered.emit(samples[nearest])

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer.setPath(path_of([]))
        self.hovered.emit(None)

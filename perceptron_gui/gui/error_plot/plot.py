"""The plot of the error or loss against time. Clicking it goes to that update."""

from itertools import zip_longest

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from perceptron_gui.core.support.arrays import Floats
from perceptron_gui.core.timeline import curve
from perceptron_gui.gui.plotting.items import NOWHERE, Curve, Lines, Marks, TextLabel
from perceptron_gui.gui.plotting.time_plot import TimePlot
from perceptron_gui.gui.style import theme
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.project import Pin
from perceptron_gui.views.series import CurveView
from perceptron_gui.views.styles import CURVES, EDIT, PINNED_RUNS, Dash, LineStyle, MarkerStyle

_MOST_POINTS = 400  # in each line: about one for each pixel of the plot's width


class ErrorPlot(TimePlot):
    hovered = Signal(object)  # a sample of the curve, or None

    def __init__(self) -> None:
        super().__init__("Error curve")
        self._pins = [self.add(Curve(1, style)) for style in PINNED_RUNS]
        # After a rewind, the part of the curve beyond the update that is shown.
        self._later = self.add(Curve(2, LineStyle(theme.ACCENT_PALE, 1.6)))
        self.lines = {name: self.add(Curve(z, CURVES[name])) for z, name in enumerate(reversed(CURVES), 2)}
        self._edits = self.add(Lines(0, EDIT))
        self._edit_name = self.add(TextLabel(6, theme.WARNING, 0))
        self._cursor = self.add(Lines(5, LineStyle(theme.INK, alpha=150)))
        self._pointer = self.add(Lines(5, LineStyle(theme.MUTED, dash=Dash.DOTTED)))
        self._dot = self.add(Marks(6, MarkerStyle(8, theme.ACCENT)))
        self._samples, self._view = np.empty((0, curve.PATH)), CurveView(errors=True)
        self._pinned: tuple[object, list[tuple[Floats, Floats] | None]] = None, []

    def show_run(self, frame: Frame | None, pins: tuple[Pin, ...], view: CurveView) -> None:
        self._samples, self._view = frame.curve if frame and frame.head.updates else self._samples[:0], view
        split = int(np.searchsorted(self._samples[:, curve.UPDATE], frame.state.updates, "right")) if frame else 0
        if self._pinned[0] != (pins, view):
            self._pinned = (pins, view), [view.series(pin.curve, _MOST_POINTS).get("train") for pin in pins]
        series = view.series(self._samples[:split], _MOST_POINTS)
        drawn = {item: series.get(name) for name, item in self.lines.items()}
        drawn[self._later] = view.series(self._samples[max(0, split - 1) :], _MOST_POINTS).get("train")
        own = [xy for xy in drawn.values() if xy]
        drawn |= dict(zip_longest(self._pins, self._pinned[1]))
        extent = view.extent(own, [xy for xy in self._pinned[1] if xy], any(pin.model is None for pin in pins))

        def height(y: Floats) -> Floats:
            return np.log10(np.maximum(y, extent.floor)) if view.log else y

        rect = self.fit(extent, extent.right, log=view.log, steady=bool(frame and frame.playing))
        for item, xy in drawn.items():
            top = 3 * rect.top - 2 * rect.bottom
            item.show(np.column_stack([xy[0], np.minimum(height(xy[1]), top)]) if xy else NOWHERE)
        here = NOWHERE
        if frame and frame.train and len(self._samples):
            score = frame.train.score
            value = 100 * (score.wrong or 0) / score.rows if view.errors else score.loss
            here = np.array([[view.x_of(self._samples, frame.state.updates), height(np.array(value))]])
        self._dot.show(here)
        self._cursor.show(
            self.vertical_lines(here[:, 0].tolist() if frame and frame.state.updates < frame.head.updates else [])
        )
        edits = [view.x_of(self._samples, update) for update, _ in frame.marks[-100:]] if frame else []
        self._edits.show(self.vertical_lines(edits))
        self._edit_name.show(("edit", (edits[-1], rect.top)) if edits else ())
        self.name_axes(*view.labels)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        samples, x = self._samples, self.place_of(event.position())[0]
        if not len(samples):
            return
        xs = samples[:, self._view.x_column]
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(round(float(np.interp(x, xs, samples[:, curve.UPDATE]))))
        nearest = int(np.abs(xs - x).argmin())
        self._pointer.show(self.vertical_lines([xs[nearest]]))
        self.hovered.emit(samples[nearest])

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer.show([])
        self.hovered.emit(None)

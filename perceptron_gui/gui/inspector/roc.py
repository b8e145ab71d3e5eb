"""The folded part of the Results panel: the ROC curve, and a threshold that is dragged along it or typed."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit

from perceptron_gui.core.data.targets import exact
from perceptron_gui.core.evaluation import Ranking
from perceptron_gui.core.models import threshold
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Floats, InputError
from perceptron_gui.explain.summary import threshold_rule
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import button, label, named, show_if, tooltip
from perceptron_gui.gui.widgets.layouts import Card, column, row
from perceptron_gui.gui.widgets.typed import typed_number, with_local_mark
from perceptron_gui.session.events import editing
from perceptron_gui.views import roc

_TITLE = "ROC curve and threshold"


class RocPlot(Plot):
    """Calls `dragged` with each place of a drag, and an object that stands for the whole drag."""

    released = Signal()

    def __init__(self, dragged: Callable[[Floats, object], None]) -> None:
        super().__init__("ROC curve", left=48)
        self._dragged = dragged
        self._gesture: object = None
        self.setToolTip(tooltip("Drag the dot along the curve to choose the threshold."))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.show_chart(roc.chart({}, None))

    @property
    def is_dragged(self) -> bool:
        return self._gesture is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.covers(event.position()):
            self._gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._dragged(self.place_of(event.position()), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None
        self.released.emit()


class RocSection(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self._shown: tuple[Ranking, Model] | None = None
        tip = "Trade one kind of error for the other, without training again."
        self.fold = button(_TITLE, tip, self._fold, "flat", checkable=True)
        self.plot, self.legend = RocPlot(self._drag), Legend()
        self.field = named(QLineEdit(), "Threshold", "A probability for logistic regression, and otherwise a score.")
        self.field.editingFinished.connect(self._typed)
        self.field.returnPressed.connect(self.field.clearFocus)
        tip = "Go back to the threshold that training aims at."
        self.reset = button("Default", tip, lambda: self._set(None), "small")
        self.note = label(style="muted", wrap=True)
        # The field shares the title's row, so that a small window has room for the matrix above the plot.
        heading = row(self.fold, self.field, self.reset, spacing=3)
        self.setLayout(column(heading, self.plot, self.legend, self.note, spacing=3))
        self._fold()

    def _fold(self) -> None:
        show_if(self.fold.isChecked(), self.field, self.reset, self.plot, self.legend, self.note)
        self.fold.setText(("▾ " if self.fold.isChecked() else "▸ ") + _TITLE)

    def show_curve(self, rankings: roc.Rankings, part: str, model: Model) -> None:
        """`part` is "train" or "test"."""
        ranking = rankings.parts[part]
        has_curve = ranking.auc is not None
        self._shown = (ranking, model) if has_curve else None
        self.plot.show_chart(roc.chart({part: ranking}, model))
        self.legend.show_keys(self.plot.layers)
        text = with_local_mark(exact(model.threshold_in_use))
        if not self.field.isModified() and text != self.field.text():
            self.field.setText(text)
            self.field.setCursorPosition(0)
        self.reset.setEnabled(model.threshold is not None)
        about = "about " if rankings.estimated else ""
        area = f"The area is {about}{roc.area(ranking.auc)}." if has_curve else "A curve needs rows of both classes."
        self.note.setText(f"{area} {threshold_rule(model)}")

    def _drag(self, place: Floats, gesture: object) -> None:
        if self._shown and self._shown[1].settings.model == self._store.state.settings.model:
            ranking, model = self._shown
            self._set(threshold.between(*ranking.gap_nearest(np.clip(place, 0, 1)), model.settings), gesture)

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        self.field.setModified(False)
        try:
            value = typed_number(self.field.text()) if self.field.text().strip() else None
            self._set(threshold.checked(value, self._store.state.settings, 2, "The threshold"))
        except InputError as error:
            self._store.refuse(str(error))
        self._store.redraw()

    def _set(self, value: float | None, gesture: object = None) -> None:
        is_usual = value == threshold.usual(self._store.state.settings)
        self._store.do(editing.set_threshold, None if is_usual else value, gesture)

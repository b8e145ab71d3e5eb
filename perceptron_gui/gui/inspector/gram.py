"""The folded part of the Update panel: the dual form's Gram matrix."""

from PySide6.QtWidgets import QWidget

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support.text import number
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import button, column
from perceptron_gui.gui.widgets.grid import Grid
from perceptron_gui.session.frame import Frame

_TITLE = "Gram matrix"
_MOST_POINTS = 200


class GramSection(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._frame: Frame | None = None
        tip = "The kernel of each pair of training points: with the linear kernel, their dot product."
        self.fold = button(_TITLE, tip, lambda: self.show_frame(self._frame), "flat", checkable=True)
        self.grid = Grid(_TITLE, f"{tip} The row that this update used is marked.", narrowest=60)
        self.setLayout(column(self.fold, self.grid, spacing=0))

    def show_frame(self, frame: Frame | None) -> None:
        self._frame = frame = frame if frame and View.GRAM in frame.problem.views else None
        self.setVisible(frame is not None)
        if frame is None:
            return
        is_open, train = self.fold.isChecked(), frame.problem.train  # with a kernel, its X is the Gram matrix
        part = f" of the first {_MOST_POINTS} points" if len(train) > _MOST_POINTS else ""
        self.fold.setText(("▾ " if is_open else "▸ ") + _TITLE + part)
        self.grid.setVisible(is_open)
        if is_open:
            points = [str(point) for point in frame.data.ids[train.index[:_MOST_POINTS]]]
            used = set(frame.explanation.rows.tolist()) if frame.explanation else set()
            self.grid.show_cells(
                ["point", *points],
                len(points),
                lambda row, at: number(train.X[row, at - 1]) if at else points[row],
                lambda row, _: theme.ACCENT_GROUND if train.index[row] in used else "",
            )
            self.grid.fit_height(8)

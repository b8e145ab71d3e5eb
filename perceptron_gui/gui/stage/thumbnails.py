"""The panes that wait beside the stage, each as a small live picture."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.jit.loops import is_compiling
from perceptron_gui.gui.plotting.painter import View, blank_pixmap, paint
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.threads.jobs import Latest
from perceptron_gui.gui.widgets.basic import button, named, tab_only
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import staging
from perceptron_gui.session.state import WindowState
from perceptron_gui.views import panes
from perceptron_gui.views.layers import Chart
from perceptron_gui.views.thumbnails import plane_of, thumbnail
from perceptron_gui.views.weights.paths import fixed_weights
from perceptron_gui.views.weights.surface import Surface, surface

_LOWEST, _HIGHEST = 56, 92  # pixels, before the zoom


def picture(chart: Chart, size: QSize, ratio: float) -> QPixmap:
    pixmap = blank_pixmap(size, ratio, theme.PAPER)
    with QPainter(pixmap) as painter:
        view = View(chart.rect, QRectF(0, 0, size.width(), size.height()), ratio)
        paint(painter, view, sorted(chart.layers, key=attrgetter("z")))
    return pixmap


class Thumbnail(QPushButton):
    def __init__(self, store: Store, pane: Pane) -> None:
        super().__init__()
        self._store, self.pane = store, pane
        self.chart: Chart | None = None
        self._pixmap: QPixmap | None = None
        self.setObjectName("thumbnail")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click hides it, so must not focus it
        self.clicked.connect(lambda: store.do(staging.show, pane))
        self.beside = tab_only(button("+", "", store.doing(staging.share, pane), "round"))
        self.beside.setParent(self)
        store.watch(self.refresh, lambda s: (s.state.frame, s.state.transport.race, *_rest(s.state)), while_shown=self)

    def refresh(self) -> None:
        title, key = panes.title(self.pane, self._store.state), self.pane.key
        if title != self.accessibleName():
            named(self, title, f"Put this on the stage. (Ctrl+{key})")
            named(self.beside, f"{title}, beside", f"Have this share the stage. (Alt+{key})")
        self.chart, self._pixmap = self._chart(), None
        self.update()

    def _chart(self) -> Chart:
        return thumbnail(self.pane, self._store.screen, shade=theme.shade)

    def sizeHint(self) -> QSize:
        return QSize(70, round(_HIGHEST * theme.look.zoom))

    def minimumSizeHint(self) -> QSize:
        return QSize(50, _LOWEST)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side, self._pixmap = round(15 * theme.look.zoom), None
        self.beside.setGeometry(self.width() - side - 3, 3, side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setFont(theme.font(11))
            room = self.rect().adjusted(4, 4, -4, -painter.fontMetrics().height() - 2)
            if self.chart and self._pixmap is None and not room.isEmpty():
                self._pixmap = picture(self.chart, room.size(), self.devicePixelRatioF())
            if self._pixmap:
                painter.drawPixmap(room.topLeft(), self._pixmap)
            painter.setPen(theme.colour(theme.MUTED))
            below = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(self.rect().adjusted(0, 0, 0, -2), below, self.accessibleName())


def _rest(state: WindowState) -> tuple[object, ...]:
    return state.project, state.data, state.experiment, state.answers, state.rect, state.view


class _Contours(Thumbnail):
    """The loss under the path is computed coarsely, and only while the run is at rest."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, Pane.CONTOURS)
        self._job = Latest(store.jobs)
        self._asked: tuple[object, Rect] | None = None
        self._surface: Surface | None = None

    def _chart(self) -> Chart:
        chart, state = super()._chart(), self._store.state
        frame, pair = plane_of(state) or (None, (0, 1))
        if frame is None or (self._asked and self._asked[0] is not frame.problem):
            self._job.cancel()
            self._asked = self._surface = None
        is_at_rest = not (state.transport.playing or state.view.dragging or is_compiling())
        if frame and is_at_rest and self._asked != (frame.problem, chart.rect):
            self._asked = frame.problem, chart.rect
            work = partial(surface, frame.problem, fixed_weights(frame), pair, chart.rect, side=20, most=1e6)
            self._job.start(work, self._take)
        return chart.plus(self._surface.layers if self._surface else ())

    def _take(self, found: Surface) -> None:
        self._surface = found
        if self.isVisible():
            self.refresh()


class Thumbnails(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.buttons = {
            pane: Thumbnail(store, pane) if pane is not Pane.CONTOURS else _Contours(store) for pane in Pane
        }
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        for each in self.buttons.values():
            each.setParent(self)
            each.hide()

    def arrange(self, waiting: Sequence[Pane], columns: int | None) -> None:
        """With no number of columns, they are one low row."""
        for pane, each in self.buttons.items():
            self._grid.removeWidget(each)
            if pane in waiting:
                self._grid.addWidget(each, *divmod(waiting.index(pane), columns or len(waiting)))
            each.setMaximumHeight(round((_HIGHEST if columns else _LOWEST) * theme.look.zoom))
            each.setVisible(pane in waiting)
        self.setVisible(bool(waiting))

"""The large place beside the data, and how the window makes room for a network there."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from perceptron_gui.gui.network.panel import NetworkPanel
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import column, framed

_ROOM_FOR_ALL = 1240  # pixels for the data, the network and the panels side by side
_ROOM_FOR_CURVE = 470  # pixels of height for the data with the error curve under it


class Stage(QSplitter):
    """Holds the data's column and, on request, the network. The error curve then goes under the data."""

    def __init__(self, context: Context, middle: QSplitter, right: QSplitter, panels: QWidget) -> None:
        """`right` is the column with the error curve on top, and `panels` the part of the window that holds it."""
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=10)
        self._context, self._middle, self._right, self._panels = context, middle, right, panels
        self.panel: NetworkPanel | None = None  # built when it is first wanted
        self._card: QWidget | None = None
        self._curve = right.widget(0)
        self._usual_sizes: list[list[int]] = []  # of the two columns, while the network is large
        self._presenting = False
        self._wants_data = self._wants_curve = self._wants_panels = True
        self.addWidget(middle)
        context.watch(self.refresh)

    @property
    def is_open(self) -> bool:
        return bool(self._usual_sizes)

    def present(self, presenting: bool) -> None:
        self._presenting = presenting
        self.refresh()

    def choose(self, *, data: bool = True, curve: bool = True, panels: bool = True) -> None:
        """Leave out what a presentation does not show."""
        self._wants_data, self._wants_curve, self._wants_panels = data, curve, panels
        self._fit_panels()

    def show_panels(self) -> None:
        """Shrink the network if it has pushed the panels out."""
        if self._panels.isHidden() and self._context.view.large_network:
            self._context.view.toggle_large_network()

    def refresh(self) -> None:
        context = self._context
        wanted = context.view.large_network and bool(context.document.settings.hidden) and not context.racing.is_on
        if wanted != self.is_open:
            (self._open if wanted else self.restore)()
        self._fit_panels()
        if self.panel:
            self.panel.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_panels()
        return False

    def _fit_panels(self) -> None:
        across = self.parentWidget()
        has_room = across is not None and across.width() >= _ROOM_FOR_ALL and not self._presenting
        self._panels.setVisible(self._wants_panels and (has_room or not self.is_open))
        self._middle.setVisible(self._wants_data)
        self.setVisible(self._wants_data or self.is_open)
        if self._curve:
            fits = not self.is_open or self.height() >= _ROOM_FOR_CURVE * theme.look.zoom
            self._curve.setVisible(self._wants_curve and fits)

    def _open(self) -> None:
        assert self._curve
        if self._card is None:
            self.panel = NetworkPanel(self._context, large=True)
            self._card = framed(column(self.panel, margins=(10, 9, 10, 6)), "card")
            self.addWidget(self._card)
            if across := self.parentWidget():
                across.installEventFilter(self)
            self.installEventFilter(self)
        self._usual_sizes = [self._middle.sizes(), self._right.sizes()]
        self._middle.addWidget(self._curve)
        self._middle.setSizes([6600, 2400, 2600])  # Qt takes these as proportions
        self._card.show()
        self.setSizes([4400, 5600])

    def restore(self) -> None:
        """Go back to the usual layout."""
        if self._card and self._curve and self.is_open:
            (middle, right), self._usual_sizes = self._usual_sizes, []
            self._card.hide()
            self._right.insertWidget(0, self._curve)
            self._curve.show()
            self._panels.show()
            self._middle.setSizes(middle)
            self._right.setSizes(right)

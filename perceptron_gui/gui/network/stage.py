"""The large place beside the data, and how the window makes room for a network there."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from perceptron_gui.core.models.family import View
from perceptron_gui.gui.network.panel import NetworkPanel
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import column, framed
from perceptron_gui.session.events import viewing

_ROOM_FOR_ALL = 1240  # pixels for the data, the network and the panels side by side
_ROOM_FOR_CURVE = 470  # pixels of height for a card with the error curve under it
_ROOM_FOR_NOTE = 130  # pixels of height
_ROOM_FOR_UNIT = 50  # pixels of height for each unit of a layer, after the first four
_MOST_UNITS = 8  # more than these are not drawn one by one


class Stage(QSplitter):
    """Holds the data's column and, on request, the network. The error curve then goes where it fits."""

    switched = Signal()  # the network has come or gone
    working_wanted = Signal()  # for the selected weight

    def __init__(self, store: Store, middle: QSplitter, right: QSplitter, panels: QWidget) -> None:
        """`right` is the column with the error curve on top, and `panels` the part of the window that holds it."""
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=10)
        self._store, self._middle, self._right, self._panels = store, middle, right, panels
        self.panel: NetworkPanel | None = None  # built when it is first wanted
        self._side: QSplitter | None = None  # the network's card, and perhaps the error curve
        self._curve = right.widget(0)
        self._usual_sizes: list[list[int]] = []  # of the two columns, while the network is large
        self._presenting = False
        self._wants_data = self._wants_curve = self._wants_panels = True
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self._fit_panels)
        self.addWidget(middle)
        store.watch(self.refresh)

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
        if self._panels.isHidden() and self._store.state.view.large_network:
            self._store.do(viewing.choose, large_network=False)

    def refresh(self) -> None:
        store = self._store
        wanted = store.state.view.large_network and View.NETWORK in store.state.views and not store.state.is_racing
        if wanted != self.is_open:
            (self._open if wanted else self.restore)()
            self.switched.emit()
        self._fit_panels()
        if self.panel:
            self.panel.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._refit.start()  # not at once: a splitter is part way through placing its children
        return False

    def _fit_panels(self) -> None:
        across = self.parentWidget()
        keeps_panels = not self.is_open or self._presenting or (across is not None and across.width() >= _ROOM_FOR_ALL)
        self._panels.setVisible(self._wants_panels and keeps_panels)
        self._middle.setVisible(self._wants_data)
        self.setVisible(self._wants_data or self.is_open)
        self._put_curve(self._right if keeps_panels else self._room_for_curve())

    def _room_for_curve(self) -> QSplitter | None:
        """Under the data, unless a note, the table or an experiment shares its column. Or under a small network."""
        project, middle, spare = self._store.state.project, self._middle, self.height() - _ROOM_FOR_CURVE
        below = [middle.widget(at) for at in range(1, middle.count())]
        is_shared = any(each and each is not self._curve and not each.isHidden() for each in below)
        note = _ROOM_FOR_NOTE if project.shown_note or project.data.warnings or self._store.state.visit else 0
        if not is_shared and spare >= note:
            return middle
        units = min(max(project.resolved.hidden or (0,)), _MOST_UNITS)
        return self._side if spare >= _ROOM_FOR_UNIT * max(0, units - 4) else None

    def _put_curve(self, home: QSplitter | None) -> None:
        curve = self._curve
        assert curve
        if home is not None and curve.parentWidget() is not home:
            home.insertWidget(0 if home is self._right else home.count(), curve)
            if home is self._right:
                home.setSizes(self._usual_sizes[1])
            else:
                home.setSizes([6600, *[2600] * (home.count() - 1)])  # Qt takes these as proportions
        curve.setVisible(self._wants_curve and home is not None)

    def _open(self) -> None:
        if self._side is None:
            self.panel = NetworkPanel(self._store, self.working_wanted.emit, large=True)
            self._side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
            self._side.addWidget(framed(column(self.panel, margins=(10, 9, 10, 6)), "card"))
            self.addWidget(self._side)
            for each in (self.parentWidget(), self, self._middle):
                if each:
                    each.installEventFilter(self)
        self._usual_sizes = [self._middle.sizes(), self._right.sizes()]
        self._side.show()
        self.setSizes([4400, 5600])

    def restore(self) -> None:
        """Go back to the usual layout."""
        if self._side is not None and self.is_open:
            self._put_curve(self._right)
            (middle, _), self._usual_sizes = self._usual_sizes, []
            self._side.hide()
            self._panels.show()
            self._middle.setSizes(middle)

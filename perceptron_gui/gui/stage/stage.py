"""Puts each card in its place: on the stage, in the column beside it, or out of sight behind its thumbnail."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QSizePolicy, QSplitter, QWidget

from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.lecture.controls import Controls
from perceptron_gui.gui.network.pages import PhaseCanvas
from perceptron_gui.gui.plotting.plot import Plot, Sheet
from perceptron_gui.gui.sidebar.lists import ComparePanel
from perceptron_gui.gui.stage.bars import Caption
from perceptron_gui.gui.stage.cards import Cards
from perceptron_gui.gui.stage.neuron import NeuronDiagram
from perceptron_gui.gui.stage.thumbnails import Thumbnails
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import button, label, named, tab_only
from perceptron_gui.gui.widgets.layouts import Card, StageCard, column, framed, row
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import staging, viewing
from perceptron_gui.session.state import WindowState
from perceptron_gui.views import panes
from perceptron_gui.views.screen import Screen

# Pixels, before the zoom.
_COLUMN, _RAIL, _RAIL_WITH_CONTROLS = 352, 104, 165  # widths of what is beside the stage
_ROOM_FOR_ALL = 1300  # the width that holds two pictures and the column
_LEAST_CURVE, _LEAST_WORKING, _LEAST_TABLE = 266, 150, 110  # heights
_MOST_BESIDE = 0.42  # the share of the width that the column can be dragged to
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Stage(QSplitter):
    """The column has the curve, and the working or the pad. Where it does not fit, it narrows to thumbnails."""

    def __init__(
        self, store: Store, exporting: Exporting, compare: ComparePanel, above: list[Card], table: Card
    ) -> None:
        super().__init__(_ACROSS, childrenCollapsible=False, handleWidth=10)
        self._store, self._table = store, table
        self.cards = Cards(store, exporting, compare, partial(self.show_tab, "Update"))
        self.thumbnails, self.caption, self.controls = Thumbnails(store), Caption(store), Controls(store)
        self.corners: dict[StageCard, QPushButton] = {}
        self.has_column = True
        self._arranged: object = None
        self._column_width = 0  # while it is a rail
        self._pictures, self._under = row(spacing=8), column()
        self._curve, self._working = framed(column()), framed(column())
        self.boards = framed(column((self._pictures, 1), self.caption, self._under))
        self._count = label(style="muted", centred=True)
        middle = _splitter(framed(column(*above, (self.boards, 1), spacing=0)), table)
        lower = column(self._count, self.controls, self.thumbnails, (self._working, 1000), None, spacing=8)
        right = _splitter(self._curve, framed(lower))
        self.beside = framed(column(right))  # a splitter would set its own limits
        self.addWidget(middle)
        self.addWidget(self.beside)
        self.setStretchFactor(0, 1)
        self.dividers = {"across": self, "middle": middle, "right": right}
        for each in (self.cards.curve, self.cards.inspector, self.cards.experiment):
            each.setParent(self.boards)
        store.watch(self._arrange, _inputs)
        store.watch(self._describe)

    def show_tab(self, tab: str) -> None:
        self._store.do(staging.show_tab, tab, self.has_column and not self._store.state.project.data.image)

    def reset_dividers(self, window: QWidget) -> None:
        self._column_width = round(max(_COLUMN * theme.system_zoom, 0.3 * window.width() - 35))
        self.dividers["middle"].setSizes([3000, 1000])
        self.dividers["right"].setSizes([4100, 5900])
        self._size_column()

    def restore_dividers(self, window: QWidget, stored: Callable[[str], QByteArray]) -> None:
        self.reset_dividers(window)
        for name, divider in self.dividers.items():
            if divider.restoreState(stored(name)) and divider is self:
                self._column_width = 0

    def divider_states(self) -> dict[str, QByteArray]:
        """A rail's width is not one to remember."""
        return {name: each.saveState() for name, each in self.dividers.items() if self.has_column or name == "middle"}

    def _size_column(self) -> None:
        if width := self._column_width if self.has_column else self.beside.minimumWidth():
            self.setSizes([max(1, self.width() - self.handleWidth() - width), width])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._limit_column()
        if event.oldSize().width() < 0:
            self._size_column()
        self._arrange()

    def _arrange(self) -> None:
        state, zoom = self._store.state, theme.look.zoom
        stage, presenting = state.stage, state.view.presenting
        is_exact = state.settings.method == "newton"  # so each move of a control shows a whole new fit
        has_controls = bool(state.view.controls) and (presenting or is_exact)
        has_room = len(stage) == 1 or self.width() >= _ROOM_FOR_ALL * zoom
        has_column = has_room and not (presenting or has_controls or state.is_racing or state.is_unfolding)
        places: dict[Pane, QLayout | None] = dict.fromkeys(stage, self._pictures)
        lower = Pane.PAD if Pane.PAD in state.panes else Pane.WORKING
        if has_column:
            places = {Pane.CURVE: self._curve.layout(), lower: self._working.layout()} | places
        elif state.is_racing and not presenting:
            places = {Pane.WORKING: self._under} | places
        shown = {self.cards.of(pane): (pane, place) for pane, place in places.items()}
        is_blank = not len(state.data) and stage == (Pane.DATA,)
        waiting = [] if is_blank else [pane for pane in state.panes if pane not in places]
        if presenting and _is_untrained(state):
            waiting = [pane for pane in waiting if pane not in (Pane.CURVE, Pane.CONFUSION)]
        has_own_words = state.is_racing or state.is_unfolding or state.quiz.is_on or Pane.EXPERIMENT in stage
        has_own_words |= Pane.PAD in state.panes and Pane.DATA in stage
        has_caption = bool(state.settings.epochs) and not (has_own_words or Pane.WORKING in places)
        has_caption &= not (has_controls and is_exact)  # that is about the fit, and not about an update
        is_counted = presenting and state.slide is not None
        self._count.setText(f"{(state.slide_at or 0) + 1} of {len(state.slides)}" if is_counted else "")
        wanted = shown, waiting, has_column, has_controls, has_caption, is_counted, theme.look
        if wanted == self._arranged:
            return
        self._arranged = wanted
        for card in [each for each in self.findChildren(StageCard) if each not in shown]:
            card.hide()
        for card, (pane, place) in shown.items():
            assert place
            place.removeWidget(card)
            place.addWidget(card)
            self._pictures.setStretchFactor(card, 1)
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # so that two share equally
            self._offer_stage(card, pane, is_alone=stage == (pane,))
            card.show()
        is_beside = {pane: has_column and pane not in stage for pane in (Pane.CURVE, lower)}
        self._curve.setVisible(is_beside[Pane.CURVE])
        self._working.setVisible(is_beside[lower])
        self.caption.setVisible(has_caption)
        self.controls.setVisible(has_controls)
        self._count.setVisible(is_counted)
        self.thumbnails.arrange(waiting, None if is_beside[lower] else 2 if has_column or has_controls else 1)
        self._set_limits(has_column, has_controls)
        self._store.do(viewing.choose, shows_working=Pane.WORKING in places)

    def _set_limits(self, has_column: bool, has_controls: bool) -> None:
        """No divider can be dragged so far that a panel is lost."""
        zoom, had_column = theme.look.zoom, self.has_column
        for panel, least in ((self._curve, _LEAST_CURVE), (self._working, _LEAST_WORKING), (self._table, _LEAST_TABLE)):
            panel.setMinimumHeight(round(least * min(zoom, 1.15)))
        if had_column and not has_column and self.isVisible():
            self._column_width = self.beside.width()
        self.has_column = has_column
        if has_column:
            self.beside.setMinimumWidth(round(_COLUMN * zoom))
            self._limit_column()
        else:
            self.beside.setFixedWidth(round(max(200, _RAIL_WITH_CONTROLS * zoom) if has_controls else _RAIL * zoom))
        if not (has_column and had_column):
            self._size_column()

    def _limit_column(self) -> None:
        if self.has_column:
            self.beside.setMaximumWidth(max(self.beside.minimumWidth(), round(_MOST_BESIDE * self.width())))

    def _offer_stage(self, card: StageCard, pane: Pane, *, is_alone: bool) -> None:
        """With a button at the end of the card's first row."""
        if card not in self.corners:
            corner = self.corners[card] = button(
                "", "", self._store.doing(staging.show, pane), "corner", icon="enlarge"
            )
            card.head.addWidget(tab_only(corner), alignment=Qt.AlignmentFlag.AlignTop)
        title, key = panes.title(pane, self._store.state), pane.key
        named(self.corners[card], f"{title}, alone", f"Give this the whole stage. (Ctrl+{key})")
        self.corners[card].setVisible(not is_alone)

    def _describe(self) -> None:
        """Tell a screen reader what each picture shows now. An unfolded update has a sentence of its own."""
        for pane in {*self._store.state.stage, *([Pane.CURVE] if self.has_column else [])} - {Pane.WORKING}:
            card, text = self.cards.of(pane), panes.description(pane, self._store.screen)
            if text != card.accessibleDescription():
                card.setAccessibleDescription(text)
                for picture in card.findChildren(QWidget):
                    if isinstance(picture, Plot | NeuronDiagram | Sheet) and not isinstance(picture, PhaseCanvas):
                        picture.setAccessibleDescription(text)


def _is_untrained(state: WindowState) -> bool:
    return not (state.is_racing or state.project.pins or (state.frame and state.frame.head.updates))


def _inputs(screen: Screen) -> tuple[object, ...]:
    state = screen.state
    offered = state.quiz.is_on, len(state.panes), _is_untrained(state)
    return state.project, state.view, state.experiment, state.visit, *offered


def _splitter(upper: QFrame, lower: QWidget) -> QSplitter:
    splitter = QSplitter(_DOWN, childrenCollapsible=False, handleWidth=10)
    splitter.addWidget(upper)
    splitter.addWidget(lower)
    return splitter

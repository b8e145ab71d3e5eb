"""One card in the room of all of them."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QPushButton, QSizePolicy, QWidget

from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import button, tooltip


def _first_row(layout: QLayout | None) -> QHBoxLayout:
    if isinstance(layout, QHBoxLayout):
        return layout
    first = layout.itemAt(0) if layout else None
    assert first
    widget = first.widget()
    return _first_row(widget.layout() if widget else first.layout())


class Enlarger(QFrame):
    """Shown in place of `usual`. It borrows a card's layout, so the card keeps its place and size in its splitter."""

    def __init__(self, store: Store, usual: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._store, self._usual = store, usual
        self.card: QWidget | None = None
        self.buttons: dict[QWidget, QPushButton] = {}
        self.hide()
        store.watch(self.check)

    def offer(self, card: QWidget, name: str) -> None:
        """Put a button at the end of the card's first row."""
        self.buttons[card] = button("", f"Enlarge {name}", partial(self.toggle, card), "corner", checkable=True)
        _first_row(card.layout()).addWidget(self.buttons[card])
        self._show_button(card)

    def toggle(self, card: QWidget) -> None:
        was = self.card
        self.restore()
        if card is not was and (layout := card.layout()):
            self.card = card
            self.setLayout(layout)
            self._usual.hide()
            self.show()
            self._moved(card)

    def restore(self) -> None:
        card, self.card = self.card, None
        if card and (layout := self.layout()):
            card.setLayout(layout)
            self.hide()
            self._usual.show()
            self._moved(card)

    def _moved(self, card: QWidget) -> None:
        self._show_button(card)
        QTimer.singleShot(0, self, self._store.redraw)  # once it is laid out

    def _show_button(self, card: QWidget) -> None:
        each, is_large = self.buttons[card], card is self.card
        each.setChecked(is_large)
        each.setIcon(theme.icon("shrink" if is_large else "enlarge"))
        each.setToolTip(tooltip("Show the other panels again. (Escape)" if is_large else f"{each.accessibleName()}."))

    def check(self) -> None:
        """A card that has been put away, as a race's are when it ends, does not stay large."""
        if self.card and not self.card.isVisibleTo(self._usual):
            self.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._store.redraw)

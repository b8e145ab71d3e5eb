"""Rows and columns, and the cards that hold them."""

from collections.abc import Iterable
from typing import Self, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from perceptron_gui.gui.store import Store

# A number is a gap, and None a gap that stretches. A pair is a widget or a layout, and its share of the spare room.
Item = QWidget | QLayout | int | None | tuple[QWidget | QLayout, int]
Margins = tuple[int, int, int, int]  # left, top, right, bottom
L = TypeVar("L", bound=QBoxLayout)


def _filled(layout: L, items: Iterable[Item], spacing: int, margins: Margins) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for each in items:
        item, share = each if isinstance(each, tuple) else (each, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout


def row(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def framed(layout: QLayout, style: str = "") -> QFrame:
    """Wrap a layout in a widget, so that it can be styled or hidden as one."""
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Card(QFrame):
    """A part of the window that shows the store's state. `style` names a rule of the style sheet, if it has one."""

    def __init__(self, store: Store, style: str = "card") -> None:
        super().__init__()
        self._store = store
        self.setObjectName(style)


class StageCard(Card):
    """One that can take the stage."""

    def fill(self, head: QHBoxLayout, *items: Item, spacing: int = 2, margins: Margins = (10, 8, 8, 6)) -> None:
        """The stage adds a button to `head`, which is the first row."""
        self.head = head
        self.setLayout(column(head, *items, spacing=spacing, margins=margins))


class Scrolling(QScrollArea):
    """An area that scrolls vertically only."""

    def fill(self, layout: QLayout) -> Self:
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        contents = framed(layout, "contents")
        contents.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWidget(contents)
        return self

"""Small widgets. Qt interprets markup in most text, so show the user's text through these."""

import html
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QComboBox, QLabel, QMenu, QPushButton, QSizePolicy, QWidget

from perceptron_gui.gui.style import theme

Action = Callable[[], object] | QMenu | None  # what a button does
W = TypeVar("W", bound=QWidget)


def tooltip(text: str) -> str:
    """Escape text for a tooltip. Making it rich text also makes Qt wrap it. A closing (Ctrl+T) is ⌘T on macOS."""
    native = QKeySequence.SequenceFormat.NativeText
    text = re.sub(r"(?<=\()Ctrl\+[\w+]+(?=\)$)", lambda keys: QKeySequence(keys[0]).toString(native), text)
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def literal(text: str) -> str:
    """Escape text for a button or menu, where a single ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def coloured(text: str, colour: str) -> str:
    """Escaped text in a colour, for a rich-text label."""
    return f'<span style="color:{theme.shade(colour)}">{html.escape(text)}</span>'


def named(widget: W, name: str, tip: str = "") -> W:
    """Give a widget the name that a screen reader says, and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(tip))
    return widget


def tab_only(widget: W) -> W:
    """Keep a click from giving it the focus, so that Space still trains afterwards."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def show_if(wanted: object, *widgets: QWidget) -> None:
    for each in widgets:
        each.setVisible(bool(wanted))


def show_if_any(shown: QLabel, text: str) -> None:
    shown.setText(text)
    shown.setVisible(bool(text))


def label(text: str = "", style: str = "", *, wrap: bool = False, rich: bool = False, centred: bool = False) -> QLabel:
    """A label, in plain text unless `rich`. `style` names a rule of the style sheet in `theme.py`."""
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    made.setObjectName(style)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    if wrap:  # a long word must not widen the panel
        made.setMinimumWidth(1)
    return made


def button(
    text: str, tip: str, callback: Action = None, style: str = "", *, checkable: bool = False, icon: str = ""
) -> QPushButton:
    made = QPushButton(theme.icon(icon), literal(text))
    if not any(map(str.isalnum, text)):
        made.setAccessibleName(tip)
    made.setObjectName(style)
    made.setToolTip(tooltip(tip))
    made.setCheckable(checkable)
    made.setAutoDefault(False)
    if isinstance(callback, QMenu):
        made.setProperty("menu", True)
        made.setMenu(callback)
    elif callback:
        made.clicked.connect(lambda _=False: callback())
    return made


def one_of(parent: QWidget, buttons: Iterable[QPushButton]) -> None:
    """Make buttons a group, in which one at a time is checked."""
    group = QButtonGroup(parent)
    for each in buttons:
        each.setCheckable(True)
        group.addButton(each)


def check_box(text: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    made = QCheckBox(text)
    made.setToolTip(tooltip(tip))
    made.clicked.connect(lambda: clicked(made.isChecked()))
    return made


class Elided(QLabel):
    """A plain-text label that never widens its layout. Text that does not fit ends in an ellipsis."""

    def __init__(self, style: str = "", text: str = "", *, right: bool = False) -> None:
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        super().__init__(alignment=side | Qt.AlignmentFlag.AlignVCenter)
        self._text = ""
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.show_text(text)

    def show_text(self, text: str, tip: str = "") -> None:
        if text != self._text:  # avoid setText, which would recompute the whole window's layout
            self._text = text
            self.setAccessibleDescription(text)
            self.update()
        self.setToolTip(tooltip(tip or text))

    def show_first_that_fits(self, texts: Iterable[str]) -> None:
        every, size = list(texts), self.fontMetrics().size
        fitting = next((text for text in every if size(0, text).width() <= self.contentsRect().width()), "")
        self.show_text(fitting, every[0] if every else "")

    def text(self) -> str:
        return self._text

    def sizeHint(self) -> QSize:
        return QSize(10, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        room, elided = self.contentsRect(), self.fontMetrics().elidedText
        lines = (elided(line, Qt.TextElideMode.ElideRight, room.width()) for line in self._text.split("\n"))
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment(), "\n".join(lines))


class Paragraph(QLabel):
    """Text that changes often, under or over a plot. It keeps the lines that it has needed, so the plot holds still."""

    def __init__(self, style: str = "") -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText, alignment=Qt.AlignmentFlag.AlignTop)
        self._sized_for: object = None
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_text(self, text: str) -> None:
        sized_for = self.width(), theme.look
        if (text, sized_for) != (self.text(), self._sized_for):
            self.setText(text)
            self.ensurePolished()
            wrapped = self.fontMetrics().boundingRect(0, 0, self.width(), 0, Qt.TextFlag.TextWordWrap, text)
            least = self.minimumHeight() if sized_for == self._sized_for else 0
            self._sized_for = sized_for
            self.setFixedHeight(max(least, min(wrapped.height() if text else 0, 5 * self.fontMetrics().lineSpacing())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_text(self.text())


class Choice(QComboBox):
    """A drop-down list that calls `picked` only for the user's own choices, and ignores the mouse wheel."""

    def __init__(self, name: str, tip: str, picked: Callable[[Any], object], style: str = "") -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=6)
        self._options: dict[Any, str] = {}
        self.setObjectName(style)
        named(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda _: picked(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self._options else None

    def offer(self, options: dict[Any, str], current: Any) -> None:
        """Set the options, as a label for each value, and select `current`."""
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
            self.view().setMinimumWidth(min(420, self.view().sizeHintForColumn(0) + 24))
        self.setCurrentIndex(list(options).index(current) if current in options else 0)

    def fitted(self) -> "Choice":
        """Make the box as wide as its longest option."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        return self

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

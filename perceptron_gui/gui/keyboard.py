"""Where Tab goes, and whether Space and the arrow keys control the run or the focused widget."""

from collections.abc import Iterator, Sequence
from functools import cmp_to_key

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QSlider, QWidget

_SIDEWAYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


class Keyboard(QObject):
    """These keys are shortcuts for the run, unless the user reached a control with Tab and the control needs them."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._focused_by_tab = self._tab_pressed = False
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focus_changed)

    def _focus_changed(self) -> None:
        self._focused_by_tab, self._tab_pressed = self._tab_pressed, False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            self._tab_pressed = event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            focus = QApplication.focusWidget()
            presses = event.key() == Qt.Key.Key_Space and isinstance(focus, QAbstractButton | QComboBox)
            slides = event.key() in _SIDEWAYS and isinstance(focus, QSlider | QAbstractItemView)
            if self._focused_by_tab and (presses or slides):
                event.accept()
                return True
        return False


def _reading_order(first: QWidget, second: QWidget) -> int:
    a, b = first.geometry(), second.geometry()
    return a.top() - b.top() if a.bottom() < b.top() or b.bottom() < a.top() else a.left() - b.left()


def _stops_in(widget: QWidget) -> Iterator[QWidget]:
    if not (widget.isVisible() and widget.isEnabled()):
        return
    is_stop = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.focusProxy() is None
    is_stop |= isinstance(widget, QAbstractButton) and widget.group() is not None  # Qt would skip all but one
    if is_stop:
        yield widget
    if not is_stop or isinstance(widget, QAbstractButton):  # a thumbnail has a button on it
        children = [each for each in widget.children() if isinstance(each, QWidget) and not each.isWindow()]
        for child in sorted((each for each in children if each.isVisible()), key=cmp_to_key(_reading_order)):
            yield from _stops_in(child)


def stops(parts: Sequence[QWidget]) -> list[list[QWidget]]:
    """The controls of each part of the window that has any. A control belongs to the first part that holds it."""
    found: list[list[QWidget]] = []
    for part in parts:
        found.append([each for each in _stops_in(part) if not any(each in earlier for earlier in found)])
    return [each for each in found if each]


def move_focus(parts: Sequence[QWidget], way: int, *, by_part: bool = False) -> bool:
    """To the next control, or to the first of the next part. `way` is 1 or −1.

    Cards move about, so the order is read off the screen at each press.
    """
    groups = stops(parts) if by_part else [[each] for group in stops(parts) for each in group]
    focus = QApplication.focusWidget()
    holds = [any(focus and (each is focus or each.isAncestorOf(focus)) for each in group) for group in groups]
    exact = [at for at, group in enumerate(groups) if focus in group]
    here = exact[0] if exact else holds.index(True) if any(holds) else min(0, -way)
    reason = Qt.FocusReason.TabFocusReason if way > 0 else Qt.FocusReason.BacktabFocusReason
    if groups:
        groups[(here + way) % len(groups)][0].setFocus(reason)
    return bool(groups)

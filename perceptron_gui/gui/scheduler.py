"""Decides which panels are redrawn: those that are visible, and whose inputs have changed."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from perceptron_gui.views.screen import Screen

Inputs = Callable[[Screen], tuple[object, ...]]


def _all_that_is_shown(screen: Screen) -> tuple[object, ...]:
    state = screen.state
    race, playing = state.transport.race, state.transport.playing
    return state.history, state.frame, race, playing, state.view, state.answers, state.quiz, state.data


@dataclass(eq=False)
class _Watcher:
    refresh: Callable[[], object]
    inputs: Inputs
    widget: QWidget | None
    in_every_frame: bool
    shown: tuple[object, ...] | None = None  # its inputs when it was last refreshed
    next_turn: float = 0.0


class Scheduler(QObject):
    def __init__(self, parent: QObject, screen: Screen) -> None:
        super().__init__(parent)
        self._screen = screen
        self._watchers: list[_Watcher] = []
        self._next_turn = 0.0
        # Not at once: Qt may be part way through showing a splitter's children, which a refresh can rearrange.
        self._appeared = QTimer(self, singleShot=True, interval=0)
        self._appeared.timeout.connect(lambda: self.show(self._screen))

    def watch(
        self,
        refresh: Callable[[], object],
        inputs: Inputs = _all_that_is_shown,
        *,
        while_shown: QWidget | None = None,
        in_every_frame: bool = False,
    ) -> None:
        """Call `refresh` whenever one of its inputs is another object. It may wait for a widget to be visible."""
        self._watchers.append(_Watcher(refresh, inputs, while_shown, in_every_frame))
        if while_shown:
            while_shown.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._appeared.start()
        return False

    def forget(self) -> None:
        for watcher in self._watchers:
            watcher.shown = None

    def show(self, screen: Screen) -> None:
        """Refresh what is stale or, for one more frame of a fast run, only what moves and one other panel.

        That is the one that has waited longest. A slow one waits longer for its turn, which keeps the frame rate up.
        """
        is_fast, self._screen = screen.only_moves_on_from(self._screen), screen
        for watcher in list(self._watchers):
            if (watcher.in_every_frame or not is_fast) and self._is_stale(watcher):
                self._refresh(watcher)
        began = time.perf_counter()
        if not is_fast or began < self._next_turn:
            return
        due = (each for each in self._watchers if each.next_turn <= began and self._is_stale(each))
        if waited_longest := min(due, key=lambda each: each.next_turn, default=None):
            self._refresh(waited_longest)
            waited_longest.next_turn = began + max(0.12, 40 * (time.perf_counter() - began))
        self._next_turn = began + 0.025

    def _is_stale(self, watcher: _Watcher) -> bool:
        if watcher.widget and not watcher.widget.isVisible():
            watcher.shown = None  # or it would keep a closed document's data
            return False
        inputs = watcher.inputs(self._screen)
        return watcher.shown is None or any(new is not old for new, old in zip(inputs, watcher.shown, strict=True))

    def _refresh(self, watcher: _Watcher) -> None:
        watcher.shown = watcher.inputs(self._screen)
        try:
            watcher.refresh()
        except Exception as error:  # the other panels must not be left stale
            sys.excepthook(type(error), error, error.__traceback__)

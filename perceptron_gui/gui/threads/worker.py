"""The thread that trains."""

import queue
import time

from PySide6.QtCore import QObject, QThread, Signal

from perceptron_gui.gui.threads.jobs import STACK_BYTES
from perceptron_gui.session.commands import Command
from perceptron_gui.session.player import Player

_FRAME_INTERVAL = 1 / 64  # seconds between frames
_MOST_MADE_UP = 0.04  # seconds


class Worker(QThread):
    """Carries out commands, trains, and reports frames.

    It sends a frame only after the previous one has been drawn, so the window cannot fall behind. The GUI thread calls
    `send`, `frame_drawn` and `stop`. Everything else, and the Player, belongs to the worker's thread.
    """

    reported = Signal(object)
    crashed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        # None carries no command: it only wakes the worker.
        self._commands: queue.SimpleQueue[Command | None] = queue.SimpleQueue()
        self._drawn = True
        self.seek_progress: float | None = None  # the GUI thread reads it, since no frame is sent during a replay
        self._next_frame = 0.0
        self._waiting_since: float | None = None  # while training that is due waits for a frame to be drawn

    def send(self, command: Command) -> None:
        """Call on the GUI thread."""
        self._commands.put(command)

    def frame_drawn(self) -> None:
        """Allow the next frame to be sent. Call on the GUI thread."""
        self._drawn = True
        self._commands.put(None)

    def stop(self) -> None:
        """End the thread, and wait for it. Call on the GUI thread."""
        self.requestInterruption()
        self._commands.put(None)
        self.wait()

    def run(self) -> None:
        player = Player()
        pause: float | None = 0.0
        while not self.isInterruptionRequested():
            try:
                if commands := self._wait_for_commands(pause):
                    self._next_frame, self._waiting_since = 0.0, None
                    player.obey(commands)
                self._make_up_for_drawing()
                yields = player.holds_gil and not self._drawn
                until_frame = max(self._next_frame - time.perf_counter(), 0.002 if self._drawn else 0.004)
                pause = None if yields else self._report(player, player.work(until_frame))
            except Exception as error:
                player.abandon()
                self.crashed.emit(error)
                pause = 0.0
            self.seek_progress = player.seek_progress

    def _make_up_for_drawing(self) -> None:
        """Give training the time by which a frame was late. A slow machine would otherwise do little but draw."""
        if self._drawn and self._waiting_since is not None:
            now = time.perf_counter()
            late = now - self._waiting_since - 2 * _FRAME_INTERVAL  # a small delay is not worth a lower frame rate
            self._next_frame, self._waiting_since = max(self._next_frame, now + min(late, _MOST_MADE_UP)), None

    def _wait_for_commands(self, pause: float | None) -> list[Command]:
        """Wait up to `pause` seconds for a command, or indefinitely if it is None. Returns all that are queued."""
        try:
            taken = [self._commands.get(timeout=pause)]
        except queue.Empty:
            return []
        while not self._commands.empty():
            taken.append(self._commands.get())
        return [command for command in taken if command]

    def _report(self, player: Player, pause: float | None) -> float | None:
        """Send a frame if one is due. Returns how long to wait for commands."""
        if not player.changed or not self._drawn or player.is_replaying:
            return pause
        began = time.perf_counter()
        if pause is not None and began < self._next_frame:
            return min(pause, self._next_frame - began)
        report = player.report()
        # A detailed frame of large data is slow to build, so delay the next to leave most of the time for training.
        spent = time.perf_counter() - began
        on_time = max(self._next_frame, began - _FRAME_INTERVAL) + _FRAME_INTERVAL
        self._next_frame = on_time if report.is_fast and not report.race else max(on_time, began + 3 * spent)
        self._drawn = False
        self._waiting_since = began + spent if player.playing and player.holds_gil and pause == 0 else None
        self.reported.emit(report)
        return pause

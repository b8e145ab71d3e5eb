"""The thread that trains."""

import queue
import time
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from PySide6.QtCore import QObject, QThread, Signal

from perceptron_gui.gui.threads import commands
from perceptron_gui.gui.threads.commands import Command, is_superseded
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.player import Player

_FRAME_INTERVAL = 1 / 64  # seconds between frames
_MOST_MADE_UP = 0.04  # seconds


class _Numbered(NamedTuple):
    serial: int
    command: Command


@dataclass(frozen=True)
class Report:
    """What the worker sends to the GUI thread."""

    serial: int  # of the last command carried out
    frame: Frame | None
    obstacle: str  # why there is no frame
    catching_up: bool  # still on the way to the update or epoch that was asked for
    seconds: float  # spent on training the run
    replays: bool  # as `Player.replays`
    miss: str  # as `Player.miss`


class Worker(QThread):
    """Carries out commands, trains, and reports frames.

    It sends a frame only after the previous one has been drawn, so the window cannot fall behind. The GUI thread calls
    `send`, `frame_drawn` and `stop`. Everything else, and the Player, belongs to the worker's thread.
    """

    reported = Signal(object)
    crashed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # None carries no command: it only wakes the worker.
        self._commands: queue.SimpleQueue[_Numbered | None] = queue.SimpleQueue()
        self._drawn = True
        self.seek_progress: float | None = None  # the GUI thread reads it, since no frame is sent during a replay
        self._serial, self._next_frame = 0, 0.0
        self._waiting_since: float | None = None  # while training that is due waits for a frame to be drawn

    def send(self, serial: int, command: Command) -> None:
        """Queue a command. Reports carry its `serial` once it has been carried out. Call on the GUI thread."""
        self._commands.put(_Numbered(serial, command))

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
                self._execute_all(player, self._wait_for_commands(pause))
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

    def _wait_for_commands(self, pause: float | None) -> list[_Numbered]:
        """Wait up to `pause` seconds for a command, or indefinitely if it is None. Returns all that are queued."""
        try:
            taken = [self._commands.get(timeout=pause)]
        except queue.Empty:
            return []
        while not self._commands.empty():
            taken.append(self._commands.get())
        return [command for command in taken if command]

    def _execute_all(self, player: Player, batch: list[_Numbered]) -> None:
        for (serial, command), following in zip(batch, [*batch[1:], None], strict=False):
            self._serial, self._next_frame, player.changed = serial, 0.0, True
            self._waiting_since = None
            if not (following and is_superseded(command, following.command)):
                _execute(player, command)

    def _report(self, player: Player, pause: float | None) -> float | None:
        """Send a frame if one is due. Returns how long to wait for commands."""
        if not player.changed or not self._drawn or player.is_replaying:
            return pause
        began = time.perf_counter()
        if pause is not None and began < self._next_frame:
            return min(pause, self._next_frame - began)
        frame = player.frame()
        # A detailed frame of large data is slow to build, so delay the next to leave most of the time for training.
        spent = time.perf_counter() - began
        on_time = max(self._next_frame, began - _FRAME_INTERVAL) + _FRAME_INTERVAL
        self._next_frame = on_time if frame and frame.page is None else max(on_time, began + 3 * spent)
        self._drawn = False
        self._waiting_since = began + spent if player.playing and player.holds_gil and pause == 0 else None
        catching_up = player.is_catching_up or player.changed
        self.reported.emit(
            Report(self._serial, frame, player.obstacle, catching_up, player.seconds, player.replays, player.miss)
        )
        return pause


def _execute(player: Player, command: Command) -> None:
    match command:
        case commands.Load(data, settings, run):
            player.load(data, settings, run)
        case commands.Edit(data, settings, frame_on_screen, gesture):
            player.edit(data, settings, frame_on_screen, gesture)
        case commands.Play():
            player.play()
        case commands.Pause():
            player.pause()
        case commands.Reset():
            player.reset()
        case commands.Step(updates):
            player.step(updates)
        case commands.StepEpoch():
            player.step_epoch()
        case commands.Seek(update):
            player.seek(update)
        case commands.CancelSeek():
            player.cancel_seek()
        case commands.SetSpeed(updates_per_second):
            player.set_speed(updates_per_second)
        case _:
            assert_never(command)

"""The thread that trains."""

import queue
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QThread, Signal

from perceptron_gui.session.frame import Frame

if TYPE_CHECKING:
    from perceptron_gui.session.player import Player

_FRAME = 1 / 64  # seconds


@dataclass(frozen=True)
class Command:
    """A call of one of Player's methods."""

    serial: int
    name: str
    arguments: tuple[Any, ...]

    def gives_way_to(self, later: "Command") -> bool:
        """Of a burst of seeks, or of edits from one drag, only the last matters."""
        if self.name == later.name == "edit":
            return self.arguments[-1] is not None and self.arguments[-1] is later.arguments[-1]
        return self.name == later.name == "seek"


@dataclass(frozen=True)
class Report:
    serial: int  # of the last command obeyed
    frame: Frame | None
    obstacle: str  # why there is no frame
    catching_up: bool  # still on the way to the update or epoch that was asked for


class Worker(QThread):
    """Obeys commands and reports frames, each only once the last was drawn, so that the window cannot fall behind."""

    reported = Signal(object)
    crashed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._commands: queue.SimpleQueue[Command | None] = queue.SimpleQueue()
        self._drawn = True
        self._serial, self._next_frame = 0, 0.0

    def send(self, command: Command) -> None:
        self._commands.put(command)

    def frame_drawn(self) -> None:
        self._drawn = True
        self._commands.put(None)

    def stop(self) -> None:
        self.requestInterruption()
        self._commands.put(None)
        self.wait()

    def run(self) -> None:
        from perceptron_gui.session.player import Player

        player = Player()
        pause: float | None = 0.0
        while not self.isInterruptionRequested():
            try:
                self._obey(player, self._take(pause))
                yields = player.holds_gil and not self._drawn
                until_frame = max(self._next_frame - time.perf_counter(), 0.002 if self._drawn else 0.004)
                pause = None if yields else self._report(player, player.work(until_frame))
            except Exception as error:
                player.abandon()
                self.crashed.emit(error)
                pause = 0.0

    def _take(self, pause: float | None) -> list[Command]:
        try:
            taken = [self._commands.get(timeout=pause)]
        except queue.Empty:
            return []
        while not self._commands.empty():
            taken.append(self._commands.get())
        return [command for command in taken if command]

    def _obey(self, player: "Player", commands: list[Command]) -> None:
        for command, following in zip(commands, [*commands[1:], None], strict=False):
            self._serial, self._next_frame, player.changed = command.serial, 0.0, True
            if not (following and command.gives_way_to(following)):
                getattr(player, command.name)(*command.arguments)

    def _report(self, player: "Player", pause: float | None) -> float | None:
        """Send a frame if one is due. Returns how long to wait for commands."""
        if not player.changed or not self._drawn or player.is_replaying:
            return pause
        began = time.perf_counter()
        if pause is not None and began < self._next_frame:
            return min(pause, self._next_frame - began)
        frame = player.frame()
        # Frames of large data are costly, and must leave most of the time to training.
        spent = time.perf_counter() - began
        on_time = max(self._next_frame, began - _FRAME) + _FRAME
        self._next_frame = on_time if frame and frame.page is None else max(on_time, began + 3 * spent)
        self._drawn = False
        self.reported.emit(Report(self._serial, frame, player.obstacle, player.is_catching_up or player.changed))
        return pause

"""Start-up, the exception hook, and garbage collection on the GUI thread."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from perceptron_gui.core.jit.loops import compiling_in_background
from perceptron_gui.gui.io.preferences import home
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.window import Window

# The worker needs the GIL briefly between compiled loops. By default it would wait up to 5 ms each time.
SWITCH_INTERVAL = 0.00005


class Application(QApplication):
    """macOS hands over a double-clicked file as an event, which may come before there is a window to open it."""

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        self._waiting: list[Path] = []
        self._open: Callable[[Path], object] = self._waiting.append

    def hand_files_to(self, open_path: Callable[[Path], object]) -> None:
        self._open = open_path
        while self._waiting:
            open_path(self._waiting.pop(0))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open(Path(event.file()))
        return super().event(event)


def run(file: str | None) -> int:
    """Open the window, and return the exit code when it closes. The calling thread becomes the GUI thread."""
    app = application()
    with theme.styled_afterwards(app):
        window = Window()
    sys.excepthook = ExceptionHook(window)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C exits at once; the next launch offers the autosave
    window.show()

    def start() -> None:
        window.start(file)
        app.hand_files_to(window.filing.open_path)

    QTimer.singleShot(50, window, start)  # after the first paint
    with compiling_in_background():
        return app.exec()


def application() -> Application:
    app = Application(["perceptron-gui"])
    app.setDesktopFileName("perceptron-gui")
    collect_garbage_on(app)
    sys.setswitchinterval(SWITCH_INTERVAL)
    theme.install(app)
    return app


def collect_garbage_on(owner: QObject) -> None:
    """Run Python's cycle collector from a timer on the GUI thread, and nowhere else.

    Normally it runs on whichever thread allocates, and destroying a Qt object on another thread crashes.
    """
    modules = 0

    def collect() -> None:
        nonlocal modules
        # A large library has been imported. Freeze its objects, or scanning them would slow every collection.
        # A frozen cycle is never freed, and a dialog is one that may hold a whole table, so none must be about.
        if len(sys.modules) > modules + 50 and not QApplication.activeModalWidget():
            modules = len(sys.modules)
            gc.collect()
            gc.freeze()
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if due := [generation for generation in range(3) if counts[generation] > thresholds[generation]]:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(collect)
    timer.start()


class ExceptionHook:
    """Logs an unexpected exception, says so in the window, and starts an autosave."""

    def __init__(self, window: Window) -> None:
        self._window, self._path = window, home() / "errors.log"
        self._handling = False

    def __call__(self, kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, traceback)
        if self._handling:
            return
        self._handling = True
        try:
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                handler = RotatingFileHandler(self._path, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
                handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
                handler.handle(logging.makeLogRecord({"msg": "Unexpected error", "exc_info": (kind, error, traceback)}))
                handler.close()
            self._window.filing.autosave.save()
            what = f"Unexpected error ({kind.__name__}: {error})"
            self._window.store.refuse(f"{what}. Save your work. The details are in {self._path}.")
        finally:
            self._handling = False

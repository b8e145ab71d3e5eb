"""The real window, on a display: frame rates, response times, stalls, seeks and the cost of plot items."""

import os
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui import train
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.jit.loops import compiling_in_background
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.app import application
from perceptron_gui.session.events import documents, editing, transport
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from tests.benchmarks import drawing
from tests.benchmarks.measuring import Row, ms, noisy, race
from tests.benchmarks.one_frame import wait
from tests.gui.user import LEFT, PLAIN, User, until

_application = cache(application)


@contextmanager
def opened(rows, **settings):
    _application()
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, PERCEPTRON_GUI_HOME=home):
        user = User(size=(1440, 900))
        try:
            data = as_dataset(*noisy(rows, 2)[:2], None, "perceptron")
            user.do(documents.open_document, Saved(Project(data, Settings(epochs=10**12, **settings))))
            user.pick(user.window.transport.speed, "Unthrottled")
            user.settle()
            wait(1)
            yield user
        finally:
            user.close()


class Paints(QObject):
    """When each new frame of the run reached the plot."""

    def __init__(self, user):
        super().__init__(user.window)
        self.times, self._user, self._last = [], user, None
        user.canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self._user.frame is not self._last:
            self._last = self._user.frame
            self.times.append(time.perf_counter())
        return False


def frames():
    cases = [
        (200, {}),
        (100_000, {}),
        (1_000_000, {}),
        (10_000_000, {}),
        (200, {"degree": 3}),
        (200, {"kernel": "rbf", "gamma": 0.1}),
    ]
    for rows, settings in cases:
        with opened(rows, **settings) as user:
            user.keys("Space")
            wait(1)
            paints = Paints(user)
            wait(5)
            assert user.playing
            gaps = np.diff(paints.times)
        rate, slow = 1 / gaps.mean(), np.quantile(gaps, 0.95)
        what = f"Frames, {rows:,} points" + "".join(f", {name} {value}" for name, value in list(settings.items())[:1])
        target, holds = ("30/s", rate >= 30) if settings else ("60/s; 25 ms", rate >= 60 and slow <= 0.025)
        yield Row(what, f"{rate:.0f} a second; 95% within {ms(slow)}", target, holds)


def plot_items():
    """Our own plot items are worth their code only while they are faster than pyqtgraph's."""
    _application()
    for what, case in drawing.CASES.items():
        ours, stock = drawing.seconds_per_frame(*case)
        measured = f"{stock / ours:.1f}x pyqtgraph's speed ({ms(ours)} against {ms(stock)})"
        yield Row(f"Drawing {what}", measured, "1x", ours <= stock)


def unthrottled():
    rates = []
    with opened(100_000) as user:
        for _ in range(7):
            (seconds,) = race(lambda: train(user.data, epochs=700), rounds=1)
            user.keys("Ctrl+R", "Space")
            began = time.perf_counter()
            wait(2)
            rates.append((user.frame.state.visits / (time.perf_counter() - began), 700 * 100_000 / seconds))
            user.keys("Space")
    ours, theirs = np.median(rates, axis=0)
    measured = f"{ours / theirs:.0%} of headless ({ours / 1e6:.0f} against {theirs / 1e6:.0f} million rows a second)"
    yield Row("Training in the window, 100,000 rows", measured, "70%", ours >= 0.7 * theirs)


def timed(action, done=lambda: True):
    """The seconds from an action until its result is on screen."""
    began = time.perf_counter()
    action()
    until(done)
    QApplication.processEvents()
    return time.perf_counter() - began


def answers():
    for rows in (200, 1_000_000):
        with compiling_in_background(), opened(rows) as user:  # as in the app, whose worker does not load Numba itself
            pauses, clicks = [], []
            user.canvas.fit(Rect(-6, 6, -6, 8), square=False)
            for at in range(10):
                user.keys("Space")
                wait(0.3 + at / 100)
                clicks.append(timed(lambda at=at: user.click(at - 5, 7)))
                assert len(user.canvas.shown.data) == rows + at + 1 or user.canvas.pending
                wait(0.5 + at / 20)
                pauses.append(timed(lambda: user.press(user.window.transport.train), lambda: not user.frame.playing))
                wait(0.2)
        for what, times in (("Pause", pauses), ("A new point", clicks)):
            measured = f"{ms(np.median(times))}; worst of ten {ms(max(times))}"
            yield Row(f"{what} in mid-run, {rows:,} points", measured, "50 ms", max(times) <= 0.05)


def longest_stall(moves):
    """The longest time for which the event loop was blocked, during the moves and for a second after."""
    beats, timer = [time.perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    for _ in moves:
        wait(0.016)
    wait(1)
    timer.stop()
    return np.diff(beats).max()


def stalls():
    with opened(1_000_000) as user:
        viewport = user.canvas.viewport()
        user.keys("Shift+Right")

        def stroke():
            QTest.mousePress(viewport, LEFT, PLAIN, QPoint(80, 24))  # clear of the points, or a pan would move one
            for step in range(40):
                yield QTest.mouseMove(viewport, QPoint(150 + 11 * step, 80 + 8 * step))
            QTest.mouseRelease(viewport, LEFT, PLAIN, QPoint(590, 400))

        def zoom():
            for turn in [120] * 20 + [-120] * 20:
                place, none = QPointF(400, 350), Qt.MouseButton.NoButton
                event = QWheelEvent(place, place, QPoint(), QPoint(0, turn), none, PLAIN, Qt.ScrollPhase(0), False)
                yield QApplication.sendEvent(viewport, event)

        def watched(moves, widths):
            for _ in moves:
                widths.append(user.canvas.shown_rect.right - user.canvas.shown_rect.left)
                yield

        for what, tool, moves in (
            ("Pan", "P", stroke),
            ("Zoom", "P", zoom),
            ("Brush", "B", stroke),
            ("Erase", "E", stroke),
        ):
            user.keys(tool, "F")
            wait(0.5)
            rect, rows, widths = user.canvas.shown_rect, len(user.data), []
            stall = longest_stall(watched(moves(), widths))
            user.settle()
            happened = {
                "Pan": user.canvas.shown_rect.left < rect.left and len(user.data) == rows,
                "Zoom": min(widths) < (rect.right - rect.left) / 2,
                "Brush": len(user.data) > rows,
                "Erase": len(user.data) < rows,
            }
            assert happened[what], f"{what} did nothing, so there was no stall to measure"
            yield Row(f"{what}, 1,000,000 points", f"longest stall {ms(stall)}", "100 ms", stall <= 0.1)


def seeking():
    with opened(100_000) as user:
        user.do(editing.set_settings, {"max_updates": 10**9})
        user.keys("Space")
        until(lambda: user.frame.state.outcome, 3000)
        user.settle()
        times = [
            timed(lambda to=to: user.do(transport.seek, to), lambda to=to: user.frame.state.updates == to)
            for to in np.random.default_rng(0).integers(0, 10**9, 30).tolist()
        ]
    measured = f"{ms(np.median(times))}; worst of thirty {ms(max(times))}"
    yield Row("Seek in a billion updates", measured, "100 ms", max(times) <= 0.1)

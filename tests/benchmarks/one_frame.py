"""Prints the GUI thread's processor time for a frame of each project that is named.

It uses only what a user could, so that it also runs in the checkout of an earlier release.
"""

import sys
import time

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer

from perceptron_gui.core.jit.loops import compiling_in_background, is_compiling
from perceptron_gui.gui.app import application
from tests.gui.user import User


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


class Paints(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def seconds_a_frame(path):
    user = User(path, size=(1440, 900))
    user.pick(user.window.transport.speed, "1,000 updates/s")
    user.keys(*["N"] * ("network" in path), "Space")
    wait(1.5)
    while is_compiling():
        wait(0.5)
    paints, began, before = Paints(), time.thread_time(), user.window.transport.number.text()
    user.canvas.viewport().installEventFilter(paints)
    wait(2.5)
    each = (time.thread_time() - began) / paints.count
    assert "Pause" in user.window.transport.train.text()
    assert user.window.transport.number.text() != before
    user.close()
    return each


if __name__ == "__main__":
    application()
    with compiling_in_background():
        print(*map(seconds_a_frame, sys.argv[1:]))

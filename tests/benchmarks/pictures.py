"""60,000 pictures in the real window. Memory is measured in a process of its own."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer

from perceptron_gui.catalog.synthetic import Recipe, generate
from perceptron_gui.core.jit.loops import compiling_in_background, is_compiling
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.app import application
from perceptron_gui.session.events import documents, editing, transport
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from tests.benchmarks.measuring import Row, ms
from tests.benchmarks.one_frame import Paints, wait
from tests.gui.user import User


def sixty_thousand_pictures():
    from tests.picture_files import digits, write_idx  # scikit-learn would add to the measured process

    with tempfile.TemporaryDirectory() as name:
        images, labels = digits(60_000, 28)
        idx, csv = write_idx(Path(name), images, labels), Path(name, "train.csv")
        np.savetxt(csv, np.column_stack([labels, images.reshape(len(images), -1)]), "%d", ",")
        for kind, path in (("IDX", idx), ("CSV", csv)):
            command, home = [sys.executable, "-m", __name__, str(path)], {"PERCEPTRON_GUI_HOME": f"{name}/{kind}"}
            peak, stall, ours, theirs = json.loads(subprocess.check_output(command, env=os.environ | home))
            measured = f"peak {peak / 1e6:,.0f} MB; longest stall {ms(stall)}"
            yield Row(f"60,000 pictures as {kind}", measured, "1 GB; 100 ms", peak < 1e9 and stall <= 0.1)
    yield Row("A frame, 784-30-10", f"{ours / theirs:.2f} of 2-8-8-1's ({ms(ours)})", "1", ours <= theirs)


def _seconds_a_frame(user, widget):
    user.pick(user.window.transport.speed, "1,000 updates/s")
    user.do(transport.toggle)
    wait(1.5)
    while is_compiling():
        wait(0.5)
    paints, began = Paints(), time.thread_time()
    widget.installEventFilter(paints)
    wait(3)
    each = (time.thread_time() - began) / paints.count
    assert user.playing
    user.do(transport.toggle)
    user.settle()
    return each


def _open_train_and_rewind(path):
    user = User(size=(1440, 900))
    beats, timer = [time.perf_counter()], QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    user.window.filing.open_path(path)
    user.accept()
    user.do(editing.set_settings, {"hidden": (30,), "test_size": 0.15})
    user.settle()
    ours = _seconds_a_frame(user, user.window.cards.pictures.sheet)
    for update in (8_000, 100, 5_000, 0):
        user.do(transport.seek, update)
        user.settle()
        assert user.frame.state.updates == update
    peak = 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    stall, spirals = np.diff(beats).max(), generate(Recipe(shape="Spirals"))
    user.do(documents.open_document, Saved(Project(spirals, Settings(hidden=(8, 8), tol=0, epochs=10**9))))
    user.keys("N")
    theirs = _seconds_a_frame(user, user.canvas.viewport())
    user.close()
    return peak, stall, ours, theirs


if __name__ == "__main__":
    application()
    with compiling_in_background():
        print(json.dumps(_open_train_and_rewind(Path(sys.argv[1]))))

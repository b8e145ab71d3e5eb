"""What needs a process of its own: start-up, the first update, and memory."""

import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.measuring import Row, ms, noisy, race

# Each exits when its plot has first been painted.
_EXIT_ON_PAINT = """
import os
from PySide6.QtCore import QTimer
paint = Plot.paintEvent
Plot.paintEvent = lambda self, event: (paint(self, event), QTimer.singleShot(0, lambda: os._exit(0))) and None
"""
_BARE = f"""
import pyqtgraph as pg
class Plot(pg.PlotWidget): pass
{_EXIT_ON_PAINT}
app = pg.mkQApp()
window = Plot()
window.resize(1440, 900)
window.show()
app.exec()
"""
_OURS = f"""
from perceptron_gui.gui.data_plot.canvas import Canvas as Plot
{_EXIT_ON_PAINT}
from perceptron_gui.cli.main import main
main([])
"""


def python(code, cold=False):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"PERCEPTRON_GUI_HOME": home} | ({"NUMBA_CACHE_DIR": home} if cold else {})
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as pyqtgraph does
        return subprocess.run([sys.executable, "-c", code], env=environment, check=True, stdout=subprocess.PIPE).stdout


def alone(function, *arguments, cold=False):
    """The numbers that a function of this module returns in a new process."""
    return [
        float(word)
        for word in python(f"from {__name__} import *; print(*{function.__name__}{arguments})", cold).split()
    ]


def start_up():
    ours, bare = race(lambda: python(_OURS), lambda: python(_BARE))
    measured = f"{ours / bare:.1f}x a bare pyqtgraph window ({ms(ours)} against {ms(bare)})"
    yield Row("Window on screen", measured, "1.5x", ours <= 1.5 * bare)


def first_train(delay):
    from perceptron_gui.core.jit.loops import compiling_in_background

    with compiling_in_background():
        return _first_train(delay)


def _first_train(delay):
    from perceptron_gui.catalog.synthetic import Recipe, generate
    from perceptron_gui.gui.app import application
    from perceptron_gui.gui.window import Window
    from perceptron_gui.session.events import documents
    from perceptron_gui.session.project import Project
    from perceptron_gui.session.saved import Saved
    from tests.benchmarks.window import timed, wait

    application()
    window = Window()
    window.show()
    window.start()
    window.store.do(documents.open_document, Saved(Project(generate(Recipe(size=100)))))
    wait(delay)
    seconds = timed(
        window.transport.train.click, lambda: window.store.state.frame and window.store.state.frame.state.updates
    )
    window.close_without_asking()
    return [seconds]


def first_update():
    seconds = max(alone(first_train, delay, cold=True)[0] for delay in (0.2, 1, 3))
    yield Row("First update after Train, empty cache", f"worst of three {ms(seconds)}", "200 ms", seconds <= 0.2)


def first_homework():
    X, y, _ = noisy(400, 4)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "homework.csv"
        np.savetxt(path, np.column_stack([X, y]), delimiter=",")
        for model in ("perceptron", "logistic"):  # the classes overlap, so the perceptron runs all 1,000 epochs
            command = f"from perceptron_gui.cli.main import main; main(['train', {str(path)!r}, '--model', {model!r}])"
            fill_cache = "from perceptron_gui.core.jit.loops import Loop; Loop.__call__ = Loop.compiled; "
            python(fill_cache + command)
            cold, warm = race(partial(python, command, cold=True), partial(python, command), rounds=3)
            measured = f"{cold / warm:.1f}x a full one ({ms(cold)} against {ms(warm)})"
            yield Row(f"`train` on 400 x 4, {model}, empty cache", measured, "1.5x", cold <= 1.5 * warm)


def memory(field):
    """Bytes: VmRSS now, or VmHWM at the peak. Linux only."""
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def trained(rows, epochs):
    """In the window: the seconds that training took, the peak above the idle app, and the data's own bytes."""
    from perceptron_gui.api.tables import as_dataset
    from perceptron_gui.core.settings import Settings
    from perceptron_gui.session.events import documents
    from perceptron_gui.session.project import Project
    from perceptron_gui.session.saved import Saved
    from tests.benchmarks.window import opened, wait

    with opened(10) as user:
        idle = memory("VmRSS")
        X, y, _ = noisy(rows, 2)
        data = as_dataset(X, y, None, "perceptron")
        del X, y, _
        user.do(documents.open_document, Saved(Project(data, Settings(epochs=epochs))))
        user.settle()
        began = time.perf_counter()
        user.window.transport.train.click()
        while user.playing:
            wait(0.01)
        seconds = time.perf_counter() - began
        wait(1)
        return seconds, memory("VmHWM") - idle, data.X.nbytes + data.values.nbytes + data.ids.nbytes


def scaling():
    (short, _, _), (long, above, size) = (alone(trained, rows, 20) for rows in (1_000_000, 10_000_000))
    yield Row("Ten million rows: time", f"{long / short:.1f}x a million ({long:.1f} s)", "12x", long <= 12 * short)
    measured = f"{above / size:.1f}x the data ({above / 1e6:,.0f} MB)"
    yield Row("Ten million rows: peak memory", measured, "3x", above <= 3 * size)
    few, many = (alone(trained, 100_000, epochs)[1] for epochs in (1000, 10_000))
    yield Row("Ten times the epochs", f"{(many - few) / 1e6:.0f} MB more", "50 MB", many - few < 50e6)

"""Build the wheel, install it in a new environment outside the checkout, and use it there.

`check_wheel.py REQUIREMENT` installs that instead, such as a git URL.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import smoke

ROOT = Path(__file__).absolute().parents[1]
_IN_THE_WINDOW = """
import time
from perceptron_gui.catalog.samples import SAMPLES
from perceptron_gui.gui.app import application
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.window import Window

def until(condition):
    while not condition():
        app.processEvents()
        time.sleep(0.005)

app = application()
assert not theme.icon("app").pixmap(32).isNull()
window = Window()
window.show()
window.start()
store = window.store
for name in SAMPLES:
    window.menu_actions["sample", name].trigger()
    until(lambda: store.state.file.title == name)
    if len(store.state.project.data):  # the one for drawings starts empty
        window.transport.step.click()
        until(lambda: store.state.frame and store.state.frame.state.updates)
window.close()
print("The window loads every sample, and trains on it.")
"""

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = [programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if not sys.argv[1:]:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", ROOT / "dist", ROOT], check=True)
    wanted = sys.argv[1:] or [max((ROOT / "dist").glob("*.whl"), key=lambda wheel: wheel.stat().st_mtime)]
    subprocess.run([*pip, "install", "--no-compile", "-c", ROOT / "packaging" / "constraints.txt", *wanted], check=True)
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "PERCEPTRON_GUI_HOME": name}
    subprocess.run([programs / "python", "-c", _IN_THE_WINDOW], cwd=folder, env=environment, check=True, timeout=300)
    smoke.check(programs / "perceptron-gui")

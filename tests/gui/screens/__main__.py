"""python -m tests.gui.screens WIDTHxHEIGHT FOLDER [SCENE ...]"""

import json
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt, qInstallMessageHandler

from perceptron_gui.gui.app import application
from tests.gui.screens import at_rest, look, present
from tests.gui.screens.scenes import SCENES, play
from tests.gui.user import User


def screens(size, out, names):
    found, pictures = [], 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        screen = {"name": "screen", "x": 0, "y": 0, "width": size[0], "height": size[1], "logicalDpi": 96, "dpr": 1}
        (folder / "screen.json").write_text(json.dumps({"windowFrameMargins": False, "screens": [screen]}))
        os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={folder / 'screen.json'}"
        os.environ["PERCEPTRON_GUI_HOME"] = str(folder / "home")
        application().setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        qInstallMessageHandler(lambda kind, where, text: text.startswith("This plugin") or print(text, file=sys.stderr))
        user, sys.excepthook = (
            User(size=size),
            lambda *error: (found.append(repr(error[1])), sys.__excepthook__(*error)),
        )
        for theme in os.environ.get("THEMES", "light dark").split():
            user.menu(("theme", theme))
            for presenting in (False, True):
                present(user, presenting, size)
                for scene in names:
                    for moment in play(user, scene, folder):
                        at_rest(user)
                        faults = look(user, moment, size, out)
                        print(*faults, sep="\n", end="\n" * bool(faults), flush=True)
                        found, pictures = found + faults, pictures + 1
        user.close()
    print(f"{pictures} pictures in {out}, with {len(found)} faults.")
    return int(bool(found))


if __name__ == "__main__":
    (out := Path(sys.argv[2])).mkdir(parents=True, exist_ok=True)
    sys.exit(screens(tuple(map(int, sys.argv[1].split("x"))), out, sys.argv[3:] or list(SCENES)))

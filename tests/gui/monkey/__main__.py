"""The soak test. `python -m tests.gui.monkey ACTIONS [SEED]` is `make soak`."""

import ctypes
import gc
import os
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, qInstallMessageHandler

from perceptron_gui.core.jit.loops import compiling_in_background
from perceptron_gui.gui.app import application
from tests.benchmarks.launching import memory
from tests.gui.monkey import Monkey


def megabytes_held():
    """Without the libraries' files, whose pages come and go, or the freed memory that glibc keeps for reuse."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return memory("RssAnon") / 1e6


def soak(actions, seed):
    faults, sizes = Counter(), []

    def record(*error):
        """One fault often repeats at every refresh, so only its first time is printed."""
        place = error[0], *(f"{each.filename}:{each.lineno}" for each in traceback.extract_tb(error[2])[-2:])
        faults[place] += 1
        if faults[place] == 1:
            print(f"After {list(monkey.recent)}:", "".join(traceback.format_exception(*error)), file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder, compiling_in_background():
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["PERCEPTRON_GUI_HOME"] = folder + "/home"
        application().setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        qInstallMessageHandler(lambda kind, where, text: text.startswith("This plugin") or print(text, file=sys.stderr))
        warnings.simplefilter("error")
        # `dates.py` silences this one, but Numba's compiler puts the filters back from its own thread.
        warnings.filterwarnings("ignore", "Parsing dates in")
        monkey, sys.excepthook = Monkey(seed, Path(folder)), record
        for done in range(1, actions + 1):
            try:
                monkey.act()
            except Exception:
                record(*sys.exc_info())
            if done % (actions // 20) == 0:
                sizes.append(megabytes_held())
                print(f"{done:,} actions, {faults.total()} faults, {sizes[-1]:.0f} MB", flush=True)
        monkey.user.close()
    print(dict(monkey.tally))
    growth = np.median(sizes[-5:]) - np.median(sizes[5:10])  # the first quarter loads the libraries
    print(f"Memory grew by {growth:.0f} MB from the second quarter to the last.")
    return int(bool(faults) or growth > 100)


if __name__ == "__main__":
    sys.exit(soak(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0))

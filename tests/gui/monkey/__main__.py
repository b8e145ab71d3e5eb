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

from perceptron_gui.core.jit import loops
from perceptron_gui.gui.app import application
from tests.benchmarks.launching import memory
from tests.gui.monkey import Monkey
from tests.gui.monkey.files import reopen
from tests.gui.user import until

STRETCHES = 40  # memory is measured after each


def megabytes_held(monkey):
    """In a new window, so without what Undo keeps on purpose.

    The libraries' files, whose pages come and go, and the freed memory that glibc keeps for reuse do not count either.
    """
    reopen(monkey)
    until(lambda: not loops.is_compiling())
    gc.unfreeze()  # a closed window may be among the objects that the program froze
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return memory("RssAnon") / 1e6


def is_growing(sizes, loops_used):
    """Each loop keeps memory once it is used, so only the stretches that used no new one can show a leak."""
    first = STRETCHES // 4  # the first quarter loads the libraries
    growth, is_quiet = np.diff(sizes[first:]), np.diff(loops_used[first:]) == 0
    print(f"Memory grew by {growth[is_quiet].sum():.0f} MB in {is_quiet.sum()} stretches with no new loop,", end=" ")
    print(f"and by {growth[~is_quiet].sum():.0f} MB in the other {(~is_quiet).sum()}.")
    return growth[is_quiet].sum() > 100


def soak(actions, seed):
    faults, sizes, loops_used = Counter(), [], []

    def record(*error):
        """One fault often repeats at every refresh, so only its first time is printed."""
        place = error[0], *(f"{each.filename}:{each.lineno}" for each in traceback.extract_tb(error[2])[-2:])
        faults[place] += 1
        if faults[place] == 1:
            print(f"After {list(monkey.recent)}:", "".join(traceback.format_exception(*error)), file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder, loops.compiling_in_background():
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
            if done % (actions // STRETCHES) == 0:
                sizes.append(megabytes_held(monkey))
                loops_used.append(len(loops._requests))
                progress = f"{done:,} actions, {faults.total()} faults, {loops_used[-1]} loops, {sizes[-1]:.0f} MB"
                print(progress, flush=True)
        monkey.user.close()
    print(dict(monkey.tally))
    return int(is_growing(sizes, loops_used) or bool(faults))


if __name__ == "__main__":
    sys.exit(soak(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0))

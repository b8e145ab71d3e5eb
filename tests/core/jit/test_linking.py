"""Loops from one factory, compiled by different processes, must not call each other's helpers."""

import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys
import numpy as np
from perceptron_gui.core.jit.loops import Loop, called

def make(factor):
    @called
    def helper(X):
        return factor * X[0]

    def scaled(X):
        return helper(X)

    return Loop(scaled, variant=str(factor))

print(*(make(int(factor)).compiled(np.ones(1)) for factor in sys.argv[1:]))
"""


def test_each_cached_loop_keeps_its_own_helper(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    shared = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(Path(__file__).parents[3])}
    printed = [
        subprocess.check_output([sys.executable, tmp_path / "script.py", *factors], env=shared, text=True).split()
        for factors in ("2", "3", "23")
    ]
    assert printed == [["2.0"], ["3.0"], ["2.0", "3.0"]]

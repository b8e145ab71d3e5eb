"""Frames beside those of the last release, which is taken from the git history."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.project import save_project
from perceptron_gui.session.project import Project
from perceptron_gui.session.race import Race
from perceptron_gui.session.saved import Saved
from tests.benchmarks.measuring import Row, ms, noisy

RELEASE = "7893b17"
SIX = Race.of("optimizer", "plain,momentum,nesterov,adagrad,rmsprop,adam")
# Each has its rows, its settings, its race, and the share of the release's time that it may take.
CASES = {
    "200 points": (200, {}, None, 1),
    "1,000,000 points": (1_000_000, {}, None, 1),
    "degree 3": (200, {"degree": 3}, None, 1),
    "rbf": (200, {"kernel": "rbf", "gamma": 0.1}, None, 0.5),
    "2-8-8-1 network": (500, {"hidden": (8, 8), "tol": 0.0}, None, 0.5),
    "race of six": (200, {"model": "logistic", "tol": 0.0}, SIX, 0.5),
}


def _measured(checkout, paths, folder):
    places = [str(checkout), str(checkout / "resources")]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(places),
        "PERCEPTRON_GUI_HOME": tempfile.mkdtemp(dir=folder),
    }
    command = [sys.executable, "-P", Path(__file__).with_name("one_frame.py"), *paths]
    return list(map(float, subprocess.check_output(command, env=environment, text=True).split()))


def frames_beside_the_release(rounds=2):
    here = Path(__file__).parents[2]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=here)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        paths = [folder / f"{what}.perceptron" for what in CASES]
        for path, (rows, settings, race, _) in zip(paths, CASES.values(), strict=True):
            data = as_dataset(*noisy(rows, 2)[:2], None, "perceptron")
            save_project(Saved(Project(data, Settings(epochs=10**12, **settings), race=race)), path)
        times = [[_measured(checkout, paths, folder) for checkout in (here, folder)] for _ in range(rounds)]
    for (what, (*_, share)), ours, theirs in zip(CASES.items(), *np.min(times, axis=0), strict=True):
        measured = f"{ours / theirs:.2f} of {RELEASE}'s time ({ms(ours)} against {ms(theirs)})"
        yield Row(f"A frame, {what}", measured, f"{share}", ours <= share * theirs)

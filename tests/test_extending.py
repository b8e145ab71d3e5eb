"""The examples of docs/extending.md, put into a copy of the package as the page says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

TRIAL = """
import numpy as np
from perceptron_gui import load_weights, train
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.session.framer import Framer
from tests.explain.test_working import assert_printed
from tests.making import problem

x = np.arange(20.0)
y = 2 * x + 1 + 500 * (x == 19)
train(x, y, model="huber", optimizer="heavy_ball", epochs=3000).save("weights.json")
assert abs(load_weights("weights.json").weights[0] - 2) < 0.05, "an outlier should hardly move the line"

run = Run(problem(x, y, model="huber", optimizer="heavy_ball", method="sgd", lr=0.1))
run.advance(updates=3)
working = Framer(run).frame(detailed=True).explanation.working
assert [line.rule for line in working[:3]] == ["g[w] = clip(a − y, −1, 1) x", "v[w] ← 0.5·v + g", "w ← w − η·v"]
(b, w), ((v_b, v_w),) = run.state.parameters, run.state.memory
for line, wanted in zip([*working[1:3], *working[4:]], [v_w, w, v_b, b], strict=True):
    assert_printed(line.numbers, wanted)
    assert_printed(line.result, wanted)
"""


def test_a_loss_and_an_optimiser_are_one_file_and_one_line_each(tmp_path):
    # Wine 8 lacks the call behind the usual `copy2`.
    package = shutil.copytree(ROOT / "perceptron_gui", tmp_path / "perceptron_gui", copy_function=shutil.copy)
    rules = package / "core" / "rules"
    loss, optimizer = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "extending.md").read_text("utf-8"), re.S)
    (rules / "huber.py").write_text(loss, "utf-8")
    (rules / "optimizers" / "heavy_ball.py").write_text(optimizer, "utf-8")
    registry = (rules / "__init__.py").read_text("utf-8")
    registry = registry.replace("_MODELS = [", '_MODELS = ["huber", ').replace(
        "_OPTIMIZERS = [", '_OPTIMIZERS = ["heavy_ball", '
    )
    (rules / "__init__.py").write_text(registry, "utf-8")
    (tmp_path / "trial.py").write_text(TRIAL, "utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}  # for `tests`; the script's own folder comes first
    subprocess.run([sys.executable, "trial.py"], cwd=tmp_path, env=environment, check=True)

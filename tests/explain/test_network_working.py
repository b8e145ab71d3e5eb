"""Every line of a network's working is evaluated as printed, and held to calculus and to what training made."""

import math
import re

import numpy as np
import pytest

from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.rules import OPTIMIZERS
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.session.framer import Framer
from tests.making import XOR, cloud, problem

FUNCTIONS = {
    "σ": lambda a: 1 / (1 + math.exp(-a)),
    "tanh": math.tanh,
    "ReLU": lambda a: max(a, 0),
    "exp": math.exp,
    "ln": math.log,
    "sqrt": math.sqrt,
    "shrink": lambda w, by: math.copysign(max(abs(w) - by, 0), w),
}
DECIMAL = r"\d+\.\d+(?:e-?\d+)?|\d+e-?\d+|\d{4,}"


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setattr(Loop, "__call__", Loop.plain)


def as_python(text):
    code = re.sub(r" \[[\d,]+ more\]", "", text)
    for old, new in zip("−·²^[]", ("-", "*", "**2", "**", "(", ")"), strict=True):
        code = code.replace(old, new)
    return re.sub(r"√([\d.e-]+)", r"sqrt(\1)", code).replace("√", "sqrt")


def assert_evaluates(line):
    """To within what rounding each of its numbers to four digits can explain."""
    code, result = as_python(line.numbers), float(as_python(line.result))
    value, slack = eval(code, dict(FUNCTIONS)), 6e-4 * abs(result) + 1e-12
    for found in re.finditer(DECIMAL, code):
        if found[0] not in ("0.9", "0.99", "0.999"):  # the optimisers' constants are exact
            nudged = f"{code[: found.start()]}{float(found[0]) * 1.0006!r}{code[found.end() :]}"
            slack += abs(eval(nudged, dict(FUNCTIONS)) - value)
    assert abs(value - result) <= slack, line


def third_update(task):
    run = Run(task)
    for _ in range(3):
        before = run.state.parameters
        run.advance(updates=1)
    return before, run.state.parameters, Framer(run).frame(detailed=True).explanation


def printed(line):
    return pytest.approx(float(as_python(line.result)), rel=1e-3, abs=1e-7)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    ("model", "classes"), [("logistic", 2), ("logistic", 6), ("svm", 3), ("adaline", 5), ("linear", 0)]
)
def test_every_line_gives_its_result(model, classes, optimizer):
    balanced = "balanced" if classes else None
    for extra in (
        {"activation": "sigmoid", "method": "sgd", "class_weight": balanced, "schedule": "inverse"},
        {"activation": "tanh", "method": "bgd", "reduction": "sum", "l2": 0.1, "l1": 0.01},
        {"activation": "relu", "batch_size": 3, "class_weight": balanced, "l1": 0.02},
        {"activation": "linear", "batch_size": 7, "bias": False, "lr": 0.01},
    ):
        task = problem(*cloud(23, 2, classes), hidden=(6, 2), model=model, optimizer=optimizer, **extra)
        before, after, told = third_update(task)
        rows = np.searchsorted(task.train.index, told.rows) if len(told.rows) else [0]
        followed = task.train.taken(np.array(rows[:1]))
        counts = followed.weights[0] if len(followed.weights) else 1

        def loss(parameters):
            return task.network.summed(task.loss, parameters[None], followed)[0, 0] / counts  # noqa: B023

        for index in range(0, task.size, 4):
            parts = told.passes.parts(index)
            for line in (line for part in parts.values() for line in part.working if line.numbers):
                assert_evaluates(line)
            assert loss(before) == printed(parts["Forward"].working[-1])
            if not (lines := parts["Weight"].working):
                assert (task.is_bias[index], after[index]) == (True, 0)
                continue
            assert after[index] == printed(lines[-1])
            nudge = 1e-6 * (np.arange(task.size) == index)
            if extra["activation"] != "relu":  # whose corner a unit may sit on
                assert (loss(before + nudge) - loss(before - nudge)) / 2e-6 == printed(lines[1])


def test_a_textbooks_example():
    start = (0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45)
    settings = {"method": "sgd", "order": "file", "optimizer": "plain", "lr": 0.5, "scale": False, "init": start}
    run = Run(problem([[0.05, 0.1], [1, 1]], [1, 0], hidden=(2,), activation="sigmoid", **settings))
    run.advance(updates=1)
    parts = Framer(run).frame(detailed=True).explanation.passes.parts(2)
    assert parts["Forward"].story == ['Point 1 has x = (0.05, 0.1) and is "1", so t = 1.']
    assert [" = ".join(line) for part in parts.values() for line in part.working] == [
        "a¹[1] = b + w·x = 0.35 + 0.15·0.05 + 0.2·0.1 = 0.3775",
        "h¹[1] = σ(a¹[1]) = σ(0.3775) = 0.5933",
        "a¹[2] = b + w·x = 0.35 + 0.25·0.05 + 0.3·0.1 = 0.3925",
        "h¹[2] = σ(a¹[2]) = σ(0.3925) = 0.5969",
        "a²[1] = b + w·h¹ = 0.6 + 0.4·0.5933 + 0.45·0.5969 = 1.106",
        "p = σ(a²[1]) = σ(1.106) = 0.7514",
        "L = −ln(p) = −ln(0.7514) = 0.2859",
        "δ²[1] = p − t = 0.7514 − 1 = −0.2486",
        "δ¹[1] = w δ² h (1 − h) = 0.4·(−0.2486)·0.5933·(1 − 0.5933) = −0.024",
        "δ¹[2] = w δ² h (1 − h) = 0.45·(−0.2486)·0.5969·(1 − 0.5969) = −0.02692",
        "δ¹[1] = w δ² h (1 − h) = 0.4·(−0.2486)·0.5933·(1 − 0.5933) = −0.024",
        "∂L/∂w = ∂L/∂a · ∂a/∂w = δ¹[1]·x[2] = (−0.024)·0.1 = −0.0024",
        "g = ∂L/∂w = (−0.0024) = −0.0024",
        "w¹[1,2] ← w − η·g = 0.2 − 0.5·(−0.0024) = 0.2012",
    ]


def test_a_saturated_unit_gets_the_digits_that_its_slope_needs():
    *_, told = third_update(problem(*XOR, hidden=(1,), init=(8, 0, 0, 0, 1), lr=1e-9))
    line = told.passes.parts(1)["Backward"].working[-1]
    assert eval(as_python(line.numbers)) == pytest.approx(float(as_python(line.result)), rel=0.02)


def test_large_layers_are_summarised():
    *_, told = third_update(problem(*XOR, hidden=(100, 100), lr=0.001))
    parts = told.passes.parts(5000)
    assert [len(part.working) for part in parts.values()] == [9, 5, 6]
    assert max(len(text) for part in parts.values() for line in part.working for text in line) < 110

"""With optimisers, penalties and class weights too, each line's symbols and its numbers both give its result."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_gui.core.timeline.run import Run
from tests.explain.test_working import Update
from tests.making import cloud, problem, varied_problems

FUNCTIONS = {
    "array": np.array,
    "sqrt": np.sqrt,
    "sign": np.sign,
    "total": lambda values: values.sum(axis=0),
    "shrink": lambda w, by: np.sign(w) * np.maximum(np.abs(w) - by, 0),
}


def evaluated(text, symbols=None):
    code = re.sub(r"\[.*?\]", "", text).replace("λ₁", "L").replace("−", "-").replace("·", "*")
    code = re.sub(r"Σ ((?:c )?(?:\(.*?\)|[yh])(?: x)?)", r"total(\1)", code).replace("²", "**2").replace("^", "**")
    code = re.sub(r"√([\w.]+(?:-\d+)?)", r"√(\1)", code)
    code = re.sub(r"(?<![a-z])\(([^()]*,[^()]*)\)", r"(array([\1]))", code).replace("√", "sqrt")
    code = re.sub(r"(?<=[\w)]) (?=[\w(])", "*", code)
    return np.ravel(eval(code, FUNCTIONS | (symbols or {})))


def rounding_in(text):
    """How far the value moves if each number in turn is off by the last of its four digits."""
    value = evaluated(text)
    return sum(
        np.abs(evaluated(f"{text[: each.start()]}{float(each[0]) * 1.0006}{text[each.end() :]}") - value)
        for each in re.finditer(r"(?<![\d.e])(?<!e−)(?!0\.9+\b)\d+(?:\.\d+)?", text)
    )


def check(task, wanted):
    shown, run = Update(task, wanted), Run(task)
    while run.state.updates < wanted and not run.state.outcome:
        memory = run.state.memory
        run.advance(updates=1)
    counts = task.train.weights[shown.rows, None] if len(task.train.weights) else 1.0
    values = {}  # by a line's left side, as the lines so far have left them
    for rule, numbers, result in shown.told.working:
        left, right = re.split(" ← | = ", rule)
        if left[0] in "wb":
            part, k = left[0], task.data.names.index(left[2:-1]) if "[" in left else 0
        else:
            part, k = left[2], int(shown.labels[0]) if task.outputs > 1 else 0
        columns = slice(1, None) if part == "w" else 0
        symbols = shown.symbols(k) | {"c": counts, "L": task.settings.l1, "μ": task.settings.momentum}
        symbols["h"] = np.where(symbols["y"] * symbols["a"] <= 1 + 1e-12, -symbols["y"], 0)
        for at, name in enumerate(task.optimizer.memory):
            symbols[name] = task.matrix(memory[at])[k, columns]
        symbols |= {"k": run.state.updates} if "^k" in rule else {}
        value = evaluated(right, symbols | values.setdefault((part, k), {}))
        values[part, k][left[0]] = value
        assert evaluated(result) == pytest.approx(value, rel=6e-4, abs=1e-9), rule
        assert (np.abs(evaluated(numbers) - value) <= rounding_in(numbers) + 1e-9).all(), numbers
    assert {part for part, _ in values} == ({"w", "b"} if task.settings.bias else {"w"})
    for (part, k), found in values.items():
        assert found[part] == pytest.approx(shown.after[k, 1:] if part == "w" else shown.after[k, :1], abs=1e-9)


@settings(max_examples=150)
@given(varied_problems(), st.integers(1, 6))
def test_any_update_of_any_run(task, update):
    check(task, update)


@pytest.mark.parametrize("optimizer", ["plain", "adam"])
def test_without_a_bias_a_class_called_b_keeps_its_weights(optimizer):
    X, y = cloud(13, 2, 3)
    names = np.array(["b", "a", "c"])[y]
    check(problem(X, names, model="svm", method="sgd", order="file", bias=False, optimizer=optimizer), 1)

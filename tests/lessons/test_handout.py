"""Handouts and questions."""

import re

import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.lessons.handout import Handout, parts, write
from perceptron_gui.session.framer import Framer, next_question

X = np.array([[3.0, 3], [4, 3], [1, 1], [0, 2]])
KINDS = [
    {},
    {"kernel": "rbf"},
    {"method": "bgd", "class_weight": "balanced"},
    {"model": "logistic", "method": "sgd", "optimizer": "adam", "schedule": "inverse-sqrt"},
    {"model": "svm", "method": "sgd", "l1": 0.01, "l2": 0.1},
    {"model": "adaline", "method": "minibatch", "batch_size": 2, "optimizer": "nesterov", "bias": False},
]


def frame_at(updates, classes=("no", "yes"), **settings):
    data = Dataset(X, np.array([1, 1, 0, len(classes) > 2 and 2]), ("x1", "x2"), "y", classes, np.arange(1, 5))
    run = Run(Problem(data, Settings(order="file", scale=False, **settings).resolved(data)))
    while run.state.updates < updates and not run.state.outcome:
        run.advance(updates=1)
    return Framer(run).frame()


@pytest.mark.parametrize("settings", [*KINDS, {"hidden": (2,)}, {"hidden": (6, 2), "activation": "relu", "l1": 0.1}])
def test_the_latex_is_ascii_and_its_formulas_parse(settings):
    frame = frame_at(2, **settings)
    for part in parts(frame):
        text = write(frame, Handout(part))
        assert text.isascii(), text
        for formula in re.findall(r"\$(.*?)\$", text):
            plain = re.sub(r"\\surd|\\allowbreak|\\rule\{.*?pt\}", " r", formula)  # LaTeX has them, and this not
            MathTextParser("path").parse(f"${plain}$")


def test_names_stay_text():
    frame = frame_at(3, ("a_b]$", r"\bye%", "<i>|{"))
    latex, markdown = (write(frame, Handout("updates", markup)) for markup in ("LaTeX", "Markdown"))
    assert r"\bye" not in latex
    assert not re.search(r"(?<!\\)%|a_b", latex)
    assert len(re.findall(r"(?<!\\)\{", latex)) == len(re.findall(r"(?<!\\)\}", latex))
    assert not re.search(r"(?<!\\)[<|$]", markdown)


@pytest.mark.parametrize("settings", KINDS)
def test_the_answer_is_the_next_update_and_standing_still_is_wrong(settings):
    question, later = next_question(frame_at(1, **settings)), frame_at(2, **settings)
    weights = later.problem.alpha(later.kept) if later.problem.kernel else later.kept[1:]
    assert question.judge([*weights, *later.kept[: int(later.settings.bias)]])[0]
    assert not question.judge(question.before)[0]


def test_three_digits_are_enough_unless_the_step_is_smaller():
    usual = next_question(frame_at(1, model="logistic", lr=0.3))
    assert usual.judge([float(f"{value:.3g}") for value in usual.after])[0]
    tiny = next_question(frame_at(1, model="logistic", lr=1e-5, init=(1.0, 1.0, 1.0)))
    assert not tiny.judge([1, 1, 1])[0]


def test_a_networks_working_gives_its_weights_and_follows_the_chosen_one():
    start = (0.11, 0.12, 0.13, 0.14, 0.15, 0.16, 0.17, 0.18, 0.19)
    frame = frame_at(1, hidden=(2,), init=start, method="sgd", optimizer="plain", lr=0.5)
    key, blank = (write(frame, Handout(part, "Markdown", weight=8)).split("![")[0] for part in ("key", "worksheet"))
    assert all(r"| w¹\[2,2\] | 0.16 |" in text for text in (key, blank))
    assert write(frame, Handout("update", "Markdown", weight=8)).endswith(f"= {frame.state.parameters[8]:.4g}")
    assert f"{frame.state.parameters[8]:.4g}" in key
    assert f"{frame.state.parameters[8]:.4g}" not in blank
    assert "| 0.19 |" in write(frame, Handout("table", "Markdown", weight=8))

"""Small inputs for tests."""

import json
import subprocess
import sys

import numpy as np
from hypothesis import strategies as st

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training.problem import Problem

HANG_LI = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]

AWKWARD = ("<=50K", "$x^$", "_a", "=A1", 'it\'s "so"', "西瓜")


def cloud(rows=40, features=3, classes=2, seed=0, noise=0.5):
    """Overlapping classes; with `classes` 0, a quantity."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    scores = X @ random.normal(size=(features, max(classes, 1))) + noise * random.normal(size=(rows, max(classes, 1)))
    if not classes:
        return X, scores[:, 0] + 1
    y = scores.argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


def lopsided(rows=200):
    """A rare class. The last rows are outliers of it, which leave a perceptron in file order below the baseline."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 2))
    y = (X[:, 0] + 0.6 * random.normal(size=rows) > 0.9).astype(int)
    X[-3:], y[-3:] = [[-2, 0], [-1, 1], [-2, -1]], 1
    return X, y


def problem(X, y, **settings):
    data = as_dataset(X, y, None, settings.get("model", "perceptron"))
    return Problem(data, Settings.of(settings).resolved(data))


@st.composite
def problems(draw):
    """Every model, method and order, on a small cloud."""
    model = draw(st.sampled_from(["perceptron", "perceptron", "adaline", "logistic", "linear"]))
    classes = 0 if model == "linear" else draw(st.integers(2, 3))
    choices = {
        "method": ["sgd", "bgd", "minibatch"],
        "order": ["file", "shuffle", "shuffle-once", "random-mistake"],
        "keep": ["last", "pocket", "average"],
        "kernel": [None, None, None, "linear", "poly", "rbf"],
        "init": ["zeros", "random"],
        "reduction": ["mean", "sum"],
        "scale": [True, False],
        "test_size": [0, 0.25],
        "degree": [1, 1, 2],
        "l2": [0, 0.1],
    }
    settings = {name: draw(st.sampled_from(values)) for name, values in choices.items()}
    X, y = cloud(23, draw(st.integers(1, 6)), classes, draw(st.integers(0, 99)), noise=2)
    return problem(X, y, model=model, batch_size=5, epochs=12, **settings)


def through_the_shell(line):
    """The arguments that a program gets when this system's shell runs the line."""
    echo = f'"{sys.executable}" -c "import sys, json; print(json.dumps(sys.argv[1:]))"'
    return json.loads(subprocess.check_output(echo + line.removeprefix("perceptron-gui"), shell=True))


@st.composite
def varied_problems(draw):
    """Every optimiser, schedule and penalty; with and without a bias, class weights and chosen terms."""
    model = draw(st.sampled_from(["svm", "logistic", "adaline", "linear", "perceptron"]))
    choices = {
        "method": ["sgd", "bgd", "minibatch"],
        "optimizer": ["plain", "plain", "momentum", "nesterov", "adagrad", "rmsprop", "adam"],
        "schedule": ["auto", "constant", "inverse", "inverse-sqrt"],
        "lr": [None, 0.004],
        "reduction": ["mean", "sum"],
        "l2": [0, 0.1],
        "l1": [0, 0.05],
        "bias": [True, False],
        "class_weight": [None, "balanced"],
        "terms": [None, "x2, x1*sin(x2), abs(x1)^3"],
    }
    settings = {name: draw(st.sampled_from(values)) for name, values in choices.items()}
    X, y = cloud(13, 2, 0 if model == "linear" else draw(st.integers(2, 3)), draw(st.integers(0, 99)), noise=2)
    return problem(X, y, model=model, batch_size=5, epochs=6, tol=0, **settings)

"""A call that runs many epochs leaves the very state that an epoch at a time does."""

from itertools import product

import numpy as np
import pytest

from perceptron_gui.core.jit.loops import Loop
from perceptron_gui.core.rules import OPTIMIZERS
from perceptron_gui.core.training.trainer import Trainer, first_state
from tests.making import cloud, problem


def assert_same_run(posed, outcome):
    start = slow = fast = first_state(posed)
    one, many, passed, calls = Trainer(posed, start), Trainer(posed, start), {}, 0
    while not slow.outcome:
        slow = one.advance(slow)[0]
        passed[slow.updates, slow.epoch, slow.position] = slow
    while not fast.outcome:
        fast, calls = many.hurry(fast, 7 * posed.cost), calls + 1
        for name, got, wanted in zip(fast._fields, fast, passed[fast.updates, fast.epoch, fast.position], strict=True):
            assert np.array_equal(got, wanted), name
    assert slow.outcome == outcome
    assert calls < len(passed) or len(passed) <= 2


@pytest.fixture(params=["plain", "compiled"])
def form(request, monkeypatch):
    monkeypatch.setattr(Loop, "__call__", getattr(Loop, request.param))


@pytest.mark.parametrize(
    ("classes", "settings", "outcome"),
    [
        (2, {"model": "adaline", "finish": False}, "converged"),
        (2, {"model": "adaline", "lr": 3, "scale": False}, "diverged"),
        (2, {"model": "adaline", "tol": 0, "max_updates": 31, "reduction": "sum", "bias": False}, "limit"),
        (0, {"model": "linear", "l1": 0.3, "l2": 0.1, "schedule": "constant"}, "converged"),
        (0, {"model": "linear", "degree": 4, "epochs": 20, "finish": True}, "converged"),
        (3, {"model": "adaline", "class_weight": "balanced", "schedule": "inverse-sqrt", "epochs": 20}, "limit"),
        (2, {"model": "adaline", "optimizer": "adam", "l1": 0.01, "epochs": 30}, "limit"),
    ],
)
def test_bgd(classes, settings, outcome, form):
    assert_same_run(problem(*cloud(20, 2, classes), **settings), outcome)


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"model": "svm", "l2": 0.1, "tol": 0.01}, "converged"),
        *(({"model": "logistic", "optimizer": name, "l2": 0.1, "epochs": 12}, "limit") for name in OPTIMIZERS),
    ],
)
def test_bgd_with_other_losses_and_optimisers(settings, outcome, monkeypatch):
    monkeypatch.setattr(Loop, "__call__", Loop.plain)  # each would take seconds to compile
    assert_same_run(problem(*cloud(20, 9, noise=3), **settings), outcome)


@pytest.mark.parametrize(
    ("order", "keep"),
    list(product(("file", "shuffle", "shuffle-once", "random-mistake"), ("last", "pocket", "average"))),
)
def test_the_perceptron(order, keep, form):
    overlapping, given = cloud(20, 2, noise=3), {"order": order, "keep": keep, "seed": 2**63 - 1}
    assert_same_run(problem(*overlapping, epochs=25, finish=True, tie="positive", **given), "limit")
    assert_same_run(problem(*overlapping, max_updates=23, class_weight="balanced", bias=False, **given), "limit")
    assert_same_run(problem(*cloud(20, 9, noise=0), **given), "converged")

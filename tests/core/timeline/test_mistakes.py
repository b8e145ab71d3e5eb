"""Mistakes per epoch, against a naive loop."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui import InputError, train
from perceptron_gui.cli.main import main
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline import curve, mistakes
from perceptron_gui.core.timeline.history import frozen_copy
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(200, 2)), RANDOM.choice([-1, 1], 200)
AS_LISTED = {"order": "file", "scale": False}


def naive(epochs):
    w, b, counts = np.zeros(2), 0.0, [0] * epochs
    for epoch in range(epochs):
        for x, y in zip(X, Y, strict=True):
            if y * (w @ x + b) <= 0:
                w, b, counts[epoch] = w + y * x, b + y, counts[epoch] + 1
    return counts


def test_the_counts_are_exact_where_the_curve_is_thinned():
    result = train(X, Y, curve=True, epochs=60, **AS_LISTED)
    assert result.updates > curve.CAPACITY
    assert result.mistakes.tolist() == naive(60)
    assert len({len(values) for values in result.curve.values()}) == 1
    assert result.curve["mistakes"][[0, -1]].tolist() == [0, result.mistakes[-1]]


def test_a_count_goes_on_across_an_edit():
    data = Dataset.blank().added(X, (Y > 0).astype(float))
    settings = Settings(epochs=4, **AS_LISTED).resolved(data)
    run = Run(Problem(data, settings))
    run.advance()
    run.advance(updates=5)
    earlier = mistakes.count(frozen_copy(run.stretches))
    run.branch(data, replace(settings, tie="positive"))
    run.finish()
    counts = mistakes.count(run.stretches, earlier=earlier).epochs
    assert np.array_equal(counts, mistakes.count(run.stretches).epochs)
    assert counts[:2, mistakes.COUNT].tolist() == [naive(1)[0], 5]
    assert counts[:, mistakes.COUNT].sum() == run.head.updates


def test_a_result_plots_and_prints():
    result = train(X, Y, epochs=5, **AS_LISTED)
    assert result.plot("mistakes").axes[0].lines[0].get_ydata().tolist() == naive(5)
    assert result.plot()._repr_png_().startswith(b"\x89PNG")
    assert [line.split()[0] for line in str(result).splitlines()] == ["Reached", "Classes", "Boundary", "Train"]
    again = pickle.loads(pickle.dumps(result))
    assert str(again).startswith(result.message)
    for refused in (again.plot, lambda: result.plot("pie"), lambda: train(X, Y, model="adaline").plot("mistakes")):
        with pytest.raises(InputError):
            refused()


def test_the_command_draws_them_for_the_perceptron_alone(tmp_path, capsys):
    np.savetxt(tmp_path / "points.csv", np.column_stack([X, Y]), delimiter=",")
    words = ["train", str(tmp_path / "points.csv"), "--epochs", "3", "--plot-of", "mistakes", "--plot"]
    assert main([*words, str(tmp_path / "a.svg")]) == 0
    assert ">mistakes<" in (tmp_path / "a.svg").read_text()
    assert main([*words, str(tmp_path / "b.svg"), "--model", "logistic"]) != 0
    assert mistakes.NOT_COUNTED in capsys.readouterr().err

import numpy as np

from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.session.framer import Framer
from perceptron_gui.views import report
from tests.making import cloud, problem


def marked_as_test(problem):
    frame = Framer(Run(problem)).frame()
    layers = {each.name: each for each in report.residuals(frame).layers}
    marked = layers["test"].places.sum(axis=1) if "test" in layers else []  # a prediction and its residual add up to y
    return [int(np.abs(frame.data.values - value).argmin()) for value in marked]


def test_residuals_mark_the_rows_that_are_held_out():
    split = problem(*cloud(20, classes=0), model="linear", test_size=0.25)
    assert marked_as_test(split) == split.test.index.tolist()


def test_residuals_mark_the_rows_of_a_test_file():
    own, test = (problem(*cloud(rows, classes=0), model="linear") for rows in (20, 3))
    assert marked_as_test(own) == []
    assert marked_as_test(Problem(own.data.with_test_rows(test.data), own.settings)) == [20, 21, 22]

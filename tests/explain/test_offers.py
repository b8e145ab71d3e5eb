"""What a model says that it offers is what it can give."""

import numpy as np
import pytest

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.models.family import KERNEL, LINEAR, NETWORK
from perceptron_gui.core.settings import requested
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.lessons import handout
from perceptron_gui.session.framer import Framer

X = np.array([[0.0, 1], [1, 0], [2, 2], [3, 1], [-1, 2], [4, 4]])
TWO, THREE, QUANTITY = [0, 0, 1, 1, 0, 1], [0, 0, 1, 1, 2, 2], [0.5, 1.5, 2, 3.5, -1, 4]


@pytest.mark.parametrize(
    ("y", "settings", "family", "views", "columns"),
    [
        (TWO, {}, LINEAR, "mistakes weights neuron bars roc", "w₁ w₂ b wrong"),
        (TWO, {"method": "bgd", "bias": False}, LINEAR, "weights neuron bars roc", "w₁ w₂ wrong"),
        (THREE, {"model": "logistic"}, LINEAR, "weights neuron bars", "loss"),
        (QUANTITY, {"model": "linear"}, LINEAR, "weights neuron bars residuals", "w₁ w₂ b loss"),
        (TWO, {"kernel": "rbf"}, KERNEL, "mistakes neuron gram roc", "α₁ α₂ α₃ α₄ α₅ α₆ b wrong"),
        (THREE, {"kernel": "linear"}, KERNEL, "mistakes neuron gram bars", "α₁ α₂ α₃ α₄ α₅ α₆ wrong"),
        (TWO, {"hidden": 2}, NETWORK, "weights network hidden roc", "loss"),
        (QUANTITY, {"model": "linear", "hidden": 2}, NETWORK, "weights network residuals", "loss"),
    ],
)
def test_the_family_and_the_loss_decide(y, settings, family, views, columns):
    data = as_dataset(X, y, None, settings.get("model"))
    run = Run(Problem(data, requested(settings | {"max_updates": 2}, data)))
    run.finish()
    frame, problem = Framer(run).frame(detailed=True), run.problem
    assert (problem.family, " ".join(problem.views)) == (family, f"data error {views}")
    assert " ".join(frame.page.header[3:]) == columns
    assert {len(line) for line in frame.page.cells} == {len(frame.page.header)}
    assert frame.model.weighs_terms == ("bars" in views)
    assert ("gram" in handout.parts(frame)) == ("gram" in views)
    assert bool(frame.explanation.passes) == (family is NETWORK)
    assert len(problem.weight_names("b")) == len(problem.listed_weights(frame.kept))

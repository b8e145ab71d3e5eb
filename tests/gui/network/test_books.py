"""The books' networks in the window."""

import numpy as np
from PySide6.QtTest import QTest
from scipy.io import savemat

from tests.gui.network.test_network_view import on_edge
from tests.gui.user import LEFT, PLAIN, until


def test_choosing_threshold_units_shows_the_network_and_train_says_why_it_cannot(user):
    user.sample("XOR gate")
    user.set(hidden="2", activation="Step")
    panel = user.window.cards.network
    until(lambda: panel.canvas.isVisible() and panel.canvas.diagram)
    assert not user.window.settings.fields["lr"].isVisible()
    user.press(user.window.transport.train)
    assert ("no gradient" in user.status, user.playing) == (True, False)


def test_threshold_units_are_typed_on_the_diagram(user):
    user.example("XOR from three threshold units")
    panel = user.window.cards.network
    until(lambda: user.frame.train.score.wrong == 0 and panel.canvas.isVisible())
    QTest.mouseClick(panel.canvas, LEFT, PLAIN, on_edge(panel.canvas, 8))
    user.type(panel.weight, "0")
    user.settle()
    assert "misclassified: 1" in user.status


def test_an_output_is_offered_only_where_it_applies(user):
    user.sample("XOR gate")
    fields = user.window.settings.fields
    for model, offered in (("Logistic", False), ("Adaline", True)):
        user.set(model=model)
        assert (fields["output_activation"].isVisible(), fields["multiclass"].isVisible()) == (offered, False)
    user.set(output_activation="Sigmoid", epochs="5", init="random")
    user.keys("Alt+4")
    user.train()
    assert user.window.cards.neuron.diagram.signals.activation == "sigmoid"


def test_load_weights_reads_thetas(user, tmp_path):
    thetas = {"Theta1": np.array([[-10.0, 20, 20], [-30, 20, 20]]), "Theta2": np.array([[-10.0, 20, -40]])}
    savemat(tmp_path / "xor.mat", thetas)
    user.sample("XOR gate")
    user.export("load_weights", tmp_path / "xor.mat")
    until(lambda: user.settings.hidden == (2,))
    user.set(activation="Sigmoid")
    assert user.frame.train.score.wrong == 0

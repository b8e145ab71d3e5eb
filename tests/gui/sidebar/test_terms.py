"""Chosen terms and the lack of a bias, through every part of the window that they touch."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from tests.gui import painted
from tests.gui.user import LEFT, pump


@pytest.fixture
def drawn(user):
    user.draw()
    user.press(user.window.settings.folds["Features and kernels"])
    return user


def lit(user):
    return [text for text, toggle in user.window.settings.toggles.buttons.items() if toggle.isChecked()]


def toggle(user, *texts):
    for text in texts:
        user.press(user.window.settings.toggles.buttons[text])
    user.settle()


def test_the_toggles_the_field_and_the_degree_agree(drawn):
    assert lit(drawn) == ["x₁", "x₂"]
    toggle(drawn, "x₁²", "x₂", "x₁", "x₁²")
    assert "at least one term" in drawn.status
    assert (lit(drawn), drawn.frame.model.terms) == (["x₁²"], ["x₁²"])
    drawn.set(terms="x2*x1, cos(x1)")
    assert lit(drawn) == ["x₁x₂"]
    toggle(drawn, "x₂")
    assert drawn.window.settings.fields["terms"].text() == "x2, x1*x2, cos(x1)"
    drawn.set(terms=" ", degree=2)
    toggle(drawn, "x₁²", "x₂²", "x₁x₂")
    assert (drawn.settings.terms, drawn.settings.degree) == (None, 1)
    toggle(drawn, "sin x₂")
    drawn.set(model="Regression")
    assert drawn.frame.model.terms == list(drawn.data.features)
    assert not drawn.window.settings.toggles.isVisible()


@pytest.mark.parametrize(("text", "words"), [("x1, log(x2)", "has no value"), ("x1, height", "is not a feature")])
def test_refused_terms_lose_neither_the_run_nor_the_typing(drawn, text, words):
    drawn.train()
    project, updates, field = drawn.project, drawn.frame.state.updates, drawn.window.settings.fields["terms"]
    drawn.set(terms=text)
    assert words in drawn.status
    assert (drawn.project, drawn.frame.state.updates, field.text()) == (project, updates, text)
    drawn.set(epochs=7)
    assert (field.text(), field.styleSheet()) == ("", "")


def test_a_place_where_a_term_has_no_value(user):
    user.draw(((1, 1), (1, 2)), ((3, 1), (4, 3)))
    user.set(terms="log(x1), x2")
    user.train()
    user.keys("Alt+4")
    QTest.mouseMove(user.canvas.viewport(), user.at(-2, 1))
    assert "no value" in user.window.cards.neuron.caption.text()
    user.click(-2, 1, LEFT)
    user.settle()
    assert "has no value" in user.status
    user.keys("Ctrl+Z")
    assert (len(user.data), user.frame.state.outcome) == (4, "converged")


def drag_line(user, shift):
    """From the middle of the line. Returns where the mouse ends."""
    user.keys("M")
    start = np.array([0.45, 0.55]) @ user.canvas.boundary[0]
    user.drag(start, start + np.array(shift) / 2, start + shift)
    user.settle()
    return start + shift


@pytest.mark.parametrize(("terms", "weights"), [("x2, x1", "1; 1; 3"), ("x1", "-1; 1"), ("x2", "1; 2")])
def test_a_dragged_line_follows_the_mouse_whatever_the_terms(drawn, terms, weights):
    drawn.set(terms=terms, init=weights)
    slopes = drawn.frame.model.line[0, 1:]
    end = drag_line(drawn, (0.7, -0.9))
    assert drawn.frame.model.scores(end[None])[0, 0] == pytest.approx(0, abs=0.15)
    assert drawn.frame.model.line[0, 1:] == pytest.approx(slopes, abs=1e-3)
    drawn.menu("weight_vector")
    assert painted.lines(drawn.canvas, "w")[0][1] == pytest.approx(slopes, abs=1e-3)
    drawn.keys("Right")
    assert drawn.frame.page.header[3] == f"w[{drawn.frame.model.terms[0]}]"


def test_no_way_of_choosing_a_start_gives_a_bias_to_a_model_without_one(drawn):
    window = drawn.window
    drawn.set(model="Logistic", init="1; 1; 3", epochs=3)
    drawn.press(window.settings.folds["More settings"])
    window.settings.fields["bias"].click()
    drawn.settle()
    assert drawn.frame.model.W.tolist() == [[0, 1, 3]]
    end = drag_line(drawn, (1, -2.5))
    assert drawn.frame.model.W[0, 0] == 0
    assert drawn.frame.model.scores(end[None])[0, 0] == pytest.approx(0, abs=0.15)
    drawn.keys("Alt+4")
    cells = window.cards.neuron.weights.cells
    assert cells.header == ["x₁", "x₂"]
    cells.setData(cells.index(0, 0), "7")
    drawn.settle()
    assert drawn.settings.init[:2] == (0, 7)
    drawn.keys("Alt+3")
    panel = window.cards.contours
    assert [panel.plane.up.itemText(at) for at in range(panel.plane.up.count())] == ["w[x₁]", "w[x₂]"]
    QTest.mouseClick(panel.space.viewport(), LEFT, pos=panel.space.position_of(1, 1).toPoint())
    drawn.settle()
    assert drawn.settings.init == pytest.approx((0, 1, 1), abs=0.3)
    drawn.set(terms="x1")
    assert not panel.space.isVisible()
    assert panel.history.isVisible()


def test_an_open_fold_goes_with_the_models_that_use_it(user):
    panel = user.window.settings
    fold = panel.folds["Optimiser and penalties"]
    assert not fold.isVisible()
    user.set(model="SVM")
    user.press(fold)
    for model, shown in (("Perceptron", False), ("Adaline", True)):
        user.set(model=model)
        pump()
        assert fold.isVisible() == panel.fields["l1"].parentWidget().isVisible() == shown


def test_an_untrained_kernel_model_with_no_bias_is_a_neuron_with_no_inputs(drawn):
    drawn.set(kernel="RBF")
    drawn.press(drawn.window.settings.folds["More settings"])
    drawn.window.settings.fields["bias"].click()
    drawn.keys("Ctrl+4")
    drawn.settle()
    diagram = drawn.window.cards.neuron.diagram
    diagram.repaint()  # pytest-qt fails the test if painting raises
    assert (diagram.signals.inputs, diagram.signals.total) == ([], 0)
    drawn.train()
    assert diagram.signals.inputs

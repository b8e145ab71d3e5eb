"""Backpropagation on the diagram, with real mouse and key events."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.figures.picture import Page
from perceptron_gui.figures.saving import figure_of
from perceptron_gui.session.events import editing
from tests.gui.network.test_network_view import on_edge
from tests.gui.user import LEFT, PLAIN


@pytest.fixture
def page(user):
    user.sample("XOR gate")
    user.set(hidden="2")
    user.keys("U", "Right")
    return user.window.cards.network.unfolding


def test_a_click_on_a_weight_shows_its_chain_rule_in_the_diagram_the_working_and_the_figure(user, page):
    diagram = page.canvas.drawing.diagram
    QTest.mouseClick(page.canvas, LEFT, PLAIN, QPointF(*diagram.curves[diagram.edges == 8][0].mean(axis=0)).toPoint())
    user.pick(page.rows, page.rows.itemText(2))
    phase = user.state.unfolded.phases[user.state.phase]
    assert "∂L/∂w²[1,2] = ∂L/∂a · ∂a/∂w" in page.formula.text()
    assert page.sentence.text().endswith(f"gives {phase.line.result}.")
    assert set(phase.factors) <= page.legend.entries.keys()
    user.keys("Alt+7")
    assert f"<b>{phase.line.result}</b>" in user.window.cards.inspector.working.working.text()
    plot = figure_of(user.window.picture(), Page("backpropagation")).axes[0]
    assert any(each.get_text().endswith(phase.line.result) and "∂" in each.get_text() for each in plot.texts)


def test_a_typed_answer_is_judged(user, page):
    user.keys("Q", "Right")
    assert "?" in page.formula.text()
    user.type(user.window.quiz.field, user.state.unfolded.phases[1].line.result.replace("−", "-"))
    assert (user.state.quiz.is_right, user.state.phase) == (True, 1)
    assert "?" not in page.formula.text()


def test_threshold_units_regions_follow_each_key(user):
    user.example("XOR from three threshold units")
    panel = user.window.cards.network
    user.focus()
    QTest.mouseClick(panel.canvas, LEFT, PLAIN, on_edge(panel.canvas, 8))
    for keys, wrong in (("0", 1), ("\b-3", 0)):
        QTest.keyClicks(QApplication.focusWidget(), keys)
        user.settle()
        assert user.frame.train.score.wrong == wrong
    user.do(editing.undo)
    assert user.settings.init[8] == -2

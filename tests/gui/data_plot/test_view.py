from dataclasses import replace

from perceptron_gui.files.project import read_arrangement
from perceptron_gui.session.arrangement import Mode, Tool
from perceptron_gui.session.events import documents, editing, viewing
from perceptron_gui.session.unsaved import snapshot


def test_the_card_shows_the_tool_of_the_model(user):
    card = user.window.cards.data
    user.do(viewing.choose_tool, Tool.ERASE)
    assert (card.tools[Tool.ERASE].isChecked(), card.radius.isVisible()) == (True, True)
    user.press(card.tools[Tool.MOVE])
    assert (user.state.view.tool, card.radius.isVisible()) == (Tool.MOVE, False)


def test_the_overlays_reach_the_plot_the_menu_and_the_figure(li):
    li.train()
    li.press(li.window.status.fixes["Show the widest margin"])
    li.menu("weight_vector")
    assert "widest margin" in li.window.cards.data.legend.accessibleDescription()
    assert "w" in li.window.cards.data.legend.entries
    assert li.window.menu_actions["widest_margin"].isChecked()
    assert (li.window.picture().extras.margin, li.window.picture().extras.vector) == (True, True)
    li.menu("widest_margin")
    assert "widest margin" not in li.window.cards.data.legend.accessibleDescription()


def test_a_figure_has_the_range_on_screen(user):
    user.keys("Alt+Up", "Ctrl+-")
    assert user.window.picture().rect == user.canvas.shown_rect


def test_choosing_the_other_axis_swaps_them(user):
    user.sample("Iris")
    across, up = user.project.axes
    user.do(editing.set_axis, 0, up)
    assert (user.canvas.shown.plane.axes, user.state.view.mode) == ((up, across), Mode.SLICE)


def test_the_mode_is_saved_and_an_unknown_one_is_the_usual(user):
    user.sample("Iris")
    user.do(viewing.choose, mode=Mode.SCORE)
    saved = snapshot(user.state)
    user.do(documents.open_document, replace(saved, arrangement=read_arrangement({"mode": "unheard of"})))
    assert user.state.view.mode is Mode.AUTO
    user.do(documents.open_document, saved)
    assert user.state.view.mode is Mode.SCORE

"""Swapping pictures, the presentation, and the layout, with real mouse and key events."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFont
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.gui.style import theme
from perceptron_gui.session.arrangement import Arrangement, Pane
from perceptron_gui.views import data_plot
from tests.gui import painted
from tests.gui.screens import at_rest, look, present
from tests.gui.screens.scenes import play
from tests.gui.user import LEFT, PLAIN, until

SMALL = 1280, 720


def on_stage(user):
    boards = user.window.stage.boards
    cards = {pane: user.window.cards.of(pane) for pane in user.state.panes}
    return [pane for pane, card in cards.items() if card.isVisible() and boards.isAncestorOf(card)]


def test_a_click_or_a_key_swaps_and_at_most_two_share(li):
    thumbnails = li.window.stage.thumbnails.buttons
    li.press(thumbnails[Pane.CONTOURS])
    assert on_stage(li) == [Pane.CONTOURS]
    li.press(thumbnails[Pane.DATA].beside)
    li.press(thumbnails[Pane.NEURON].beside)
    assert on_stage(li) == [Pane.DATA, Pane.NEURON]
    li.keys("Right")
    li.keys("F5", "Ctrl+2")
    assert on_stage(li) == [Pane.CURVE]
    assert [pane for pane, each in thumbnails.items() if each.isVisible()] == [
        p for p in li.state.panes if p != "curve"
    ]
    li.keys("Escape", "Ctrl+0")
    assert on_stage(li) == [Pane.DATA]


def test_the_first_screen_has_no_thumbnails_and_no_slides(user):
    assert not any(each.isVisible() for each in (user.window.stage.thumbnails, user.window.slides))


def test_a_thumbnail_follows_the_run_and_a_hidden_card_draws_nothing(li, monkeypatch):
    li.keys("Right", "Ctrl+2")
    small = li.window.stage.thumbnails.buttons[Pane.DATA]
    before, drawn, run = small.grab().toImage(), [], data_plot.run
    monkeypatch.setattr(data_plot, "run", lambda *given, **named: drawn.append(1) or run(*given, **named))
    li.train()
    assert small.grab().toImage() != before
    assert not drawn
    li.press(small)
    (x, y), _ = li.canvas.boundary[0]
    assert x + y == pytest.approx(3)


def test_a_cell_of_the_confusion_matrix_finds_its_points(user):
    user.example("Iris, all three species")
    user.keys("Ctrl+5", "Right", "Right", "Right")
    plot, frame = user.window.cards.confusion.plot, user.frame
    rows = frame.problem.test.index
    wanted = rows[(user.data.values[rows] == 1) & (frame.model.decide(frame.scores)[rows] == 2)]
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, plot.position_of(2, 1).toPoint())
    user.settle()
    assert user.state.selection.tolist() == wanted.tolist() != []
    assert on_stage(user) == [Pane.DATA, Pane.CONFUSION]
    assert [each.text for each in plot.layers if getattr(each, "place", None) == (2, 1)] == [str(len(wanted))]


def test_a_presentation_has_one_sentence_and_one_formula(user):
    user.example("Hang Li's three points")
    user.keys("F5", "Right", "Right")
    present(user, True, SMALL)
    caption, window = user.window.stage.caption, user.window
    assert caption.sentence.text().startswith("Point 3 at (1, 1)")
    assert caption.formula.text() == "w ← w + η y x = (3, 3) + 1·(−1)·(1, 1) = (2, 2)"
    assert list(window.cards.data.legend.entries)[:2] == ["−1 (y = −1)", "+1 (y = +1)"]
    user.keys("Ctrl+7")
    assert not any(each.isVisible() for each in (window.note.edit, window.cards.inspector.working.copy, caption))


def test_nothing_leaks_to_the_next_example_and_a_project_keeps_its_own(li, start, tmp_path):
    li.train()
    li.press(li.window.status.fixes["Show the widest margin"])
    li.press(li.window.cards.curve.log)
    li.keys("Alt+3", "M", "Q")
    own = li.state.arrangement.choices
    li.export("save_as", tmp_path / "own.perceptron")
    li.example("A narrow margin")
    assert (li.state.arrangement.choices, li.state.quiz.is_on) == (
        EXAMPLES["A narrow margin"].arrangement.choices,
        False,
    )
    again = start(tmp_path / "own.perceptron")
    assert again.state.arrangement.choices == own != Arrangement().choices
    assert on_stage(again) == [Pane.DATA, Pane.CONTOURS]
    assert painted.named(again.canvas, "widest margin")


def drag_divider(user, name, by):
    handle = user.window.stage.dividers[name].handle(1)
    QTest.mousePress(handle, LEFT, PLAIN, handle.rect().center())
    QTest.mouseMove(handle, handle.rect().center() + by)
    QTest.mouseRelease(handle, LEFT, PLAIN, handle.rect().center())
    at_rest(user)


def test_no_panel_is_dragged_to_nothing_and_the_layout_is_reset(start):
    user = start(None, (1440, 900))
    user.menu("reset_layout")
    at_rest(user)
    cards = user.window.cards
    usual = cards.inspector.size(), cards.curve.size()
    for way in (1, -1):
        drag_divider(user, "right", QPoint(0, way * 900))
        drag_divider(user, "across", QPoint(way * 1400, 0))
        assert min(cards.inspector.height(), cards.curve.plot.view.box.height()) >= 150
        assert min(cards.inspector.width(), cards.data.width() - 300) >= 340
    assert cards.inspector.size() != usual[0]
    user.menu("reset_layout")
    until(lambda: (cards.inspector.size(), cards.curve.size()) == usual, 10)


def test_regression_has_free_axes_and_bgd_counts_no_updates_in_an_epoch(user):
    user.sample("Noisy line")
    user.keys("Right")
    assert (user.canvas.equal_axes, user.status) == (False, "Paused in epoch 1.")


def test_the_gallery_opens_an_example_by_keyboard(user):
    user.keys("Ctrl+Shift+O")
    assert list(user.dialog.cards) == list(EXAMPLES)
    for name, card in user.dialog.cards.items():
        picture, title, hint = (card.layout().itemAt(at).widget() for at in range(3))
        assert (picture.pixmap().isNull(), title.text(), bool(hint.text())) == (False, name, True)
    user.dialog.activateWindow()
    QTest.qWaitForWindowActive(user.dialog)
    for keys in ("Tab", "Down", "Return"):
        QTest.keySequence(QApplication.focusWidget(), keys)
    until(lambda: user.state.file.title == list(EXAMPLES)[5], 30)


def test_type_follows_the_systems_size(start, qapp):
    usual, large = theme.system_zoom, QFont(qapp.font())
    large.setPixelSize(17)
    qapp.setFont(large)
    theme.install(qapp)
    try:
        user = start(None, (1680, 1000))
        assert user.window.transport.total.font().pixelSize() == 17
        at_rest(user)
        assert look(user, "large", (1680, 1000)) == []
    finally:
        theme.system_zoom = usual
        theme.change(theme.Look())


@pytest.mark.parametrize("presenting", [False, True])
def test_the_quick_part_of_make_screens(user, tmp_path, presenting):
    user.menu(("theme", "dark" if presenting else "light"))
    present(user, presenting, SMALL)
    for scene in ("panes-of-classes", "race", "sweep", "wide-table", "slide", "unfolded-large"):
        for moment in play(user, scene, tmp_path):
            at_rest(user)
            assert look(user, moment, SMALL) == []


def test_the_rules_of_the_layout_can_fail(li):
    li.train()
    present(li, True, SMALL)
    li.canvas.setFixedHeight(150)
    li.window.cards.data.legend.hide()
    li.window.transport.step.setFixedWidth(30)
    li.window.transport.back.setStyleSheet("font-size: 12px")
    at_rest(li)
    li.window.transport.reset.move(li.window.transport.train.pos())
    found = " ".join(look(li, "spoilt", SMALL))
    for words in ("pixels tall", "no legend entry", "'Step' needs", "'Back' is 12 pixels high", "overlaps"):
        assert words in found

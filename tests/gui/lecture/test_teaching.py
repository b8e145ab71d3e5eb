"""Predict then reveal, the lecturer's note, and handouts."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.session.tasks import Task
from perceptron_gui.session.unsaved import snapshot
from tests.gui.test_usability import check_controls


def answer(user, text):
    user.type(user.window.quiz.field, text)
    user.settle()
    return user.state.quiz.is_right, user.frame.state.updates


def test_one_step_asks_and_the_next_reveals(li):
    li.keys("Q", "Right")
    assert li.frame.state.updates == 0
    assert "point 1 at (3, 3)" in li.window.quiz.text.text()
    assert li.store.screen.extras.asked.tolist() == [1]
    check_controls(li.window)
    li.keys("Right")
    assert (li.frame.state.updates, li.store.screen.extras.asked) == (1, None)
    assert "w₁ = 3, w₂ = 3, b = 1" in li.window.quiz.text.text()
    li.keys("Q", "Right")
    assert (li.frame.state.updates, li.window.quiz.isVisible()) == (2, False)


def test_typed_answers_are_judged_and_unreadable_ones_reveal_nothing(li):
    li.keys("Q", "Right")
    assert answer(li, "3, 3") == (False, 0)
    assert answer(li, "three") == (False, 0)
    assert answer(li, "3, 3, 1") == (True, 1)
    li.press(li.window.transport.step)
    li.settle()
    assert answer(li, "2 2 1") == (False, 2)
    assert li.state.quiz.reply == "Not right: b is 0, not 1."


def test_a_rewound_run_does_not_give_the_answer_away(li):
    li.train()
    li.keys("Q", "Left", "Left", "Right")
    table = li.window.cards.inspector.working.table
    assert (li.state.result(Task.QUESTION).update, table.cells.rows, len(li.frame.curve)) == (6, 5, 6)
    assert len(snapshot(li.state).run.curve) == 8
    li.keys("Q")
    assert table.cells.rows == 7


def test_an_edit_takes_the_question_back_and_the_end_has_none(li):
    li.keys("Q", "Right")
    li.set(lr=2)
    assert li.state.result(Task.QUESTION) is None
    li.keys(*["Right"] * 14)
    assert li.frame.state.updates == 7
    li.keys("Right")
    assert (li.state.quiz.is_asking, li.frame.state.outcome) == (False, "converged")


def write_note(user, text):
    user.menu("write_note")
    user.dialog.field.selectAll()
    QTest.keyClicks(user.dialog.field, text)
    check_controls(user.dialog)
    user.press(user.dialog.ok)
    user.settle()


def test_a_note_is_saved_and_does_not_make_an_example(li, start, tmp_path):
    write_note(li, "Is <b> & y*a below 0?")
    li.export("save_as", tmp_path / "sheet.perceptron")
    student = start(tmp_path / "sheet.perceptron")
    assert student.window.note.text.text() == "Is <b> & y*a below 0?"
    student.sample("Iris")
    assert (student.settings.order, student.window.note.isVisible()) == ("file", False)


def test_a_note_on_an_example_is_unsaved_work_and_can_be_undone(user):
    user.example("Hang Li's three points")
    write_note(user, "Mine")
    assert (user.window.note.text.text(), user.window.isWindowModified()) == ("Mine", True)
    assert user.project.with_data(user.data).settings.order != "file"
    user.press(user.window.note.dismiss)
    assert not user.window.note.isVisible()
    user.keys("Ctrl+Z")
    write_note(user, "x" * 601)
    assert "at most 600" in user.dialog.error.text()
    assert user.project.own_note == "Mine"


def test_a_handout_is_copied_as_chosen(li):
    li.menu("copy_handout")
    assert "no update" in li.status
    li.keys("Right", "Right")
    li.menu("copy_handout")
    check_controls(li.dialog)
    li.pick(li.dialog.markup, "as Markdown")
    li.accept()
    assert QApplication.clipboard().text().splitlines()[2:] == [
        "| 0 |  |  | 0 | 0 | 0 |  |",
        "| 1 | 1 | 1 | 3 | 3 | 1 | 1 |",
        "| 2 | 1 | 3 | 2 | 2 | 0 | 1 |",
    ]


def test_a_web_page_is_exported_and_says_which_data_is_in_it(li, tmp_path):
    li.export("export_page", tmp_path / "lesson.html")
    assert "holds" in li.status
    assert "for 3 points" in li.status
    assert (tmp_path / "lesson.html").read_text("utf-8").startswith("<!doctype html>")
    assert li.state.frame.state.updates == 0


def test_a_worksheet_ends_at_the_update_on_screen_and_spares_another_key(li, tmp_path):
    li.keys("Right", "Right")
    li.export("export_worksheet", tmp_path / "sheet.md")
    assert "sheet-key.md" in li.status
    assert "Make 2 updates" in (tmp_path / "sheet.md").read_text("utf-8")
    (tmp_path / "other-key.md").write_text("mine")
    li.export("export_worksheet", tmp_path / "other.md")
    assert "would replace" in li.status
    assert (tmp_path / "other-key.md").read_text() == "mine"

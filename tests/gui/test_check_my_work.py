from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tests.gui import painted
from tests.gui.user import until
from tests.homework.students import printed, train


def rows_with(*slips):
    return printed(train([[3, 3], [4, 3], [1, 1]], [1, 1, -1], "perceptron", 1, 1, 20, slips)["update"], "g")


def paste(user, text):
    if not user.dialog:
        user.menu("check_work")
    dialog = user.dialog
    QApplication.clipboard().setText(text)
    for key in (Qt.Key.Key_A, Qt.Key.Key_V):
        QTest.keyClick(dialog.text, key, Qt.KeyboardModifier.ControlModifier)
    until(lambda: not dialog.is_busy)
    return dialog


def test_a_convention_is_called_right_and_can_be_switched_to(li):
    dialog = paste(li, rows_with("tie"))
    assert dialog.headline.text().startswith("A correct program gives")
    assert "Point 1 at (3, 3)" in dialog.working.text()
    li.press(dialog.switch)
    until(lambda: not dialog.is_busy)
    assert li.settings.tie == "positive"
    assert "agree with ours" in dialog.headline.text()
    assert not dialog.switch.isVisible()


def test_a_slip_is_named_and_both_lines_are_drawn(li, tmp_path):
    (tmp_path / "mine.csv").write_text(rows_with("bias-per-feature"))
    li.menu("check_work")
    dialog = li.dialog
    li.press(dialog.open_file)
    chooser = dialog.findChild(QFileDialog)
    name = chooser.findChild(QLineEdit, "fileNameEdit")
    until(name.hasFocus)  # without the focus it would be cleared
    li.type(name, tmp_path / "mine.csv")
    until(lambda: not dialog.is_busy)
    assert "once for each feature" in dialog.findings.text()
    assert not dialog.switch.isVisible()
    for name, bias in (("yours", 2), ("ours", 1)):
        assert abs(painted.lines(dialog.plot, name)[0] @ [3, 3] + bias).max() < 1e-9


def test_bad_text_is_refused_and_kept(li):
    dialog = paste(li, "<b>weights</b>")
    assert "no numbers" in dialog.findings.text()
    li.press(dialog.ok)
    li.menu("check_work")
    assert li.dialog.text.toPlainText() == "<b>weights</b>"


def test_with_no_points_it_asks_for_some(user):
    assert paste(user, "1 2 3").headline.text() == "There are no points yet."


def test_weights_pasted_before_the_points_are_opened_are_kept(user):
    paste(user, "1 2 3").reject()
    user.sample("XOR gate")
    assert (user.dialog, len(user.data), user.state.homework.text) == (None, 4, "1 2 3")


def test_pasted_weights_play_beside_ours(li):
    dialog = paste(li, rows_with("bias-per-feature"))
    li.press(dialog.play)
    li.settle()
    table = li.window.cards.race_table
    assert "first differs from ours at update 1" in li.status
    assert " ".join(table.weights.text().split()) == "Ours, bias first: (1, 3, 3) Yours, bias first: (2, 3, 3)"
    assert "w ← w + η y x" in table.working.text()

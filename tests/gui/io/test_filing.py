import subprocess
import sys
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from tests.gui.user import LEFT, PLAIN, until

PETS = "id;width;height;kind\n1;1,5;2;cat\n2;2,5;oops;dog\n3;3,5;1;dog\n4;1;1;eel\n"


def test_the_preview_reports_a_stray_word_and_takes_choices(user):
    QApplication.clipboard().setText(PETS)
    user.keys("Ctrl+V")
    preview = user.dialog
    assert 'Row 2 of "height"' in preview.problem.text()
    assert not preview.ok.isEnabled()
    preview.gaps.drop_invalid.click()
    user.settle()
    user.pick(preview.gaps.fill, "leave out their rows")
    user.pick(preview.kind, "dog against the rest")
    user.accept()
    assert (user.data.X.tolist(), user.data.y.tolist()) == ([[1.5, 2], [3.5, 1], [1, 1]], ["not dog", "dog", "not dog"])


def test_a_dropped_file_opens(user, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,2.5\n3,4.5\n")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(tmp_path / "t.csv")])
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, LEFT, PLAIN))
    user.accept()
    assert user.settings.model == "linear"


def test_an_npz_file_of_data_opens_as_a_table(user, tmp_path):
    np.savez(tmp_path / "t.npz", X=[[1, 2], [3, 5], [7, 4]], y=[0, 1, 1])
    user.open(tmp_path / "t.npz")
    assert not user.dialog.formats.delimiter.isVisible()
    user.accept()
    assert user.data.X.tolist() == [[1, 2], [3, 5], [7, 4]]


def test_a_failed_or_cancelled_read_leaves_the_work(user, tmp_path):
    user.draw()
    before = user.project
    (tmp_path / "t.csv").write_text("@relation pets\n")
    user.open(tmp_path / "t.csv")
    assert "ARFF" in user.status
    (tmp_path / "t.csv").write_text(PETS)
    user.window.filing.open_path(tmp_path / "t.csv")
    user.jobs.cancel_shown()
    user.settle()
    assert (user.dialog, user.project) == (None, before)


def test_save_and_open_with_the_run_the_pins_and_the_view(start, tmp_path):
    user = start()
    user.draw()
    user.train()
    user.keys("Ctrl+P", "Left")
    user.drag((3, -3), (2, -2))
    assert user.window.isWindowModified()
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "work")
    assert not user.window.isWindowModified()
    other = start(tmp_path / "work.perceptron")
    assert other.frame.model.W.tolist() == user.frame.model.W.tolist()
    assert other.frame.head.updates == user.frame.head.updates
    assert [round(side, 6) for side in other.canvas.shown_rect] == [round(side, 6) for side in user.canvas.shown_rect]
    assert len(other.project.pins) == 1
    assert other.window.preferences.recent == [tmp_path / "work.perceptron"]


def test_replacing_or_closing_unsaved_work_asks_first(user):
    user.draw()
    for action in ("new", ("sample", "Iris"), "quit"):
        user.menu(action)
        user.answer("Cancel")
        assert len(user.data) == 6
        assert user.window.isVisible()


def test_the_layout_is_remembered(start):
    user = start()
    user.keys("Ctrl+T", "Ctrl+8")
    user.window.close()
    window = start().window
    assert (window.table.isVisible(), window.store.state.view.tab) == (True, "Results")


def test_a_second_window_leaves_the_first_ones_autosave(start, home):
    start().draw()
    until(lambda: list(home.glob("autosave/*.perceptron")))
    second = start()
    assert second.dialog is None
    second.window.close()
    assert list(home.glob("autosave/*.perceptron"))


DOOMED = """
from PySide6.QtWidgets import QApplication
from perceptron_gui.files.project import load_project
from perceptron_gui.gui.io.preferences import home
from tests.gui.user import User, until

app = QApplication([])
User().draw()
until(lambda: [len(load_project(path).project.data) for path in home().glob("autosave/*.perceptron")] == [6], 10)
print("edited", flush=True)
app.exec()
"""


def test_edits_come_back_after_the_process_is_killed(start):
    root = Path(__file__).parents[3]
    with subprocess.Popen([sys.executable, "-c", DOOMED], cwd=root, stdout=subprocess.PIPE, text=True) as doomed:
        said = doomed.stdout.readline()
        doomed.kill()
    assert said == "edited\n"
    user = start()
    user.answer("Restore")
    assert user.data.counts == [3, 3]
    assert user.window.isWindowModified()

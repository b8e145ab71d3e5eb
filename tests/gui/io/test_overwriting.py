"""No file is replaced, and no writing is cut short, unless the user agreed."""

import json
import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from perceptron_gui.cli.main import main
from perceptron_gui.files.export import points
from perceptron_gui.files.export.predictions import Predictions
from perceptron_gui.files.project import load_project
from perceptron_gui.gui.io import exporting, saving
from tests.gui.user import until


def rows(path):
    return len(load_project(path).project.data)


def name_without_waiting(user, path):
    user.type(user.dialog.findChild(QLineEdit, "fileNameEdit"), path)


def answer_without_waiting(user, text):
    user.press(next(each for each in user.dialog.buttons() if each.text() == text))


@pytest.fixture
def hold(monkeypatch):
    """Makes a function wait, on its job's thread, until the event is set or the job is cancelled."""
    go = threading.Event()

    def hold(owner, name):
        original = getattr(owner, name)

        def held(*arguments):
            while not go.wait(0.002):
                arguments[-1](0)
            return original(*arguments)

        monkeypatch.setattr(owner, name, held)
        return go

    yield hold
    go.set()


@pytest.fixture
def saved(user, tmp_path):
    user.draw()
    user.export("save", tmp_path / "work")
    return tmp_path / "work.perceptron"


@pytest.mark.parametrize(
    ("action", "typed", "name"),
    [
        ("save_as", "hw1.2", "hw1.2.perceptron"),
        ("save_as", "hw", "hw.perceptron"),
        ("export_weights", "w", "w.json"),
        ("export_points", "p.csv", "p.csv"),
    ],
)
def test_the_question_is_about_the_file_that_is_written(li, tmp_path, action, typed, name):
    li.train()
    (tmp_path / name).write_text("old")
    li.export(action, tmp_path / typed)
    assert name in li.dialog.text()
    li.accept()  # Enter asks for another name
    li.name_file(tmp_path / typed)
    li.answer("Cancel")
    assert (li.dialog, (tmp_path / name).read_bytes()) == (None, b"old")
    li.export(action, tmp_path / typed)
    li.answer("Replace")
    assert (tmp_path / name).read_bytes() != b"old"


def test_two_windows_on_one_file(user, saved, start, tmp_path):
    other = start(saved)
    other.draw([(3, -3), (3, -2)], [])
    other.keys("Ctrl+S")
    user.draw([(-3, -3)], [])
    user.keys("Ctrl+S")
    user.answer("Cancel")
    assert (rows(saved), user.window.isWindowModified()) == (8, True)
    user.keys("Ctrl+S")
    user.answer("Replace")
    other.keys("Ctrl+S")
    other.answer("Save as…")
    other.name_file(tmp_path / "mine")
    assert (rows(saved), rows(tmp_path / "mine.perceptron")) == (7, 8)


def test_reopening_the_project_and_answering_save(user, saved):
    user.draw([(3, -3)], [])
    user.open(saved)
    user.answer("Save")
    assert (len(user.data), rows(saved), user.dialog) == (7, 7, None)
    user.draw([(-3, -3)], [])
    user.open(saved)
    user.answer("Discard")
    assert (len(user.data), user.dialog) == (7, None)


def test_saves_take_turns_and_closing_waits_for_them(user, saved, hold):
    go = hold(saving, "save_project")
    user.focus()
    for place in ((3, -3), (-3, -3)):
        user.click(*place)
        QTest.keySequence(user.canvas, "Ctrl+S")
    assert not user.window.close()
    go.set()
    until(lambda: not user.window.isVisible())
    assert rows(saved) == 8


def test_an_edit_made_during_the_last_save_is_asked_about(user, saved, hold):
    go = hold(saving, "save_project")
    user.draw([(3, -3)], [])
    user.window.close()
    answer_without_waiting(user, "Save")
    user.click(-3, -3)
    go.set()
    user.answer("Save")
    assert (rows(saved), user.window.isVisible()) == (8, False)


def test_training_done_during_the_last_save_is_asked_about(user, saved, hold):
    go = hold(saving, "save_project")
    user.draw([(3, -3)], [])
    user.window.close()
    answer_without_waiting(user, "Save")
    user.press(user.window.transport.step)
    until(lambda: user.frame and user.frame.head.updates == 1)
    go.set()
    user.answer("Save")
    assert (load_project(saved).run.end.updates, user.window.isVisible()) == (1, False)


def test_a_run_that_plays_on_during_the_last_save_is_not_asked_about_again(user, saved, hold):
    go = hold(saving, "save_project")
    user.draw([(3, -3), (-3, 3)], [(-3, 2.5)])
    user.press(user.window.transport.train)
    until(lambda: user.frame and user.frame.head.updates)
    user.window.close()
    answer_without_waiting(user, "Save")
    reached = user.frame.head.updates
    until(lambda: user.frame.head.updates > reached)
    go.set()
    until(lambda: not user.window.isVisible())
    assert load_project(saved).run.end.updates <= reached


@pytest.mark.parametrize("answer", ["Close when it is done", "Stop it and close", "Keep the window open", None])
def test_closing_during_an_export(user, saved, tmp_path, hold, answer):
    go = hold(points, "save_points")
    user.menu("export_points")
    name_without_waiting(user, tmp_path / "p.csv")
    assert not user.window.close()
    if answer:
        answer_without_waiting(user, answer)
    assert user.window.isVisible() == (answer != "Stop it and close")
    go.set()
    until(lambda: not user.jobs.running and not user.dialog)
    assert user.window.isVisible() == (answer == "Keep the window open")
    assert (tmp_path / "p.csv").exists() == (answer != "Stop it and close")


def test_the_window_stays_if_the_export_it_waited_for_fails(user, saved, tmp_path, hold):
    go = hold(points, "save_points")
    user.menu("export_points")
    name_without_waiting(user, tmp_path / "p.csv")
    user.window.close()
    answer_without_waiting(user, "Close when it is done")
    (tmp_path / "p.csv").mkdir()
    go.set()
    user.settle()
    assert user.window.isVisible()
    assert "Cannot write" in user.status


def test_cancel_leaves_the_old_predictions(li, tmp_path, monkeypatch):
    li.train()
    (tmp_path / "out.csv").write_text("old")
    written, go, original = threading.Event(), threading.Event(), Predictions.rows

    def rows_then_wait(*arguments):
        yield from original(*arguments)
        written.set()
        go.wait(60)

    monkeypatch.setattr(Predictions, "rows", rows_then_wait)
    li.export("export_predictions", tmp_path / "li.csv")
    li.name_file(tmp_path / "out.csv")
    answer_without_waiting(li, "Replace")
    until(lambda: written.is_set() and li.window.status.cancel.isVisible())
    li.press(li.window.status.cancel)
    go.set()
    li.settle()
    assert ((tmp_path / "out.csv").read_text(), list(tmp_path.glob("*.part"))) == ("old", [])


def test_a_cancel_that_comes_too_late_says_that_the_file_was_saved(li, tmp_path, monkeypatch):
    li.train()
    begun, go = threading.Event(), threading.Event()
    monkeypatch.setattr(exporting, "save_weights", lambda *_: (begun.set(), go.wait(60))[0])
    li.menu("export_weights")
    name_without_waiting(li, tmp_path / "w.json")
    until(lambda: begun.is_set() and li.window.status.cancel.isVisible())
    li.press(li.window.status.cancel)
    go.set()
    li.settle()
    assert li.status.startswith("Saved")


@pytest.mark.parametrize("keys", [(), ("Left", "Left")])
def test_the_command_replays_a_project_to_its_saved_moment(li, tmp_path, capsys, monkeypatch, keys):
    li.train()
    li.keys("Ctrl+P", *keys)
    li.export("save", tmp_path / "li")
    li.export("export_updates", tmp_path / "shown.csv")
    monkeypatch.chdir(tmp_path)
    assert main(["train", "li.perceptron", "--json", "-o", "w.json", "--history", "h.csv", "--plot", "p.svg"]) == 0
    for found in (json.loads(capsys.readouterr().out), json.loads((tmp_path / "w.json").read_text())):
        assert [[found["bias"], *found["weights"]]] == li.frame.model.W.tolist()
    assert (tmp_path / "h.csv").read_text() == (tmp_path / "shown.csv").read_text()
    assert (tmp_path / "p.svg").exists()

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.core.rules import LOSSES
from perceptron_gui.core.support import limits
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.gui.action_ids import Action
from perceptron_gui.session import undo
from tests.gui.user import until


def shown(user):
    frame = user.frame
    return frame.state.updates, frame.head.updates, frame.kept.tolist(), frame.verdict, frame.settings, len(frame.data)


def save_as(user, path):
    user.keys("Ctrl+S")
    user.name_file(path)
    return path


@pytest.fixture
def trained(user):
    user.draw()
    user.train()
    return user


DISCARDS = {
    "a rate": lambda user: user.set(lr=0.5),
    "a degree": lambda user: user.set(degree=2),
    "regression": lambda user: user.set(model=LOSSES["linear"].label),
    "reset": lambda user: user.keys("Ctrl+R"),
    "train again": lambda user: (user.keys("End"), user.train()),
    "no points": lambda user: user.keys("M", "Ctrl+A", "Delete"),
    "an edit while rewound": lambda user: (user.click(3, -3), user.settle()),
}


@pytest.mark.parametrize("how", DISCARDS)
def test_undo_brings_a_run_back_and_redo_what_followed(trained, how):
    user = trained
    if how == "an edit while rewound":
        user.keys("Left", "Left")
    before = shown(user)
    DISCARDS[how](user)
    if user.frame:
        user.keys("Right")
    after = user.frame and shown(user)
    for _ in range(2):
        user.keys("Ctrl+Z")
        assert shown(user) == before
        assert user.frame.explanation
        user.keys("Ctrl+Y")
        assert (user.frame and shown(user)) == after


def test_undo_finds_the_run_when_keys_outrun_the_worker(trained):
    before = shown(trained)
    trained.keys("Ctrl+R", "Ctrl+R", "Ctrl+Z", "Ctrl+R", "Ctrl+Z", "Ctrl+Y", "Ctrl+Z")
    assert shown(trained) == before


def test_undoing_a_pin_leaves_the_run_alone(user):
    user.draw()
    user.keys("Right")
    user.keys("Ctrl+P", "Right")
    user.keys("Ctrl+Z")
    assert (user.frame.state.updates, user.document.project.pins) == (2, ())


def test_old_steps_give_up_their_runs_first(trained, monkeypatch):
    monkeypatch.setattr(undo, "RUN_BYTES", 1)
    for rate in (0.5, 0.25):
        trained.set(lr=rate)
        trained.train()
    assert [bool(step.run) for step in trained.document.undo_steps] == [False] * 7 + [True]


@pytest.mark.parametrize("changes", [{"keep": "Best (pocket)"}, {"init": "1,2"}])
def test_a_refused_setting_changes_nothing(trained, monkeypatch, tmp_path, changes):
    user = trained
    monkeypatch.setattr(limits, "POCKET_ROWS", 3)
    user.keys("Ctrl+P", "Ctrl+Z", "Left")
    save_as(user, tmp_path / "p.perceptron")
    document = user.document
    before = shown(user), document.project, list(document.undo_steps), list(document.redo_steps)
    user.set(**changes)
    assert (shown(user), document.project, document.undo_steps, document.redo_steps) == before
    assert "at most 3" in user.status or "needs 3" in user.status
    assert user.window.settings.fields["keep"].currentText() == "Last weights"
    assert not user.window.isWindowModified()


def test_saving_after_a_change_keeps_the_weights_and_the_run(trained, start, tmp_path):
    user, before = trained, shown(trained)
    path = save_as(user, tmp_path / "p.perceptron")
    weights = load_project(path).model.W.tolist()
    user.set(lr=0.5)
    user.keys("Ctrl+S")
    other = start(path)
    other.keys("Ctrl+S")
    assert load_project(path).model.W.tolist() == weights
    assert (other.document.settings.lr, other.frame.head.updates) == (0.5, 0)
    other.keys("Ctrl+Z")
    assert shown(other) == before


def test_only_a_long_run_on_an_example_is_unsaved_work(user, home, monkeypatch):
    user.sample("Iris")
    user.keys("Right")
    assert not user.window.isWindowModified()
    monkeypatch.setattr("perceptron_gui.gui.state.document.LONG_RUN", 1e-9)
    user.keys("Right")
    user.keys("Ctrl+R")
    until(lambda: list(home.glob("autosave/*.perceptron")))
    assert load_project(next(home.glob("autosave/*.perceptron"))).model
    user.menu(Action.QUIT)
    user.answer("Cancel")


def test_a_project_keeps_its_run_across_edits(trained, start, tmp_path):
    user, first = trained, trained.frame.head.updates
    user.click(3, 3)
    user.settle()
    user.keys("Right", "Right")
    user.set(lr=0.5)
    user.keys("Right")
    user.type(user.window.transport.number, first - 1)
    user.settle()
    path = save_as(user, tmp_path / "p.perceptron")
    assert json.loads(zipfile.ZipFile(path).read("project.json"))["version"] == 2
    assert load_project(path).model.W.tolist() == user.frame.model.W.tolist()
    other = start(path)
    assert (len(other.frame.data), other.frame.marks) == (6, user.frame.marks)
    for keys in ((), ("End",), ("Left", "Left"), ("Home",)):
        for each in (user, other):
            each.keys(*keys)
        assert shown(other) == shown(user)
    assert not other.window.isWindowModified()


@pytest.mark.parametrize("changes", [{"lr": 0.3}, {"method": "bgd"}])
def test_a_replay_that_misses_is_announced_and_the_saved_weights_stay(trained, start, tmp_path, changes):
    saved, path = trained.window.filing.snapshot(), tmp_path / "p.perceptron"
    save_project(replace(saved, project=saved.project.with_settings(**changes)), path)
    user = start(path)
    until(lambda: "does not reach" in user.status)
    user.keys("Left")
    assert "does not reach" in user.status
    assert user.frame.explanation is None
    user.keys("Right")
    assert np.array_equal(user.frame.model.W, saved.model.W)
    user.keys("Ctrl+R")
    user.keys("Right")
    assert user.frame.explanation
    user.keys("Ctrl+Z")
    until(lambda: "does not reach" in user.status)

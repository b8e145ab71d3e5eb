import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.core.support import limits
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session import undo
from perceptron_gui.session.events import comparing, documents, editing, points, transport
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.session.unsaved import autosave_due, is_modified, snapshot
from tests.session.world import World


def shown(world):
    frame = world.state.frame
    if frame is None:
        return None
    return frame.state.updates, frame.head.updates, frame.kept.tolist(), frame.verdict, frame.settings, len(frame.data)


def save(world, path):
    save_project(saved := snapshot(world.state), path)
    world.do(documents.mark_saved, saved, world.state.file.generation, path, None)
    return path


def opened(path):
    world = World()
    world.do(documents.open_document, load_project(path), path)
    return world


DISCARDS = {
    "a rate": lambda world: world.do(editing.set_settings, {"lr": 0.5}),
    "a degree": lambda world: world.do(editing.set_settings, {"degree": 2}),
    "regression": lambda world: world.do(editing.set_settings, {"model": "linear"}),
    "reset": lambda world: world.do(transport.reset),
    "train again": lambda world: world.do(transport.toggle),
    "no points": lambda world: world.do(points.clear),
    "an edit while rewound": lambda world: world.draw([(3, -3)], []),
}


@pytest.mark.parametrize("how", DISCARDS)
def test_undo_brings_a_run_back_and_redo_what_followed(trained, how):
    if how == "an edit while rewound":
        trained.do(transport.step, -2)
    before = shown(trained)
    DISCARDS[how](trained)
    trained.do(transport.step, 1)
    after = shown(trained)
    for _ in range(2):
        trained.do(editing.undo)
        assert shown(trained) == before
        assert trained.state.frame.explanation
        trained.do(editing.redo)
        assert shown(trained) == after


def test_undo_finds_the_run_when_keys_outrun_the_worker(trained):
    before, reset = shown(trained), transport.reset
    for event in (reset, reset, editing.undo, reset, editing.undo, editing.redo, editing.undo):
        trained.send(event)
    trained.settle()
    assert shown(trained) == before


def test_undoing_a_pin_leaves_the_run_alone(world):
    world.draw()
    for event in ((transport.step, 1), (comparing.pin,), (transport.step, 1), (editing.undo,)):
        world.do(*event)
    assert (world.state.frame.state.updates, world.state.project.pins) == (2, ())


def test_old_steps_give_up_their_runs_first(trained, monkeypatch):
    monkeypatch.setattr(undo, "RUN_BYTES", 1)
    for rate in (0.5, 0.25):
        trained.do(editing.train_with, {"lr": rate})
    assert [bool(step.run) for step in trained.state.history.undo] == [False] * 7 + [True]


@pytest.mark.parametrize(("changes", "reason"), [({"keep": "pocket"}, "at most 3"), ({"init": (1.0, 2.0)}, "needs 3")])
def test_a_refused_setting_changes_nothing(trained, monkeypatch, tmp_path, changes, reason):
    monkeypatch.setattr(limits, "POCKET_ROWS", 3)
    for event in ((comparing.pin,), (editing.undo,), (transport.step, -1)):
        trained.do(*event)
    save(trained, tmp_path / "p.perceptron")
    before = shown(trained), trained.state.history
    trained.do(editing.set_settings, changes)
    assert (shown(trained), trained.state.history) == before
    assert reason in trained.status.text
    assert not is_modified(trained.state)


def test_saving_after_a_change_keeps_the_weights_and_the_run(trained, tmp_path):
    before, path = shown(trained), save(trained, tmp_path / "p.perceptron")
    weights = load_project(path).model.W.tolist()
    trained.do(editing.set_settings, {"lr": 0.5})
    other = opened(save(trained, path))
    assert load_project(save(other, path)).model.W.tolist() == weights
    assert (other.state.settings.lr, other.state.frame.head.updates) == (0.5, 0)
    other.do(editing.undo)
    assert shown(other) == before


def test_only_a_long_run_on_a_sample_is_unsaved_work(trained, monkeypatch):
    world = World()
    world.do(documents.open_document, Saved(Project(trained.state.data)))
    world.do(transport.step, 1)
    assert not is_modified(world.state)
    monkeypatch.setattr(transport, "LONG_RUN", 1e-9)
    world.do(transport.step, 1)
    world.do(transport.reset)
    assert autosave_due(world.state, None).previous.run.end.updates == 2


def test_a_project_keeps_its_run_across_edits(trained, tmp_path):
    first = trained.state.frame.head.updates
    trained.draw([(3, 3)], [])
    for event in ((transport.step, 2), (editing.set_settings, {"lr": 0.5}), (transport.step, 1)):
        trained.do(*event)
    trained.do(transport.seek, first - 1)
    path, frame = save(trained, tmp_path / "p.perceptron"), trained.state.frame
    assert json.loads(zipfile.ZipFile(path).read("project.json"))["version"] == 2
    assert load_project(path).model.W.tolist() == frame.model.W.tolist()
    other = opened(path)
    assert (len(other.state.data), other.state.frame.marks) == (6, frame.marks)
    for event in ((transport.pause,), (transport.seek_end,), (transport.step, -2), (transport.seek, 0)):
        for each in (trained, other):
            each.do(*event)
        assert shown(other) == shown(trained)
    assert not is_modified(other.state)


@pytest.mark.parametrize("changes", [{"lr": 0.3}, {"method": "bgd"}])
def test_a_replay_that_misses_is_announced_and_the_saved_weights_stay(trained, tmp_path, changes):
    saved, path = snapshot(trained.state), tmp_path / "p.perceptron"
    save_project(replace(saved, project=saved.project.with_settings(**changes)), path)
    world = opened(path)
    assert "does not reach" in world.status.text
    world.do(transport.step, -1)
    assert "does not reach" in world.status.text
    assert world.state.frame.explanation is None
    world.do(transport.step, 1)
    assert np.array_equal(world.state.frame.model.W, saved.model.W)
    world.do(transport.reset)
    world.do(transport.step, 1)
    assert world.state.frame.explanation
    world.do(editing.undo)
    assert "does not reach" in world.status.text

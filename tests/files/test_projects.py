import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from perceptron_gui import InputError
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.files.atomic import replacing
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session import compare
from perceptron_gui.session.commands import Load, Seek
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project, SavedRun
from perceptron_gui.session.restoring import keep, replay_miss, restore
from perceptron_gui.session.saved import Saved
from tests.making import cloud, problem, problems


def trained(task):
    run = Run(task)
    run.finish()
    frame = Framer(run).frame()
    saved = SavedRun(run.stretch.start, run.state, run.state, "", task.split, task.pipeline, frame.curve)
    project = Project(task.data, task.settings, pins=(compare.pin(frame),), note="Watch the line.")
    return Saved(project, saved, frame.model, Rect(0, 1, 2, 3)), frame


@given(problems())
def test_a_project_opens_as_it_was_saved(tmp_path, task):
    saved, frame = trained(task)
    save_project(saved, tmp_path / "p")
    again = load_project(tmp_path / "p")
    assert (again.project.resolved, again.rect) == (task.settings, saved.rect)
    assert again.project.note == "Watch the line."
    for name in ("X", "values", "ids", "features", "target", "names"):
        assert np.array_equal(getattr(again.project.data, name), getattr(task.data, name))
    assert np.array_equal(again.project.pins[0].model.W, frame.model.W)
    player = Player()
    player.obey([Load(again.project, again.run)])
    assert player.report().frame.verdict == frame.verdict
    for update in (0, frame.state.updates - 1, frame.state.updates):
        player.obey([Seek(update)])
        while player.work() is not None:
            pass
    assert np.array_equal(player.report().frame.model.W, frame.model.W)


def test_a_rewound_run_keeps_both_its_place_and_its_end(tmp_path):
    saved, frame = trained(problem(*cloud(), epochs=2))
    save_project(replace(saved, run=replace(saved.run, shown=saved.run.start)), tmp_path / "p")
    run = load_project(tmp_path / "p").run
    assert (run.shown.updates, run.end.updates) == (0, frame.state.updates)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"ids": np.arange(40, 0, -1)}, "out of order"),
        ({"values": np.full(40, 2.0)}, "no class"),
        ({"features": ("x1", "x2")}, "wrong shape"),
    ],
)
def test_an_intact_zip_with_inconsistent_data_is_refused(tmp_path, changes, cause):
    """The zip's checksums catch flipped bytes, so only a file like this reaches the loader's own checks."""
    data = replace(problem(*cloud()).data)
    vars(data).update(changes)  # past the checks of making one
    save_project(Saved(Project(data)), tmp_path / "p")
    with pytest.raises(InputError, match=cause):
        load_project(tmp_path / "p")


@pytest.fixture
def path(tmp_path):
    save_project(trained(problem(*cloud(), epochs=2))[0], tmp_path / "p")
    return tmp_path / "p"


def test_damage_anywhere_is_refused_or_harmless(path):
    whole, X = path.read_bytes(), load_project(path).project.data.X
    refused = 0
    for at in range(0, len(whole), 97):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(content)
            try:
                assert np.array_equal(load_project(path).project.data.X, X)
            except InputError:
                refused += 1
    assert refused > len(whole) // 97


def test_a_write_that_fails_halfway_leaves_the_old_file(path):
    before, calls = path.read_bytes(), []

    def disk_fills(share):
        calls.append(share)
        if len(calls) == 4:
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match="no space left"):
        save_project(trained(problem(*cloud(seed=1), epochs=2))[0], path, disk_fills)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_an_unwritable_path(tmp_path):
    with pytest.raises(InputError, match="folder does not exist"), replacing(tmp_path / "no" / "file"):
        pass


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and permissions")
def test_writing_keeps_a_link_and_the_permissions(path):
    link = path.with_name("link")
    link.symlink_to(path)
    path.chmod(0o640)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_a_long_run_is_shown_before_its_replay_is_checked(path, monkeypatch):
    monkeypatch.setattr("perceptron_gui.session.own_run._CHECKED_AT_ONCE", 0)
    saved, player = load_project(path), Player()
    player.obey([Load(saved.project, saved.run)])
    frame = player.report().frame
    assert (frame.state, frame.page) == (saved.run.shown, None)
    assert "being replayed" in frame.withheld
    while player.work() is not None:
        pass
    assert (player.changed, player.report().miss, player.report().frame.withheld) == (True, "", "")


@pytest.mark.parametrize(("rewound", "earlier"), [(False, 1), (True, 3)])
def test_the_oldest_edits_are_left_out_unless_they_are_on_screen(tmp_path, monkeypatch, rewound, earlier):
    run = Run(problem(*cloud(noise=3)))
    for _ in range(3):
        run.advance(updates=1)
        run.branch(run.problem.data.without([0]), run.problem.settings)
    data, settings = run.problem.data, run.problem.settings
    monkeypatch.setattr("perceptron_gui.files.project_parts.EARLIER_BYTES", 1.5 * (data.X.nbytes + 16 * len(data)))
    run.approach(0 if rewound else 3)
    save_project(Saved(Project(data, settings), keep(Framer(run).frame())), tmp_path / "p")
    again = restore(data, settings, load_project(tmp_path / "p").run)
    assert (len(again.stretches) - 1, again.state.updates, replay_miss(again)) == (earlier, run.state.updates, "")


def test_a_centred_run_replays_from_its_file(tmp_path):
    task = problem(np.arange(2015.0, 2025), np.arange(10.0) ** 2, model="linear", degree=2)
    run = Run(task)
    run.finish()
    save_project(Saved(Project(task.data, task.settings), keep(Framer(run).frame())), tmp_path / "a.perceptron")
    again = load_project(tmp_path / "a.perceptron")
    restored = restore(again.project.data, again.project.resolved, again.run)
    assert restored.problem.pipeline.centre.tolist() == [2019.5]
    assert not replay_miss(restored)

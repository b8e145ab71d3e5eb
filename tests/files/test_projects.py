import numpy as np
import pytest
from hypothesis import given

from perceptron_gui import InputError
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.files.atomic import replacing
from perceptron_gui.files.project import Saved, load_project, save_project
from perceptron_gui.session import compare
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project, SavedRun
from tests.making import cloud, problem, problems


def trained(task):
    run = Run(task)
    run.finish()
    frame = Framer(run).frame()
    saved = SavedRun(run.stretch.start, run.state, run.state, "", task.split, task.pipeline, frame.curve)
    project = Project(task.data, task.settings, pins=(compare.pin(frame),))
    return Saved(project, saved, frame.model, Rect(0, 1, 2, 3)), frame


@given(problems())
def test_a_project_opens_as_it_was_saved(tmp_path, task):
    saved, frame = trained(task)
    save_project(saved, tmp_path / "p")
    again = load_project(tmp_path / "p")
    assert (again.project.settings, again.rect) == (task.settings, saved.rect)
    assert np.array_equal(again.project.data.X, task.data.X)
    assert np.array_equal(again.project.pins[0].model.W, frame.model.W)
    player = Player()
    player.load(again.project.data, again.project.settings, again.run)
    assert player.frame().verdict == frame.verdict
    for update in (0, frame.state.updates - 1, frame.state.updates):
        player.seek(update)
        while player.work() is not None:
            pass
    assert np.array_equal(player.frame().model.W, frame.model.W)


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

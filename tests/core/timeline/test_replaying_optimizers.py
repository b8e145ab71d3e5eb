"""What an optimiser remembers, and where a schedule stands, survive rewinding, editing and saving."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given

from perceptron_gui.core.rules import OPTIMIZERS
from perceptron_gui.core.timeline import run as timeline
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import Project
from perceptron_gui.session.restoring import keep, replay_miss, restore
from perceptron_gui.session.saved import Saved
from tests.core.timeline.test_timeline import seek
from tests.making import cloud, problem, varied_problems


def exactly(state):
    return state.parameters.tolist(), None if state.memory is None else state.memory.tolist()


def check_replays(task, path):
    """Update by update, through an edit of the settings and one of the data; then backwards, also from a file."""
    with patch.object(timeline, "CHECKPOINTS", 4):
        run, seen = Run(task), {}
        slower = replace(task.settings, lr=0.002)
        for data, settings in [(task.data, slower), (task.data.without([5]), slower), (None, None)]:
            goal = run.state.updates + (2 if data else 9)
            while run.state.updates < goal and not run.state.outcome:
                run.advance(updates=1)
                seen[run.state.updates] = exactly(run.state)
            if data:
                run.branch(data, settings)
        data, settings = run.problem.data, run.problem.settings
        seek(run, 3)
        save_project(Saved(Project(data, settings), keep(Framer(run).frame())), path)
        saved = load_project(path)
        opened = restore(saved.project.data, saved.project.resolved, saved.run)
        assert (exactly(opened.state), replay_miss(opened)) == (exactly(run.state), "")
        for each in (run, opened):
            for update in reversed(seen):
                seek(each, update)
                assert exactly(each.state) == seen[update]
            each.finish()
        assert exactly(opened.state) == exactly(run.state)


@pytest.mark.parametrize("schedule", ["auto", "constant", "inverse", "inverse-sqrt"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimiser_and_schedule(optimizer, schedule, tmp_path):
    settings = {"optimizer": optimizer, "schedule": schedule, "method": "minibatch", "batch_size": 4, "l1": 0.01}
    check_replays(problem(*cloud(13, 2, noise=2), model="svm", epochs=5, tol=0, **settings), tmp_path / "p")


@given(varied_problems())
def test_any_run(tmp_path, task):
    check_replays(task, tmp_path / "p")


@given(varied_problems())
def test_how_a_run_is_cut_does_not_matter(task):
    whole, cut = Run(task), Run(task)
    whole.finish()
    while not cut.state.outcome:
        cut.advance(rows=3)
    assert exactly(cut.state) == exactly(whole.state)
    assert np.isfinite(whole.state.parameters).all()

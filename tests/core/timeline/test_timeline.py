from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_gui.core.timeline import curve, history
from perceptron_gui.core.timeline import run as timeline
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training import kept_weights
from perceptron_gui.core.training.trainer import Trainer, first_state
from perceptron_gui.session.commands import Edit, Load, Play, Seek, SetSpeed, Step
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project
from tests.making import HANG_LI, cloud, problem, problems


def after(task, updates):
    state = first_state(task)
    trainer = Trainer(task, state)
    while state.updates < updates:
        state, _ = trainer.advance(state, updates=updates - state.updates)
    return state


def seek(run, update):
    run.approach(update)
    while run.state.updates < update:
        run.advance(updates=update - run.state.updates)


def settle(player):
    while player.work() is not None:
        pass
    return player.report().frame


def playing(task):
    player = Player()
    player.obey([Load(Project(task.data, task.settings))])
    player.obey([SetSpeed(np.inf)])
    return player


@given(problems(), st.lists(st.floats(0, 1), min_size=3, max_size=3), st.integers(1, 30))
def test_seeking_equals_running_also_after_thinning(task, shares, rows):
    with patch.object(timeline, "CHECKPOINTS", 4):
        run = Run(task)
        while not run.state.outcome:
            run.advance(rows=rows)
        assert len(run.stretch.checkpoints) <= 4
        start = first_state(task)
        assert np.array_equal(run.state.parameters, Trainer(task, start).finish(start).parameters)
        for update in (int(share * (run.head.updates - 1)) for share in shares):
            seek(run, update)
            wanted = after(task, update)
            assert np.array_equal(run.state.parameters, wanted.parameters)
            assert np.array_equal(kept_weights.kept(task, run.state), kept_weights.kept(task, wanted))


@given(problems())
def test_every_update_is_explained_without_nan(task):
    run = Run(task)
    seek(run, 1)
    step = Framer(run).frame(detailed=True).explanation
    text = " ".join([*step.story, *(part for line in step.working for part in line)])
    assert "←" in text
    assert "nan" not in text


def test_hang_lis_table():
    run = Run(problem(*HANG_LI, order="file", scale=False))
    run.finish()
    header, *rows = history.table(run.stretches, 7)
    assert [row[header.index("point")] for row in rows] == list("1333133")
    assert [row[header.index("bias")] for row in rows] == [1, 0, -1, -2, -1, -2, -3]
    seek(run, 5)
    working = Framer(run).frame(detailed=True).explanation.working
    assert working[0] == ("w ← w + η y x", "(0, 0) + 1·1·(3, 3)", "(3, 3)")


def test_small_problems_are_measured_after_every_update():
    run = Run(problem(*HANG_LI, order="file", scale=False))
    run.finish()
    assert (run.curve.samples[:, curve.WRONG] * 3).tolist() == [2, 1, 1, 1, 2, 1, 1, 0]


def test_thinning_keeps_spikes():
    samples = np.ones((100_000, curve.PATH))
    samples[:, curve.UPDATE] = np.arange(100_000)
    samples[31_337, curve.LOSS], samples[77_001, curve.WRONG] = 50, 0
    kept = curve.Curve(samples[:1])
    for part in np.array_split(samples[1:], 200):
        kept.extend(part)
    assert len(kept.samples) <= curve.CAPACITY
    assert set(kept.samples[:, curve.UPDATE]) >= {0, 31_337, 77_001, 99_999}


def test_an_edit_branches_from_the_update_on_screen_and_keeps_the_past():
    task = problem(*cloud(noise=3), epochs=5)
    player = playing(task)
    player.obey([Seek(10)])
    seen = settle(player)
    player.obey([Seek(20)])
    settle(player)
    more = task.data.added(np.ones((1, 3)), np.zeros(1))
    player.obey([Edit(Project(more, task.settings), seen)])
    edited = settle(player)
    assert edited.head.updates == 10
    assert edited.is_untrained_edit
    assert np.array_equal(edited.state.parameters, seen.state.parameters)
    player.obey([Seek(15)])
    assert settle(player).marks == [(10, "data")]
    player.obey([Seek(4)])
    assert settle(player).data is task.data


def test_a_whole_drag_leaves_one_stretch():
    task = problem(*cloud(noise=3), epochs=10**9)
    player, gesture = playing(task), object()
    player.obey([Play()])
    for x in range(5):
        player.work()
        player.obey(
            [
                Edit(
                    Project(task.data.assigned(np.array([0]), {0: x}), task.settings),
                    player.report().frame,
                    gesture=gesture,
                )
            ]
        )
    player.work()
    assert len(player.report().frame.stretches) == 2


def test_a_new_rate_goes_on_from_the_same_weights():
    task = problem(*cloud(classes=0), model="linear", lr=0.1, scale=False)
    player = playing(task)
    player.obey([Seek(3)])
    seen = settle(player)
    player.obey([Edit(Project(task.data, replace(task.settings, lr=0.2)), seen)])
    player.obey([Step(1)])
    wanted = after(problem(*cloud(classes=0), model="linear", lr=0.2, scale=False, init=seen.state.parameters), 1)
    assert pytest.approx(wanted.parameters) == settle(player).state.parameters


def test_nothing_is_fitted_on_the_test_rows():
    X, y = cloud()
    task = problem(X, y, model="adaline", test_size=0.25)
    X[task.test.index] = 1e6
    spoilt = problem(X, y, model="adaline", test_size=0.25)
    assert np.array_equal(spoilt.model(after(spoilt, 5).parameters).W, task.model(after(task, 5).parameters).W)


def test_shuffling_ahead_on_another_core_changes_nothing(monkeypatch):
    task = problem(*cloud(noise=3))
    wanted = after(task, 100).parameters
    monkeypatch.setattr("perceptron_gui.core.training.trainer.randomness.CACHED", 10)
    assert np.array_equal(after(task, 100).parameters, wanted)

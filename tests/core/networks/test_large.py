"""A network too large for many checkpoints."""

import numpy as np
import pytest

from perceptron_gui.core.timeline import history
from perceptron_gui.core.timeline import run as runs
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.trainer import Trainer
from perceptron_gui.session import framer, lane
from perceptron_gui.session.commands import CancelSeek, Load, Seek
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project
from perceptron_gui.session.restoring import keep
from tests.making import cloud, problem


def rest(playing):
    while playing.work() is not None:
        pass


@pytest.fixture
def trained(monkeypatch):
    """A small network with the room and the patience that a large one would have. Each slice is one call."""
    task, ticks = problem(*cloud(), hidden=(5,), batch_size=4, epochs=60, tol=0), iter(range(10**9))
    monkeypatch.setattr(runs, "CHECKPOINT_BYTES", 5_000)
    for module in (runs, framer, lane):
        monkeypatch.setattr(module, "QUICK_REPLAY", 2 * runs.update_cost(task))
    playing = Player(lambda: next(ticks))
    playing.obey([Load(Project(task.data, task.settings))])
    playing.obey([Seek(600)])
    rest(playing)
    return playing


def test_a_seek_shows_its_progress_and_cancel_goes_back(trained):
    end, goal = trained.lanes[0].run.state, trained.lanes[0].run.stretch.checkpoints[0].updates - 1
    trained.obey([Seek(goal)])
    shares = []
    for _ in range(5):
        trained.work()
        shares.append(trained.seek_progress)
    assert 0 < shares[0] < shares[-1] < 1
    trained.obey([Seek(goal - 1)])
    trained.obey([CancelSeek()])
    rest(trained)
    assert (trained.lanes[0].run.state is end, trained.seek_progress) == (True, None)


def test_a_frame_never_waits_for_a_long_replay(trained, monkeypatch):
    trained.obey([Seek(trained.lanes[0].run.stretch.checkpoints[0].updates - 1)])
    rest(trained)
    shown, made, advance = trained.report().frame, [], Trainer.advance

    def counted(self, state, **limits):
        after, trail = advance(self, state, **limits)
        made.append(after.updates - state.updates)
        return after, trail

    monkeypatch.setattr(Trainer, "advance", counted)
    trained.obey([Load(Project(shown.data, shown.settings), keep(shown, replays=True))])  # as Undo does
    assert (trained.report().frame.explanation, made) == (None, [])
    rest(trained)
    made.clear()
    assert trained.report().frame.explanation.passes.parts(3) == shown.explanation.passes.parts(3)
    assert sum(made) <= 10


def test_the_largest_network_keeps_few_states_and_a_narrow_table():
    task = problem(*cloud(8), hidden=(256,) * 6, batch_size=4, epochs=12, tol=0)
    run = Run(task)
    while not run.state.outcome:
        run.advance(updates=1)
    assert sum(state.nbytes for state in (*run.stretch.checkpoints, *run.stretch.recent)) <= 80e6
    header, *rows = history.table(run.stretches, 24)
    assert header[4:] == [*(f"length of layer {at}" for at in range(1, 8)), "loss", "misclassified"]
    assert len(rows) == 24
    assert rows[-1][4:11] == pytest.approx([np.linalg.norm(W[:, 1:]) for W in task.model(run.state.parameters).layers])

from types import SimpleNamespace

import pytest

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.gui.threads import worker
from perceptron_gui.session.commands import Load, Play
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project
from tests.making import cloud


@pytest.mark.parametrize(("drawing", "waits"), [(0.01, False), (0.03, False), (0.06, True)])
def test_a_late_frame_leaves_time_for_training(qapp, monkeypatch, drawing, waits):
    now, reports = 1.0, []
    monkeypatch.setattr(worker, "time", SimpleNamespace(perf_counter=lambda: now))
    data, player, thread = as_dataset(*cloud(), None, "perceptron"), Player(), worker.Worker(None)
    thread.reported.connect(reports.append)
    player.obey([Load(Project(data, Settings())), Play()])
    thread._report(player, 0.0)
    now += drawing
    thread.frame_drawn()
    thread._make_up_for_drawing()
    now, player.changed = now + 0.02, True
    thread._report(player, 0.0)
    assert len(reports) == (1 if waits else 2)

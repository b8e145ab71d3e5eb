import pytest

from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.session.commands import Load, Play
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project
from tests.making import cloud


@pytest.mark.parametrize(("features", "has_ended"), [(2, False), (4, False), (5, True)])
def test_the_automatic_speed_does_not_keep_a_table_waiting(features, has_ended):
    now, data = 0.0, as_dataset(*cloud(features=features, noise=5), None, "perceptron")
    player = Player(lambda: now)
    player.obey([Load(Project(data, Settings(epochs=100))), Play()])
    while now < 3:
        now += 0.1
        player.work()
    assert bool(player.lanes[0].run.state.outcome) == has_ended

import pytest

from perceptron_gui.api.inputs import as_dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.session.player import Player
from tests.making import cloud


@pytest.mark.parametrize(("features", "has_ended"), [(2, False), (4, False), (5, True)])
def test_the_automatic_speed_does_not_keep_a_table_waiting(features, has_ended):
    now, data = 0.0, as_dataset(*cloud(features=features, noise=5), None, "perceptron")
    player = Player(lambda: now)
    player.load(data, Settings(epochs=100).resolved(data), None)
    player.play()
    while now < 3:
        now += 0.1
        player.work()
    assert bool(player.run.state.outcome) == has_ended

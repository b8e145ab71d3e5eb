import pytest

from perceptron_gui.session.events import transport
from tests.session.world import World


@pytest.fixture
def world():
    return World()


@pytest.fixture
def trained(world):
    world.draw()
    world.do(transport.play)
    return world

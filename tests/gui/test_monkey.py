"""A short run of the random user."""

import pytest

from tests.gui.monkey import Monkey
from tests.gui.monkey.checks import check


@pytest.fixture
def plain_loops(monkeypatch):
    """Compiling a loop for each model that the user tries would take minutes. The soak test does that."""
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setattr(
        "perceptron_gui.views.weights.surface._MOST_OPERATIONS", 5e5
    )  # plain Python's share of the work


@pytest.mark.parametrize("seed", range(2))
def test_a_random_user(plain_loops, start, tmp_path, seed):
    monkey = Monkey(seed, tmp_path)
    try:
        for _ in range(300):
            monkey.act()
        check(monkey)
    finally:
        print(list(monkey.recent))
        monkey.user.close()

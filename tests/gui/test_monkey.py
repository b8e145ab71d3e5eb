"""A short run of the random user, and each fault that longer ones have found."""

import pytest

from tests.gui.monkey import Monkey


@pytest.mark.parametrize("seed", range(2))
def test_a_random_user(start, tmp_path, seed):
    monkey = Monkey(seed, tmp_path)
    try:
        for _ in range(300):
            monkey.act()
        monkey.check()
    finally:
        print(list(monkey.recent))
        monkey.user.close()

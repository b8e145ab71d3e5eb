import numpy as np
import pytest

from perceptron_gui import train


@pytest.mark.parametrize("constant", [1.0, 1e9, -1.7e18, 1e52])
def test_a_constant_column_of_any_size_leaves_a_networks_predictions_right(constant):
    x = np.random.default_rng(0).normal(size=40)
    X, y = np.column_stack([x, np.full(40, constant)]), (x > 0).astype(int)
    assert train(X, y, hidden=(3,), epochs=60).predict(X).tolist() == y.tolist()

from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.core.data.dataset import Dataset


@pytest.mark.parametrize(
    "misfit",
    [
        {"X": np.zeros((2, 2))},
        {"X": np.zeros(3)},
        {"features": ("a", "b", "c")},
        {"values": np.zeros((3, 1))},
        {"ids": np.arange(4)},
        {"gaps": np.zeros((3, 1), bool)},
        {"is_test": np.zeros(2, bool)},
    ],
)
def test_parts_that_disagree_are_refused(misfit):
    data = Dataset.blank().added(np.eye(3, 2), np.zeros(3))
    data = replace(data, gaps=np.zeros((3, 2), bool), is_test=np.zeros(3, bool))
    with pytest.raises(ValueError, match="has the shape"):
        replace(data, **misfit)

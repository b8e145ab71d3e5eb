"""Starting from the matrices that another program saved."""

import numpy as np
import pytest
from scipy.io import savemat

from perceptron_gui import InputError, load_weights, train
from tests.making import cloud

X, Y = cloud(30, 4, 3)
NG = {"activation": "sigmoid", "multiclass": "one-vs-rest", "epochs": 0}


def thetas(hidden):
    random = np.random.default_rng(0)
    return random.normal(size=(hidden, 5)), random.normal(size=(3, hidden + 1))


def cost(*layers):
    h = X
    for theta in layers:
        h = 1 / (1 + np.exp(-(h @ theta[:, 1:].T + theta[:, 0])))
    return -np.log(np.where(Y[:, None] == range(3), h, 1 - h)).sum() / len(X)


def saved(path, **arrays):
    savemat(path, arrays) if path.suffix == ".mat" else np.savez(path, **arrays)
    return path


@pytest.mark.parametrize("name", ["w.mat", "w.npz"])
def test_thetas_give_numpys_cost(name, tmp_path):
    first, second = thetas(6)
    path = saved(tmp_path / name, Theta1=first, Theta2=second)
    assert train(X, Y, from_weights=path, **NG).train.loss == pytest.approx(cost(first, second), rel=1e-12)
    with pytest.warns(UserWarning, match="so they are tanh"):
        train(X, Y, from_weights=path, epochs=0)
    with pytest.raises(InputError, match="need their data"):
        load_weights(path)


@pytest.mark.parametrize("name", ["w.mat", "w.npz"])
@pytest.mark.parametrize(("way", "turn"), [("row", np.asarray), ("column", np.transpose)])
def test_a_square_matrix_goes_the_way_of_the_others(name, way, turn, tmp_path):
    first, second = thetas(4)
    path = saved(tmp_path / name, W1=turn(first[:, 1:]), b1=first[:, 0], W2=turn(second[:, 1:]), b2=second[:, :1])
    with pytest.warns(UserWarning, match=f"W1 fits either way round. Took each {way}"):
        assert train(X, Y, from_weights=path, **NG).train.loss == pytest.approx(cost(first, second))


@pytest.mark.parametrize(
    ("arrays", "says"),
    [
        ({"Theta1": np.ones((6, 9)), "Theta2": np.ones((3, 7))}, "Theta1 is 6 × 9, .* 6 × 5"),
        ({"Theta1": np.ones((6, 5)), "Theta2": np.ones((10, 7))}, "Theta2 is 10 × 7, .* 3 × 7"),
        ({"W1": np.ones((3, 4)), "b1": np.ones(2)}, "b1 is 1 × 2, .* 3 × 1"),
        ({"W1": np.ones((2, 4)), "W2": np.ones((3, 2)), "b1": np.ones(2)}, "must be Theta1"),
        ({"W1": np.full((3, 4), np.nan)}, "finite"),
        ({"X": X}, "holds X, but no weights"),
    ],
)
def test_what_does_not_fit_is_refused(arrays, says, tmp_path):
    with pytest.raises(InputError, match=says):
        train(X, Y, from_weights=saved(tmp_path / "w.npz", **arrays), **NG)

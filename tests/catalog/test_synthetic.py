import pytest

from perceptron_gui.catalog.synthetic import Recipe, gate, generate
from perceptron_gui.core.diagnosis.findings import diagnose
from tests.making import problem


def test_the_gates_follow_their_truth_tables():
    a, b = gate("AND").X.T.astype(bool)
    for name, truth in {"AND": a & b, "OR": a | b, "NAND": ~(a & b), "XOR": a ^ b}.items():
        assert gate(name).values.tolist() == truth.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_separable_data_has_the_margin_that_was_asked_for(seed):
    data = generate(Recipe(shape="Separable", margin=0.2, seed=seed))
    assert 0.2 <= diagnose(problem(data.X, data.values, scale=False)).margin < 0.22


def test_noise_moves_the_points():
    clean, noisy = (generate(Recipe(shape="Circles", noise=noise)) for noise in (0, 0.5))
    assert (noisy.X - clean.X).std() == pytest.approx(0.5, rel=0.2)

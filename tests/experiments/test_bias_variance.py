from runpy import run_path

import numpy as np
import pytest

from perceptron_gui import InputError, experiment, load_weights, train
from perceptron_gui.core.experiments.design import Generator
from perceptron_gui.experiments.trials import generated
from tests.making import cloud


def test_the_terms_are_those_of_numpys_fits_to_the_same_samples():
    made = experiment(
        generate="noisy-curve", rows=9, repeats=12, method="newton", vary={"degree": [0, 2]}, bias_variance=True
    )
    x = np.linspace(-4, 4, 20_001)
    samples = [generated(Generator("noisy-curve"), 9, seed).without_test_rows() for seed in range(12)]
    for degree, group in zip((0, 2), made.groups, strict=True):
        fits = np.array([np.polyval(np.polyfit(each.X[:, 0], each.y, degree), x) for each in samples])
        wanted = ((fits.mean(axis=0) - 0.14 * x**3 + 1.4 * x) ** 2).mean(), fits.var(axis=0).mean()
        assert (group["squared_bias"], group["variance"]) == pytest.approx(wanted, rel=1e-3)
    assert "degree=2: Bias²" in repr(made)
    assert len(made.plot().axes) == 2


@pytest.mark.parametrize(("kind", "repeats", "words"), [("disc", 5, "known curve"), ("sine", 1, "many fits")])
def test_bias_and_variance_need_many_samples_of_a_curve(kind, repeats, words):
    with pytest.raises(InputError, match=words):
        experiment(generate=kind, repeats=repeats, bias_variance=True)


@pytest.mark.parametrize("method", ["newton", "bgd"])
def test_degree_zero_is_the_best_constant(method, tmp_path):
    X, y = cloud(classes=0)
    for name in ("w.json", "w.py"):
        train(X, y, degree=0, method=method).save(tmp_path / name)
    for predict in (load_weights(tmp_path / "w.json").predict, run_path(tmp_path / "w.py")["predict"]):
        assert predict(X) == pytest.approx(np.full(len(y), y.mean()), rel=1e-4)

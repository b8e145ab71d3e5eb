import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from perceptron_gui import train
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.support.errors import Cancelled
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.explain.advice import advise
from tests.making import XOR, cloud, problem


def is_separable(X, y):
    Z = (2 * y[:, None] - 1) * np.column_stack([np.ones(len(X)), X])
    return linprog(np.zeros(Z.shape[1]), -Z, -np.ones(len(Z)), bounds=(None, None)).success


def advice(X, y, **settings):
    run = Run(problem(X, y, **settings))
    run.finish()
    return advise(run.problem, run.state, diagnose(run.problem))


@pytest.mark.parametrize("seed", range(30))
def test_separability_agrees_with_a_linear_program(seed):
    X, y = cloud(rows=8 + seed, features=1 + seed % 5, seed=seed, noise=0.2)
    found = diagnose(problem(X, y, scale=False))
    assert found.separable == is_separable(X, y)
    if found.separable:
        widest = SVC(kernel="linear", C=1e9, tol=1e-7).fit(X, y)
        assert found.margin == pytest.approx(1 / np.linalg.norm(widest.coef_), rel=1e-2)
        assert train(X, y, scale=False, epochs=10**6).updates <= found.mistake_bound
    else:
        assert len(found.witnesses) <= X.shape[1] + 2
        assert not is_separable(X[found.witnesses - 1], y[found.witnesses - 1])


def test_the_optimum_of_least_squares_and_its_stable_rate():
    X, y = cloud(classes=0)
    found = diagnose(problem(X, y, model="linear", scale=False))
    assert found.optimum == pytest.approx(np.linalg.lstsq(np.column_stack([np.ones(40), X]), y)[0])
    outcomes = [train(X, y, scale=False, lr=found.max_stable_lr * factor).outcome for factor in (0.97, 1.03)]
    assert outcomes == ["converged", "diverged"]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_logistic_optimum(classes):
    X, y = cloud(classes=classes)
    found = diagnose(problem(X, y, model="logistic", scale=False, l2=0.1))
    theirs = LogisticRegression(C=1 / (0.1 * 40), tol=1e-12, max_iter=1000).fit(X, y)
    assert found.optimum.reshape(len(theirs.coef_), -1)[:, 1:] == pytest.approx(theirs.coef_, abs=1e-5)


def test_separable_classes_have_no_logistic_optimum():
    assert diagnose(problem([[0], [1]], [0, 1], model="logistic")).optimum is None


def test_impossible_is_told_from_needs_longer():
    assert "never converges" in advice(*XOR).text
    assert "only needs longer" in advice([[1], [2]], [0, 1], scale=False, epochs=3).text


@pytest.mark.parametrize("lr", [5, 1e-5])
def test_every_fix_for_a_bad_rate_converges(lr):
    X, y = cloud(classes=0)
    fixes = advice(X, y, model="linear", lr=lr, scale=False).fixes
    assert fixes
    for changes in fixes.values():
        assert train(X, y, **{"lr": lr, "scale": False, **changes}).outcome == "converged"


def test_it_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        diagnose(problem(*cloud()), cancel)

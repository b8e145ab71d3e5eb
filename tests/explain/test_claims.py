"""On badly scaled, collinear, tiny and huge data, every claim is checked in exact fractions."""

import itertools
import math
import re
import runpy
import unicodedata
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import load_weights, train
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.features.transforms import products
from perceptron_gui.core.support.text import number_below, r_squared
from perceptron_gui.core.timeline.history import table
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.explain.equation import as_latex, as_text, equation
from tests.making import cloud, problem

UNITS = [(0, 1), (2020, 1), (1.7e9, 600), (1.7e12, 1), (0, 1e-9), (5e-9, 1e-12), (0, 1e12), (-300, 0.1)]
YEARS, SALES = np.arange(2015.0, 2025), [10.5, 12.1, 15.3, 19.8, 26.2, 33.9, 43.1, 54.4, 67.2, 82.5]


def awkward(seed, rows=12):
    """Features in odd units, the small whole numbers that they stand for, and a degree."""
    random = np.random.default_rng(seed)
    features, degree = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (3, 1)][seed % 6]
    grid = random.integers(-9, 10, (rows, features)).astype(float)
    if features > 1 and seed % 5 == 0:
        grid[:, 1] = grid[:, 0] * 2
    elif features > 1 and seed % 5 == 1:
        grid[:, 0] *= 100_000
        grid[:, 1] += grid[:, 0]
    offsets, sizes = np.array(UNITS)[random.integers(len(UNITS), size=features)].T
    return np.array([[float(f"{value:.14g}") for value in row] for row in offsets + sizes * grid]), grid, degree


def design(X, degree, written=repr):
    rows = [[Fraction(written(value)) for value in row] for row in X.tolist()]
    return [[math.prod(row[j] for j in term) for term in [(), *products(X.shape[1], degree)]] for row in rows]


def least_squared_error(X, y, degree, written=repr):
    """By Gram-Schmidt."""

    def minus_projection(vector, onto):
        return vector - onto * Fraction(vector @ onto, onto @ onto)

    basis, residual = [], np.array([Fraction(value) for value in y])
    for column in np.array(design(X, degree, written)).T:
        for earlier in basis:
            column = minus_projection(column, earlier)
        if column.any():
            basis.append(column)
            residual = minus_projection(residual, column)
    return float(residual @ residual) / len(y)


def is_separable(X, y, degree):
    """Phase one of the simplex method: the classes overlap if a mean of the signed rows is zero."""
    signed = np.array(design(X, degree)) * (2 * np.array(y, object) - 1)[:, None]
    rows = np.vstack([signed.T, np.ones(len(y), int)])
    tableau = np.column_stack([rows, np.eye(len(rows), dtype=int), np.eye(len(rows), dtype=int)[-1]]) + Fraction(0)
    basic = list(range(len(y), len(y) + len(rows)))
    while True:
        gains = sum((row for row, at in zip(tableau, basic, strict=True) if at >= len(y)), 0 * tableau[0])
        entering = next((j for j in range(len(y)) if gains[j] > 0), None)
        if entering is None:
            return gains[-1] > 0
        *_, at = min((row[-1] / row[entering], basic[i], i) for i, row in enumerate(tableau) if row[entering] > 0)
        pivot = tableau[at] / tableau[at, entering]
        tableau = tableau - np.outer(tableau[:, entering], pivot)
        tableau[at], basic[at] = pivot, entering


def evaluated(text, X):
    """The right side of "y = …", or the left of "… = 0", as a calculator would work it out."""
    left, right = text.split(" = ")
    code = left if right == "0" else right
    code = re.sub(r" \\times 10\^\{(.*?)\}", r"e\1", code).replace(r"\,", "*").replace("·", "*").replace("−", "-")
    code = re.sub(r"[²³]", lambda power: "**" + unicodedata.normalize("NFKC", power[0]), code)
    code = re.sub(r"(?<=\d) (?=[x(])", "*", re.sub(r"[_{}]", "", code).replace("^", "**"))
    return eval(code, {f"x{at + 1}": column for at, column in enumerate(X.T)})


def finished(made):
    run = Run(made)
    run.finish()
    return run


@pytest.mark.parametrize("seed", range(60))
def test_regression(seed, tmp_path):
    X, grid, degree = awkward(seed)
    y = (grid[:, -1] - grid[:, 0] * (seed % 5 == 1)) ** degree + np.random.default_rng(seed).normal(size=len(X))
    settings = {"model": "linear", "degree": degree, **[{}, {}, {"lr": 0.1}, {"method": "minibatch"}][seed // 6 % 4]}
    best, result = least_squared_error(X, y, degree), train(X, y, **settings)
    if result.outcome == "converged":
        assert result.train.r2 >= 1 - best / y.var() - 0.01
    found = diagnose(problem(X, y, **settings))
    in_binary = least_squared_error(X, y, degree, float)  # where columns are nearly alike, it is not the decimals'
    assert any(found.optimum_loss == pytest.approx(each / 2, rel=1e-3) for each in (best, in_binary))

    wanted = result.predict(X)
    assert np.mean((wanted - y) ** 2) / 2 == pytest.approx(result.train.loss, rel=1e-5)
    for suffix in ("json", "npz", "py"):
        result.save(tmp_path / f"weights.{suffix}")
    assert load_weights(tmp_path / "weights.json").predict(X).tolist() == wanted.tolist()
    assert load_weights(tmp_path / "weights.npz").predict(X).tolist() == wanted.tolist()
    assert runpy.run_path(str(tmp_path / "weights.py"))["predict"](X) == pytest.approx(wanted, abs=1e-8 * np.ptp(y))
    model = result._model
    for text, share in [(as_text(model), 1e-4), (as_latex(model), 1e-4), (equation(model), 0.03)]:
        assert evaluated(text, X) == pytest.approx(wanted, abs=share * np.ptp(wanted)), text


@pytest.mark.parametrize("seed", range(60))
def test_classes(seed, tmp_path):
    X, _, degree = awkward(seed, rows=4 + seed % 7)
    y = np.random.default_rng(seed).permutation(len(X)) % 2
    made, separable = problem(X, y, model="logistic", degree=degree), is_separable(X, y.tolist(), degree)
    found = diagnose(made)
    assert found.separable == separable
    assert found.has_no_optimum == separable
    if not separable:
        assert not is_separable(X[found.witnesses - 1], y[found.witnesses - 1].tolist(), degree)

    result = train(X, y, degree=degree, epochs=200)
    result.save(tmp_path / "weights.json")
    predicted = load_weights(tmp_path / "weights.json").predict(X)
    assert (predicted != y).sum() == result.train.wrong
    off_the_line = result.scores(X) != 0
    assert ((evaluated(as_text(result._model), X) > 0) == predicted)[off_the_line].all()


@pytest.mark.parametrize(("offset", "size"), UNITS)
@pytest.mark.parametrize("degree", [2, 3, 4])
def test_a_polynomial_reaches_its_optimum_in_any_units(offset, size, degree):
    result = train(offset + size * np.arange(10.0), SALES, model="linear", degree=degree)
    assert result.train.r2 > 0.9998


def test_a_typed_rate_keeps_its_numbers_and_is_not_called_converged():
    result = train(YEARS, SALES, degree=2, lr=0.25, method="minibatch")
    assert result.train.loss == pytest.approx(17.96, abs=0.01)
    assert (result.outcome, result.message.split()[0]) == ("limit", "Stalled")
    assert "0.035" in result.message


def test_an_outlier_does_not_hide_a_direction_from_the_optimum():
    X, y = np.array([[1, 3], [2, 1], [3, 2], [5, 9], [1e20, 1e20]]), np.array([-2, 1, 1, -4, 0.0])
    assert diagnose(problem(X, y, model="linear")).optimum_loss is None


def test_many_weights_are_no_proof_that_there_is_no_optimum():
    X = np.repeat(np.random.default_rng(0).normal(size=(10, 900)), 3, axis=0)
    found = diagnose(problem(X, np.arange(30) % 3, model="logistic"))
    assert not found.has_no_optimum
    assert found.optimum_loss == pytest.approx(math.log(3))


def test_a_bounded_logistic_run_has_not_diverged():
    X, y = 1.7e9 + np.arange(6.0), [0, 1, 0, 1, 1, 1]
    assert train(X, y, model="logistic", lr=1, scale=False, epochs=20).outcome == "limit"
    assert train(X, y, model="logistic", lr=1, l2=5, scale=False, epochs=200).outcome == "diverged"


def test_unscaled_timestamps_are_not_all_on_the_line():
    X, y = 1.7e12 + np.arange(6.0), [0, 0, 0, 1, 1, 1]
    result = train(X, y, scale=False, init=(-1.7e12 - 2.5, 1))
    assert (result.updates, result.predict(X).tolist()) == (0, y)


@pytest.mark.parametrize("keep", ["pocket", "average"])
def test_the_table_names_whose_errors_it_counts(keep):
    X, y = cloud(noise=3)
    run = finished(problem(X, y, keep=keep, epochs=2, scale=False))
    header, *rows = table(run.stretches, run.state.updates)
    assert header[-3:] == ["misclassified", f"{keep} loss", f"{keep} misclassified"]
    assert [row[-3] for row in rows] == [((X @ row[5:8] + row[4] > 0) != y).sum() for row in rows]
    assert [row[-3] for row in rows] != [row[-1] for row in rows]
    if keep == "pocket":
        assert all(earlier[-1] >= later[-1] for earlier, later in itertools.pairwise(rows))


def test_rounding_never_makes_a_number_false():
    assert [number_below(value) for value in (1.45895, 2.0, 12345.9)] == ["1.458", "2", "12340"]
    assert [r_squared(value, 3) for value in (0.99991, -2.8e-13, 1.0, 0.5)] == ["0.9999", "0", "1", "0.5"]


def test_an_equation_has_no_empty_terms_and_no_names_that_read_as_numbers():
    frame = pd.DataFrame({"column 1": [-1.0, 1.0], "flat": [0.0, 0.0], "y": [0, 1]})
    assert equation(train(frame, scale=False, order="file")._model) == "2 [column 1] = 0"


def test_random_mistakes_run_to_the_update_limit():
    X, y = cloud(noise=5)
    assert train(X, y, order="random-mistake", max_updates=1500).updates == 1500
    assert train(X, y, order="random-mistake", max_updates=1500, epochs=1000).updates == 1000


def test_a_kernels_table_says_how_to_use_its_rows(tmp_path):
    X, y = cloud(features=2)
    result = train(X, y, kernel="rbf", epochs=3)
    result.save(tmp_path / "weights.csv")
    _, bias, *rows, kernel, inputs = (line.strip('"') for line in (tmp_path / "weights.csv").read_text().splitlines())
    rows = np.array([row.split(",")[1:] for row in rows], float)
    z = np.column_stack(eval(inputs.removeprefix("z = "), {"x1": X[:, 0], "x2": X[:, 1]}))
    gamma = float(re.search(r"exp\(-(\S+)", kernel)[1])
    scores = np.exp(-gamma * ((z[:, None] - rows[:, 1:]) ** 2).sum(axis=2)) @ rows[:, 0] + float(bias.split(",")[1])
    assert scores == pytest.approx(result.scores(X))

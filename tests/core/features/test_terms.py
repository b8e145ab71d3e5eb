"""Chosen terms: how they are read, and that they mean the same wherever the weights go."""

import csv
import runpy

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, load_weights, train
from perceptron_gui.core.features import terms
from tests.making import AWKWARD

FEATURES = ("petal length", "sex=male", "petal length (cm)", "sin", "a*b", "a", "b, c")
X = np.random.default_rng(0).uniform(0.5, 2, (20, len(FEATURES)))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("x1", X[:, 0]),
        (" X₂ ^ 3 * x1 ,", X[:, 1] ** 3 * X[:, 0]),
        ("x1**2·x1", X[:, 0] ** 3),
        ("x1²×x2¹²", X[:, 0] ** 2 * X[:, 1] ** 12),
        ("Petal Length*sex=male", X[:, 0] * X[:, 1]),
        ("log(petal length (cm))^2", np.log(X[:, 2]) ** 2),
        ("sin(sin)*sin", np.sin(X[:, 3]) * X[:, 3]),
        ("a*b", X[:, 4]),
        ("sqrt(b, c)*exp(a)*cos(x1)*abs(x2)", np.sqrt(X[:, 6]) * np.exp(X[:, 5]) * np.cos(X[:, 0]) * X[:, 1]),
    ],
)
def test_a_term_is_read_and_can_be_read_again_as_it_is_shown(text, wanted):
    (term,) = read = terms.parse(text, FEATURES)
    assert terms.values(read, X)[:, 0] == pytest.approx(wanted)
    assert terms.parse(terms.written(read, FEATURES), FEATURES) == read
    assert terms.parse(terms.name(term, FEATURES), FEATURES) == read


def test_a_name_comes_before_a_number():
    read = terms.parse("x2, x1^2", ("x2", "x1"))
    assert [term[0].feature for term in read] == [0, 1]
    assert terms.parse(terms.written(read, ("x2", "x1")), ("x2", "x1")) == read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x3", '"x3" in the terms is not a feature'),
        ("tan(x1)", "The functions are sin"),
        ("x1+x2", "is not a feature"),
        ("x1,,x2", "A feature is missing"),
        ("x1*", "A feature is missing"),
        ("x1^0.5", "whole number"),
        ("x1^-1", "whole number"),
        ("x1⁰", "whole number"),
        ("x1^20*x1^20", "at most 30"),
        ("sin(x1*x2)", "takes one feature"),
        ("x1^2 x2", "Cannot read"),
        ("x1*x2, x2*x1", "listed twice"),
        ("log(x1)", r"log\(x1\) has no value where x1 is −1"),
        ("x1*exp(x2)", "is too large where x2 is 1,?000"),
    ],
)
def test_bad_terms_get_a_sentence(text, cause):
    with pytest.raises(InputError, match=cause):
        train([[-1, 1], [2, 1000]], [0, 1], terms=text)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("names", [FEATURES[:3], AWKWARD[:3], AWKWARD[3:], ("x3", "x1", "x2")])
def test_saved_weights_keep_their_terms(names, bias, tmp_path):
    frame, (a, b, c) = pd.DataFrame(X[:, :3], columns=names), X[:, :3].T
    y = 2 * a**2 * b - 3 * np.log(c) + bias
    result = train(frame, y, terms=[f"{names[0]}^2*{names[1]}", f"log({names[2]})"], bias=bias, tol=1e-10)
    assert [result.bias, *result.weights] == pytest.approx([float(bias), 2, -3])
    for suffix in ("json", "npz", "py", "csv"):
        result.save(tmp_path / f"w.{suffix}")
    for loaded in (load_weights(tmp_path / "w.json"), load_weights(tmp_path / "w.npz")):
        assert loaded.predict(frame.iloc[:, ::-1]) == pytest.approx(y)
        with pytest.raises(InputError, match="has no value"):
            loaded.predict(-frame)
    assert runpy.run_path(tmp_path / "w.py")["predict"](X[:, :3]) == pytest.approx(y)
    table = {
        row[0].lstrip("'"): row[-1] for row in csv.reader((tmp_path / "w.csv").read_text("utf-8-sig").splitlines())
    }
    assert float(table[f"{names[0]}²·{names[1]}"]) == result.weights[0]

"""What a table means with no options, alike as a file and as a DataFrame; and the way back from each default."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, read_data, train
from perceptron_gui.api.tables import training_data
from perceptron_gui.files.export.points import save_points
from perceptron_gui.files.tables import reading
from perceptron_gui.files.tables.choice import Choice, na_codes
from perceptron_gui.files.tables.text.layout import Format

ROWS = 36
RANDOM = np.random.default_rng(0)
A, B, C = RANDOM.uniform(1, 9, (3, ROWS)).round(2)
COUNT, FLAG = np.arange(1, ROWS + 1), RANDOM.integers(0, 2, ROWS)
SERIAL, PRICE = 4100 + RANDOM.integers(1, 60, ROWS).cumsum(), RANDOM.integers(5000, 40_000, ROWS)


def cycle(*values):
    return np.resize(values, ROWS)


def read(columns, na=None, **options):
    """As a file, after checking that a DataFrame of it gives the same."""
    text = pd.DataFrame(columns).to_csv(index=False)
    data = reading.read(text, Format(na=na_codes(na)), Choice.of(None, **options)).dataset()
    frame, target = pd.read_csv(io.StringIO(text), keep_default_na=False), options.pop("target", None)
    with warnings.catch_warnings(action="ignore"):
        same = training_data(frame, None, target, None, options | {"na": na})
    assert (same.target, same.features, same.names) == (data.target, data.features, data.names)
    assert (same.X.tolist(), same.values.tolist()) == (data.X.tolist(), data.values.tolist())
    return data


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"hours": A, "left": FLAG, "sales": cycle("hr", "it", "law"), "salary": cycle("low", "mid", "top")}, "left"),
        ({"km": A, "Sell Price($)": PRICE, "Age(yrs)": cycle(2, 3, 5, 8)}, "Sell Price($)"),
        ({"Present_Price": A, "Selling_Price": B, "Owner": cycle(0, 1, 3)}, "Selling_Price"),
        ({"year": A, "price": PRICE, "transmission": cycle("manual", "auto")}, "price"),
        ({"price": PRICE, "garden": FLAG, "area": A, "cellar": cycle(0, 1)}, "price"),
        ({"survived": FLAG, "class": cycle("first", "second"), "age": A}, "survived"),
        ({"default": cycle("Yes", "No"), "balance": A, "income": PRICE}, "default"),
        ({"species": cycle("a", "b", "c"), "mass": A, "year": cycle(2007, 2008)}, "species"),
        ({"type": cycle("e", "p"), "odour": cycle("a", "b", "c"), "habitat": cycle("u", "g", "m", "d")}, "type"),
        ({"age": A, "default": FLAG, "y": cycle("yes", "no")}, "y"),
        ({"price": PRICE, "advertising": A, "units sold": B}, "units sold"),
        ({"age": A, "salary": PRICE, "bought": FLAG}, "bought"),
        ({"credit score": PRICE, "years": A, "limit": B}, "limit"),
        ({"age": A, "target audience": cycle("young", "old", "all"), "sales": B}, "sales"),
        ({"class_name": cycle("a", "b", "c"), "width": A, "depth": B}, "class_name"),
        ({"left": A, "right": B, "tilt": C}, "tilt"),
    ],
    ids=range(16),
)
def test_the_likeliest_target(columns, target):
    data = read(columns)
    assert data.target == target
    assert target == list(columns)[-1] or f'Took "{target}" as the target' in data.notes[0]
    assert read(columns, target=list(columns)[-1]).target == list(columns)[-1]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, SERIAL) for name in ("customerid", "PATIENTID", "Specimen", "empid", "Account No.", "Sample", "ID")),
        ("Kunde", COUNT),
        ("subject", COUNT // 4),
        ("patient", [f"P{n // 4}" for n in COUNT]),
        ("name", [f"n{min(n, 34)}" for n in COUNT]),
    ],
)
def test_an_identifier_is_no_feature(name, values):
    columns = {"a": A, name: values, "b": B, "label": FLAG}
    assert read(columns).features == ("a", "b")
    assert read(columns, features=["a", name]).inputs.names == ("a", name)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, SERIAL) for name in ("lipid", "amount paid", "uric_acid", "Reynolds number", "altitude")),
        *((name, COUNT) for name in ("day", "Years of experience", "x1")),
        ("NO", C),
        ("index", C),
        ("student", FLAG),
        ("subject", cycle("art", "law")),
    ],
)
def test_a_measurement_is_one(name, values):
    assert read({"a": A, name: values, "label": FLAG}).inputs.names == ("a", name)


def test_the_roles_say_which_identifier_repeats():
    text = pd.DataFrame({"id": COUNT, "patient": COUNT // 4, "a": A, "y": B}).to_csv(index=False)
    for groups, wanted in ((None, 1), ("none", None)):
        found = reading.read(text, Format(), Choice(groups=groups))
        assert found.roles.groups == wanted


@pytest.mark.parametrize(
    ("name", "values", "classes"),
    [
        ("class", COUNT % 12, 12),
        ("Digit label", COUNT % 18, 18),
        ("target", COUNT % 12, 12),
        ("target", PRICE, 0),
        ("label", A, 0),
        ("price", cycle(5, 8, 12), 0),
        ("rent", cycle(900, 1200), 0),
        ("out", cycle(100_000, 150_000, 250_000), 0),
        ("price_range", COUNT % 4, 4),
        ("income", FLAG, 2),
    ],
)
def test_classes_or_a_quantity(name, values, classes):
    assert len(read({"a": A, name: values}).names) == classes


@pytest.mark.parametrize("kind", [int, bool])
def test_a_one_hot_target(kind):
    pets = {f"pet_{name}": (at == COUNT % 3).astype(kind) for at, name in enumerate(["cat", "dog", "eel"])}
    columns = {"a": COUNT % 3 + A / 100, "tame": FLAG, **pets}
    data = read(columns)
    assert (data.target, data.features, data.classes) == ("pet", ("a", "tame"), tuple(pets))
    assert data.codes.tolist() == (COUNT % 3).tolist()
    assert train(data, test_file=pd.DataFrame(columns)).test.accuracy == 1
    assert read(columns, target="pet_eel").features == ("a", "tame")
    if kind is int:  # a file's True and False are the categories of a feature
        assert read(columns, target="pet_eel", features="a,pet_cat").features == ("a", "pet_cat")


def test_a_truth_table_has_no_one_hot_target():
    assert read({"p": [0, 0, 1, 1], "q": [0, 1, 0, 1], "r": [1, 0, 1, 0]}).features == ("p", "q")


@pytest.mark.parametrize(
    ("rest", "code", "is_gap"),
    [
        *((A, code, True) for code in (-999, 9999, -200, -99.9, 999)),
        (PRICE, -999, True),
        (RANDOM.integers(650, 2000, ROWS), -200, True),
        (RANDOM.integers(400, 990, ROWS), 999, False),
        (RANDOM.integers(-190, 300, ROWS), -200, False),
        (A, -500, False),
    ],
    ids=range(10),
)
def test_a_code_far_from_the_rest_is_a_gap(rest, code, is_gap):
    values = np.append([code, code], rest[2:])
    assert read({"a": values, "y": B}).X[0, 0] == (np.median(rest[2:]) if is_gap else code)
    assert training_data(values, B, None, None, {"na": ""}).X[0, 0] == code


def test_arrays_are_filled_like_a_file():
    wanted = train(np.append(np.median(A[1:]), A[1:]), B).weights
    assert train(np.append(np.nan, A[1:]), B).weights == wanted
    with pytest.warns(UserWarning, match="-999"):
        assert train(np.append(-999, A[1:]), B).weights == wanted


def test_a_code_in_the_target_costs_its_row():
    assert read({"a": A, "y": np.append(-999, B[1:])}).y.tolist() == B[1:].tolist()


@pytest.mark.parametrize(
    ("others", "is_value"),
    [(("EU", "AS"), True), (("M", "F"), False), (("Yes", "No"), False), (("A", "B", "AB"), False)],
)
def test_na_among_codes(others, is_value):
    columns = {"a": A, "y": cycle("NA", *others)}
    assert ("NA" in read(columns).classes) == is_value
    assert "NA" not in read(columns, na="NA").classes


@pytest.mark.parametrize("codes", [("AA", "Aa", "aa"), ("M", "m", "F"), ("AaBb", "AABB", "aabb")])
@pytest.mark.parametrize("target", ["code", "a"])
def test_codes_that_differ_only_in_case(codes, target, tmp_path):
    columns = {"a": A, "b": B, "code": cycle(*codes)}
    with pytest.raises(InputError, match="--match-case"):
        read(columns, target=target)
    apart = read(columns, target=target, match_case=True)
    assert sorted(apart.classes or apart.inputs.inputs[1].categories) == sorted(codes)
    assert len(read(columns, target=target, match_case=False).features) <= 2
    save_points(apart, tmp_path / "points.csv")
    again = read_data(tmp_path / "points.csv")
    assert (again.X.tolist(), again.y.tolist()) == (apart.X.tolist(), apart.y.tolist())


def test_words_that_differ_in_case_merge():
    assert len(read({"a": A, "y": cycle("yes", "Yes", "no", "NO")}).classes) == 2


@pytest.mark.parametrize("values", [np.append(-999, A[1:]), np.append(1.125, PRICE[1:])])
def test_saved_points_are_not_second_guessed(values, tmp_path):
    pd.DataFrame({"a": values, "y": B}).to_csv(tmp_path / "first.csv", index=False)
    save_points(read_data(tmp_path / "first.csv", na="", decimal="."), tmp_path / "points.csv")
    assert read_data(tmp_path / "points.csv").X[:, 0].tolist() == values.tolist()


def test_labels_keep_their_type_and_spelling():
    assert train([[1], [2], [3]], ["01", "02", "02"]).classes == ["01", "02"]
    assert train([[1], [2], [3], [4]], ["No", "no", "no", " yes"]).classes == ["no", " yes"]
    assert train(pd.DataFrame({"a": A, "tall": A > 5})).predict([[9]]).tolist()[0] is True
    assert train(pd.DataFrame(np.column_stack([FLAG + A / 99, FLAG]).astype(float))).classes == [0, 1]

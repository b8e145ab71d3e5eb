"""Rows to predict or to test on: which columns they are matched to, and what training never saw."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, experiment, load_weights, read_data, train
from perceptron_gui.cli.main import main
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved

ROWS, EXACT = 30, {"epochs": 100_000, "tol": 1e-10}
A, B = np.random.default_rng(0).uniform(1, 9, (2, ROWS)).round(2)
LINE = pd.DataFrame({"id": np.arange(1, ROWS + 1), "a": A, "b": B, "y": A + 10 * B})
ZONES = pd.DataFrame({"zone": np.resize(["EU", "NA", "AS"], ROWS), "a": A, "y": A + np.resize([0, 30, 5], ROWS)})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def as_file(frame, header=True, name="rows.csv"):
    frame.to_csv(name, index=False, header=header)
    return name


def trained(frame, header=True, **options):
    data = read_data(as_file(frame, header, "train.csv"), **options)
    train(data, **({} if data.classes else EXACT)).save("w.json")
    return load_weights("w.json")


@pytest.fixture
def predict(capsys):
    def predict(frame, header=True):
        """The command's predictions, or its message if it refuses."""
        status = main(["predict", "w.json", as_file(frame, header), "--json"])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)["predictions"]

    return predict


@pytest.mark.parametrize("order", [["b", "a", "y"], ["b", "a"], ["y", "b", "id", "a"]])
def test_columns_are_matched_by_name(order, predict):
    weights, wanted = trained(LINE), pytest.approx(LINE.y.tolist())
    assert predict(LINE[order]) == wanted
    assert weights.predict(LINE[order]) == wanted
    assert weights.predict(read_data("rows.csv")) == wanted


def test_other_names_are_refused(predict):
    weights, other = trained(LINE), LINE.rename(columns={"b": "c"})
    assert '"b"' in predict(other)
    for rows in (other, read_data("rows.csv")):
        with pytest.raises(InputError, match='need "b"'):
            weights.predict(rows)


@pytest.mark.parametrize("has_names", [True, False])
@pytest.mark.parametrize("columns", [["id", "a", "b", "y"], ["id", "a", "b"], ["a", "b"]])
def test_without_names_the_first_tables_roles_apply(has_names, columns, predict):
    weights = trained(LINE, has_names)
    assert predict(LINE[columns], header=False) == pytest.approx(LINE.y.tolist())
    assert weights.predict(LINE[columns].to_numpy()) == pytest.approx(LINE.y.tolist())


@pytest.mark.parametrize("has_names", [True, False])
@pytest.mark.parametrize("y", [LINE.y, (LINE.y > 50) * 1, np.where(LINE.y > 50, "high", "low")])
def test_row_numbers_in_front_are_not_taken_for_a_feature(has_names, y, predict):
    rows = LINE.assign(y=y)
    trained(rows[["a", "b", "y"]], has_names)
    wanted = predict(rows[["a", "b", "y"]], header=False)
    assert predict(rows[["id", "a", "b"]]) == pytest.approx(wanted)
    for columns in (["id", "a", "b"], ["id", "a", "b", "y"]):
        assert "need 2 columns" in predict(rows[columns], header=False)


def test_a_target_is_not_taken_for_a_feature_where_an_id_was(predict):
    trained(LINE)
    assert "need 2 columns" in predict(LINE[["a", "b", "y"]], header=False)


def test_a_feature_may_count_the_rows(predict):
    trained(LINE, False, features="1,2,3")
    assert predict(LINE, header=False) == pytest.approx(LINE.y.tolist())


@pytest.mark.parametrize("rows", [[[1, 2, 1]], None, [], [[1, 2], [3]]])
def test_an_array_must_hold_just_the_features(rows):
    with pytest.raises(InputError):
        train([[1, 2], [3, 1]], [0, 1]).predict(rows)


def test_new_rows_have_the_decimal_mark_of_training(capsys):
    Path("train.csv").write_text("rent;y\n1.100;2,2\n850;1,7\n2.000;4,0\n")
    Path("rows.csv").write_text("town;rent\nUlm;1.500\nHof;2.500\n")
    train(read_data("train.csv"), **EXACT).save("w.json")
    main(["predict", "w.json", "rows.csv", "--json"])
    assert json.loads(capsys.readouterr().out)["predictions"] == pytest.approx([3, 5])


def test_new_gaps_are_filled_although_training_had_none(predict):
    weights, wanted = trained(LINE), pytest.approx([np.median(A) + 20])
    rows = pd.DataFrame({"a": [np.nan], "b": [2], "y": [20.5]})
    weights.save("w.py")
    assert predict(rows) == wanted
    assert weights.predict(rows) == wanted
    assert runpy.run_path("w.py")["predict"]([[np.nan, 2]]) == wanted
    assert train(read_data("train.csv", test_file="rows.csv"), **EXACT).test.rmse == pytest.approx(np.median(A) - 0.5)
    trained(LINE, missing="drop")
    assert predict(rows) == [None]


def test_the_recipe_keeps_its_codes(predict):
    weights = trained(ZONES.assign(a=np.append(-999, A[1:]), y=ZONES.y - np.append(A[0] - np.median(A[1:]), 0 * A[1:])))
    rows, wanted = pd.DataFrame({"zone": ["NA"], "a": [-999]}), pytest.approx([30 + np.median(A[1:])])
    weights.save("w.py")
    assert (predict(rows), runpy.run_path("w.py")["predict"](rows)) == (wanted, wanted)
    assert json.loads(Path("w.json").read_text())["version"] == 3


def test_letter_case_is_matched_where_it_tells_categories_apart(predict):
    weights = trained(ZONES.replace({"EU": "AA", "NA": "Aa", "AS": "aa"}), match_case=True)
    rows = pd.DataFrame({"zone": ["aa", "Aa", "AA", "aA"], "a": 1})
    weights.save("w.py")
    assert predict(rows) == pytest.approx([6, 31, 1, None])
    assert runpy.run_path("w.py")["predict"](rows[:3]) == pytest.approx([6, 31, 1])


def test_an_unseen_category_gets_no_prediction(predict):
    weights, rows = trained(ZONES), pd.DataFrame({"zone": ["as", "SA"], "a": 1})
    assert predict(rows) == pytest.approx([6, None])
    with pytest.raises(InputError, match=r'Row 2 .* "SA" in "zone"'):
        weights.predict(rows)
    weights.save("w.py")
    with pytest.raises(ValueError, match="SA"):
        runpy.run_path("w.py")["predict"](rows)


@pytest.mark.parametrize("threshold", [None, 0.001])
def test_test_rows_that_training_cannot_get_right_are_wrong(threshold):
    rows = pd.DataFrame({"zone": list("uvuv"), "x": [1, 2, 8, 9], "label": list("aabb")})
    test = pd.DataFrame({"zone": list("uvwu"), "x": [1, 9, 1, 5], "label": list("abac")})
    data = read_data(as_file(rows), test_file=as_file(test, name="test.csv"))
    result = train(data, curve=True, threshold=threshold)
    assert (result.test.rows, result.test.accuracy, result.test.baseline) == (4, 0.5, 0.25)
    assert result.curve["test_error"][-1] == experiment(data).groups[0]["test_error"]["mean"] == 0.5
    assert "Counted as wrong: 2 test rows" in result.message
    save_project(Saved(Project(data.with_test_rows(data.test_file))), "p.perceptron")
    again = load_project(Path("p.perceptron")).project.data
    assert (Problem(again, Settings().resolved(again)).test.unseen, again.origin) == (2, data.origin)


def test_for_a_quantity_they_are_left_out_and_counted():
    test = train(ZONES, test_file=ZONES.replace({"AS": "SA"}), **EXACT).test
    assert (test.rows, test.unseen, test.r2) == (20, 10, pytest.approx(1))


def test_text_where_training_had_numbers_shows_that_columns_moved(predict):
    trained(ZONES[["a", "zone", "y"]].assign(b=B)[["a", "zone", "b", "y"]])
    assert 'need 3 columns ("a", "zone" and "b")' in predict(
        pd.concat([LINE.b, ZONES.a, ZONES.zone, LINE.a], axis=1), False
    )


@pytest.mark.parametrize(("before", "after"), [("# rooms", "rooms"), ("rooms", "# rooms")])
def test_a_name_matches_with_or_without_its_hash(predict, before, after):
    rooms = np.resize([1, 4, 2], ROWS)
    trained(pd.DataFrame({before: rooms, "a": A, "y": A + 10 * rooms}))
    assert predict(pd.DataFrame({after: [3], "a": [1.5]})) == pytest.approx([31.5])


def test_read_data_takes_a_frame_as_it_does_its_file():
    options = {"target": "a", "ignore": ["zone"], "test_file": as_file(ZONES[:5], name="test.csv")}
    data, same = read_data(as_file(ZONES), **options), read_data(ZONES, **options)
    assert (same.features, same.X.tolist(), same.y.tolist()) == (data.features, data.X.tolist(), data.y.tolist())
    assert train(same).test.loss == train(data).test.loss
    with pytest.raises(InputError, match="a path or a DataFrame"):
        read_data(np.eye(3))


@pytest.mark.parametrize("from_file", [True, False])
def test_true_and_false_are_the_same_in_a_frame_and_in_its_file(predict, from_file):
    frame = pd.DataFrame({"a": A, "windy": B > 5, "y": B > 5})
    for test in (frame, as_file(frame, name="test.csv")):
        result = train(read_data(as_file(frame) if from_file else frame), test_file=test)
        assert result.test.accuracy == 1
    result.save("w.json")
    assert predict(frame[["windy", "a"]]) == list(map(str, load_weights("w.json").predict(frame)))

"""Text, dates, gaps and a test file: against pandas, and alike in the command, the API and the exported module."""

import io
import json
import pickle
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, load_weights, read_data, train
from perceptron_gui.api.tables import training_data
from perceptron_gui.cli.main import main
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import limits
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import Project
from perceptron_gui.session.restoring import keep, replay_miss, restore
from perceptron_gui.session.saved import Saved

EXACT = {"epochs": 100_000, "tol": 1e-10}


def houses(rows=40, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "area": random.uniform(20, 90, rows).round(1),
            "zone": random.choice(["north", "east", "west"], rows, p=[0.5, 0.25, 0.25]),
            "sold": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 365, rows), "D"),
        }
    )
    frame["price"] = (2 * frame.area + 30 * (frame.zone == "west") + random.normal(size=rows)).round(2)
    frame.loc[[3, 7], "area"], frame.loc[[5], "zone"] = np.nan, None
    return frame


def by_hand(frame, fitted_on):
    """The design matrix that an analyst would write in pandas."""
    zone = frame.zone.fillna(fitted_on.zone.mode()[0])
    dummies = [zone == name for name in sorted(fitted_on.zone.dropna().unique())[1:]]
    days = (frame.sold - pd.Timestamp(0)).dt.days
    return np.column_stack([np.ones(len(frame)), frame.area.fillna(fitted_on.area.median()), *dummies, days])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    houses().to_csv("train.csv", index=False)
    new = houses(12, seed=1)
    new[["price", "sold", "zone", "area"]].to_csv("new.csv", index=False)
    return new


def read(text, tmp_path, **options):
    (tmp_path / "table.csv").write_text(text)
    return read_data(tmp_path / "table.csv", **options)


def test_every_way_in_and_out_gives_the_answer_of_pandas(folder, capsys):
    weights = np.linalg.lstsq(by_hand(houses(), houses()), houses().price)[0]
    wanted = pytest.approx(by_hand(folder, houses()) @ weights)
    data = read_data("train.csv", encode=True, missing="median", test_file="new.csv")
    assert (data.features, len(data.X)) == (("area", "zone=north", "zone=west", "sold"), 40)
    result = train(data, **EXACT)
    assert result.weights == pytest.approx(weights[1:], rel=1e-5)
    assert result.test.rmse == pytest.approx(np.sqrt(np.mean((wanted.expected - folder.price) ** 2)))
    from_frame = train(houses(), encode=True, missing="median", **EXACT)
    assert from_frame.weights.tolist() == result.weights.tolist()

    result.save("weights.json")
    result.save("weights.py")
    new_data = read_data("new.csv", target="price", encode=True, missing="mean")
    for each in (result, load_weights("weights.json"), pickle.loads(pickle.dumps(result))):
        for rows in (folder, new_data, folder[["area", "zone", "sold"]].to_numpy().tolist()):
            assert each.predict(rows) == wanted
    assert runpy.run_path("weights.py")["predict"](folder) == wanted
    assert runpy.run_path("weights.py")["predict"](pd.read_csv("new.csv")) == wanted
    one = houses().dropna().iloc[0]
    for row in (one, one.to_dict(), one[["area", "zone", "sold"]].tolist()):
        for predict in (result.predict, runpy.run_path("weights.py")["predict"]):
            assert predict(row) == pytest.approx(result.predict(houses().dropna()[:1]))
    main(["predict", "weights.json", "new.csv", "--json"])
    assert json.loads(capsys.readouterr().out)["predictions"] == wanted


@pytest.mark.parametrize("missing", ["mean", "median"])
def test_nothing_is_fitted_on_the_held_out_rows(missing):
    frame, options = houses(), {"encode": True, "missing": missing, **EXACT}
    data = read_data_of(frame, missing)
    held = Problem(data, Settings(test_size=0.3).resolved(data)).test.index
    frame.loc[held[:3], "area"], frame.loc[held[0], "zone"], frame.loc[held[1], "zone"] = 1e6, "aaa", "zzz"
    whole = train(frame, test_size=0.3, **options)
    seen = frame.drop(index=held[:2])
    wanted = pd.Series(train(frame.drop(index=held), **options).predict(seen), seen.index)
    assert whole.predict(seen) == pytest.approx(wanted.to_numpy())
    assert whole.test.rmse == pytest.approx(np.sqrt(np.mean((wanted - frame.price)[held[2:]] ** 2)))
    assert (whole.test.rows, whole.test.unseen) == (len(held) - 2, 2)
    for row in held[:2]:
        with pytest.raises(InputError, match="never saw"):
            whole.predict(frame.loc[[row]])


def read_data_of(frame, missing):
    return training_data(frame, None, None, None, {"encode": True, "missing": missing})


def test_a_project_keeps_its_encoding_gaps_and_test_rows(folder):
    data = read_data("train.csv", encode=True, missing="median", test_file="new.csv")
    data = data.with_test_rows(data.test_file).without(np.array([0, 41])).added(data.X[:1], data.values[:1])
    run = Run(Problem(data, Settings().resolved(data)))
    run.finish()
    assert (len(run.problem.train), len(run.problem.test)) == (40, 11)
    save_project(Saved(Project(data), keep(Framer(run).frame())), "a.perceptron")
    again = load_project(Path("a.perceptron"))
    assert again.project.data.encoding == data.encoding
    assert (again.project.data.gaps == data.gaps).all()
    restored = restore(again.project.data, again.project.resolved, again.run)
    assert not replay_miss(restored)
    assert restored.problem.test.X.tolist() == run.problem.test.X.tolist()


def test_text_is_encoded_unless_that_is_refused_and_there_are_numbers(tmp_path):
    text = "a,kind,name,same,y\n1.5,u,p,k,1\n2.5,v,q,k,0\n0.5,u,r,k,1\n"
    assert read(text, tmp_path).features == ("a", "kind=v")
    assert read(text, tmp_path, encode=False).features == ("a",)
    assert read(text, tmp_path, features="kind,a").features == ("kind=v", "a")
    assert read(text, tmp_path, ignore="a", encode=False).features == ("kind=v",)
    with pytest.warns(UserWarning, match="Left out 2 columns"):
        assert train(pd.read_csv(io.StringIO(text))).features == ["a", "kind=v"]


def test_numbers_as_categories_sort_as_numbers(tmp_path):
    assert read("g,y\n10,1.5\n2,2.5\n7,0.5\n2,4.5\n", tmp_path, categorical="g").features == ("g=7", "g=10")


@pytest.mark.parametrize(
    "format", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d %b %Y", "%Y/%m/%d", "%Y-%m-%d 00:00:00", "%B %d %Y"]
)
def test_dates_count_in_days_however_they_are_written(tmp_path, format):
    days = pd.to_datetime(["2024-02-03", "2024-06-27", "2025-01-10"])
    text = "day,y\n" + "".join(f"{day.strftime(format)},{at}.5\n" for at, day in enumerate(days))
    assert read(text, tmp_path).X[:, 0].tolist() == [19756, 19901, 20098]


def test_dates_that_could_be_either_way_round(tmp_path):
    text = "day,y\n01/02/2024,1.5\n03/04/2024,2.5\n"
    with pytest.raises(InputError, match="day or the month"):
        read(text, tmp_path)
    assert read(text, tmp_path, date_format="%m/%d/%Y").X[:, 0].tolist() == [19724, 19786]
    with pytest.raises(InputError, match=r"Row 6 .* not a date"):
        read("day,y\n" + "2024-01-30,1.5\n2024-01-31,1\n2024-01-01,2\n2024-01-02,3\n2024-01-03,3\nsoon,1\n", tmp_path)


def test_the_files_own_codes_are_the_only_gaps(tmp_path):
    text = "a,region\n1.5,NA\n9999.0,EU\n2.5,EU\n,NA\n"
    data = read(text, tmp_path, na="9999", missing="drop")
    assert (data.classes, data.dropped_rows) == (("EU", "NA"), 2)
    with pytest.raises(InputError, match="not a number"):
        read("a,y\n1,2.5\n?,1\n3,4\n", tmp_path, na="")


def test_losing_many_rows_is_a_warning_with_the_remedy(tmp_path):
    (*_, warning) = read("a,y\n1,2.5\n?,1\n3,4\n", tmp_path, missing="drop").notes
    assert warning.startswith("Warning: left out 1 of 3 rows")
    assert "--missing" in warning


def test_too_many_numbers_are_refused(folder, monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_CELLS", 100)
    with pytest.raises(InputError, match="Encoding would make 4 features"):
        read_data("train.csv", encode=True)


def test_a_test_file_follows_the_chosen_classes(tmp_path):
    (tmp_path / "test.csv").write_text("kind,a\nu,1\nw,5\nx,6\n")
    data = read("a,kind\n1,u\n4,v\n5,w\n", tmp_path, positive="u", test_file=tmp_path / "test.csv")
    assert data.test_file.y.tolist() == ["u", "not u", "not u"]
    with pytest.raises(InputError, match="--test-size cannot"):
        train(data, test_size=0.2)
    chosen = read("a,kind\n1,u\n5,w\n7,x\n", tmp_path, classes="u,w")
    assert train(chosen, test_file=tmp_path / "test.csv").test.rows == 2


def test_probabilities_have_a_column_for_each_class(folder, capsys):
    frame = houses().assign(price=lambda frame: np.where(frame.price > 120, "dear", "cheap"))
    result = train(frame, model="logistic", encode=True, missing="mean")
    result.save("weights.json")
    main(["predict", "weights.json", "train.csv", "--probabilities"])
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert found[["probability of cheap", "probability of dear"]].to_numpy() == pytest.approx(
        result.probabilities(frame)
    )


def test_renaming_a_column_renames_what_predict_looks_for(folder):
    data = read_data("train.csv", encode=True)
    problem = Problem(data, Settings().resolved(data))
    renamed = data.renamed(["size", *data.features[1:]], "price", [])
    assert problem.edited(renamed, problem.settings).model(np.zeros(5)).encoding.names == ("size", "zone", "sold")
    with pytest.raises(InputError, match="cannot be renamed"):
        data.renamed(["area", "n", "w", "sold"], "price", [])

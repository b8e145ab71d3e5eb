"""Times, durations and years of two digits, and the recipe that reads them alike in new rows."""

import json
import runpy
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
import pytest

from perceptron_gui import InputError, load_weights, read_data, train

NOW = date.today().year


def read(cells, **options):
    rows = "".join(f"{cell};{at * 1.5 + at % 2}\n" for at, cell in enumerate(cells))
    Path("t.csv").write_text(f"at;y\n{rows}", encoding="utf-8")
    return read_data("t.csv", **options)


def days(year):
    return (date(year, 1, 25) - date(1970, 1, 1)).days


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["8:30", "14:15", "00:45"], [8.5, 14.25, 0.75]),
        (["12:30 AM", "12:15pm", "2 p.m.", "9:00:36\u202fPM"], [0.5, 12.25, 14, 21.01]),
        (["0:30:00", "26:00:00", "1 day, 0:15:00", "-1:30:00"], [0.5, 26, 24.25, -1.5]),
        (["8:30", "9:15:36", "10:00"], [8.5, 9.26, 10]),
        (["59:30", "1:02:00", "48:10"], [3570, 3720, 2890]),
        (["1:23.4", "58.3", "1:02.0"], [83.4, 58.3, 62]),
        (["1h 30m", "45 min", "PT2H15M"], [1.5, 0.75, 2.25]),
        (["8:00", "?", "10:00"], [8, 9, 10]),
    ],
)
def test_times_are_numbers_in_training_and_in_saved_weights(cells, values):
    data = read(cells)
    assert data.X[:, 0] == pytest.approx(values)
    result = train(data, epochs=3)
    result.save("w.json")
    result.save("w.py")
    assert json.loads(Path("w.json").read_text())["version"] == 3
    for cell, wanted in zip(cells, result.predict(data.X), strict=True):
        assert load_weights("w.json").predict(pd.DataFrame({"at": [cell]})) == pytest.approx([wanted])
        assert runpy.run_path("w.py")["predict"]([[cell]]) == pytest.approx([wanted])


@pytest.mark.parametrize("cells", [["5m", "10m", "5m"], ["1990s", "1980s", "1990s"], ["3:1", "2:2", "3:1"]])
def test_what_only_looks_like_a_time_is_text(cells):
    assert read(cells).inputs.inputs[0].kind == "category"


def test_times_can_be_categories_and_stay_so():
    result = train(read(["8:30", "9:15", "8:30", "9:15"], categorical=["at"]), epochs=3)
    assert result.features == ["at=9:15"]
    assert result.predict(pd.DataFrame({"at": ["9:15"]})) == pytest.approx([result.bias + result.weights[0]])


def test_a_word_among_times_names_its_row():
    with pytest.raises(InputError, match='Row 3 of "at" holds "late"'):
        read(["8:30", "9:15", "late", "9:45", "7:10", "7:20"])


def test_a_duration_can_be_the_target_but_a_time_of_day_is_passed_over():
    frame = pd.DataFrame({"km": [5, 10, 21], "took": [timedelta(minutes=each) for each in (30, 60, 135)]})
    frame.assign(start=["8:30", "14:00", "9:15"]).to_csv("runs.csv", index=False)
    data = read_data("runs.csv", test_file="runs.csv")
    assert data.y.tolist() == data.test_file.y.tolist() == [0.5, 1, 2.25]


@pytest.mark.parametrize(
    "years", [[1965, 1966, 1967], [NOW - 97, NOW - 60, NOW - 20], [NOW - 2, NOW, NOW + 4], [1999, 2000, 2001]]
)
def test_years_of_two_digits(years):
    cells = [f"25/01/{year % 100:02}" for year in years]
    data = read(cells)
    assert data.X[:, 0].tolist() == list(map(days, years))
    result = train(data, epochs=3)
    result.save("w.py")
    assert runpy.run_path("w.py")["predict"]([[cell] for cell in cells]) == pytest.approx(result.predict(data.X))


def test_weights_keep_their_century():
    result = train(read(["25/01/65", "25/01/66", "25/01/70"]), epochs=3)
    result.save("w.json")
    content = json.loads(Path("w.json").read_text())
    assert content["version"] == 3
    rows = pd.DataFrame({"at": ["25/01/60"]})
    assert load_weights("w.json").predict(rows) == pytest.approx([result.bias + result.weights[0] * days(1960)])

    # A file of version 2 names no century, and its years run from 1969 to 2068.
    content["encoding"]["columns"][0]["format"] = "%d/%m/%y"
    Path("w.json").write_text(json.dumps(content | {"version": 2}))
    assert load_weights("w.json").predict(rows) == pytest.approx([result.bias + result.weights[0] * days(2060)])
    assert read(["25/01/65", "25/01/70"], date_format="%d/%m/%y until 2068").X[0, 0] == days(2065)

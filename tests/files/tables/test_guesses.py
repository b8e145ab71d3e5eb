"""What the reader guesses about headers, kinds, ids and the target, and what it must not guess."""

import runpy
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, read_data, train
from perceptron_gui.core.support import limits
from perceptron_gui.files.export.points import save_points
from perceptron_gui.files.tables import reading
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.table import read_table
from perceptron_gui.files.tables.text import body
from perceptron_gui.files.tables.text.layout import Format

ROWS = 40
RANDOM = np.random.default_rng(0)
MEASURED = RANDOM.uniform(1, 9, (12, ROWS)).round(2)
A, B, C = MEASURED[:3]
MANY = {f"m{at}": column for at, column in enumerate(MEASURED)}
KIND, COUNT = np.resize(["cat", "dog", "eel"], ROWS), np.arange(1, ROWS + 1)
PROSE = """Bureau of Tests
Dataset Name:  Springs (Springs.dat)

Reference:     Hooke, R., "On springs,
               1678, pp. 1-56.

Data:          1 Response Variable (y)
               1 Predictor Variable (x)
               4 Observations
               Observed Data

     Parameter     Estimate     Deviation
        B0         -0.26        0.23
        B1          1.002       0.42E-03

     R-Squared     0.9999


"""


def text_of(header=True, **columns):
    return pd.DataFrame(columns).to_csv(index=False, header=header)


def read(text, **options):
    return reading.read(text, Format(), Choice(**options)).dataset()


@pytest.mark.parametrize("mark", [",", ";", "\t"])
@pytest.mark.parametrize("row", ["{0},{1},{2},", "{0},{1},{2},,", "r{0},{0},{1},{2}", "r{0},{0},{1},{2},"])
def test_a_short_header_keeps_its_names_in_place(mark, row):
    data = read(("a,b,c\n" + "\n".join(row.format(*each) for each in zip(A, B, C, strict=True))).replace(",", mark))
    assert (data.features, data.target) == (("a", "b"), "c")
    assert (data.X[:, 0].tolist(), data.y.tolist()) == (A.tolist(), C.tolist())


def test_a_table_of_text_with_closing_delimiters():
    assert read("sky,play\nsun,yes,\nrain,no,\nsun,yes,\n").features == ("sky=sun",)


def test_a_value_after_the_closing_delimiter_is_refused():
    with pytest.raises(InputError, match="Row 2 has more values"):
        read("a,b,c\n1.5,2,3,\n2.5,4,1,7\n3.5,1,2,\n")


@pytest.mark.parametrize("first", [0, 1])
def test_long_rows_that_begin_a_piece_with_a_count_are_refused(monkeypatch, first):
    rows = "5,1.5,2\n" * 600
    monkeypatch.setattr(body, "PIECE", len(rows) - 1)
    with pytest.raises(InputError, match="Line 602 has more values"):
        read("id,a,b\n" + rows + "".join(f"{first + n},1,5,2\n" for n in range(3)))


@pytest.mark.parametrize(
    "columns",
    [
        {"zone": COUNT.astype(str).astype(object) + "z", "2019": A * 1000, "2020": B * 1000},
        {"1990": A * 1000, "2000": B * 1000, "2010": C * 1000},
        {"400": A, "450": B, "500": C, "class": KIND},
        {"400": A, "450": B, "500": C, "protein": A + B},
        {f"{4000 - 3.857 * at:.2f}": column for at, column in enumerate(MEASURED)},
        {str(at + 1): column for at, column in enumerate(MEASURED)},
    ],
    ids=range(6),
)
def test_a_series_of_numbers_names_the_columns(columns):
    table = read_table(text_of(**columns), Format())
    assert ([column.name for column in table.columns], len(table)) == (list(columns), ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n4.5,5.5,7.5\n5.5,6.1,9.2\n6.2,8.5,9.9\n",
        "100,200,300\n110,220,330\n120,240,360\n",
        "1950,1960,1970\n1951,1975,1980\n1940,1941,1990\n",
        "400,450,500,a\n1.5,2.5,1.1,b\n2.5,1.5,3.3,a\n",
        "1852,2000\n2104,399900\n1600,329900\n2400,369000\n",
    ],
    ids=range(5),
)
def test_a_first_row_in_order_is_still_data(text):
    assert len(read_table(text, Format())) == text.count("\n")


@pytest.mark.parametrize(("header", "mark"), [("Data:   y    x", "   "), ("y,x", ","), ("y;x\nmm;N", ";")])
def test_a_table_below_prose(header, mark):
    data = read(PROSE + header + "\n" + "".join(f"{y}{mark}{x}\n" for x, y in zip(A[:4], B[:4], strict=True)))
    assert (data.features, data.X[:, 0].tolist(), data.y.tolist()) == (("x",), A[:4].tolist(), B[:4].tolist())
    assert 'Skipped 18 lines above the table, from "Bureau of Tests"' in data.notes[0]


@pytest.mark.parametrize("code", ["PC {}", "A/5 {}", "c{}", "{}A", "12-{}"])
def test_a_column_of_codes_is_text(code):
    data = read(text_of(a=A, ticket=[(code if n % 8 == 0 else "{}").format(5000 + 7 * n) for n in COUNT], b=B))
    assert (data.features, len(data)) == (("a",), ROWS)


@pytest.mark.parametrize("word", ["about {}", "{} kg", "{}kg", "<{}"])
def test_numbers_with_words_are_no_codes(word):
    with pytest.raises(InputError, match="not a number"):
        read(text_of(a=A, mass=[(word if n % 8 == 0 else "{}").format(7 * n) for n in COUNT], b=B))


def test_levels_with_an_open_end_are_categories():
    text = text_of(children=np.resize(["0", "1", "2", "3+"], ROWS), b=B)
    assert read(text).features == ("children=1", "children=2", "children=3+")
    assert read(text, drop_invalid=True).features == ("children",)


@pytest.mark.parametrize(("name", "is_kept"), [("hours", True), ("x", True), ("Sample", False), ("StudentNo", False)])
def test_a_count_is_an_id_only_by_its_name(name, is_kept):
    assert (name in read(text_of(**{name: COUNT}, a=A, b=B)).features) == is_kept


@pytest.mark.parametrize(
    ("first", "is_kept"),
    [
        (COUNT, False),
        (1_000_000 + RANDOM.integers(1, 9000, ROWS).cumsum(), False),
        (RANDOM.integers(15_600_000, 15_800_000, ROWS), False),
        (RANDOM.integers(100_000, 900_000, ROWS), True),
        (np.sort(RANDOM.integers(100_000, 900_000, ROWS)), True),
    ],
    ids=range(5),
)
def test_ids_without_a_header(first, is_kept):
    text = text_of(False, first=first, a=A, kind=KIND)
    assert ("column 1" in read(text).features) == is_kept


@pytest.mark.parametrize(
    "last",
    [
        {"User ID": COUNT * 7},
        {"n": COUNT},
        {"year": 2024},
        {"country": "NZ"},
        {"name": [f"pet{n}" for n in COUNT]},
        {"day": np.resize(["2024-01-30", "2024-02-01"], ROWS)},
    ],
    ids=lambda last: next(iter(last)),
)
def test_what_cannot_be_a_target_is_passed_over(last):
    text = text_of(a=A, b=B, **last)
    assert read(text).target == "b"
    assert 'Took "b" as the target' in read(text).notes[0]
    assert read(text, target="a").target == "a"


@pytest.mark.parametrize(
    ("text", "likelier", "last"),
    [
        (text_of(id=COUNT, pet=KIND, **MANY), "pet", "m11"),
        (text_of(False, pet=COUNT % 3, **MANY), "column 1", "column 13"),
        (text_of(a=A, Survived=COUNT % 2, port=KIND), "Survived", "port"),
        (text_of(price=A, a=B, b=C), "price", "b"),
    ],
    ids=range(4),
)
def test_the_likelier_target_is_taken_and_named(text, likelier, last):
    assert (read(text).target, read(text, target=last).target) == (likelier, last)
    assert f'Took "{likelier}" as the target' in read(text).notes[0]


@pytest.mark.parametrize(
    "columns", [{"pet": KIND, "a": A, "b": B}, {"pet": KIND, **MANY, "price": A}, {"price": A, "bought": COUNT % 2}]
)
def test_a_plausible_last_column_stays_the_target(columns):
    assert read(text_of(**columns)).target == list(columns)[-1]


def test_saved_points_keep_their_target(tmp_path):
    save_points(read(text_of(price=A, a=B, b=C), target="b"), tmp_path / "points.csv")
    assert read(tmp_path / "points.csv").target == "b"


@pytest.mark.parametrize("others", ["18500", '"18,500"', "980"])
@pytest.mark.parametrize("above", [3, 700])
def test_a_point_among_thousands_is_refused(others, above):
    text = "income,a,b\n" + f"{others},1,1.5\n" * above + "19.000,2,2.5\n"
    with pytest.raises(InputError, match=f'Row {above + 1} of "income" holds "19.000".*--decimal'):
        read(text)
    assert reading.read(text, Format(decimal="."), Choice()).dataset().X[-1, 0] == 19
    assert read(text, ignore=["income"]).features == ("a",)


@pytest.mark.parametrize(
    "cells", [["18500", "19", "21000.5"], ["18.500", "19.000"], ["18500.000", "19.000"], ["263", "7.925", "8.05"]]
)
def test_small_numbers_alone_are_decimals(cells):
    assert not read(text_of(a=cells, b=B[: len(cells)])).notes


def test_a_full_stop_or_full_width_letters_make_no_new_class(tmp_path):
    (tmp_path / "train.csv").write_text("a,band\n1,>50K\n2,low\n3,\uff4cow\n4,low\n", "utf-8")
    (tmp_path / "test.csv").write_text("a,band\n1,>50K.\n2,low.\n")
    data = read_data(tmp_path / "train.csv", test_file=tmp_path / "test.csv")
    assert (data.classes, data.test_file.y.tolist()) == ((">50K", "low"), [">50K", "low"])


def test_the_exported_module_matches_spellings_as_the_reader_does(tmp_path):
    result = train(pd.DataFrame({"pet": KIND}), A)
    result.save(tmp_path / "model.py")
    typed = pd.DataFrame({"pet": ["Dog.", "\uff45el"]})
    expected = result.predict(pd.DataFrame({"pet": ["dog", "eel"]}))
    assert runpy.run_path(tmp_path / "model.py")["predict"](typed) == pytest.approx(expected)
    assert result.predict(typed) == pytest.approx(expected)


def test_too_many_numbers_are_refused_before_their_memory_is_taken(monkeypatch):
    rows, random = 20_000, np.random.default_rng(0)
    texts = {f"t{at}": random.choice([f"v{n}" for n in range(50)], rows) for at in range(5)}
    table, numbers = read_table(text_of(**texts, y=random.normal(size=rows)), Format()), rows * 5 * 49
    monkeypatch.setattr(limits, "EXPANDED_CELLS", numbers - 1)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="Encoding would make 245 features"):
            reading.read(table, Format(), Choice()).dataset()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * numbers / 5

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from perceptron_gui import InputError, read_data
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support import limits
from perceptron_gui.files.export.points import save_points
from perceptron_gui.files.tables.text import body

X = [[1.5, 20.25], [2.5, -3.0], [1234.5, 8.0], [4.0, 0.5]]
Y = ["cat", "dog", "cat", "dog"]
BODY = "1.5,20.25,cat\n2.5,-3,dog\n1234.5,8,cat\n4,0.5,dog\n"
CLEAN = "width,height,kind\n" + BODY
FRAME = pd.read_csv(io.StringIO(CLEAN))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "table").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_data(tmp_path / "table", **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
        CLEAN.replace("1234.5", '"1,234.5"').replace("-3", "−3"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n") + ",,\n",
        "Pets, measured in May\n\n" + CLEAN + "Source: our own\n",
        "# a comment\n" + CLEAN.replace("dog\n", "dog\n# another, with a comma\n", 1),
        "width,height,kind\ncm,cm,\n" + BODY,
        "width,height,kind\n-,-,-\n" + BODY,
        CLEAN + "Total,25.75,\n",
        CLEAN.replace("8,cat", "8, CAT "),
        FRAME.to_csv(),
        FRAME.assign(Remarks="checked").to_csv(index=False),
        FRAME.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
        FRAME.assign(Id=[7, 3, 9, 12])[["Id", *FRAME]].to_csv(index=False),
    ],
)
def test_a_resaved_file_reads_as_the_clean_one(read, content):
    data = read(content)
    assert (data.X.tolist(), data.y.tolist(), data.features, data.dropped_rows) == (X, Y, ("width", "height"), 0)


@pytest.mark.parametrize(("cell", "value"), [("(3)", -3), ("50%", 0.5), ("$4", 4), ("7-", -7), ('"1,234"', 1234)])
def test_formatted_numbers(read, cell, value):
    assert read(f"a,kind\n{cell},cat\n9,dog\n").X.tolist() == [[value], [9]]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Pets\n\n" + CLEAN, 'above the table, from "Pets"'),
        (CLEAN + "Total,25.75,\n", '"Total" below the table'),
        (CLEAN.replace("8,cat", "8,CAT"), 'Merged "CAT" into "cat": row 3'),
        (FRAME.assign(n=[1, 2, 3, 4])[["n", *FRAME]].to_csv(index=False), '"n" (an id)'),
    ],
    ids=["title", "total", "label", "counter"],
)
def test_what_is_left_out_or_merged_is_reported(read, content, note):
    assert note in " ".join(read(content).notes)


def test_what_numpy_writes(read):
    text = io.StringIO()
    np.savetxt(text, np.column_stack([X, [1, -1, 1, -1]]), header="a b c")
    data = read(text.getvalue())
    assert (data.X.tolist(), data.features, data.classes) == (X, ("a", "b"), ("-1", "1"))


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Pets")
    for line in (["Pets"], [], list(FRAME), *FRAME.to_numpy().tolist()):
        sheet.append(line)
    book.save(tmp_path / "pets.xlsx")
    assert read_data(tmp_path / "pets.xlsx").X.tolist() == X


def test_labels_keep_their_spelling(read):
    assert read(CLEAN.replace("cat", "TRUE").replace("dog", "FALSE")).classes == ("FALSE", "TRUE")


def test_an_encoding_can_be_named(read):
    assert read(CLEAN.replace("cat", "猫").encode("gbk"), encoding="gbk").classes == ("dog", "猫")


@pytest.mark.parametrize("mark", ["", "NA", "?", "n/a", "NaN", "#N/A", "-", "null"])
def test_a_missing_number_drops_its_row_and_says_so(read, mark):
    data = read(CLEAN.replace("-3", mark), missing="drop")
    assert (data.ids.tolist(), data.dropped_rows) == ([1, 3, 4], 1)
    assert "row 2" in data.notes[-1]


def test_a_stray_word_is_reported_or_dropped_on_request(read):
    with pytest.raises(InputError, match='Row 3 of "height" holds "eight"'):
        read(CLEAN.replace(",8,", ",eight,"))
    assert read(CLEAN.replace(",8,", ",eight,"), drop_invalid=True, missing="drop").ids.tolist() == [1, 2, 4]


def test_choosing_columns_and_classes(read):
    more = CLEAN + "9,9,eel\n"
    assert read(more, target="HEIGHT", features=[1]).y.tolist() == [20.25, -3, 8, 0.5, 9]
    assert read(more, classes=["eel", "cat"]).classes == ("eel", "cat")
    assert read(more, positive="dog").counts == [3, 2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty|not a table"),
        ("a,b\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        ("@relation pets\n@data\n1,2,a\n", "ARFF"),
        ('{"a": [1, 2]}', "JSON"),
        ("a;b\n1,234;x\n2,345;y\n", "decimals or thousands"),
        (CLEAN + "1,2,cat,extra\n", "more values"),
        ("x,y\n" + "".join(f"{n}.5,c{n}\n" for n in range(51)), "50 classes"),
        (("1," * 10_000 + "1\n") * 2, "10,000"),
    ],
    ids=range(9),
)
def test_refusals_name_their_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("limit", ["FILE_BYTES", "ROWS"])
def test_size_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match="limit"):
        read(CLEAN)


def test_a_small_workbook_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    openpyxl.Workbook().save(tmp_path / "book.xlsx")
    monkeypatch.setattr(limits, "FILE_BYTES", (tmp_path / "book.xlsx").stat().st_size)
    with pytest.raises(InputError, match="Unpacked"):
        read_data(tmp_path / "book.xlsx")


NUMBERS = st.floats(-1e12, 1e12, allow_subnormal=False)


@given(
    rows=st.lists(st.tuples(NUMBERS, NUMBERS, st.sampled_from(["cat", "big dog", "été"])), max_size=12),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " .", ",,"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    header=st.booleans(),
)
def test_any_dialect(tmp_path, rows, marks, line_end, encoding, quoting, header):
    rows = [(0.25, 7.5, "cat"), (3.75, -1.5, "big dog"), *rows]
    with (tmp_path / "t.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=marks[0], lineterminator=line_end, quoting=quoting)
        writer.writerows([["a", "b", "kind"]] * header)
        writer.writerows([*(repr(value).replace(".", marks[1]) for value in row[:2]), row[2]] for row in rows)
    data = read_data(tmp_path / "t.csv")
    assert list(zip(*data.X.T.tolist(), data.y.tolist(), strict=True)) == rows


NAMES = st.sampled_from(
    ["=A1", "+x", "@me", "<=50K", "NA", "id", "label", "1", "01", "# a", 'a "b", c', "'q", "猫", "z"]
)


@given(
    st.lists(NAMES, min_size=3, max_size=3, unique=True),
    st.lists(NAMES, min_size=2, max_size=3, unique=True) | st.none(),
    st.lists(st.tuples(NUMBERS, NUMBERS), min_size=3, max_size=6),
)
@example(columns=["a", "b", "c"], classes=["1", "z"], points=[(0.0, 0.0)] * 3)
@example(columns=["a", "b", "c"], classes=["Jan-Feb", "Jan."], points=[(0.0, 0.0)] * 3)
@example(columns=["a", "b", "c"], classes=["b", "\N{FULLWIDTH LATIN CAPITAL LETTER A}"], points=[(0.0, 0.0)] * 3)
def test_saved_points_open_to_the_same_data(tmp_path, columns, classes, points):
    values = np.arange(len(points)) % len(classes or "ab")
    ids = np.arange(1, len(points) + 1)
    data = Dataset(np.array(points), values, tuple(columns[:2]), columns[2], classes and tuple(classes), ids)
    save_points(data, tmp_path / "p.csv")
    again = read_data(tmp_path / "p.csv")
    assert (again.features, again.target, again.classes) == (data.features, data.target, data.classes)
    assert (again.X.tolist(), again.values.tolist()) == (data.X.tolist(), data.values.tolist())
    cells = [cell for row in csv.reader((tmp_path / "p.csv").read_text("utf-8-sig").splitlines()) for cell in row]
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)


@pytest.mark.parametrize("piece", [1, 20, 50])
def test_reading_in_pieces_changes_nothing(read, monkeypatch, piece):
    monkeypatch.setattr(body, "PIECE", piece)
    data = read(CLEAN.replace("dog", '"big\n dog"').replace(",8,", ",NA,"), missing="drop")
    assert (data.ids.tolist(), data.y.tolist()) == ([1, 2, 4], ["cat", "big dog", "big dog"])


@pytest.mark.parametrize("piece", [1, 5000])
def test_a_long_line_far_down_is_named(read, monkeypatch, piece):
    monkeypatch.setattr(body, "PIECE", piece)
    with pytest.raises(InputError, match="Line 526 has more values"):
        read(CLEAN + BODY * 130 + "1,2,cat,extra\n" + BODY)


def test_a_column_named_like_a_target_need_not_be_last(read):
    assert read("Label,a,b\n0,2,3\n1,4,1\n").target == "Label"


def test_y_before_numbered_xs_is_the_target(read):
    assert read("y,x1,x2\n1.5,2,3\n2.5,4,1\n").target == "y"


def test_a_likely_id_without_a_header_is_left_out(read):
    assert "an id" in read("".join(f"{10_000 + 37 * n + n % 5},{n % 7},{n % 2}\n" for n in range(30))).notes[0]

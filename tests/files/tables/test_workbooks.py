import random
from datetime import datetime, timedelta

import openpyxl
import pytest
from openpyxl.styles import PatternFill
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from perceptron_gui import InputError, read_data
from perceptron_gui.files.tables.formats import workbook

X = [[1.5, 20.25], [2.5, -3.0], [7.5, 8.0], [4.0, 0.5]]


@pytest.fixture(params=[1 << 20, 300])
def book(tmp_path, monkeypatch, request):
    """Saves a table that starts at B3, after setting the given cells."""
    monkeypatch.setattr(workbook, "_PIECE", request.param)

    def save(**cells):
        book = openpyxl.Workbook()
        for row in [[], [], [None, "a", "b", "kind"], *([None, *row, "pq"[at % 2]] for at, row in enumerate(X))]:
            book.active.append(row)
        for place, value in cells.items():
            book.active[place] = value
            book.active[place].fill = PatternFill("solid", "FFFF00")
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_a_far_cell_counts_only_if_it_holds_a_value(book):
    data = read_data(book(XFD65536=None))
    assert (data.X.tolist(), data.features) == (X, ("a", "b"))
    with pytest.raises(InputError, match=r"B3:CW700002 .* 2\.24 GB"):
        read_data(book(CW700002=1))


def test_skipped_lines_are_the_rows_of_the_sheet(book):
    assert read_data(book(), skip_rows=3, header=False).X.tolist() == X


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH], ids=["1900", "1904"])
@pytest.mark.parametrize(
    ("format", "first"),
    [("mm-dd-yy", 19752), ("dd/mm/yyyy hh:mm", 19752), ("[$-409]mmmm d, yyyy;@", 19752), ('0 "days"', None)],
)
def test_a_cell_formatted_as_a_date_is_a_date(tmp_path, epoch, format, first):
    book, start, days = openpyxl.Workbook(), datetime(2024, 1, 30), [0, 1.25, 2.5, 40]
    book.epoch = epoch
    book.active.append(["when", "kind"])
    for at, day in enumerate(days):
        book.active.append([start + timedelta(day), "pq"[at % 2]])
        book.active.cell(at + 2, 1).number_format = format
    book.save(tmp_path / "book.xlsx")
    first = first or (start - epoch).days  # in a format for numbers, the serial number is the value
    assert read_data(tmp_path / "book.xlsx").X[:, 0].tolist() == [first + day for day in days]


def test_formulas_with_no_result_do_not_move_the_target(book):
    path = book(E3="price", **{f"E{row}": f"=B{row}*2" for row in range(4, 8)})
    for target in (None, "price"):
        with pytest.raises(InputError, match="Column E holds formulas"):
            read_data(path, target=target)
    assert "4 formulas with no stored result" in read_data(path, target="kind").notes[0]


def test_one_formula_with_no_result_is_a_gap_and_a_warning(book):
    data = read_data(book(C5="=1+1"), missing="drop")
    assert (data.dropped_rows, data.notes[0][:18]) == (1, "Warning: 1 formula")


@pytest.mark.parametrize(
    ("cell", "filled", "uncalculated"),
    [
        ('<c r="A1"><f>1+1</f><v>2</v></c>', 1, 0),
        ('<c s="1" r="A1"><f t="shared" si="0"/><v>2</v></c>', 1, 0),
        ('<x:c r="A1" t="inlineStr"><x:is><x:t>a</x:t></x:is></x:c>', 1, 0),
        ('<c r="A1" t="str"><f>""</f><v></v></c>', 0, 0),
        ('<c r="A1" s="1"/><c r="B1" s="1"></c>', 0, 0),
        ('<c r="A1"><f>1+1</f></c>', 0, 1),
        ('<c r="A1"><f>1+1</f><v /></c>', 0, 1),
    ],
)
def test_cells_as_other_programs_write_them(cell, filled, uncalculated):
    assert [len(each.findall(cell.encode())) for each in (workbook._FILLED, workbook._UNCALCULATED)] == [
        filled,
        uncalculated,
    ]


def test_damage_is_refused_in_a_sentence(book):
    path, dice, refused = book(), random.Random(0), 0
    assert len(read_data(path))
    whole = path.read_bytes()
    for _ in range(100):
        at = dice.randrange(len(whole))
        path.write_bytes(whole[:at] + dice.randbytes(3) + whole[at + 3 :])
        try:
            read_data(path)
        except InputError:
            refused += 1
    assert refused

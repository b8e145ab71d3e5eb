"""Tables as people and other programs lay them out. Each must read as the clean one does, or say why it cannot."""

import bz2
import csv
import gzip
import io
import lzma
import re
import struct
import zipfile
from datetime import timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from openpyxl.chart import BarChart, Reference

import perceptron_gui
from perceptron_gui import InputError, read_data, train
from perceptron_gui.core.support import limits
from perceptron_gui.files import decoding
from perceptron_gui.files.tables.labels import read_labels
from perceptron_gui.files.tables.table import read_table
from perceptron_gui.files.tables.text import body
from perceptron_gui.files.tables.text.layout import Format

ROWS = "1.5,20,cat\n2.5,30,dog\n3.5,10,cat\n4.5,40,dog\n"
CLEAN = "a,b,kind\n" + ROWS
COLUMNS = {"a": ["1.5", "2.5", "3.5", "4.5"], "b": ["20", "30", "10", "40"], "kind": ["cat", "dog", "cat", "dog"]}


@pytest.fixture
def read(tmp_path):
    def read(content, name="table", **format):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, Format(**format))

    return read


def texts(table):
    return {column.name: [column.text(row) for row in range(len(table))] for column in table.columns}


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize("piece", [5, 10_000])
@pytest.mark.parametrize("delimiter", ",\t;")
@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize(
    "items",
    [
        ["bolt", '"big', "nut", 'disk 5"', "cap"],
        ['"big', "bolt", "nut", "pin", "cap"],
        ["bolt", "nut", "pin", "cap", '"big'],
        ['5" disk', "nut", '3" nail', 'a 2" pin', "cap"],
        ["bolt", '"', '"', "nut", '"'],
    ],
)
def test_a_stray_quote_is_text(read, monkeypatch, items, place, delimiter, piece):
    monkeypatch.setattr(body, "PIECE", piece)
    rows = [["x", "y"], *([f"{at}.5", "ab"[at % 2]] for at in range(5))]
    lines = [
        delimiter.join([*row[:place], item, *row[place:]]) for row, item in zip(rows, ["item", *items], strict=True)
    ]
    found = texts(read("\n".join(lines) + "\n"))
    assert (found["item"], found["x"]) == (items, ["0.5", "1.5", "2.5", "3.5", "4.5"])


@pytest.mark.parametrize("piece", [5, 10_000])
@pytest.mark.parametrize("order", [["note", "x", "y"], ["x", "note", "y"], ["x", "y", "note"]])
def test_a_quoted_cell_may_still_span_lines(read, monkeypatch, order, piece):
    monkeypatch.setattr(body, "PIECE", piece)
    notes = ["12 High St\nFlat 2, Leeds, UK", 'a 5" disk', "one\n\ntwo\nthree", "plain"]
    frame = pd.DataFrame({"note": notes, "x": [1, 2, 3, 4], "y": [5, 6, 7, 8]})[order]
    assert texts(read(frame.to_csv(index=False)))["note"] == notes


@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize("name", list(COLUMNS))
@pytest.mark.parametrize("form", ["{:>7}{:>7}{:>7}\n", "{:<7}{:<7}{:<7}\n", "{} {} {}\n"])
def test_a_blank_among_spaces_stays_in_its_column(read, form, name, row):
    wanted = COLUMNS | {name: [*COLUMNS[name][:row], "", *COLUMNS[name][row + 1 :]]}
    assert texts(read("".join(form.format(*line) for line in [wanted, *zip(*wanted.values(), strict=True)]))) == wanted


def test_a_blank_in_most_rows(read):
    found = read("  a   b   y\n  1       7\n  2   5   8\n  3       9\n  4       6\n")
    assert texts(found) == {"a": list("1234"), "b": ["", "5", "", ""], "y": list("7896")}


def test_a_short_row_that_is_not_aligned_is_refused(read):
    with pytest.raises(InputError, match="Line 3 has fewer values"):
        read("a b y\n1.25 10 3\n2 4\n300 2.5 1\n4 5 6\n")


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Sepal,,Petal,,kind\nlen,wid,len,wid,", ["Sepal len", "Sepal wid", "Petal len", "Petal wid", "kind"]),
        ("Irises\n\nS,S,P,P,\nlen,wid,len,wid,kind", ["S len", "S wid", "P len", "P wid", "kind"]),
        ("S,,P,,kind\nlen,wid,len,wid,\ncm,cm,cm,cm,", ["S len", "S wid", "P len", "P wid", "kind"]),
        ("In,,Out,,kind\n2019,2020,2019,2020,", ["In 2019", "In 2020", "Out 2019", "Out 2020", "kind"]),
        ("Inputs,,,,Output\na,b,c,d,kind", ["a", "b", "c", "d", "kind"]),
        ("a,b,c,d,kind\ncm,cm,kg,kg,", ["a", "b", "c", "d", "kind"]),
        ("len,len,t,v,kind\ncm,in,°C,m/s,-", ["len cm", "len in", "t", "v", "kind"]),
        ("In,In,In,In,Out\nm,g,s,h,kind", ["m", "g", "s", "h", "kind"]),
        ("t,t,t,t,kind", ["t", "t (2)", "t (3)", "t (4)", "kind"]),
        ("# of rooms,b,c,d,kind", ["# of rooms", "b", "c", "d", "kind"]),
        ("# beds,# baths,c,d,kind", ["# beds", "# baths", "c", "d", "kind"]),
        ("#rooms,b,c,d,kind", ["#rooms", "b", "c", "d", "kind"]),
        ("# a,b,c,d,kind", ["a", "b", "c", "d", "kind"]),
    ],
)
def test_headers(read, header, names):
    table = read(f"{header}\n5.1,3.5,1.4,0.2,u\n4.9,3,1.4,0.2,u\n6.2,2.9,4.3,1.3,v\n")
    assert (list(texts(table)), table.columns[0].numbers.tolist()) == (names, [5.1, 4.9, 6.2])
    assert texts(read(f"{header}\n5.1,3.5,1.4,0.2,u\n", header=True, skip_rows=table.format.skip_rows)).keys() == {
        *names
    }


@pytest.mark.parametrize(
    "file",
    [
        CLEAN,
        "\ufeff" + CLEAN + "\n",
        CLEAN.replace(",", "  "),
        CLEAN.replace("a,b,kind", '"a","b","kind"'),
        "Pets in May\n\na,b,kind\ncm,kg,\n" + ROWS,
    ],
)
def test_joined_files(read, file):
    assert texts(read(file * 3)) == {name: cells * 3 for name, cells in COLUMNS.items()}


def test_text_with_and_without_a_header(read):
    rows = "young,near,no\nyoung,far,soft\nold,near,no\nold,far,soft\n"
    assert texts(read(rows))["column 1"] == ["young", "young", "old", "old"]
    for content in ("age,sight,lens\n" + rows, "Lenses,,\nage,sight,lens\n" + rows):
        assert texts(read(content))["age"] == ["young", "young", "old", "old"]
    assert len(read(("age,sight,lens\n" + rows) * 2)) == 8
    assert len(read(rows, header=True)) == 3


@pytest.mark.parametrize("inner", [CLEAN, CLEAN.replace(",", ";"), CLEAN.replace("dog", '"dog"')])
@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
def test_rows_quoted_whole(read, inner, quoting):
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows([line] for line in inner.splitlines())
    assert texts(read(text.getvalue())) == COLUMNS


@pytest.mark.parametrize("space", [" ", "   "])
def test_rows_of_spaced_values_quoted_whole(read, space):
    assert texts(read("".join(f'"{line}"\n' for line in CLEAN.replace(",", space).splitlines()))) == COLUMNS


@pytest.mark.parametrize("column", [["home town", "New York", "San Jose"], ["place", "Room 12", "Room 14", "Room 9"]])
def test_a_quoted_column_of_text_is_one_column(read, column):
    assert texts(read("".join(f'"{cell}"\n' for cell in column))) == {column[0]: column[1:]}


@pytest.mark.parametrize(
    ("first", "cell", "name"),
    [
        ("# rooms", "3", "# rooms"),
        ("# children", "0", "# children"),
        ("# hours", "1.5", "hours"),
        ("# class", "1", "class"),
    ],
)
def test_a_hash_before_counts_is_part_of_the_name(read, first, cell, name):
    table = read(f"{first},b\n{cell},2.5\n2,3.5\n,1\n")
    assert (table.columns[0].name, table.find(first), table.find(first[2:])) == (name, 0, 0)


@pytest.mark.parametrize("rows", [1, 500])
@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("température,durée,résultat", "cp1252"),
        ("długość,szerokość,jakość", "cp1250"),
        ("рост,вес,класс", "cp1251"),
        ("身長,体重,結果", "cp932"),
        *(('"a",b,€', encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
    ],
)
def test_rows_of_numbers_do_not_sway_the_encoding(read, header, encoding, rows):
    assert list(texts(read(f"{header}\n{ROWS * rows}".encode(encoding)))) == header.replace('"', "").split(",")


def test_a_character_that_the_detector_sees_half_of(read, monkeypatch):
    content = CLEAN.replace("cat", "猫").encode()
    monkeypatch.setattr(decoding, "_DETECTED_BYTES", content.rindex("猫".encode()) + 1)
    assert texts(read(content))["kind"] == ["猫", "dog", "猫", "dog"]


def test_a_quoted_column_of_decimal_commas_is_one_column(read):
    assert [column.numbers.tolist() for column in read('"1,5"\n"2,25"\n"3,5"\n').columns] == [[1.5, 2.25, 3.5]]


def test_only_a_guessed_encoding_is_named(read):
    text = CLEAN.replace("a,b,kind", "Größe,Höhe,Klasse")
    assert "Größe" in texts(read(text.encode("cp1252")))
    assert "cp1252" in read(text.encode("cp1252")).notes[0]
    assert read(text.encode("cp1252"), encoding="cp1252").notes == read(text).notes == []


@pytest.mark.parametrize("delimiter", "\t,")
@pytest.mark.parametrize(
    "header",
    [
        "kind,a,b\ndiscrete,continuous,continuous\nclass,,",
        "kind,a,b\nd,c,c\nclass,,",
        "kind,a,b\ncD,C,C",
        "cD#kind,C#a,b",
    ],
)
def test_orange_headers_and_gaps(read, header, delimiter):
    table = read(f"{header}\ncat,1.5,~\n~,.,30\ndog,.5,10\n".replace(",", delimiter))
    assert texts(table) == {"kind": ["cat", "?", "dog"], "a": ["1.5", "?", ".5"], "b": ["?", "30", "10"]}
    assert table.declared.target == 0


def test_units_are_not_oranges_flags(read):
    assert not read("t\td\ty\ns\tm\tC\n1\t2\t3\n4\t5\t7\n").declared.left_out


@pytest.mark.parametrize(
    ("kind", "cells", "labels"),
    [
        ("{none,1,2}", "none 1 2 ?", ["none", "1", "2", None]),
        ("{'?',y,n}", "'?' y ? n", ["?", "y", None, "n"]),
        ("{a,b}% two", "a%checked b 'a'%too b", ["a", "b", "a", "b"]),
        ("{10%,20%}", "10% 20% 10% 20%", ["10%", "20%", "10%", "20%"]),
        ("string", "007 7 '07' NA", ["007", "7", "07", "NA"]),
        ("{#1,#2}", "#1 #2 #1 #1", ["#1", "#2", "#1", "#1"]),
    ],
)
def test_arff_values_are_as_declared(read, kind, cells, labels):
    rows = "".join(f"{at},{cell}\n" for at, cell in enumerate(cells.split()))
    table = read(f"@relation r\n@attribute x numeric\n@attribute v {kind}\n@data\n{rows}")
    found = read_labels(table.columns[1])
    assert [found.names[code] if code >= 0 else None for code in found.codes] == labels
    assert table.declared.categories == {1}


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [
        ("dd/MM/yyyy", "01/02/1970"),
        ("MM/dd/yyyy", "02/01/1970"),
        ("yyyyMMdd", "19700201"),
        ("d MMM yyyy 'at' HH", "1 Feb 1970 at 00"),
    ],
)
def test_arff_dates_have_the_declared_format(read, pattern, cell):
    table = read(f'@relation r\n@attribute day date "{pattern}"\n@attribute y real\n@data\n"{cell}",1\n')
    assert texts(table)["day"] == ["1970-02-01 00:00:00"]


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_charts_and_hidden_sheets_are_passed_over(read):
    book = book_of(["sky", "play"], ["sun", "yes"], ["rain", "no"])
    chart = BarChart()
    chart.add_data(Reference(book.active, 1, 1, 1, 2))
    book.create_chartsheet("Chart", 0).add_chart(chart)
    book.create_sheet("About", 0).append(["Days on which we played"])
    hidden = book.create_sheet("Lists", 0)
    for row in ([1, 2], [3, 4], [5, 6]):
        hidden.append(row)
    hidden.sheet_state, book.active = "hidden", 3
    table = read(saved(book.save))
    assert (texts(table)["play"], table.sheets) == (["yes", "no"], ("Lists", "About", "Sheet"))


@pytest.mark.parametrize(("top", "left"), [(0, 0), (2, 1)])
def test_a_merged_label_belongs_to_each_of_its_rows(read, top, left):
    rows = [["kind", "a"], ["u", 1], [None, 2], ["v", 3], [None, 4], [None, 5]]
    book = book_of(*[[]] * top, *([None] * left + row for row in rows))
    for first in (top + 2, top + 4):
        book.active.merge_cells(None, first, left + 1, first + 1, left + 1)
    assert texts(read(saved(book.save)))["kind"] == ["u", "u", "v", "v", ""]


def test_a_workbook_of_durations(read):
    book = book_of(["lap", "y"], [timedelta(minutes=30), 1], [timedelta(hours=26, seconds=1.5), 2])
    assert texts(read(saved(book.save)))["lap"] == ["0:30:00", "26:00:01.500"]


def test_a_csv_file_in_one_column_of_a_workbook(read):
    assert texts(read(saved(book_of(*([line] for line in CLEAN.splitlines())).save))) == COLUMNS


X = np.array([[1.5, 0], [0, 2], [3, 0]])


def numbers(table):
    return np.column_stack([column.numbers for column in table.columns]).tolist()


@pytest.mark.parametrize("compressed", [False, True])
def test_a_mat_file_with_a_string(read, compressed):
    content = saved(scipy.io.savemat, {"about": "pets", "X": X, "y": [1, 0, 1]}, do_compression=compressed)
    # MATLAB's "string" is an object, of class 17, which SciPy cannot write.
    opaque = struct.pack("<4I", 6, 8, 17, 0) + b"\1\0\1\0s\0\0\0" + b"\1\0\4\0MCOS"
    content = content[:128] + struct.pack("<2I", 14, len(opaque)) + opaque + content[128:]
    assert numbers(read(content)) == [[1.5, 0, 1], [0, 2, 0], [3, 0, 1]]


@pytest.mark.parametrize("format", ["csr", "csc", "coo", "dia", "bsr"])
def test_a_sparse_matrix(read, format):
    assert numbers(read(saved(scipy.sparse.save_npz, scipy.sparse.coo_array(X).asformat(format)))) == X.tolist()


@pytest.mark.parametrize("prefix", ["", "X_"])
def test_a_sparse_matrix_saved_in_parts_beside_its_target(read, prefix):
    parts = {prefix + part: getattr(scipy.sparse.csr_array(X), part) for part in ("data", "indices", "indptr", "shape")}
    assert numbers(read(saved(np.savez, **parts, y=[7, 8, 9]))) == [[1.5, 0, 7], [0, 2, 8], [3, 0, 9]]
    with pytest.raises(InputError, match="limit"):
        read(saved(np.savez, **parts | {prefix + "shape": [10**6, 10**4]}))
    with pytest.raises(InputError, match="damaged"):
        read(saved(np.savez, **parts | {prefix + "indices": [0, 1, 10**6]}))


def test_a_one_hot_target_is_classes(read):
    table = read(saved(np.savez, X=X, y=np.eye(4)[[3, 0, 1]]))
    assert (table.columns[-1].numbers.tolist(), table.declared.categories) == ([3, 0, 1], {2})


@pytest.mark.parametrize("packing", [gzip, bz2, lzma])
def test_compressed_files(read, monkeypatch, packing):
    content = packing.compress(CLEAN.encode())
    assert texts(read(content)) == COLUMNS
    with pytest.raises(InputError, match="damaged"):
        read(content[:-9])
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(InputError, match=r"Unpacked.*limit"):
        read(packing.compress(CLEAN.encode() * 1000))
    monkeypatch.setattr(limits, "ROWS", 10)
    with pytest.raises(InputError, match=r"Unpacked.*more rows"):
        read(packing.compress(CLEAN.encode() * 1000))


@pytest.mark.parametrize("name", ["license_plates.csv", "licenses.txt", "data/Licence.csv", "driver_license.csv"])
def test_a_table_with_licence_in_its_name(read, name):
    assert texts(read(zipped({"LICENSE": "MIT", "README.txt": "Pets", name: CLEAN}))) == COLUMNS


def test_one_of_a_zips_tables_can_be_named(read):
    assert texts(read(zipped({"train.csv": "a,b\n1,2\n", "test.csv": CLEAN}), sheet="test")) == COLUMNS


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"$FL2@(#) SPSS DATA FILE" + bytes(100), "an SPSS file.*Export"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3" + bytes(100)), "an R file.*write.csv"),
        (lzma.compress(b"X\n\0\0\0\3" + bytes(100)), "an R file.*write.csv"),
    ],
    ids=["sav", "RData", "rds"],
)
def test_another_programs_file_says_how_to_export_it(read, content, advice):
    with pytest.raises(InputError, match=advice):
        read(content)


def test_an_arff_file_has_no_row_of_totals(read):
    assert (
        len(read("@relation r\n@attribute s {low,average}\n@attribute y real\n@data\nlow,1\nlow,2\naverage,3\n")) == 3
    )


def test_the_test_set_inside_a_file(tmp_path):
    path = tmp_path / "sets.npz"
    np.savez(path, X_train=X, y_train=[0, 1, 0], X_test=X[:2] + 1, y_test=[1, 0])
    assert read_data(path, test_sheet="X_test").test_file.X.tolist() == [[2.5, 1], [1, 3]]
    assert train(X, [0, 1, 0], test_file=path, test_sheet="X_test").test.rows == 2
    with pytest.raises(InputError, match='no table "nothing"'):
        read_data(path, test_sheet="nothing")


@pytest.mark.parametrize("row", ['"big,2,5",b', '"disk 5\\"",2,q,"b"'])
def test_stray_quotes_that_close_on_their_own_line(read, row):
    found = texts(read(f'item,x,note,y\nbolt,1,p,a\n{row}\n"nut, small",3,q,\npin,4,p,b\n'))
    assert (found["x"], found["y"], found["item"][2]) == (list("1234"), ["a", "b", "", "b"], "nut, small")


@pytest.mark.parametrize(
    ("content", "name", "cells"),
    [
        (
            "sky    wind    play\nsun    weak    no\nrain           yes\nsun    strong  no\n",
            "wind",
            ["weak", "", "strong"],
        ),
        ("Sky,,Result\nam,pm,play\nsun,fog,no\nsun,sun,no\nfog,sun,yes\n", "pm", ["fog", "sun", "sun"]),
        ("S S P\nl w l\n1 2 3\n4 5 7\n", "S w", ["2", "5"]),
        ("part,S,S,P\nsize,l,w,l\nid,,,\n7,1,2,3\n9,4,5,7\n", "id", ["7", "9"]),
        ("x,label\n1,a\n2,b\nX,Label\n4,b\n", "x", ["1", "2", "4"]),
        ("0,1\n1.5,2.5\n2.5,1.1\n0,1\n4.5,3.3\n", "1", ["2.5", "1.1", "3.3"]),
        ("a\tb\n1\tp\n2\t~\n7\t.\n", "b", ["p", "?", "?"]),
    ],
    ids=["aligned text", "two rows over text", "two rows with spaces", "index", "joined", "joined numbers", "orange"],
)
def test_a_column_of_an_odd_layout(read, content, name, cells):
    assert texts(read(content, "table.tab"))[name] == cells


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, as in Debian 12, that matches wrongly. An atomic group does the same job."""
    sources = Path(perceptron_gui.__file__).parent.rglob("*.py")
    assert not [each.name for each in sources if re.search(rb"[^\\]\)([*+?]|\{[\d,{}]+\})\+", each.read_bytes())]

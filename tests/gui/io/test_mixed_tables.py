"""A table with text, dates and gaps, from the preview to the exports. The window must agree with the command."""

import io
import json
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from perceptron_gui.explain.equation import as_latex, as_text
from tests.gui.user import LEFT, PLAIN, pump
from tests.making import through_the_shell


def shop(rows, seed=0, day_format="%Y-%m-%d"):
    dice, lines = np.random.default_rng(seed), ["id,age,town,joined,floor,label"]
    for at in range(rows):
        age, town = int(dice.integers(18, 70)), ["Bath", "Hull", "York"][at % 3]
        joined = date(2023, int(dice.integers(1, 13)), 1) + timedelta(int(dice.integers(12)))
        label = "yes" if age + 20 * (town == "York") + dice.normal(0, 5) > 50 else "no"
        cells = [at + 1, "" if at % 4 == 1 else age, "" if at == 5 else town, joined.strftime(day_format)]
        lines.append(",".join(map(str, [*cells, 1 + at * 7 % 4, label])))
    return "\n".join(lines) + "\n"


@pytest.fixture
def previewing(start, tmp_path):
    def previewing(text=None):
        (tmp_path / "shop.csv").write_text(text or shop(60))
        user = start(tmp_path / "shop.csv")
        user.set(epochs=20)
        return user, user.dialog

    return previewing


@pytest.fixture
def user(previewing):
    user, _ = previewing()
    user.accept()
    return user


def use(user, name, wanted):
    columns = user.dialog.columns
    index = columns.cells.index(user.dialog.attempt.table.find(name), 1)
    columns.scrollTo(index)
    QTest.mouseClick(columns.viewport(), LEFT, PLAIN, columns.visualRect(index).center())
    action = next(each for each in columns.menu.actions() if each.text() == wanted)
    QTest.mouseClick(columns.menu, LEFT, PLAIN, columns.menu.actionGeometry(action).center())
    user.settle()


def listed(grid):
    return [[grid.cells.cell(row, at) for at in range(len(grid.cells.header))] for row in range(grid.cells.rows)]


def type_cell(user, row, name, text):
    grid = user.window.table.grid
    grid.setFocus()
    grid.go_to(row, grid.cells.header.index(name))
    grid.edit(grid.currentIndex())
    editor = next(each for each in grid.findChildren(QLineEdit) if each.isVisible())
    QTest.keyClick(editor, Qt.Key.Key_Backspace)
    user.type(editor, text)
    user.settle()


def command(*words):
    done = subprocess.run([sys.executable, "-m", "perceptron_gui", *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def check_copied_command(user, tmp_path):
    user.train()
    user.menu("copy_command")
    line = QApplication.clipboard().text()
    words = through_the_shell(line)
    report = json.loads(command(*words, "--json", "-o", tmp_path / "command.json"))
    user.export("export_weights", tmp_path / "window.json")
    ours, theirs = (json.loads((tmp_path / f"{name}.json").read_text()) for name in ("window", "command"))
    assert ours | {"origin": None} == theirs | {"origin": None}  # saved points lack the columns that were left out
    return line, report


def test_the_defaults_use_the_whole_table(previewing, tmp_path):
    user, preview = previewing()
    assert [(name, used[:-2], gaps) for name, used, gaps in listed(preview.columns)] == [
        ("id", "left out", ""),
        ("age", "number", "15"),
        ("town", "category", "1"),
        ("joined", "date", ""),
        ("floor", "number", ""),
        ("label", "target", ""),
    ]
    gaps = preview.gaps
    assert [each.isVisible() for each in (gaps.fill, gaps.dates, gaps.codes, gaps.keep_class)] == [True, *[False] * 3]
    user.accept()
    assert (len(user.data), user.settings.model) == (60, "perceptron")
    user.set(test_size=20)
    assert check_copied_command(user, tmp_path)[1]["train"]["accuracy"] > 0.8


def test_a_click_changes_a_column(previewing, tmp_path):
    user, preview = previewing()
    use(user, "floor", "category")
    use(user, "joined", "left out")
    use(user, "id", "number")
    use(user, "age", "target")
    use(user, "label", "category")
    user.pick(preview.gaps.fill, "fill with the mean")
    user.accept()
    assert (user.data.inputs.names, user.data.target) == (("id", "town", "floor", "label"), "age")
    assert "floor=3" in user.data.features
    check_copied_command(user, tmp_path)


def test_a_large_loss_of_rows_stays_in_sight(previewing):
    user, preview = previewing()
    user.pick(preview.gaps.fill, "leave out their rows")
    user.settle()
    assert "15 of 60 rows" in preview.problem.text()
    user.accept()
    user.train()
    note = user.window.note
    assert note.isVisible()
    assert "Filling the gaps keeps" in note.text.text()
    user.press(note.remedy)
    user.settle()
    user.pick(user.dialog.gaps.fill, "fill with the median")
    user.accept()
    assert (len(user.data), note.isVisible()) == (60, False)


def test_a_class_called_na_and_a_code_of_the_file(previewing, tmp_path):
    user, preview = previewing("a,b,zone\n1,5,Europe\n2,?,Europe\n-9,3,NA\n8,1,NA\n3,3,Asia\n4,4,Asia\n")
    preview.gaps.keep_class.click()
    user.settle()
    assert preview.gaps.codes.text() == "?"
    user.type(preview.gaps.codes, "?, -9")
    user.accept()
    assert (user.data.names, int(user.data.gaps.sum())) == (("Asia", "Europe", "NA"), 2)
    check_copied_command(user, tmp_path)


def test_dates_that_fit_both_orders_are_asked_about(previewing, tmp_path):
    user, preview = previewing(shop(30, day_format="%m/%d/%Y"))
    assert not preview.ok.isEnabled()
    user.pick(preview.gaps.dates, "month first")
    user.accept()
    user.keys("Ctrl+T")
    assert [row[3] for row in listed(user.window.table.grid)[:-1]] == [
        line.split(",")[3] for line in shop(30).splitlines()[1:]
    ]
    check_copied_command(user, tmp_path)


def test_edits_are_in_the_tables_words_and_survive_export(user, tmp_path):
    user.keys("Ctrl+T")
    for name, text in (("town", "york"), ("joined", "2024-02-29"), ("age", "")):
        type_cell(user, 0, name, text)
    type_cell(user, 1, "age", "99")
    type_cell(user, 2, "town", "Paris")
    assert '"Bath", "Hull" and "York"' in user.status
    rows = listed(user.window.table.grid)
    assert (rows[0][1:4], rows[1][1]) == (["", "York", "2024-02-29"], "99")

    card = user.window.cards.data
    user.pick(card.across, "joined")
    user.pick(card.up, "town=Hull")
    user.settle()
    user.click(19_600.4, 0.6)
    user.settle()
    user.drag((user.data.X[0, 3], 0), (19_700.3, 0.5), (19_700.3, 0.8))
    user.settle()
    assert user.data.X[[0, -1], 1:3].tolist() == [[1, 0], [1, 0]]
    assert not (user.data.X[:, 3] % 1).any()
    user.keys("Ctrl+Z")
    assert listed(user.window.table.grid)[0][2] == "York"

    user.export("export_points", tmp_path / "edited.csv")
    assert ",York,2024-02-29," in (tmp_path / "edited.csv").read_text()
    assert "edited.csv" in check_copied_command(user, tmp_path)[0]


def test_categories_and_dates_are_shown_by_name(user):
    card = user.window.cards.data
    user.pick(card.across, "joined")
    user.pick(card.up, "town=York")
    user.train()
    x, y = user.canvas.x_axis, user.canvas.y_axis
    assert (y.shown.title, y.tickStrings(y.ticks(), 1, 1)) == ("town", ["(others)", "York"])
    assert "2023-07" in x.tickStrings(x.ticks(), 1, 1)
    QTest.mouseMove(user.canvas.viewport(), user.at(user.data.X[2, 3], 1))
    pump()
    assert "town York" in card.legend.in_its_place
    assert "joined 2023-" in card.legend.in_its_place
    assert "[town=York]" in as_text(user.frame.model)
    assert "joined in days since" in as_text(user.frame.model)
    assert "in days since" in as_latex(user.frame.model)
    user.keys("Ctrl+4")
    words = list(user.window.cards.neuron.diagram.signals.words.values())
    assert words[:2] == ["0: not Hull", "1: York"]
    assert words[2].startswith("2023-")


def test_groups_chosen_in_the_preview_split_the_rows_in_the_copied_command_too(previewing, tmp_path):
    user, _ = previewing()
    use(user, "floor", "groups")
    user.accept()
    user.set(test_size=30, epochs=5)
    user.train()
    groups, problem = user.data.groups, user.frame.problem
    assert not {*groups[problem.train.index]} & {*groups[problem.test.index]}
    line, report = check_copied_command(user, tmp_path)
    assert ("--groups floor" in line, report["test"]["rows"]) == (True, len(problem.test))


def test_predictions_agree_with_the_command(previewing, tmp_path):
    user, _ = previewing()
    use(user, "floor", "target")
    user.pick(user.dialog.kind, "a quantity (regression)")
    user.accept()
    user.train()
    (tmp_path / "new.csv").write_text("age,town,joined,label\n,York,2023-05-06,yes\n30,Paris,2024-01-01,no\n")
    user.export("export_weights", tmp_path / "w.json")
    user.export("export_predictions", tmp_path / "new.csv")
    user.name_file(tmp_path / "out.csv")
    expected = command("predict", tmp_path / "w.json", tmp_path / "new.csv").splitlines()
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == expected
    user.menu("results")
    results = user.window.cards.inspector.results
    user.type(results.point, ", york, 2023-05-06, yes")
    assert f"{float(expected[1].split(',')[-1]):.6g}"[:4] in results.prediction.text()


def test_a_second_file_gives_the_test_points(user, start, tmp_path):
    (tmp_path / "test.csv").write_text(shop(21, seed=1))
    user.train()
    user.export("open_test_points", tmp_path / "test.csv")
    line, report = check_copied_command(user, tmp_path)
    assert "--test-file" in line
    assert (len(user.frame.problem.train), len(user.frame.problem.test), report["test"]["rows"]) == (60, 21, 21)
    assert user.store.screen.held_out.tolist() == list(range(61, 82))
    user.export("save_as", tmp_path / "kept.perceptron")
    again = start(tmp_path / "kept.perceptron")
    assert (again.data.test_rows, again.data.encoding) == (21, user.data.encoding)
    assert np.array_equal(again.frame.model.W, user.frame.model.W)
    user.menu("remove_test_points")
    assert (len(user.data), user.project.source.inputs_of(user.data).test_path) == (60, None)
    user.keys("Ctrl+Z")
    assert user.data.test_rows == 21


def test_a_test_file_with_no_target_changes_nothing(user, tmp_path):
    (tmp_path / "test.csv").write_text("age,town,joined,floor\n30,York,2023-05-06,1\n")
    user.export("open_test_points", tmp_path / "test.csv")
    assert "Predictions for a file" in user.status
    assert not user.can_undo


def test_the_command_does_not_name_a_file_that_has_changed(user, tmp_path):
    user.train()
    (tmp_path / "shop.csv").write_text(shop(10))
    user.menu("copy_command")
    assert "shop.csv" not in QApplication.clipboard().text()


def test_a_test_file_takes_the_place_of_the_test_share(user, tmp_path):
    (tmp_path / "test.csv").write_text(shop(21, seed=1))
    user.set(test_size=20)
    field = user.window.settings.fields["test_size"]
    share = field.text()
    user.export("open_test_points", tmp_path / "test.csv")
    assert (field.isEnabled(), field.text()) == (False, f"{user.data.test_rows} points")
    user.menu("remove_test_points")
    assert (field.isEnabled(), field.text(), len(user.frame.problem.test)) == (True, share, 12)


def test_a_declared_category_can_be_a_number_again(start, tmp_path):
    header = "@relation r\n@attribute rooms {1,2,3}\n@attribute area real\n@attribute class {a,b}\n@data\n"
    (tmp_path / "flats.arff").write_text(header + "".join(f"{1 + n % 3},{n}.5,{'ab'[n > 5]}\n" for n in range(12)))
    user = start(tmp_path / "flats.arff")
    for wanted, features in (("number", 2), ("category", 3), ("number", 2)):
        use(user, "rooms", wanted)
        assert len(user.dialog.attempt.data.features) == features
    user.accept()
    assert check_copied_command(user, tmp_path)[1]["features"] == ["rooms", "area"]


def test_a_likely_id_is_named_and_can_be_brought_back(previewing):
    user, preview = previewing("".join(f"{1_000_000 + n * n},{n % 7},{n % 5},{n % 2}\n" for n in range(30)))
    assert preview.notes.toPlainText() == 'Left out 1 column: "column 1" (an id).'
    use(user, "column 1", "number")
    assert "Left out" not in preview.notes.toPlainText()
    assert preview.attempt.data.features[0] == "column 1"


def test_a_test_file_with_several_sheets_asks_which(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "sets.xlsx") as book:
        for name, rows in (("More", 30), ("Test", 21)):
            pd.read_csv(io.StringIO(shop(rows, seed=1))).to_excel(book, sheet_name=name, index=False)
    user.train()
    user.export("open_test_points", tmp_path / "sets.xlsx")
    assert user.dialog.sheets.currentText() == "Test"
    user.accept()
    user.settle()
    line, report = check_copied_command(user, tmp_path)
    assert ("--test-sheet Test" in line, user.data.test_rows, report["test"]["rows"]) == (True, 21, 21)


def test_a_guessed_code_is_shown_and_can_be_taken_back(previewing):
    user, preview = previewing("a,y\n-999,1.5\n" + "".join(f"{n}.5,{n % 3}.5\n" for n in range(9)))
    assert (preview.gaps.codes.isVisible(), preview.gaps.codes.text()) == (True, "-999")
    user.type(preview.gaps.codes, "?")
    user.accept()
    assert user.data.X[0, 0] == -999


@pytest.mark.parametrize(("answer", "classes", "flag"), [(0, 3, "--match-case"), (1, 2, "--no-match-case")])
def test_the_preview_asks_about_letter_case(previewing, tmp_path, answer, classes, flag):
    user, preview = previewing("x,gene\n" + "".join(f"{n}.5,{['AA', 'Aa', 'BB'][n % 3]}\n" for n in range(9)))
    assert (preview.ok.isEnabled(), '"AA" and "Aa"' in preview.problem.text()) == (False, True)
    QTest.mouseClick(preview.answers[answer], LEFT)
    user.settle()
    assert (preview.answers[0].isVisible(), preview.match_case.isChecked()) == (False, answer == 0)
    user.accept()
    assert len(user.data.classes) == classes
    assert flag in check_copied_command(user, tmp_path)[0]


@pytest.mark.parametrize(("answer", "rent"), [(0, 1.1), (1, 1100)])
def test_the_preview_asks_about_a_point_among_thousands(previewing, answer, rent):
    user, preview = previewing("rent;area;kind\n1.100;70;a\n2.450;95;b\n850;48;a\n1.320;80;b\n")
    QTest.mouseClick(preview.answers[answer], LEFT)
    user.settle()
    user.accept()
    assert user.data.X[0, 0] == rent

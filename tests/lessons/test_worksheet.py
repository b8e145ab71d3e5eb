"""Worksheets: they stand alone, and give no answer away."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, save_worksheet, train
from perceptron_gui.cli.main import main
from perceptron_gui.core.support.progress import silent
from perceptron_gui.lessons.worksheet import Worksheet
from perceptron_gui.session.framer import Framer
from perceptron_gui.views.layers import Chart, Marks

X, Y = [[3, 3], [4, 3], [1, 1], [0, 2], [5, 1]], [1, 1, -1, -1, 1]


def sheets(folder, **settings):
    save_worksheet(train(X, Y, **settings), folder / "sheet.md")
    return [re.sub(r"!\[.*", "", (folder / name).read_text("utf-8")) for name in ("sheet.md", "sheet-key.md")]


def tables(text):
    """Each one's rows, without the header."""
    found = (block.splitlines()[2:] for block in text.replace("−", "-").split("\n\n") if block.startswith("|"))
    return [[[cell.strip() for cell in line.strip("|").split("|")] for line in lines] for lines in found]


def test_a_perceptrons_key_follows_from_the_blank_sheet_alone(tmp_path):
    blank, key = sheets(tmp_path, order="file", scale=False, lr=0.5, init=(1, -2, 0.5))
    data, (start, *updates) = tables(blank)
    assert "a mistake if y a ≤ 0. Visit the points in order" in blank
    assert all(set(cell) == set("\\_") for row in updates for cell in [row[1], *row[3:]])
    w, found = np.array(start[3:], float), []
    for point, *x, _, y in data * 20:
        if float(y) * w @ (x := np.array([*x, 1], float)) <= 0 and len(found) < len(updates):
            w = w + float(updates[len(found)][2]) * float(y) * x
            found.append([int(point), *w])
    assert np.array_equal(found, np.array([[row[1], *row[3:]] for row in tables(key)[1][1:]], float))


def test_so_does_the_key_of_scaled_and_penalised_batches(tmp_path):
    blank, key = sheets(
        tmp_path, model="logistic", batch_size=3, scale=True, lr=0.4, l2=0.25, schedule="inverse", epochs=2
    )
    data, (start, *updates) = tables(blank)
    rows, w = {row[0]: np.array([*row[1:3], 1, row[4]], float) for row in data}, np.array(start[3:], float)
    batches, l2 = re.findall(r"uses points (.*)\.", blank), float(re.search(r"λ = (\d+\.\d+)", blank)[1])
    for batch, update, answer in zip(batches, updates, tables(key)[1][1:], strict=True):
        used = np.array([rows[point] for point in re.findall(r"\d+", batch)])
        errors = 1 / (1 + np.exp(-used[:, :3] @ w)) - used[:, 3]
        w = w - float(update[2]) * (errors @ used[:, :3] / len(used) + l2 * w * (1, 1, 0))
        assert w == pytest.approx(np.array(answer[3:], float), rel=1e-3)
        assert answer[3] not in blank.replace("−", "-")


@pytest.mark.parametrize(
    "settings", [{}, {"kernel": "rbf"}, {"kernel": "linear"}, {"model": "svm"}, {"model": "adaline", "hidden": (2,)}]
)
def test_the_blank_sheet_is_the_same_whatever_the_answers(tmp_path, settings):
    """Other labels give other answers. But for the labels' own column, nothing on the sheet may change."""
    texts = []
    for labels in ([1, -1, 1, -1, 1], [-1, -1, 1, -1, 1]):
        save_worksheet(train(X, labels, order="file", lr=0.3, max_updates=2, **settings), tmp_path / "sheet.md")
        texts.append(re.sub(r"!\[.*|\| -?1 \| [−+]?[01] \|\n", "", (tmp_path / "sheet.md").read_text("utf-8")))
        texts.append((tmp_path / "sheet-key.md").read_text("utf-8"))
    assert texts[0] == texts[2]
    assert tables(texts[1])[-1] != tables(texts[3])[-1]


@pytest.mark.parametrize("suffix", [".pdf", ".tex"])
def test_the_command_writes_a_sheet_and_its_key(tmp_path, suffix):
    rows = "".join(f"{at % 13},{at % 7},{'été' if at % 13 > 5 else '中'}\n" for at in range(152))
    (table := tmp_path / "rows.csv").write_text(f"x₁,Δt,label\n{rows}", "utf-8")
    assert main(["train", str(table), "--order", "file", "--worksheet", str(tmp_path / f"sheet{suffix}")]) == 0
    blank, key = ((tmp_path / f"{name}{suffix}").read_bytes() for name in ("sheet", "sheet-key"))
    assert len(key) > len(blank)
    if suffix == ".tex":
        assert key.isascii()
        assert b"{}152 &" in blank
    else:
        assert blank.count(b"/Type /Page ") >= 4
        assert b"/Type3" not in blank


def test_too_much_for_paper_is_refused_and_leaves_no_file(tmp_path):
    result = train(np.random.default_rng(0).normal(size=(300, 2)), [0, 1] * 150, model="logistic", epochs=2)
    with pytest.raises(InputError, match="too much to work by hand"):
        save_worksheet(result, tmp_path / "sheet.pdf")
    assert not list(tmp_path.glob("sheet*"))


def test_a_results_figure_suits_journals_and_any_name(tmp_path):
    table = pd.DataFrame({"a\x01b": [3, 4, 1], "c\x1b": [3, 3, 1], "label": ["x\x02", "x\x02", "y"]})
    figure = train(table).plot()
    figure.savefig(tmp_path / "figure.pdf")
    figure.savefig(tmp_path / "figure.svg")
    assert b"/Type3" not in (tmp_path / "figure.pdf").read_bytes()
    assert "a b" in "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())


def test_a_scaled_sheets_plot_is_in_its_tables_units():
    frame = Framer(train(X, Y, model="logistic", lr=0.5, scale=True, max_updates=1)._replayed()).frame()
    plot = next(each for each in Worksheet(frame, 1, silent).blocks(is_key=True) if isinstance(each, Chart))
    points = np.vstack([each.places for each in plot.layers if isinstance(each, Marks)])
    assert (points.mean(axis=0), points.std(axis=0)) == (pytest.approx([0, 0]), pytest.approx([1, 1]))
    b, *w = frame.state.parameters
    assert plot.layers[-1].lines[0] @ w + b == pytest.approx(0)

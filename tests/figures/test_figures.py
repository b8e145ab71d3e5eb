import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

from perceptron_gui.cli.main import main
from perceptron_gui.figures.animation import updates_to_show
from tests.making import AWKWARD, cloud


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = cloud(features=2, classes=4)
    with Path("odd.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [[*AWKWARD[4:], "label"], *([*row, AWKWARD[code]] for row, code in zip(X.tolist(), y, strict=True))]
        )
    Path("li.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    np.savetxt("line.csv", np.column_stack(cloud(classes=0)))


@pytest.fixture
def figures(monkeypatch):
    """Every matplotlib figure that gets saved, to check what was drawn in it."""
    saved, savefig = [], Figure.savefig

    def record(figure, *arguments, **options):
        saved.append(figure)
        savefig(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", record)
    return saved


def plot(line):
    assert main(["train", *line.split()]) == 0


def texts(path):
    return [node.text for node in ElementTree.parse(path).iter() if node.tag.endswith("text")]


def test_names_come_out_as_text_in_true_vectors():
    plot("odd.csv --epochs 5 --plot f.svg")
    assert set(texts("f.svg")) >= {*AWKWARD, "update", "boundary"}
    assert "<image" not in Path("f.svg").read_text("utf-8")


def test_a_huge_cloud_is_an_image():
    np.savetxt("many.csv", np.column_stack(cloud(20_000, 2)))
    plot("many.csv --epochs 1 --plot f.svg --plot-of data")
    assert "<image" in Path("f.svg").read_text("utf-8")
    assert Path("f.svg").stat().st_size < 1e6


def test_size_and_dpi():
    plot("li.csv --plot f.png --plot-size 5x3 --dpi 200")
    with Image.open("f.png") as image:
        assert (image.size, image.getpixel((0, 0))) == ((1000, 600), (255, 255, 255, 255))


@pytest.mark.parametrize(
    ("kind", "words"), [("error", "loss"), ("weights", "optimum"), ("bars", "column 3"), ("residuals", "residual")]
)
def test_every_plot(kind, words):
    plot(f"line.csv --diagnose --plot f.svg --plot-of {kind}")
    assert words in texts("f.svg")


def test_the_points_the_boundary_and_the_curve_are_drawn(figures):
    plot("li.csv --order file --no-scale --plot f.png")
    data, error = figures[0].axes
    assert [line.get_xydata().tolist() for line in data.lines[:2]] == [[[1, 1]], [[3, 3], [4, 3]]]
    assert data.collections[0].get_segments()[0].sum(axis=1) == pytest.approx([3, 3])  # x + y - 3 = 0
    assert error.lines[0].get_xydata()[-1].tolist() == [7, 0]


def test_there_is_a_bar_for_each_feature_and_a_residual_for_each_row(figures):
    rows, columns = np.loadtxt("line.csv").shape
    plot("line.csv --plot f.png --plot-of bars")
    plot("line.csv --plot f.png --plot-of residuals")
    assert len(figures[0].axes[0].patches) == columns - 1
    assert len(figures[1].axes[0].lines[0].get_xydata()) == rows


def test_the_plot_moves_in_an_animation_and_not_only_its_title():
    plot("li.csv --order file --no-scale --plot f.gif --plot-of data")
    with Image.open("f.gif") as gif:
        below_title = (0, gif.height // 4, gif.width, gif.height)
        assert len({frame.convert("RGB").crop(below_title).tobytes() for frame in ImageSequence.Iterator(gif)}) == 8


def test_a_diverged_run_can_be_drawn():
    assert main(["train", "line.csv", "--lr", "50", "--plot", "f.pdf"]) == 3
    assert Path("f.pdf").read_bytes().startswith(b"%PDF")


def test_an_animation_has_each_update_and_its_length():
    plot("li.csv --order file --no-scale --plot f.gif --seconds 3")
    with Image.open("f.gif") as gif:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
        assert gif.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert (len(durations), sum(durations)) == (8, 3000)


@pytest.mark.parametrize("last", [1, 99, 100, 10**12])
def test_the_updates_shown_run_from_first_to_last(last):
    found = updates_to_show(0, last, 8)
    assert (found[0], found[-1], len(set(found))) == (0, last, min(100, last + 1))
    assert found == sorted(found)


def test_going_on_from_saved_weights(capsys):
    plot("line.csv --epochs 3 -o w.npz")
    plot("line.csv --epochs 6 -o six.json")
    plot("line.csv --epochs 3 --from-weights w.npz -o more.json --latex")
    assert r"\text{column 4} = " in capsys.readouterr().out
    six, more = (json.loads(Path(name).read_text())["weights"] for name in ("six.json", "more.json"))
    assert more == pytest.approx(six)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("f.jpg", ".png, .svg"), ("f.png --plot-of residuals", "regression"), ("f.gif --dpi 600", "million pixels")],
)
def test_refusals(capsys, flags, cause):
    assert main(["train", "li.csv", "-o", "w.json", "--plot", *flags.split()]) == 1
    assert not Path("w.json").exists()
    assert cause in capsys.readouterr().err

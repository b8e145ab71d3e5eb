from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from perceptron_gui import InputError, race, read_data, train


def test_each_result_is_that_of_a_run_alone(command):
    status, out, _ = command("train line.csv --race optimizer=plain,momentum,adam --momentum 0.5 --epochs 40 --json")
    assert (status, out["race"], out["rows"]) == (0, "optimizer", 3)
    for result, flags in zip(out["results"], ("plain", "momentum --momentum 0.5", "adam"), strict=True):
        alone = command(f"train line.csv --optimizer {flags} --epochs 40 --json")[1]
        assert {"value": flags.split()[0], **alone}.items() >= result.items()


def test_a_failure_does_not_stop_the_others(command):
    status, out, _ = command("train line.csv --race lr=1/2,1000")
    assert status == 0
    assert "1 converged, 1 diverged" in out
    assert "1000: Diverged after" in out
    assert command("train line.csv --race lr=100,1000")[0] == 3
    results = command("train li.csv --race model=perceptron,linear --json")[1]["results"]
    assert [each["outcome"] for each in results] == ["converged", "refused"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--race lr", "a setting and its values"),
        ("--race speed=1,2", "no setting"),
        ("--race lr=1", "from 2 to 8"),
        ("--race lr=0.5,1/2", "twice"),
        ("--race lr=1,-1", "must be a number"),
        ("--race l2=0,1", "applies only to"),
        ("--race lr=1,2 --l2 1", "applies only to"),
        ("--race lr=1,2 --lr 3", "cannot also be set"),
        ("--race lr=1,2 -o w.json", "for one run"),
        ("--race lr=1,2 --plot a.png --plot-of bars", "figure of a race"),
    ],
)
def test_bad_usage(command, flags, words):
    status, _, err = command(f"train li.csv {flags}")
    assert status == 2
    assert words in err


def test_figures(command):
    assert command("train line.csv --race lr=0.1,0.5,1000 --epochs 9 --plot race.gif --dpi 50")[0] == 0
    with Image.open("race.gif") as gif:
        assert gif.n_frames == 10
    assert command("train li.csv --race scale=on,off --plot race.svg")[0] == 0
    assert "Scale features, after" in Path("race.svg").read_text(encoding="utf-8")


def test_the_function():
    data = read_data("li.csv")
    results = race(data, setting="terms", values=["x1", "x1^2, x2", "x7"], model="logistic", epochs=20)
    alone = train(data, terms="x1^2, x2", model="logistic", epochs=20)
    assert np.array_equal(results["x1^2, x2"].weights, alone.weights)
    assert isinstance(results["x7"], InputError)

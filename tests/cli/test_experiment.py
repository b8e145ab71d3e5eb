import csv
from pathlib import Path

import pytest


def test_diverged_runs_are_counted_and_the_outputs_are_written(command):
    line = "experiment line.csv --no-scale --vary lr=0.1,50 --repeats 2 --seed 4 --json -o runs.csv --plot runs.svg"
    status, found, _ = command(line)
    calm, wild = found["groups"]
    assert (status, calm["vary"], calm["diverged"], wild["diverged"], wild["updates"]) == (0, {"lr": 0.1}, 0, 2, None)
    assert calm["updates"]["mean"] == command("train line.csv --no-scale --lr 0.1 --json")[1]["updates"]
    rows = [
        (row["lr"], row["seed"], row["outcome"])
        for row in csv.DictReader(Path("runs.csv").read_text("utf-8-sig").splitlines())
    ]
    assert rows == [
        ("0.1", "4", "converged"),
        ("0.1", "5", "converged"),
        ("50", "4", "diverged"),
        ("50", "5", "diverged"),
    ]
    assert "2 diverged and left out" in Path("runs.svg").read_text("utf-8")


def test_generated_data_needs_no_file(command):
    status, text, _ = command("experiment --generate semicircles --vary gap=-5,5 --epochs 200 --test-rows 10")
    assert status == 0
    assert [line.split()[:3] for line in text.splitlines()[1:]] == [["gap=-5", "1", "0"], ["gap=5", "1", "1"]]


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "li.csv --generate disc",
        "--generate disc --target y",
        "--generate disc --gap 2",
        "--generate disc --model linear",
        "--generate cube",
        "li.csv --repeats 0",
        "li.csv --folds 1",
        "li.csv --vary lr",
        "li.csv --vary lr=1 --vary lr=2",
    ],
)
def test_bad_usage_is_refused(command, rest):
    status, out, error = command(f"experiment {rest}")
    assert (status, out) == (2, "")
    assert error

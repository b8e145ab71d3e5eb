import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_gui.cli import train
from perceptron_gui.core.training.trainer import Trainer

WINDOWS = pytest.mark.skipif(os.name != "nt", reason="other systems allow it")
ROOT = str(Path(__file__).parents[2])


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *((f"{flag} ''", "name is empty") for flag in ("-o", "--plot", "--history")),
        ("-o new.json --plot no/run.png", "folder does not exist"),
        ("-o new.json --history li.csv/h.csv", "folder does not exist"),
        ("-o new.json --history .", "not a file"),
        (f"-o {'w' * 300}.json", "Cannot write"),
        ("-o new.csv --history ./new.csv", "already uses"),
        ("-o li.csv", "already uses"),
        ("--from-weights w.json --history w.json", "already uses"),
        ("--history link.csv", "already uses"),
        pytest.param("--history LI.CSV", "already uses", marks=WINDOWS),
        pytest.param("-o new.csv --history NEW.csv", "already uses", marks=WINDOWS),
        pytest.param("-o what?.json", "Cannot write", marks=WINDOWS),
    ],
)
def test_outputs_are_checked_before_training(command, monkeypatch, options, cause):
    command("train li.csv -o w.json")
    os.link("li.csv", "link.csv")
    before = files()
    monkeypatch.setattr(Trainer, "advance", None)
    status, out, err = command(f"train li.csv {options}")
    assert (status, out, len(err.splitlines()), files()) == (1, "", 1, before)
    assert cause in err


def test_a_run_is_carried_on_in_place(command):
    command("train line.csv --lr 0.01 --epochs 1 -o w.json")
    found = command("train line.csv --lr 0.01 --epochs 1 --from-weights w.json -o w.json --json")[1]
    assert json.loads(Path("w.json").read_text())["bias"] == found["bias"]


@pytest.mark.parametrize("lost", ["w.json", "h.csv", "run.svg"])
def test_an_output_that_fails_after_training_leaves_the_others(command, monkeypatch, lost):
    check = train._check_outputs
    monkeypatch.setattr(train, "_check_outputs", lambda *given: (check(*given), Path(lost).mkdir()))
    status, found, err = command("train li.csv -o w.json --history h.csv --plot run.svg --json")
    assert (status, found["outcome"], len(err.splitlines())) == (1, "converged", 1)
    assert files().keys() == {"li.csv", "line.csv", "w.json", "h.csv", "run.svg"} - {lost}


def test_a_failed_diagnosis_leaves_the_report(command, monkeypatch):
    monkeypatch.setattr(train, "diagnose", lambda *_: 1 / 0)
    status, found, err = command("train li.csv --diagnose --json")
    assert (status, found["outcome"]) == (1, "converged")
    assert "Could not diagnose" in err


@pytest.mark.parametrize("option", ["--features", "--classes"])
def test_a_newline_in_a_list(command, option):
    status, _, err = command(f"train li.csv {option} 'a\nb'")
    assert (status, len(err.splitlines())) == (2, 1)


@pytest.mark.parametrize("line", ["train li.csv --history h.csv", "inspect li.csv", "predict w.json li.csv"])
def test_a_closed_standard_output(command, monkeypatch, line):
    command("train li.csv -o w.json")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        status, _, err = command(line)
    assert (status, err) == (1, "Cannot print the result: standard output is closed.\n")
    assert Path("h.csv").exists() == ("h.csv" in line)


def launched(line, **streams):
    words = [sys.executable, "-m", "perceptron_gui", *line.split()]
    return subprocess.run(words, env=os.environ | {"PYTHONPATH": ROOT}, text=True, check=False, **streams)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("line", ["train li.csv --history h.csv", "train --help"])
def test_a_full_standard_output(line):
    with Path("/dev/full").open("w") as full:
        done = launched(line, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert Path("h.csv").exists() == ("h.csv" in line)


def test_readers_that_left_do_not_stop_the_files():
    Path("gap.csv").write_text("a,label\n3,yes\nNA,yes\n1,no\n")
    reader, writer = os.pipe()
    os.close(reader)
    done = launched("train gap.csv --history h.csv", stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, Path("h.csv").exists()) == (0, True)

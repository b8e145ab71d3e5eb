import csv
from pathlib import Path

import pytest

from perceptron_gui import read_data, train


def test_inspect(command):
    status, found, _ = command("inspect li.csv --json")
    assert (status, found["rows"], found["class_counts"]) == (0, 3, {"no": 1, "yes": 2})
    assert found["feature_means"] == pytest.approx([8 / 3, 7 / 3])
    assert "Target:    label" in command("inspect li.csv")[1]


def test_notes_go_to_standard_error(command):
    Path("gap.csv").write_text("a,label\n3,yes\nNA,yes\n1,no\n")
    _, found, err = command("inspect gap.csv --missing drop --json")
    assert found["dropped_rows"] == 1
    assert "row 2" in err


def test_the_command_and_the_api_agree(command):
    found = command("train li.csv --model logistic --batch-size 2 --seed 4 --epochs 9 --json")[1]
    result = train(read_data("li.csv"), model="logistic", batch_size=2, seed=4, epochs=9)
    assert (found["weights"], found["bias"], found["message"]) == (result.weights.tolist(), result.bias, result.message)


def test_train_then_predict(command):
    _, out, _ = command("train li.csv --order file --no-scale -o w.json --history h.csv --diagnose")
    assert "Converged after 7 updates" in out
    assert "Margin:    1.41" in out
    assert [row["point"] for row in csv.DictReader(Path("h.csv").read_text().splitlines())] == list("1333133")
    Path("new.csv").write_text("note,B,a\n=SUM(A1),5,5\nplain,0,0\ngap,,1\n")
    assert command("predict w.json new.csv")[1].splitlines() == [
        "note,B,a,prediction,score",
        "'=SUM(A1),5,5,yes,7.0",
        "plain,0,0,no,-3.0",
        "gap,,1,yes,1.0",
    ]


def test_predict_reads_a_table_without_a_header_like_that_of_training(command):
    command("train li.csv --order file --no-scale -o w.json")
    Path("new.csv").write_text("5,4,yes\n0,2,no\n")
    assert command("predict w.json new.csv --json")[1]["scores"] == [6, -1]


@pytest.mark.parametrize("start", ["--init -3,1,1", "--from-weights w.json"])
def test_starting_from_weights_that_already_separate(command, start):
    command("train li.csv --order file --no-scale -o w.json")
    found = command(f"train li.csv --no-scale {start} --json")[1]
    assert (found["updates"], found["bias"], found["weights"]) == (0, -3, [1, 1])


def test_the_test_rows_are_scored_apart(command):
    found = command("train line.csv --test-size 0.3 --json")[1]
    assert (found["train"]["rows"], found["test"]["rows"]) == (2, 1)


def test_divergence_writes_no_weights(command):
    status, found, _ = command("train line.csv --lr 50 -o w.json --json")
    assert (status, found["outcome"], found["weights"]) == (3, "diverged", None)
    assert not Path("w.json").exists()


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("train absent.csv", 1, "no such file"),
        ("train li.csv --target size", 1, 'no column "size"'),
        ("train li.csv -o no/w.json", 1, "folder does not exist"),
        ("train li.csv --history li.csv", 1, "already uses"),
        ("predict w.json li.csv -o li.csv", 1, "already uses"),
        ("train li.csv --model linear", 1, "column is text"),
        ("predict li.csv li.csv", 1, "not a weights file"),
        ("train li.csv --tol 1", 2, "--tol applies only"),
        ("train li.csv --epochs 0.5", 2, "whole number"),
    ],
)
def test_errors(command, line, status, cause):
    found, out, err = command(line)
    assert (found, out) == (status, "")
    assert cause in err


@pytest.mark.parametrize("options", ["--numeric label", "--numeric a --categorical a"])
def test_numeric_needs_a_column_of_numbers(command, options):
    status, _, err = command(f"inspect li.csv {options}")
    assert (status, "--numeric" in err) == (1, True)

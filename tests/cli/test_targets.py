"""--targets, in every command."""

from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def two(table):
    Path("two.csv").write_text("x,a,b\n1,3,9\n2,5,8\n3,7,7\n4,9,6\n5,11,5\n6,13,4\n")


def test_from_inspect_to_predict(command):
    assert command("inspect two.csv --targets b,a --json")[1]["targets"] == ["b", "a"]
    found = command("train two.csv --targets a,b -o w.json --diagnose --latex --history h.csv --json")[1]
    assert np.column_stack([found["bias"], found["weights"]]) == pytest.approx(np.array([[1, 2], [10, -1]]), 1e-4)
    assert found["diagnosis"]["optimum"]["bias"] == pytest.approx([1, 10])
    assert command("predict w.json two.csv --json")[1]["predictions"][1] == pytest.approx([5, 8], 1e-4)
    assert command("predict w.json two.csv")[1].startswith("x,a,b,prediction of a,prediction of b\n")


def test_saved_weights_find_their_targets_by_name(command):
    command("train two.csv --targets a,b -o w.json")
    found = command("train two.csv --targets b,a --from-weights w.json --epochs 1 --json")[1]
    assert found["bias"] == pytest.approx([10, 1], 1e-4)
    status, _, said = command("train two.csv --target a --ignore b --from-weights w.json")
    assert status == 1
    assert "The weights are for the targets" in said


def test_an_experiment_scores_all_of_them(command):
    assert command("experiment two.csv --targets a,b --folds 2 --json")[0] == 0


def test_classes_cannot_be_several(command):
    assert command("train two.csv --targets a,b --model logistic")[0] == 2

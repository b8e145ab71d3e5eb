import json
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui import InputError, load_weights, train
from tests.making import lopsided

X, Y = lopsided()


@pytest.fixture(autouse=True)
def rare(table):
    np.savetxt("rare.csv", np.column_stack([X, Y]), delimiter=",", header="a,b,label", comments="")


def test_a_model_below_the_baseline_says_so_and_the_fixes_work(command):
    poor = command("train rare.csv --order file --epochs 20 --json")[1]
    assert poor["train"]["accuracy"] < poor["train"]["baseline"]
    assert "worse than the baseline" in poor["message"]
    for fix in ("--model logistic", "--keep average"):
        assert fix in poor["message"]
        better = command(f"train rare.csv --order file --epochs 20 --json {fix}")[1]
        assert better["train"]["accuracy"] > better["train"]["baseline"]
        assert "baseline" not in better["message"]


def test_no_fix_is_named_where_none_helps(command):
    Path("noise.csv").write_text("a,label\n" + "1,no\n" * 8 + "1,yes\n" * 2)
    message = command("train noise.csv --order file --json")[1]["message"]
    assert message.endswith("worse than the baseline: 20% right against 80%.")


def test_a_poor_regression_says_so(command):
    assert "worse than the baseline: R²" in command("train line.csv --init 50,0 --lr 1e-6 --epochs 1")[1]


@pytest.mark.parametrize(("model", "threshold"), [("logistic", 0.1), ("adaline", -0.7)])
def test_the_threshold_goes_wherever_the_weights_go(command, model, threshold):
    for suffix in ("json", "npz", "py"):
        report = command(f"train rare.csv --model {model} --threshold={threshold} -o w.{suffix} --json")[1]
    usual = train(X, Y, model=model)
    wanted = (usual.probabilities(X)[:, 1] if model == "logistic" else usual.scores(X)) > threshold
    assert wanted.sum() > usual.predict(X).sum()
    assert report["train"]["accuracy"] == pytest.approx((wanted == Y).mean())
    assert json.loads(Path("w.json").read_text())["version"] == 2
    for said in (
        command("predict w.json rare.csv --json")[1]["predictions"],
        load_weights("w.npz").predict(X),
        runpy.run_path("w.py")["predict"](X),
        usual.predict(X, threshold=threshold),
        pickle.loads(pickle.dumps(train(X, Y, model=model, threshold=threshold))).predict(X),
    ):
        assert np.array_equal(np.array(said, float), wanted)
    assert set(command("predict w.json rare.csv --threshold 0.999999 --json")[1]["predictions"]) == {"0"}
    assert command("train rare.csv --from-weights w.json --json")[1]["threshold"] == threshold
    swapped = command("train rare.csv --from-weights w.json --classes 1,0 --json")[1]
    assert swapped["train"]["accuracy"] == report["train"]["accuracy"]


@pytest.mark.parametrize(
    "line", ["line.csv --threshold 1", "li.csv --model logistic --threshold 1", "li.csv --threshold nan"]
)
def test_a_threshold_that_cannot_be_used_is_bad_usage(command, line):
    status, _, error = command(f"train {line}")
    assert status == 2
    assert "--threshold" in error


def test_a_damaged_threshold_is_refused(command):
    command("train li.csv --model logistic --threshold 0.3 -o w.json")
    Path("w.json").write_text(json.dumps(json.loads(Path("w.json").read_text()) | {"threshold": 7}))
    with pytest.raises(InputError, match="damaged"):
        load_weights("w.json")


def test_the_roc_figure(command):
    assert command("train rare.csv --model logistic --test-size 0.3 --plot roc.png --plot-of roc")[0] == 0
    assert Path("roc.png").read_bytes().startswith(b"\x89PNG")
    assert "two classes" in command("train line.csv --plot no.png --plot-of roc")[2]

"""A network on its way through every file and command."""

import csv
import json
import os
import pickle
import runpy
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from perceptron_gui import load_weights, read_data, train
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.export import command as copied
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.session.commands import Edit, Load, Seek
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project
from perceptron_gui.session.restoring import keep, replay_miss, restore
from perceptron_gui.session.saved import Saved
from tests.making import cloud

NETWORK = "--hidden 4,3 --epochs 5"
PIPELINES = [
    "--features a,b",
    "--features a,b --degree 3 --activation relu",
    "--features a,b --terms 'a*b,sin(a)' --no-bias --activation sigmoid",
    "--features a,colour,gappy,day --missing median --test-size 0.25",
    "--features a,b --no-scale --activation linear",
]


@pytest.fixture
def frame():
    X, kinds = cloud(classes=3)
    frame = pd.DataFrame({"a": X[:, 0] + 2, "b": X[:, 1], "gappy": np.where(X[:, 0] > 1, np.nan, X[:, 2])})
    frame["colour"], frame["day"] = np.resize(["red", "green", "blue"], 40), pd.date_range("2020-01-01", periods=40)
    frame["two"], frame["three"] = np.where(kinds, "yes", "no"), np.array(["p", "q", "r"])[kinds]
    frame["price"] = 1000 + 50 * X[:, 0] * X[:, 1]
    frame.to_csv("t.csv", index=False)
    return pd.read_csv("t.csv")


def same(found, wanted):
    return list(found) == (wanted if isinstance(wanted[0], str) else pytest.approx(wanted))


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("target", ["two", "three", "price"])
def test_every_file_gives_the_same_predictions(command, frame, target, pipeline):
    for suffix in ("py", "csv", "npz", "json"):
        status, report, _ = command(f"train t.csv --target {target} {pipeline} {NETWORK} -o w.{suffix} --json")
        assert status == 0
    wanted = command("predict w.json t.csv --json")[1]["predictions"]
    assert command("predict w.npz t.csv --json")[1]["predictions"] == wanted
    weights, columns = load_weights("w.json"), pipeline.split()[1].split(",")
    assert same(pickle.loads(pickle.dumps(weights)).predict(frame), wanted)
    assert same(runpy.run_path("w.py")["predict"](frame[columns]), wanted)
    flat = np.concatenate([np.column_stack([each["bias"], each["weights"]]).ravel() for each in report["layers"]])
    assert pd.read_csv("w.csv").weight.to_numpy() == pytest.approx(flat)
    with np.load("w.npz") as arrays:
        assert arrays["weights_3"].tolist() == report["layers"][2]["weights"]
    if target != "price" and not report["test"]:
        assert report["train"]["accuracy"] == pytest.approx((frame[target] == wanted).mean())

    resumed = f"train t.csv --target {target} --features {','.join(columns)} --missing median --from-weights w.json"
    assert command(f"{resumed} --lr 1e-14 --epochs 1 -o again.json")[0] == 0
    complete = frame.dropna()
    assert load_weights("again.json").scores(complete) == pytest.approx(weights.scores(complete), rel=1e-6, abs=1e-6)


def test_the_threshold_and_the_area_under_the_curve(command, frame):
    report = command(f"train t.csv --target two --features a,b {NETWORK} --threshold 0.7 -o w.json --json")[1]
    chances = load_weights("w.json").probabilities(frame)[:, 1]
    assert report["train"]["auc"] == pytest.approx(roc_auc_score(frame.two, chances))
    assert report["train"]["accuracy"] == pytest.approx(((chances > 0.7) == (frame.two == "yes")).mean())
    assert command("predict w.json t.csv --json")[1]["predictions"] == np.where(chances > 0.7, "yes", "no").tolist()


def test_the_history_ends_at_the_weights(command, frame):
    report = command(f"train t.csv --target three --features a,b {NETWORK} --history h.csv --json")[1]
    *_, last = rows = list(csv.DictReader(Path("h.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == report["updates"]
    assert float(last["w¹[4,2]"]) == pytest.approx(report["layers"][0]["weights"][3][1])
    assert float(last["loss"]) == pytest.approx(report["train"]["loss"])


def test_symptoms_are_printed_and_fixes_are_tried_on_request(command, frame):
    line = "train t.csv --target three --features a,b --hidden 4 --epochs 200 --init zeros"
    assert "Every weight is still 0" in (plain := command(line)[1])
    assert "trial" not in plain
    assert "A trial with a random start" in command(f"{line} --diagnose")[1]
    assert "It overfits" in command("train t.csv --target two --features a,b --hidden 16,16 --test-size 0.5")[1]


def go_to(player, update):
    player.obey([Seek(update)])
    while player.work() is not None:
        pass
    return player.report().frame


@pytest.mark.parametrize("target", ["two", "three", "price"])
def test_an_edited_run_is_saved_and_replayed(command, frame, target):
    data, player = read_data("t.csv", target=target, features=["a", "b"]), Player()
    settings = Settings(hidden=(4, 3), batch_size=8, test_size=0.2)
    player.obey([Load(Project(data, settings.resolved(data)))])
    early = go_to(player, 6)
    settings = replace(settings, lr=0.01, l2=0.1)
    player.obey([Edit(Project(data, settings.resolved(data)), go_to(player, 7))])
    data = data.without(np.array([5]))
    player.obey([Edit(Project(data, settings.resolved(data)), go_to(player, 13))])
    last = go_to(player, 20)
    save_project(Saved(Project(data, settings), keep(last), last.model), "p.perceptron")

    saved = load_project(Path("p.perceptron"))
    assert replay_miss(restore(saved.project.data, saved.project.resolved, saved.run)) == ""
    player.obey([Load(saved.project, saved.run)])
    for wanted in (early, last):
        again = go_to(player, wanted.state.updates)
        assert np.array_equal(again.state.parameters, wanted.state.parameters)
        assert again.explanation.passes.parts(4) == wanted.explanation.passes.parts(4)
    assert command("train p.perceptron --json")[1]["layers"][-1]["weights"] == last.model.W[:, 1:].tolist()


@pytest.mark.parametrize("settings", [{}, {"activation": "relu", "init": "zeros", "method": "bgd"}, {"model": "svm"}])
def test_the_copied_command_repeats_the_run(command, frame, settings):
    data, player = read_data("t.csv", target="three", features=["a", "b"]), Player()
    player.obey([Load(Project(data, Settings(hidden=(4, 3), **settings).resolved(data)))])
    shown = go_to(player, 7)
    inputs = copied.Inputs(Path("t.csv"), Format(), Choice(target="three", features=["a", "b"]))
    last = command(shlex.join([*copied.arguments(shown, inputs), "--json"]))[1]["layers"][-1]
    assert (last["bias"], last["weights"]) == (shown.model.W[:, 0].tolist(), shown.model.W[:, 1:].tolist())


def test_a_result_survives_a_pickle():
    X, y = cloud(classes=3)
    result = train(X, y, hidden=(3,), epochs=3)
    again = pickle.loads(pickle.dumps(result))
    assert (again.message, again.scores(X).tolist()) == (result.message, result.scores(X).tolist())


def test_the_bits_do_not_depend_on_the_number_of_threads():
    np.savetxt("wide.csv", np.column_stack(cloud(400, 120, classes=0)), delimiter=",")
    line = [
        sys.executable,
        "-m",
        "perceptron_gui",
        "train",
        "wide.csv",
        "--hidden",
        "128,64",
        "--epochs",
        "2",
        "--json",
    ]
    shared = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    one, many = (
        json.loads(subprocess.check_output(line, env=shared | {"OPENBLAS_NUM_THREADS": threads})) for threads in "14"
    )
    assert one["layers"] == many["layers"]

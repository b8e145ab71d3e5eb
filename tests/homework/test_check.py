"""What students paste, what we cannot replay, and the command."""

import json

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, check, train
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.cli.main import main
from perceptron_gui.homework.checking import check_work, homework_settings
from tests.homework import students

X, Y = [[7, 3], [1, 3], [4, 7], [4, 1], [3, 5], [7, 6], [8, 2]], [1, -1, -1, 1, -1, 1, -1]
# The first three updates at a rate of 0.5.
PASTES = [
    "[0.5 3.5 1.5]\n[0. 3. 0.]\n[-0.5  1.  -3.5]",
    "array([0.5, 3.5, 1.5])\narray([0., 3., 0.])\narray([-0.5,  1. , -3.5], dtype=float32)",
    "array([[ 0.5,  3.5,  1.5],\n       [ 0. ,  3. ,  0. ],\n       [-0.5,  1. , -3.5]])",
    "[array([0.5, 3.5, 1.5]), array([0., 3., 0.]), array([-0.5,  1. , -3.5])]",
    "tensor([0.5000, 3.5000, 1.5000], requires_grad=True)\ntensor([0., 3., 0.], grad_fn=<SubBackward0>)\n"
    "tensor([-0.5000, 1.0000, -3.5000], device='cuda:0')",
    "[[0.5, 3.5, 1.5], [0.0, 3.0, 0.0], [-0.5, 1.0, -3.5]]",
    "[(0.5, 3.5, 1.5), (0, 3, 0), (-0.5, 1, -3.5)]",
    "[([3.5, 1.5], 0.5), ([3, 0], 0), ([1, -3.5], -0.5)]",
    "(array([3.5, 1.5]), np.float64(0.5))\n(array([3., 0.]), np.float64(0.0))\n(array([1., -3.5]), np.float64(-0.5))",
    "[np.float64(0.5), np.float64(3.5), np.float64(1.5)]\n[np.float64(0.0), np.float64(3.0), np.float64(0.0)]\n"
    "[np.float64(-0.5), np.float64(1.0), np.float64(-3.5)]",
    "step 1: w = [3.5, 1.5], b = 0.5\nstep 2: w = [3, 0], b = 0\nstep 3: w = [1, -3.5], b = -0.5\nStopped after 3",
    "Epoch 1/9 loss=0.3 w=[3.5 1.5] b=0.5\nEpoch 2/9 loss=7 w=[3. 0.] b=0.0\nEpoch 3/9 loss=1 w=[1. -3.5] b=-0.5",
    "w: [3.5 1.5]\nb: 0.5\nw: [3. 0.]\nb: 0.0\nw: [ 1.  -3.5]\nb: -0.5",
    "w =\n\n    0.5000    3.5000    1.5000\n\nw =\n\n     0     3     0\n\nw =\n\n   -0.5000    1.0000   -3.5000\n",
    "w =\n\n 0.5000\n 3.5000\n 1.5000\n\nw =\n\n 0\n 3\n 0\n\nw =\n\n -0.5000\n 1.0000\n -3.5000\n",
    "W =\n\n   1.0e+02 *\n\n 0.0050 0.0350 0.0150\n 0 0.0300 0\n -0.0050 0.0100 -0.0350",
    "[0.5 3.5 1.5; 0 3 0; -0.5 1 -3.5]",
    "[[0.5]\n [3.5]\n [1.5]]\n[[0.]\n [3.]\n [0.]]\n[[-0.5]\n [ 1. ]\n [-3.5]]",
    "b\tw₁\tw₂\r\n0,5\t3,5\t1,5\r\n0\t3\t0\r\n−0,5\t1\t−3,5\r\n",
    "1;3,5;1,5;0,5\n2;3;0;0\n3;1;-3,5;-0,5",
    "     b   w1   w2\n0  0.5  3.5  1.5\n1  0.0  3.0  0.0\n2 -0.5  1.0 -3.5",
    "5.0e-01 3.5e+00 1.5E+00\n0.0e+00 3.0e+00 0.0e+00\n-5.0e-01 1.0e+00 -3.5e+00",
]


@pytest.mark.parametrize("text", PASTES)
def test_what_students_paste(text):
    report = check(X, Y, text, lr=0.5)
    assert (report.verdict, report.comparison.update) == ("right", 3)
    wrong = text.replace("-3.5", "-4.5").replace("3,5\r", "4,5\r").replace("-3,5", "-4,5").replace("-0.0350", "-0.0450")
    assert check(X, Y, wrong, lr=0.5).first_difference == 3


def test_arrays_pairs_and_frames():
    rows = np.array(students.train(X, Y, "adaline", 7, 0.01, 5)["update"])
    pairs, frame = [(row[1:], row[0]) for row in rows], pd.DataFrame(rows, columns=["b", "w1", "w2"])
    for mine in (rows, rows.astype(np.float32), rows[-1], pairs, pairs[-1], frame):
        assert check(X, Y, mine, model="adaline", lr=0.01, epochs=5).agrees


def test_every_hundredth_epoch_past_our_limit():
    rows = students.train(X, Y, "adaline", 7, 0.01, 1201)["epoch"]
    text = "\n".join(f"epoch {at}: {np.array(rows[at])}" for at in range(0, 1201, 100))
    assert check(X, Y, text, model="adaline", lr=0.01).agrees


def test_a_sum_is_a_convention():
    rows = students.train(X, Y, "adaline", 7, 0.001, 5, ["reduction"])["update"]
    report = check(X, Y, rows, model="adaline", lr=0.001)
    assert [cause.name for cause in report.causes] == ["reduction"]
    assert str(report).startswith("A correct program gives")
    for cause in report.causes:
        assert check(X, Y, rows, **{"model": "adaline", "lr": 0.001, **cause.settings}).agrees


def test_the_rate_is_found_when_ours_is_automatic():
    rows = students.train(X, Y, "logistic", 1, 0.0123, 4)["epoch"]
    assert check(X, Y, rows, model="logistic", method="sgd").switch == {"lr": 0.0123}


@pytest.mark.parametrize(
    "settings",
    [
        {"order": "shuffle", "scale": True},
        {"keep": "pocket"},
        {"order": "random-mistake"},
        {"model": "svm", "method": "sgd", "l2": 0.1, "lr": 10, "schedule": "inverse", "bias": False},
        {"model": "logistic", "batch_size": 3, "l1": 0.05, "class_weight": "balanced", "order": "shuffle-once"},
        {"model": "adaline", "optimizer": "adam", "degree": 2},
    ],
)
def test_our_own_result_agrees(settings):
    settings = {"order": "file", "scale": False, "epochs": 6} | settings
    result = train(X, Y, **settings)
    assert check(X, Y, [result.bias, *result.weights], **settings).agrees
    assert not check(X, Y, [result.bias, *(result.weights + 0.37)], **settings).agrees


def test_a_kernel_and_an_optimiser_are_compared_but_not_explained():
    li = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    assert check(*li, "1 0 0 1\n1 0 1 0\n1 0 2 -1", kernel="linear").agrees
    report = check(*li, "1 0 0 1\n1 0 2 0", kernel="linear")
    assert (report.first_difference, report.causes) == (2, [])
    assert "With a kernel" in report.message
    assert "With the adam optimiser" in check(*li, [0.1, 0.2, 0.3, 0.4, 0.5], hidden=[1], epochs=3).message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hello", "no numbers"),
        ("1 2 3\n4 5 6\n7 8", "Row 3"),
        ("w = 1.5 2 3 4 5", "has 3"),
        ("[1. ... 3.]", "every one"),
    ],
)
def test_unusable_text_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        check(X, Y, text)


def test_a_run_too_long_to_check_is_not_blamed():
    data = as_dataset(X, Y, None, None)
    report = check_work(data, homework_settings({"epochs": 10**12}, data), "0.1 0.2 0.3", seconds=0.05)
    assert (report.verdict, "time allowed ran out" in report.message) == ("differs", True)


def test_the_command(tmp_path, capsys):
    (tmp_path / "data.csv").write_text("".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, Y, strict=True)))
    mine = students.printed(students.train(X, Y, "perceptron", 1, 1, 3, ["tie"])["update"], "g")
    (tmp_path / "mine.txt").write_text(mine, "utf-16")
    command = ["check", str(tmp_path / "data.csv"), str(tmp_path / "mine.txt")]
    assert main(command) == 0
    assert "--tie positive" in capsys.readouterr().out
    assert main([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["agrees"], found["first_difference"], found["explanations"]) == (False, 1, [["tie"]])
    assert main([*command[:2], str(tmp_path / "absent.txt")]) == 1

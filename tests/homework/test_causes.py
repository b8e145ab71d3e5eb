"""Independent loops with known slips, over every model, method and layout."""

import itertools
import os
import random

import numpy as np
import pytest

from perceptron_gui import check
from tests.homework.students import printed, train

MODELS = ["perceptron", "adaline", "logistic", "linear", "svm"]
METHODS = ["sgd", "bgd", "minibatch"]
SLIPS = ["tie", "reduction", "rate", "labels-swapped", "labels-01", "no-bias", "bias-per-feature"]
SLIPS += ["sequential", "sign", "gradient-kept"]
SEED = int(os.environ.get("HOMEWORK_SEED", "0"))  # any other seed tries every pair, which takes minutes


class Exercise:
    def __init__(self, dice, model, method):
        self.dice, self.model, rows, features = dice, model, dice.choice([7, 8, 9]), dice.choice([2, 3])
        self.X = [[round(dice.uniform(-3, 3), 3) for _ in range(features)] for _ in range(rows)]
        self.y = [round(dice.uniform(-3, 5), 2) if model == "linear" else (-1) ** at for at in range(rows)]
        dice.shuffle(self.y)
        self.batch = {"sgd": 1, "bgd": rows, "minibatch": 3}[method]
        self.lr = {"perceptron": 0.5, "logistic": 0.2, "svm": 0.13}.get(model, 0.03)
        self.factor, self.epochs = dice.choice([2, 0.5, 3, 0.37, 1.7]), dice.randint(4, 7)
        self.settings = {"model": model, "method": method, "lr": self.lr, "epochs": self.epochs}
        self.settings |= {"batch_size": 3} if method == "minibatch" else {}
        self.each = dice.choice(["update", "visit", "epoch", "last"])
        self.stop = dice.choice([None, None, 4])
        self.layout = {name: dice.random() < 0.5 for name in ("header", "counter", "start")}
        self.layout["bias"] = dice.choice(["first", "last"] + ["absent"] * (self.each != "last"))
        self.style = dice.choice([".5f", ".8g", ".4e", ".17g"] + [".3f"] * (self.each != "last"))

    def rows(self, slips=(), factor=None, each=None):
        rows = train(self.X, self.y, self.model, self.batch, self.lr, self.epochs, slips, factor or self.factor)
        return rows[each or self.each][: self.stop]

    def text(self, rows):
        return printed(rows, self.style, **self.layout)

    def check(self, rows):
        return check(self.X, self.y, self.text(rows), **self.settings)

    def shows(self, slips):
        """Whether each slip leaves a clear mark on what is printed, in whichever way it is read."""
        first = self.layout["bias"] == "absent"
        rows = np.array(self.rows(slips))[:, first:]
        for fewer in {(), *itertools.combinations(slips, len(slips) - 1)}:
            for each in ("update", "visit", "epoch"):
                other = np.array(self.rows(fewer, each=each))[:, first:]
                if len(other) >= len(rows) and np.abs(other[: len(rows)] - rows).max() < 0.01:
                    return False
                if (
                    len(rows) == 1
                    and np.abs(np.array(self.rows(fewer, each=each))[:, first:] - rows).max(1).min() < 0.01
                ):
                    return False
            if self.each == "last" and np.abs(np.array(self.rows(fewer)) - rows).max() < 0.01:
                return False
        return True


def applicable(model, method):
    ruled_out = {"tie"} if model != "perceptron" else set()
    ruled_out |= {"labels-swapped", "labels-01"} if model == "linear" else set()
    ruled_out |= {"reduction"} if method == "sgd" else set()
    return [slip for slip in SLIPS if slip not in ruled_out]


grid = pytest.mark.parametrize(("model", "method"), list(itertools.product(MODELS, METHODS)))


@grid
def test_right_code_agrees_in_every_layout(model, method):
    dice = random.Random(f"{SEED} {model} {method}")
    for _ in range(12):
        exercise = Exercise(dice, model, method)
        report = exercise.check(exercise.rows())
        assert (report.agrees, report.first_difference, report.causes) == (True, None, []), vars(exercise)


@grid
def test_each_cause_is_named_alone_and_in_pairs(model, method):
    dice, slips = random.Random(f"{SEED} {model} {method}"), applicable(model, method)
    pairs = [pair for pair in itertools.combinations(slips, 2) if pair != ("no-bias", "bias-per-feature")]
    cases = [*zip(slips), *(pairs if SEED else dice.sample(pairs, 4))]
    exercises = [(chosen, Exercise(dice, model, method)) for chosen in cases]
    shown = [(chosen, exercise) for chosen, exercise in exercises if exercise.shows(chosen)]
    assert len(shown) >= len(cases) // 3
    unclear = 0
    for chosen, exercise in shown:
        rows = exercise.rows(chosen)
        report = exercise.check(rows)
        named = [{cause.name for cause in causes} for causes in report.explanations]
        context = chosen, named, vars(exercise)
        assert report.verdict != "right", context
        if report.is_unclear or report.may_be_shuffled:
            unclear += 1
            continue
        assert named, context
        # Only a shorter explanation may stand in for the true one.
        assert set(chosen) in named or len(named[0]) < len(chosen), context
        for causes in report.explanations:
            assert_reproduces(exercise, rows, causes, context)
    assert unclear <= 0.4 * len(shown)


def assert_reproduces(exercise, rows, causes, context):
    """The student's loop, given the named causes, prints the same rows."""
    names = {cause.name for cause in causes}
    if names != set(context[0]) and (names - {*SLIPS} or names & {"tie", "sequential", "gradient-kept", "labels-01"}):
        return  # these have forms that this loop lacks
    factor = next((cause.loop["moves"] for cause in causes if cause.name == "rate"), 1)
    first = exercise.layout["bias"] == "absent"
    exercise.stop, wanted = None, np.array(rows)[:, first:]
    replays = [np.array(exercise.rows(names, factor, each))[:, first:] for each in ("update", "visit", "epoch", "last")]
    replays = [replay[: len(rows)] for replay in replays if len(replay) >= len(rows)]
    assert any(np.allclose(replay, wanted, rtol=0, atol=2e-3 + 1e-3 * np.abs(wanted).max()) for replay in replays), (
        context
    )


@grid
def test_a_slip_of_the_pen_has_no_cause(model, method):
    dice = random.Random(f"{SEED} {model} {method}")
    for _ in range(2):  # each searches every combination of causes
        exercise = Exercise(dice, model, method)
        rows = exercise.rows()
        at = dice.randrange(len(rows))
        rows[at][dice.choice([1, 2])] += 0.37
        report = exercise.check(rows)
        assert (report.first_difference, report.causes) == (at + 1 + exercise.layout["start"], []), vars(exercise)
        assert "No convention or slip" in report.message

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import read_data
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.files.export.command import Inputs, arguments
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.session.framer import Framer

TRAIN = "train homes.csv --target price --encode --terms 'floor area^2*kind=house, sqrt(floor area)' --json"


@pytest.fixture
def homes(table):
    area, is_house = np.linspace(1, 4, 12), np.arange(12) % 2
    price = 2 * area**2 * is_house + 3 * np.sqrt(area) + 1
    frame = pd.DataFrame({"floor area": area, "kind": np.array(["flat", "house"])[is_house], "price": price})
    frame.to_csv("homes.csv", index=False)
    frame.iloc[:, ::-1].to_csv("turned.csv", index=False)
    return frame


def test_terms_of_encoded_columns_are_printed_saved_and_trained_on(command, homes):
    status, report, _ = command(f"{TRAIN} --tol 1e-12 --latex -o w.json")
    assert (status, report["weights"]) == (0, pytest.approx([2, 3]))
    assert r"2\,\text{floor area}^{2}\,\text{kind=house} + 3\,\sqrt{\text{floor area}} + 1" in report["latex"]
    assert command("predict w.json turned.csv --json")[1]["predictions"] == pytest.approx(homes.price.tolist())
    _, again, _ = command("train turned.csv --target price --encode --from-weights w.json --json")
    assert (again["epochs"], again["weights"]) == (1, pytest.approx([2, 3]))


def test_a_row_where_a_term_has_no_value_gets_no_prediction(command, homes):
    command(f"{TRAIN} -o w.json")
    Path("new.csv").write_text("floor area,kind\n2,flat\n-1,house\n")
    _, report, note = command("predict w.json new.csv --json")
    assert report["predictions"] == [pytest.approx(3 * 2**0.5 + 1, rel=1e-4), None]
    assert "1 row where a term has no value" in note


def test_the_copied_command_repeats_a_paused_run(command, homes):
    data = read_data("homes.csv", target="kind")
    settings = {"model": "svm", "terms": "floor area^2, sin(price)", "bias": False, "class_weight": "balanced"}
    settings |= {"optimizer": "nesterov", "momentum": 0.5, "schedule": "inverse-sqrt", "l1": 1 / 118, "method": "sgd"}
    run = Run(Problem(data, Settings.of(settings).resolved(data)))
    run.advance(updates=7)
    frame = Framer(run).frame()
    words = arguments(frame, Inputs(Path("homes.csv"), Format(), Choice(target="kind")))
    assert command(shlex.join([*words, "--json"]))[1]["weights"] == frame.model.W[0, 1:].tolist()

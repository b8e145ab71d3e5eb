"""Sentences that could mislead say only what holds for the run on screen."""

import re

import numpy as np
import pytest

from perceptron_gui import load_weights, train
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.diagnosis.findings import diagnose
from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.text import number
from perceptron_gui.core.timeline.run import Run
from perceptron_gui.explain.advice import advise
from perceptron_gui.files.export.predictions import Predictions
from perceptron_gui.files.tables.table import read_table
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.session.events import comparing, documents, editing, transport
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.project import Project
from perceptron_gui.session.race import Race
from perceptron_gui.session.saved import Saved
from perceptron_gui.views import footer, race, report
from perceptron_gui.views.scene import Scene
from tests.making import HANG_LI, XOR, cloud, problem
from tests.session.world import World

X, Y = cloud(60, 2, classes=0)


def frame_of(made, updates=None):
    run = Run(made)
    while not run.state.outcome and run.state.updates != updates:
        run.advance(updates=1 if updates else 10**9)
    return Framer(run).frame(detailed=bool(updates))


def opened(X, y, **settings):
    world = World()
    world.do(documents.open_document, Saved(Project(as_dataset(X, y, None, None), Settings(**settings))))
    return world


@pytest.mark.parametrize(
    ("data", "settings", "is_enough"),
    [
        (HANG_LI, {"scale": False, "epochs": 2}, True),
        (([[100], [101]], [0, 1]), {"scale": False, "epochs": 3}, False),
        ((X, Y), {"model": "linear", "epochs": 5}, True),
        ((X @ [[1, 1], [0, 0.05]], X[:, 1]), {"model": "linear", "epochs": 100}, False),
    ],
)
def test_it_only_needs_longer_if_longer_gets_there(data, settings, is_enough):
    frame = frame_of(problem(*data, **settings))
    found = diagnose(frame.problem)
    longer = frame_of(problem(*data, **settings | {"epochs": 10 * settings["epochs"], "finish": False}))
    gets_there = longer.state.outcome == "converged" or longer.train.score.loss < 1.01 * (found.optimum_loss or 0)
    assert ("only needs longer" in advise(frame.problem, frame.state, found).text) == gets_there == is_enough


def test_novikoffs_bound_is_given_on_request_with_the_one_margin_that_makes_it():
    frame = frame_of(problem(*HANG_LI, scale=False))
    usual, full = (
        advise(frame.problem, frame.state, diagnose(frame.problem), with_bound=b).text for b in (False, True)
    )
    assert "Novikoff" not in usual
    margin, radius, bound = map(float, re.findall(r"\d+(?:\.\d+)?", full))
    assert (radius / margin) ** 2 == pytest.approx(bound, rel=0.01)


@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_the_working_gives_the_loss_that_the_last_update_showed(reduction):
    made = problem(X, Y, model="linear", l2=2, l1=0.1, reduction=reduction)
    assert f"points is {number(frame_of(made, 2).train.score.loss)}, of" in frame_of(made, 3).explanation.story[0]


def test_terms_are_not_called_a_place():
    story = frame_of(problem(*XOR, degree=2, scale=False, order="file"), 1).explanation.story
    assert story[0].startswith("Point 1, with the terms (0, 0, 0, 0, 0), is")


@pytest.mark.parametrize(("l1", "words"), [(0, "All features count"), (0.5, "weight: 1 of 3")])
def test_all_features_count_only_if_each_has_a_weight(l1, words):
    rows = cloud(60, 3)[0]
    frame = frame_of(problem(rows, rows @ [2, 0.1, 0.1], model="linear", l1=l1))
    assert words in Scene(frame.data, Plane.through(frame.data, (0, 3)), frame, by_score=True).caption


@pytest.mark.parametrize(
    ("settings", "kind"),
    [({"hidden": "4"}, "separated"), ({"degree": 2}, "separated"), ({"degree": 2, "l2": 1e-5}, "limit"), ({}, "limit")],
)
def test_solving_xor_is_no_failure(settings, kind):
    verdict = frame_of(problem(*XOR, model="logistic", epochs=200, lr=0.1, tol=0, **settings)).verdict
    assert (verdict.kind, verdict.outcome) == (kind, "limit")


def test_a_change_between_classes_and_regression_says_what_became_of_the_points():
    drawn, table = World(), opened(*XOR)
    drawn.draw()
    for world, there, back in ((drawn, "set aside", "classes again"), (table, "as numbers", "2 classes")):
        world.do(editing.set_settings, {"model": "linear"})
        assert there in world.status.text
        world.do(editing.set_settings, {"model": "logistic"})
        assert back in world.status.text


def test_a_race_shows_one_automatic_rate_only_if_it_has_one():
    world = opened(X * [1, 30], Y)
    world.do(comparing.begin_race, Race.of("scale", "on,off"))
    header, *rows = race.table(world.state.transport.race)
    rates = [number(problem(X * [1, 30], Y, model="linear", scale=each).schedule.first, 2) for each in (True, False)]
    assert [row[header.index("Rate")] for row in rows] == rates
    assert footer.automatic_rate(world.state) == "auto"
    world.do(comparing.begin_race, Race.of("epochs", "5,6"))
    assert "Rate" not in race.table(world.state.transport.race)[0]
    assert footer.automatic_rate(world.state) == f"auto ({rates[0]})"
    assert "Epoch limit = 6" in race.Contours.of(world.state.transport.race, (0, 1)).caption


def test_a_race_of_penalties_compares_the_losses_without_them():
    world = opened(X, Y, method="newton")
    world.do(comparing.begin_race, Race.of("l2", "0,1"))
    world.do(transport.seek, 9)
    header, _, row = race.table(world.state.transport.race)
    squared_error = ((train(X, Y, method="newton", l2=1).predict(X) - Y) ** 2).mean()
    assert row[header.index("Unpenalised loss")] == number(squared_error / 2)


@pytest.mark.parametrize("settings", [{"hidden": "3"}, {"degree": 3}])
def test_a_curved_model_says_when_it_is_far_from_its_training_rows(settings, tmp_path):
    x = np.arange(11.0)
    train(x, np.sin(x), epochs=3, **settings).save(tmp_path / "w.json")
    weights = load_weights(tmp_path / "w.json")
    weights.predict([-4, 14])
    with pytest.warns(UserWarning, match='1 row. In row 2, "x1" is 50, but training saw only 0 to 10'):
        weights.predict([5, 50])
    assert "far outside" in report.prediction(weights._model, np.array([-6.0]))
    assert "Far outside" in Predictions(weights._model, read_table("x1\n1\n99\n", Format(), verbatim=True)).notes[-1]
    train(x, np.sin(x), epochs=3).predict([50])

import json
import zipfile

import numpy as np
import pytest

from perceptron_gui import InputError, race, train
from perceptron_gui.cli.main import main
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.experiments.planning import plan
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.session.events import answers, comparing, editing, experiments, viewing, visits
from perceptron_gui.session.race import Race
from perceptron_gui.session.saved import MOST_EXPERIMENTS, Homework
from perceptron_gui.session.tasks import Task
from perceptron_gui.session.unsaved import snapshot

RATES = Race.of("lr", "0.1, 1")


def test_a_race_honours_the_threshold_in_the_window_the_command_and_the_api(world, tmp_path, capsys):
    world.draw()
    world.do(editing.set_settings, {"model": "logistic", "epochs": 20})
    world.do(editing.set_threshold, 0.95)
    world.do(comparing.begin_race, RATES)
    data, frame = world.state.data, world.state.transport.race
    given = {"model": "logistic", "epochs": 20, "scale": False}
    alone = [train(data.X, data.y, lr=rate, threshold=0.95, **given).train.wrong for rate in RATES.values]
    assert alone != [train(data.X, data.y, lr=rate, **given).train.wrong for rate in RATES.values]
    assert [each.train.wrong for each in frame.standings] == alone
    assert "at a threshold of 0.95" in world.status.text
    model = frame.standings[1].model
    (ends,) = world.screen.scene.outline(model, Rect(-9, 9, -9, 9))
    assert model.probabilities(model.scores(ends))[:, 1] == pytest.approx(0.95)

    results = race(data.X, data.y, setting="lr", values=RATES.values, threshold=0.95, **given)
    assert [each.train.wrong for each in results.values()] == alone
    save_project(snapshot(world.state), tmp_path / "p.perceptron")
    assert main(["train", str(tmp_path / "p.perceptron"), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)["results"]
    assert [round(6 * (1 - each["train"]["accuracy"])) for each in printed] == alone
    with pytest.raises(InputError, match="each model"):
        race(data.X, data.y, setting="model", values=["perceptron", "logistic"], threshold=0.5)


def test_cancel_ends_a_race_that_has_not_begun(trained):
    trained.send(comparing.begin_race, RATES)
    trained.work()
    assert (trained.status.text, trained.player.seek_progress) == ("Preparing the race…", 0)
    trained.do(answers.cancel_worker)
    assert (trained.state.is_racing, trained.state.frame.verdict.kind) == (False, "converged")


def test_an_answer_for_other_points_is_never_shown(trained):
    trained.send(editing.set_settings, {"degree": 2})
    trained.settle(())
    late = trained.state.requests[Task.DIAGNOSIS]
    trained.send(editing.set_settings, {"degree": 3})
    trained.settle(())
    trained.answer(late)
    assert trained.screen.extras.diagnosis is None


@pytest.fixture
def visitor(trained):
    trained.do(experiments.start, plan("random-line", {"repeats": 2, "rows": 8, "test_rows": 4}, {}))
    trained.do(experiments.open_run, 0, 1)
    assert len(trained.state.data) == 12
    return trained


def test_a_visit_takes_settings_but_no_points(visitor):
    visitor.draw([(0, 0)], [])
    assert (len(visitor.state.data), visitor.status.is_error) == (12, True)
    visitor.do(editing.train_with, {"lr": 0.5})
    assert (visitor.state.frame.settings.lr, snapshot(visitor.state).project.settings.lr) == (0.5, None)
    data, settings = visits.inputs_for_experiment(visitor.state)
    assert (len(data), settings.lr, settings.seed) == (6, 0.5, 0)


def test_keeping_a_visited_run_is_one_step_of_undo(visitor):
    own = snapshot(visitor.state)
    visitor.do(visits.keep)
    assert len(snapshot(visitor.state).project.data) == 12
    visitor.do(editing.undo)
    assert visitor.state.project is own.project
    assert np.array_equal(visitor.state.frame.state.parameters, own.run.end.parameters)


def test_undo_brings_back_an_experiment_that_was_removed(visitor):
    results = visitor.state.experiment
    visitor.do(experiments.remove)
    assert (visitor.state.experiment, len(visitor.state.data)) == (None, 6)
    visitor.do(editing.undo)
    assert visitor.state.experiment is results


def test_the_oldest_experiment_makes_way_and_the_rest_are_saved(trained, tmp_path):
    designs = [plan(trained.state.data, {"seed": seed, "finish": False}, {}) for seed in range(MOST_EXPERIMENTS + 1)]
    versions = []
    for design in designs:
        trained.do(experiments.start, design)
        save_project(snapshot(trained.state), tmp_path / "p.perceptron")
        versions.append(json.loads(zipfile.ZipFile(tmp_path / "p.perceptron").read("project.json"))["version"])
    assert versions[:2] == [2, 3]
    trained.do(viewing.write_homework, Homework("1 2 3", by_hand=False))
    save_project(snapshot(trained.state), tmp_path / "p.perceptron")
    saved = load_project(tmp_path / "p.perceptron")
    assert [each.design.seed(0, 0) for each in saved.experiments] == list(range(1, MOST_EXPERIMENTS + 1))
    assert saved.homework == Homework("1 2 3", by_hand=False)

from pathlib import Path

import pytest

from perceptron_gui import read_data
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support.text import number
from perceptron_gui.files.project import save_project
from perceptron_gui.session.commands import Load, Seek
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project
from perceptron_gui.session.restoring import keep
from perceptron_gui.session.saved import Saved
from tests.making import cloud


@pytest.fixture(autouse=True)
def project(table):
    save_project(Saved(Project(read_data("li.csv"), Settings(order="file", scale=False))), "li.perceptron")


def test_a_project_with_no_run_is_trained_with_its_settings(command):
    assert command("train li.perceptron --json --latex --diagnose") == command(
        "train li.csv --order file --no-scale --json --latex --diagnose"
    )


@pytest.mark.parametrize(
    "option", ["--lr 1", "--seed 0", "--no-scale", "--no-header", "--target a", "--drop-invalid", "--from-weights w"]
)
def test_data_options_and_settings_are_bad_usage(command, option):
    status, out, err = command(f"train li.perceptron {option}")
    assert (status, out) == (2, "")
    assert err.startswith(f"{option.split()[0]} cannot be used with a project")


def test_the_project_is_not_written_over(command):
    assert "already uses" in command("train li.perceptron --history li.perceptron")[2]


def test_projects_that_cannot_be_trained(command):
    save_project(Saved(Project()), "empty.perceptron")
    Path("damaged.perceptron").write_text("a,b\n")
    for name in ("empty", "damaged", "absent"):
        status, out, err = command(f"train {name}.perceptron")
        assert (status, out, len(err.splitlines())) == (1, "", 1)


@pytest.mark.parametrize("model", ["perceptron", "logistic", "svm", "linear"])
def test_a_run_saved_half_way_is_reported_as_paused(command, model):
    data = as_dataset(*cloud(classes=0 if model == "linear" else 2, noise=2), None, model)
    project, player = Project(data, Settings(model=model)), Player()
    player.obey([Load(Project(data, project.resolved))])
    for update in (9, 3):
        player.obey([Seek(update)])
        while player.work() is not None:
            pass
    frame = player.report().frame
    save_project(Saved(project, keep(frame)), "half.perceptron")
    status, out, err = command("train half.perceptron --diagnose")
    assert (status, err) == (0, "")
    assert out.startswith("Paused after 3 updates")
    assert f"loss {number(frame.train.score.loss, 6)}" in out
    assert ("Optimum:" in out) == (model != "perceptron")

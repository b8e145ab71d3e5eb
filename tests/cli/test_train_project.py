from pathlib import Path

import pytest

from perceptron_gui import read_data
from perceptron_gui.core.settings import Settings
from perceptron_gui.files.project import Saved, save_project
from perceptron_gui.session.project import Project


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

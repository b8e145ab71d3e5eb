"""An older release must open every file that uses nothing new, and be told of one that does."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui import InputError, load_weights, read_data, train
from perceptron_gui.core import settings
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.files.versions import NEWEST, version_for
from perceptron_gui.session.project import Pin, Project
from perceptron_gui.session.saved import Saved
from tests.making import XOR

RELEASED = Path(__file__).parents[1] / "formats"


def document(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def test_files_that_use_nothing_new_have_the_first_releases_keys(tmp_path):
    save_project(load_project(RELEASED / "project-1.perceptron"), tmp_path / "p")
    old, new = document(RELEASED / "project-1.perceptron"), document(tmp_path / "p")
    assert (new["version"], new.keys(), new["settings"]) == (1, old.keys(), old["settings"])
    train(*XOR, degree=2, scale=False, order="file").save(tmp_path / "w.json")
    old, new = (json.loads(path.read_text("utf-8")) for path in (RELEASED / "weights-1.json", tmp_path / "w.json"))
    assert (new["version"], new.keys() - {"origin", "medians", "ranges"}, new["settings"].keys()) == (
        1,
        old.keys(),
        old["settings"].keys(),
    )


@pytest.mark.parametrize(("value", "version"), [(0, 1), (3, 2)])
def test_a_new_setting_is_stored_only_when_it_is_used(tmp_path, monkeypatch, value, version):
    @dataclass(frozen=True, kw_only=True)
    class Later(settings.Settings):
        novelty: int = 0

    monkeypatch.setitem(settings.SPECS, "novelty", settings.SPECS["seed"])
    save_project(Saved(Project(settings=Later(novelty=value))), tmp_path / "p")
    content = document(tmp_path / "p")
    assert (content["version"], content["settings"].get("novelty")) == (version, value or None)
    pin = Pin(None, Later(novelty=value), np.zeros((1, 1)))
    save_project(Saved(Project(settings=Later(), pins=(pin,))), tmp_path / "p")
    assert document(tmp_path / "p")["version"] == version


def test_a_new_choice_needs_a_new_version():
    assert (version_for({"model": "logistic"}), version_for({"model": "huber"})) == (1, 2)


def test_a_newer_file_says_so(tmp_path):
    with zipfile.ZipFile(tmp_path / "p", "w") as archive:
        archive.writestr("project.json", json.dumps({"format": "perceptron-gui project", "version": NEWEST + 1}))
    (tmp_path / "w.json").write_text(json.dumps({"format": "perceptron-gui weights", "version": NEWEST + 1}))
    (tmp_path / "t.csv").write_text("# perceptron-gui 2: something else\nx,y\n1,2\n")
    for read, name in ((load_project, "p"), (load_weights, "w.json"), (read_data, "t.csv")):
        with pytest.raises(InputError, match="made by a newer version"):
            read(tmp_path / name)

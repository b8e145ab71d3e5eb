"""Files edited at random, as by hand: each is refused in a sentence, or opens and can be used."""

import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui import InputError
from perceptron_gui.core.timeline import history
from perceptron_gui.files.project import load_project, save_project
from perceptron_gui.files.weights.stored import load_model
from perceptron_gui.session.commands import Load, Seek
from perceptron_gui.session.events import documents
from perceptron_gui.session.player import Player
from tests.gui.conftest import start, themed  # noqa: F401

FORMATS = Path(__file__).parents[1] / "formats"
PROJECTS = sorted(path.name for path in FORMATS.glob("project-*"))
WEIGHTS = sorted(path.name for path in FORMATS.glob("weights-*.json"))
NUMBERS = [-1, 0, 1, 2, 3, 7, 0.5, 1000, 10**30, 1e308, float("nan"), float("inf")]
WORDS = ["", "bgd", "sgd", "minibatch", "pocket", "average", "random-mistake", "rbf", "logistic", "linear", "converged"]
OTHERS = [None, True, False, [], {}, [0], [0, 2], [[1]], "arrays/0.npy", "arrays/4.npy"]


def places(content):
    for key in content if isinstance(content, dict) else range(min(3, len(content))):
        yield content, key
        if isinstance(content[key], dict | list):
            yield from places(content[key])


def mutate(content, dice):
    parent, key = dice.choice(list(places(content)))
    old, kind = parent[key], dice.random()
    if kind < 0.1:
        del parent[key]
    elif kind < 0.25 and isinstance(old, list):
        parent[key] = old * 12
    else:
        parent[key] = dice.choice((WORDS if isinstance(old, str) else NUMBERS) if kind < 0.7 else OTHERS + WORDS)
    return key, parent[key] if kind >= 0.1 else "deleted"


def mutate_array(members, dice):
    name = dice.choice([name for name in members if name.endswith(".npy")])
    array, written = np.load(io.BytesIO(members[name])), io.BytesIO()
    changes = [lambda: array[:-1], lambda: array[::-1], lambda: array[..., :-1], lambda: 0 * array, lambda: -array]
    changes += [lambda: np.full(array.shape, dice.choice(NUMBERS[-3:])), lambda: np.ones(array.shape, int)]
    np.save(written, changes[at := dice.randrange(len(changes))]())
    members[name] = written.getvalue()
    return name, at


def edited(name, path, change):
    with zipfile.ZipFile(FORMATS / name) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    content = json.loads(members["project.json"])
    print(change(content, members))
    with zipfile.ZipFile(path, "w") as archive:
        for each, data in (members | {"project.json": json.dumps(content)}).items():
            archive.writestr(each, data)
    return path


def opened(name, path, seeds):
    """The edited projects that open. Some must, or nothing that follows would be tested."""
    accepted = 0
    for seed in seeds:
        dice = random.Random(seed)

        def change(content, members, dice=dice, seed=seed):
            return seed, mutate(content, dice) if dice.random() < 0.8 else mutate_array(members, dice)

        try:
            saved = load_project(edited(name, path, change))
        except InputError:
            continue
        accepted += 1
        yield saved
    assert len(seeds) // 10 <= accepted < len(seeds)


@pytest.mark.parametrize("name", PROJECTS)
def test_projects(name, tmp_path):
    for saved in opened(name, tmp_path / "p", range(150)):
        player = Player()
        player.obey([Load(saved.project, saved.run)])
        frame = player.report().frame
        for update in (2, frame.head.updates - 1) if frame else ():
            player.obey([Seek(update)])
            for _ in range(20):  # an edited count may ask for years of training
                if player.work() is None:
                    player.report()
                    break
        save_project(saved, tmp_path / "again")
        project, again = saved.project, load_project(tmp_path / "again").project
        assert (again.settings, again.data.X.tolist()) == (project.settings, project.data.X.tolist())


@pytest.mark.parametrize("name", PROJECTS)
def test_projects_in_the_window(name, start, tmp_path):  # noqa: F811
    user = start()
    for saved in opened(name, tmp_path / "p", range(1000, 1020)):
        user.do(documents.open_document, saved)
        assert user.project.data.X.tolist() == saved.project.data.X.tolist()
        user.keys("Home", "Right", "Alt+3", "Ctrl+Z", "Ctrl+8")


def test_another_method_ends_the_table_early(tmp_path):
    path = edited("project-1.perceptron", tmp_path / "p", lambda content, _: content["settings"].update(method="bgd"))
    saved, player = load_project(path), Player()
    player.obey([Load(saved.project, saved.run)])
    assert len(list(history.steps(player.lanes[0].run.stretches, 1, 36))) < 36


@pytest.mark.parametrize("axes", [[0, 2], [0, 0], [5, 1], None, "xy"])
def test_bad_axes_and_too_many_pins(start, tmp_path, axes):  # noqa: F811
    def change(content, _):
        content["view"]["axes"], content["pins"] = axes, content["pins"] * 12

    user = start(edited("project-1.perceptron", tmp_path / "p.perceptron", change))
    assert (user.project.axes, len(user.project.pins)) == ((0, 1), 8)
    assert "12 pinned runs" in user.status


@pytest.mark.parametrize("name", WEIGHTS)
def test_weights(name, tmp_path):
    used = 0
    for seed in range(400):
        content = json.loads((FORMATS / name).read_text())
        print(seed, mutate(content, random.Random(seed)))
        (tmp_path / "w.json").write_text(json.dumps(content))
        try:
            model = load_model(tmp_path / "w.json")
            with np.errstate(all="ignore"):  # a huge number is a valid one
                first, second = model.decide(model.scores(np.ones((2, len(model.features)))))
        except InputError:
            continue
        assert np.array_equal(first, second, equal_nan=True)
        used += 1
    assert 40 <= used < 400

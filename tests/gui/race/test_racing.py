import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from perceptron_gui.cli.main import main
from perceptron_gui.core.settings import SPECS
from perceptron_gui.views.styles import contender_lines
from tests.gui import painted
from tests.gui.user import LEFT, PLAIN, until


def begin(user, setting, values):
    user.keys("Ctrl+Shift+R")
    user.pick(user.dialog.setting, setting)
    user.type(user.dialog.values, values)
    until(lambda: user.state.transport.race)


def finish(user):
    user.pick(user.window.transport.speed, "Unthrottled")
    until(lambda: not user.playing)
    user.settle()


def drawn(user):
    cards = user.window.cards
    user.keys("Ctrl+3")
    user.keys("Ctrl+1", "Alt+2")
    lines = painted.lines(user.canvas, "contender")
    # The third diverges, so it is clipped to the view, whose range depends on the moments seen before.
    lines += [
        line for card in (cards.race_curves, cards.race_paths) for line in painted.lines(card.plot, "contender")[:2]
    ]
    return user.window.cards.race_table.rows, [np.asarray(line).tolist() for line in lines]


@pytest.fixture
def racer(user):
    user.sample("Noisy line")
    user.set(epochs=30)
    begin(user, "Learning rate", "1/118; 0,01; 1000")
    finish(user)
    return user


def test_the_transport_drives_every_contender(racer):
    window, curves = racer.window, racer.window.cards.race_curves
    assert [(row[0], row[-1]) for row in window.cards.race_table.rows[1:]] == [
        ("0.008475", "reached the limit"),
        ("0.01", "reached the limit"),
        ("1000", "diverged"),
    ]
    assert racer.status == "The race ended after 30 updates: 2 reached the limit, 1 diverged."
    assert [each.style for each in painted.named(racer.canvas, "contender")] == contender_lines(3)[:2]
    racer.keys("Ctrl+3")
    assert window.cards.race_paths.plot.surface
    racer.keys("Ctrl+0")
    assert (curves.isVisible(), window.cards.curve.isVisible()) == (True, False)
    racer.type(window.transport.number, 12)
    racer.settle()
    at_twelve = drawn(racer)
    racer.keys("Home", *["Right"] * 13)
    assert drawn(racer) != at_twelve
    racer.keys("Left")
    assert drawn(racer) == at_twelve
    assert window.transport.train.text().endswith("Resume")
    place = curves.plot.position_of(20, 0).toPoint() - QPoint(0, 9)
    QTest.mouseClick(curves.plot.viewport(), LEFT, PLAIN, place)
    racer.settle()
    assert [row[1] for row in window.cards.race_table.rows[1:3]] == ["20", "20"]
    assert racer.frame.state.updates == 0


def test_an_edit_runs_it_again_and_undo_brings_it_back(racer):
    before = drawn(racer)
    racer.set(l2=5)
    assert drawn(racer) != before
    racer.keys("Ctrl+Z")
    racer.press(racer.window.cards.race_table.end)
    assert (painted.lines(racer.canvas, "contender"), racer.window.cards.race_curves.isVisible()) == ([], False)
    assert racer.window.cards.curve.isVisible()
    racer.keys("Ctrl+Z")
    assert drawn(racer)[0] == before[0]


def test_it_is_saved_and_exported(racer, start, tmp_path, capsys):
    racer.type(racer.window.transport.number, 5)
    racer.settle()
    racer.export("save_as", tmp_path / "race.perceptron")
    racer.menu("export_animation")
    assert racer.dialog.page.kind == "race"
    racer.accept()
    racer.name_file(tmp_path / "race.gif")
    with Image.open(tmp_path / "race.gif") as gif:
        assert gif.n_frames == 6
    racer.menu("export_weights")
    assert "End the race first" in racer.status
    again = start(tmp_path / "race.perceptron")
    assert again.window.cards.race_table.rows == racer.window.cards.race_table.rows
    assert main(["train", str(tmp_path / "race.perceptron")]) == 0
    assert "has run 5 updates" in capsys.readouterr().out


def test_the_dialog_offers_what_applies_and_refuses_bad_values(user):
    user.draw()
    user.keys("Ctrl+Shift+R")
    dialog = user.dialog
    assert dialog.setting.findText("Optimiser") < 0
    assert list(dialog.boxes) == ["bgd", "sgd", "minibatch"]
    user.pick(dialog.setting, "Learning rate")
    user.type(dialog.values, "1; fast")
    assert dialog.isVisible()
    assert "fast" in dialog.problem.text()
    user.pick(dialog.setting, "Terms")
    user.type(dialog.values, "x1, x2; log(x1)")
    until(lambda: user.state.transport.race)
    finish(user)
    outcomes = [row[-1] for row in user.window.cards.race_table.rows[1:]]
    assert not outcomes[0].startswith(("cannot", "running"))
    assert outcomes[1].startswith("cannot be trained: ")


def test_an_endless_race_can_be_paused(user):
    user.sample("Noisy line")
    user.set(epochs=10**12, tol=0)
    begin(user, "Learning rate", "0.001, 0.002")
    user.type(user.window.transport.number, 10**11)
    until(lambda: user.state.transport.race_moment > 20)
    user.keys("Space")
    user.keys("Space")
    assert not user.playing
    assert 20 < user.state.transport.race.moment < 10**11


def test_networks_of_different_shapes(user):
    user.sample("XOR gate")
    user.set(model="Logistic", epochs=5)
    user.keys("Ctrl+Shift+R")
    user.pick(user.dialog.setting, SPECS["hidden"].label)
    user.accept()
    finish(user)
    rows = user.window.cards.race_table.rows[1:]
    assert [row[:2] for row in rows] == [["2", "5"], ["4", "5"], ["8", "5"], ["4, 4", "5"]]

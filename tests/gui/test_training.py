import json

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QLabel

from perceptron_gui import load_weights, train
from perceptron_gui.api.tables import as_dataset
from perceptron_gui.cli.main import main
from perceptron_gui.core.settings import Settings
from perceptron_gui.explain import verdict
from perceptron_gui.session.events import documents, editing
from perceptron_gui.session.player import Player
from perceptron_gui.session.project import Project
from perceptron_gui.session.saved import Saved
from perceptron_gui.views import styles
from tests.gui import painted
from tests.gui.user import RIGHT, until
from tests.making import cloud


def test_click_train_watch_and_export(user, tmp_path):
    view = user.canvas.shown_rect
    user.draw()
    assert user.canvas.shown_rect == view
    assert user.data.X[0] == pytest.approx([-3, 2], abs=0.03)
    lines = set()
    user.store.watch(lambda: lines.update(line.tobytes() for line in user.canvas.boundary))
    user.train("10 updates/s")
    assert len(lines) >= 3
    image, (start, end) = user.canvas.grab().toImage(), user.canvas.boundary[0]
    along = [image.pixelColor(user.at(*place)).lightness() for place in np.linspace(start, end, 21)[1:-1]]
    assert np.median(along) < 128, "the boundary is painted"
    assert user.status.startswith("Converged")
    user.export("export_weights", tmp_path / "w.json")
    saved = json.loads((tmp_path / "w.json").read_text("utf-8"))
    assert np.sign(user.data.X @ saved["weights"] + saved["bias"]).tolist() == [-1, -1, -1, 1, 1, 1]


@pytest.mark.parametrize("model", ["Perceptron", "Logistic"])
def test_the_window_the_command_and_the_api_agree(user, tmp_path, model):
    user.sample("Iris")
    user.set(model=model, method="Mini-batch", epochs=20)
    user.keys("Right", "Right", "Shift+Right", "Left")
    user.pick(user.window.transport.speed, "100 updates/s")
    user.keys("Space")
    until(lambda: user.frame.state.updates > 12)
    user.keys("Space", "Home")
    user.train()
    user.export("export_points", tmp_path / "p.csv")
    flags = ["--model", model, "--method", "minibatch", "--epochs", "20", "-o", str(tmp_path / "w.json")]
    assert main(["train", str(tmp_path / "p.csv"), *flags]) == 0
    result = train(user.data, model=model, method="minibatch", epochs=20)
    assert user.frame.model.W[:, 1:].tolist() == result.weights.tolist()
    assert load_weights(tmp_path / "w.json").weights.tolist() == result.weights.tolist()


def test_hang_lis_table_and_the_timeline(li):
    li.train()
    table = li.window.cards.inspector.working.table.cells
    assert [table.cell(row, 2) for row in range(table.rows)] == list("1333133")
    assert li.window.cards.data.equation.text().replace("\n", " ") == "1 [column 1] + 1 [column 2] − 3 = 0"
    li.type(li.window.transport.number, 2)
    li.settle()
    assert li.frame.model.W.tolist() == [[0, 2, 2]]
    li.keys("Right", "Right", "Left")
    assert li.frame.model.W.tolist() == [[-1, 1, 1]]
    li.keys("End")
    assert "with margin 1.41" in li.status


def test_a_point_added_in_mid_run_and_the_rewind_past_it(user):
    user.draw()
    user.keys("Right", "Right")
    before = user.frame.state.parameters
    user.click(3, -3, RIGHT)
    user.settle()
    assert user.frame.state.parameters.tolist() == before.tolist()
    assert "before the points changed" in user.status
    user.train()
    assert user.frame.marks == [(2, "data")]
    user.keys("Home")
    assert len(user.canvas.shown.data) == 6


def test_divergence_offers_a_fix(user):
    user.sample("Noisy line")
    user.set(lr="0,9")
    user.train()
    assert user.status.startswith("Diverged")
    user.menu("export_weights")
    assert "has no weights" in user.status
    user.keys("End")
    user.press(next(iter(user.window.status.fixes.values())))
    until(lambda: user.status.startswith("Converged"))


def test_xor_is_proved_impossible_and_then_solved(user):
    user.sample("XOR gate")
    user.train()
    assert "points 1, 2, 3 and 4 prove" in user.status
    user.press(user.window.status.fixes["Try degree 2"])
    until(lambda: user.status.startswith("Converged"))


@pytest.mark.parametrize(("places", "cause"), [([], "no points"), ([(1, 1)], "one class")])
def test_nothing_to_train_on(user, places, cause):
    user.draw(places, [])
    user.train()
    assert cause in user.status


def test_a_bad_setting_is_refused_and_put_back(user):
    user.set(epochs="many")
    assert "Epoch limit must be a whole number" in user.status
    assert user.window.settings.fields["epochs"].text() == "1000"


def test_resetting_opening_and_closing_in_mid_run(user):
    user.sample("XOR gate")
    user.set(epochs="1,000,000,000")
    for interrupt in ("reset", ("sample", "Palmer penguins")):
        user.keys("Space")
        until(lambda: user.frame.state.updates > 1)
        user.menu(interrupt)
        if user.dialog:
            user.answer("Discard")
        assert (user.frame.state.updates, user.playing) == (0, False)
    user.keys("Space")
    assert user.playing  # the fixture closes it, and checks that no thread is left


def test_an_unexpected_error_is_shown_and_logged_and_the_points_survive(user, home, monkeypatch):
    from perceptron_gui.gui.app import ExceptionHook

    user.window.filing.autosave._timer.stop()  # so that only the hook can have saved the points
    user.draw()
    monkeypatch.setattr("sys.excepthook", ExceptionHook(user.window))
    monkeypatch.setattr(Player, "_play", lambda self: 1 / 0)
    user.keys("Space")
    until(lambda: (home / "errors.log").exists() and list(home.glob("autosave/*.perceptron")))
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    assert "nexpected error" in user.status
    user.keys("Ctrl+R", "Right")
    assert (len(user.data), user.frame.state.updates) == (6, 1)


def test_plots_as_png_and_an_unwritable_path(li, tmp_path):
    li.train()
    li.menu("export_figure")
    li.accept()
    li.name_file(tmp_path / "p.png")
    with Image.open(tmp_path / "p.png") as image:
        colours = {f"#{r:02x}{g:02x}{b:02x}" for _, (r, g, b, _) in image.getcolors(1 << 24)}
    assert colours >= {*styles.CLASS_COLOURS[:2], styles.BOUNDARY.colour, styles.CURVES["train"].colour}
    li.menu("export_weights")
    li.dialog.fileSelected.connect(lambda _: (tmp_path / "w.json").mkdir())
    li.name_file(tmp_path / "w.json")
    li.answer("Replace")
    assert "not a file" in li.status


def test_a_pause_just_after_the_end_does_not_start_again(li, monkeypatch):
    monkeypatch.setattr("perceptron_gui.session.events.transport.REACTION_TIME", 1e9)
    li.train("30 updates/s")
    li.keys("Space")
    assert (li.frame.state.outcome, li.playing) == ("converged", False)


def test_a_fast_run_of_large_data_is_estimated_and_exact_once_paused(user):
    X, y = cloud(30_000, 2, noise=2)
    user.do(documents.open_document, Saved(Project(as_dataset(X, y, None, None), Settings(epochs=10**9))))
    user.pick(user.window.transport.speed, "Unthrottled")
    user.keys("Space")
    until(lambda: "≈" in user.window.cards.curve.readout.text())
    user.keys("Space")
    model = user.frame.model
    assert user.frame.train.score.wrong == (model.decide(model.scores(X)) != y).sum()
    assert len(painted.marks(user.canvas, "misclassified")) == 2000


def test_a_point_on_the_line_is_counted_apart(user):
    user.sample("AND gate")
    user.do(editing.set_settings, {"init": (-1.0, 1.0, 1.0)})
    user.settle()
    assert "0 of 4, and 2 on the line" in user.window.cards.curve.readout.text()


def test_a_pause_holds_when_the_setting_before_it_is_taken_back(user):
    user.draw()
    user.pick(user.window.transport.speed, "1 update/s")
    user.keys("Space")
    user.type(user.window.settings.fields["init"], "1")
    user.press(user.window.transport.train)
    user.settle()
    assert (user.settings.init, user.playing) == ("zeros", False)


def test_the_status_line_marks_a_verdict_whatever_its_words(li, monkeypatch):
    monkeypatch.setitem(verdict.HEADLINES, "converged", "Finished")
    li.train()
    assert li.status.startswith("Finished after 7 updates")
    assert any("✓ Finished" in label.text() for label in li.window.findChildren(QLabel))
